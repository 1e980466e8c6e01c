//! What a recommendation rests on: any faults, the machine, and who checked the outputs.

use analysis::Run;
use itertools::Itertools;
use results::Results;

use crate::run::{machine, trust};
use crate::text::if_any;
use crate::{Block, Section};

/// The run's own, which hold whether or not there is a choice.
pub(super) fn warnings(runs: &[Run]) -> Section {
    Section::new("", trust::warnings(&runs[0]).into_iter().map(Block::Warning))
}

/// Empty where the backend's version is not known.
pub(super) fn library(results: &Results, label: &str) -> String {
    let backend = results.backends.iter().find(|backend| backend.label == label);
    if_any(backend.map(machine::version).unwrap_or_default(), |text| format!("Library: {text}."))
}

/// For the one run that advice is drawn from.
pub(super) fn sections(runs: &[Run]) -> Vec<Section> {
    sections_with_proof(runs, trust::proof(&runs[0].rows.iter().collect_vec()))
}

pub(super) fn sections_with_proof(runs: &[Run], proof: String) -> Vec<Section> {
    let rows = runs[0].rows.iter().collect_vec();
    let mut sections = vec![trust::faults(&rows)];
    if !rows.is_empty() {
        let proof = Section::new("", [Block::Note(proof)]);
        sections.extend([proof].into_iter().chain(machine::in_full(runs)).map(Section::on_pages));
    }
    sections
}
