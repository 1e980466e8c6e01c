//! The words for a study's cases and series, and the series that share a table.

use analysis::group_by;
use analysis::study::{Entry, Series, Source};
use results::{Case, Estimate, Scope};

use crate::run::{facets, marks};
use crate::text::{counted, joined};
use crate::{Cell, Unit};

/// The algorithm, and whatever else tells the case from the source's others of the same work.
pub(super) fn case_label(source: &Source, case: &Case) -> String {
    let key = source.variants.key(case);
    let scope = if source.variants.scope { format!("{} scope", case.scope) } else { String::new() };
    let has_threads = source.entries.iter().any(|entry| entry.case.threads > 1);
    let threads =
        if has_threads { counted(case.threads as usize, "thread") } else { String::new() };
    let rest = facets::conditions(&Case { scope: Scope::Call, threads: 1, ..key.clone() });
    joined([&case.algorithm, &key.backend, &scope, &threads, &rest], ", ")
}

pub(super) fn label(series: &Series) -> String {
    case_label(series.source, &series.first().case)
}

/// `encrypt, text`
pub(super) fn subject(series: &Series) -> String {
    let input = Some(series.first().case.series().input).filter(|input| input != "random");
    joined([operation(series.first()), input.unwrap_or_default()], ", ")
}

pub(super) fn operation(entry: &Entry) -> String {
    if entry.round_trip { "encrypt+decrypt".into() } else { entry.case.operation.to_string() }
}

/// One of an entry's figures, with the marks of a measured one.
pub(super) fn cell(entry: &Entry, figure: Option<Estimate>, unit: Unit) -> Cell {
    match (entry.row, entry.basis(), figure) {
        (Some(row), None, _) => marks::figure(row),
        (_, Some(basis), Some(figure)) => marks::uncertain(figure, unit, basis),
        _ => Cell::number(figure.map(|figure| figure.value), unit),
    }
}

/// The series of all sources by operation and input, with each algorithm's sources together.
pub(super) fn sheets<'a>(sources: &'a [Source<'a>]) -> Vec<Vec<Series<'a>>> {
    let subjects = group_by(sources.iter().flat_map(Source::series), subject);
    let by_algorithm = |sheet| {
        let algorithms = group_by(sheet, |series: &Series<'a>| &series.first().case.algorithm);
        algorithms.into_iter().flatten().collect()
    };
    subjects.into_iter().map(by_algorithm).collect()
}
