//! A recommendation as a document: the choice, why, the runners-up, and the rules for its use.

mod brief;
mod choice;
mod code;
mod disk;
mod exclusions;
mod grounds;
mod password;
mod sources;
mod ssh;
mod tables;
mod tls;
mod tour;
mod usage;

use analysis::Run;
use analysis::advice::Recommendation;
use catalogue::Kind;
use itertools::Itertools;

use crate::run::trust;
use crate::{Block, Document, Section, SpeedUnit};
use brief::Brief;
pub use disk::{disk_refusal, of_disk_advice};
pub use exclusions::advice_refusal;
pub use password::{of_password_advice, password_refusal};
pub use ssh::{of_ssh_advice, ssh_refusal};
pub use tls::{of_tls_advice, tls_refusal};
pub use tour::of_tour;

/// There is one recommendation for each group of candidates that is ranked apart.
pub fn of_advice(parts: &[Recommendation], unit: SpeedUnit) -> Document {
    let runs = Run::all(std::slice::from_ref(parts[0].results));
    let mut sections = Vec::new();
    for advice in parts {
        if let Some(choice) = advice.ranked.first() {
            let reasons = choice::reasons(advice, choice);
            let whole = [
                brief::in_full(&choice::heading(advice, choice), reasons, warnings(advice)),
                usage::in_code(advice, choice),
                usage::rules(advice.need, choice.algorithm),
                tables::every_candidate(advice, unit).view_of("recommend"),
            ];
            sections.extend(whole.map(Section::on_pages));
        }
        sections
            .extend([exclusions::no_choice(advice_refusal(advice)), exclusions::left_out(advice)]);
    }
    let choices = parts.iter().filter_map(|part| Some((part.need, part.ranked.first()?.algorithm)));
    let libraries = Section::new("", [trust::single_libraries(&runs)]);
    sections.extend([usage::sources_of(choices), libraries.on_pages()]);
    sections.extend(grounds::sections(&runs));
    let sections = brief::answer(vec![grounds::warnings(&runs)], in_brief(parts), sections);
    let title = format!("What to use for {}", parts[0].need.purpose.id);
    Document { title, sections, data: vec![("recommend", tables::data(parts))] }
}

/// A token's two choices share the rules, and only the first has room for code.
fn in_brief(parts: &[Recommendation]) -> Option<Brief> {
    let chosen = parts.iter().filter_map(|part| Some((part, part.ranked.first()?))).collect_vec();
    let (&(advice, choice), others) = chosen.split_first()?;
    let other_choices = others.iter().map(|&(advice, choice)| {
        let reasons = Block::List(choice::reasons_in_brief(advice, choice));
        Section::new(choice::heading(advice, choice), [reasons])
    });
    let notes = advice.need.purpose.notes.iter().cloned().chain(brief::policy_notes(advice.need));
    let code = code::of_choice(advice, choice);
    let sizes = others.is_empty().then(|| match (&code, choice.algorithm.kind) {
        (Some(Block::Verbatim(_)), Kind::Aead) => usage::inputs(choice.algorithm),
        _ => usage::sizes(advice.need, choice.algorithm),
    });
    let rules = chosen.iter().flat_map(|(advice, own)| usage::in_brief(advice.need, own.algorithm));
    Some(Brief {
        heading: choice::heading(advice, choice),
        reasons: choice::reasons_in_brief(advice, choice).into_iter().chain(notes).collect(),
        code,
        other_choices: other_choices.collect(),
        rules: sizes.into_iter().chain(rules.unique()).collect(),
        runners_up: choice::runners_up(advice),
        runners_up_are: "Next in speed",
    })
}

fn warnings(advice: &Recommendation) -> Vec<String> {
    (advice.evidence.caveats.iter().filter_map(exclusions::caveat))
        .chain(exclusions::admitted(&advice.shortlist))
        .chain(exclusions::unmeasured_rivals(advice))
        .collect()
}
