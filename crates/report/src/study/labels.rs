//! The words for a study's cases and series, and the series that share a table.

use analysis::group_by;
use analysis::study::{Entry, Replay, Series, Source};
use results::study::Metric;
use results::{Case, Estimate, Scope};

use crate::run::{facets, marks};
use crate::text::{counted, joined, listed};
use crate::{Cell, SpeedUnit, Unit};

/// The algorithm, and whatever else tells the case from the source's others of the same work.
pub(super) fn case_label(source: &Source, case: &Case) -> String {
    let key = source.variants.key(case);
    let scope = if source.variants.scope { format!("{} scope", case.scope) } else { String::new() };
    let has_threads = source.entries.iter().any(|entry| entry.case.threads > 1);
    let threads =
        if has_threads { counted(case.threads as usize, "thread") } else { String::new() };
    let rest = facets::conditions(&Case { scope: Scope::Call, threads: 1, ..key.clone() });
    joined(
        [&case.algorithm, &case.parameters.to_string(), &key.backend, &scope, &threads, &rest],
        ", ",
    )
}

/// With the algorithm's usual name: `3DES-CBC (des-ede3-cbc), 2 threads`.
pub(super) fn label(series: &Series) -> String {
    let case = &series.first().case;
    case_label(series.source, case).replacen(&case.algorithm, &full_name(&case.algorithm), 1)
}

/// The usual name, and the id where that is spelt otherwise.
pub(super) fn full_name(id: &str) -> String {
    match catalogue::usual_name(id) {
        name if name.eq_ignore_ascii_case(id) => name,
        name => format!("{name} ({id})"),
    }
}

/// Whose figures a sentence speaks of. Empty for a study's only experiment.
pub(super) fn source_phrase(replay: &Replay, source: &Source) -> String {
    match source.name.as_str() {
        _ if source.is_published => "on the published figures".into(),
        _ if replay.sources.len() == 2 => String::new(),
        "replay" => "in the authors' set-up".into(),
        "cipher alone" => "for the cipher alone".into(),
        name => format!("in the “{name}” experiment"),
    }
}

/// What the first of each pair has on the clock, and the bare call beside it has not.
pub(super) fn overhead(pairs: &[(&Entry, &Entry)]) -> String {
    let widest = pairs.iter().map(|(whole, _)| whole.case.scope).max().unwrap_or(Scope::Call);
    let parts = [
        (widest >= Scope::Cold, "start-up"),
        (widest < Scope::Cold, "key setup"),
        (widest >= Scope::Read, "files"),
        (
            pairs.iter().any(|(whole, part)| whole.case.backend != part.case.backend),
            "the backend's own costs",
        ),
    ];
    listed(parts.iter().filter(|part| part.0).map(|part| part.1), 4)
}

/// The bare call's share of a wider scope's time. Noise, or another library, can put it above 1.
pub(super) fn share(share: f64) -> String {
    match share {
        ..0.001 => "under 0.1%".into(),
        0.995.. => "over 99%".into(),
        _ => Unit::Share.show(share),
    }
}

pub(super) fn metric_noun(metric: Metric) -> String {
    match metric {
        Metric::SpeedRatio => "speed ratio".into(),
        Metric::Kernel => "kernel time".into(),
        Metric::Cpu => "CPU time".into(),
        other => other.to_string(),
    }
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
        (Some(row), None, _) => marks::figure_in(row, SpeedUnit::Auto),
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
