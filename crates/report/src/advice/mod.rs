//! A recommendation as a document: the choice, why, the runners-up, and the rules for its use.

mod choice;
mod exclusions;
mod grounds;
mod password;
mod tables;

use analysis::Run;
use analysis::advice::Recommendation;
use itertools::Itertools;
use results::units::size;

use crate::run::trust;
use crate::{Block, Document, Section, Shown, SpeedUnit};
pub use exclusions::advice_refusal;
pub use password::{of_password_advice, password_refusal, password_shortfall};

pub fn of_advice(advice: &Recommendation, unit: SpeedUnit) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let mut sections = Vec::new();
    if let Some(choice) = advice.ranked.first() {
        let heading = format!("Use {} on {}", choice.algorithm.id, choice.backend);
        let reasons = [Block::List(choice::reasons(advice, choice))];
        let warnings = warnings(advice, &runs[0]).into_iter().map(Block::Warning);
        sections.extend([
            Section::new(heading, reasons.into_iter().chain(warnings)),
            tables::runners_up(advice, unit).shown(Shown::InTerminal),
            tables::every_candidate(advice, unit).shown(Shown::OnPages).view_of("recommend"),
            Section::new("", [trust::single_libraries(&runs)]),
            choice::rules(advice.need.purpose, choice.algorithm),
        ]);
    }
    sections.push(exclusions::left_out(advice));
    sections.extend(grounds::sections(&runs));
    let title = format!("What to use for {}", advice.need.purpose.id);
    Document { title, sections, data: vec![("recommend", tables::data(advice))] }
}

fn warnings(advice: &Recommendation, run: &Run) -> Vec<String> {
    let purpose = advice.need.purpose;
    let is_odd =
        |bytes: &u64| !purpose.usual_bytes.is_empty() && !purpose.usual_bytes.contains(bytes);
    let odd = advice.evidence.mix.sizes().find(is_odd).map(|bytes| {
        let usual = purpose.usual_bytes.iter().map(|&bytes| size(bytes)).join(", ");
        format!("{} is no usual size for a {}; those are {usual}.", size(bytes), purpose.call)
    });
    trust::warnings(run)
        .into_iter()
        .chain(advice.evidence.caveats.iter().filter_map(exclusions::caveat))
        .chain(exclusions::unmeasured_rivals(advice))
        .chain(odd)
        .collect()
}
