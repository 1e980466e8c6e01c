//! The words for a study's cases and series, and the series that share a table.

use analysis::group_by;
use analysis::study::{CIPHER_ALONE, Entry, Replay, Series, Source};
use itertools::Itertools;
use results::study::Metric;
use results::{Case, Estimate, Scope};

use crate::run::{facets, marks};
use crate::text::{counted, joined};
use crate::{Cell, SpeedUnit, Unit};

/// The algorithm, and whatever else tells the case from the source's others of the same work.
pub(super) fn case_label(source: &Source, case: &Case) -> String {
    let key = source.variants.key(case);
    let scope = if source.variants.scope { format!("{} scope", case.scope) } else { String::new() };
    let has_threads = source.entries.iter().any(|entry| entry.case.threads > 1);
    let threads =
        if has_threads { counted(case.threads as usize, "thread") } else { String::new() };
    let rest = facets::conditions(&Case { scope: Scope::Call, threads: 1, ..key.clone() });
    let parameters = case.parameters.to_string();
    joined([&case.algorithm, &parameters, &key.backend, &scope, &threads, &rest], ", ")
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
        CIPHER_ALONE => "for the cipher alone".into(),
        name => format!("in the “{name}” experiment"),
    }
}

/// `key setup and one message, from file to file (file scope)`
pub(super) fn what_is_timed(source: &Source) -> String {
    if source.is_cipher_step() {
        return "the cipher's step of the same calls".into();
    }
    let words = |scope| match scope {
        Scope::Call => "one message under a ready key",
        Scope::Setup => "key setup and one message",
        Scope::Read => "key setup, reading a file and one message",
        Scope::File => "key setup and one message, from file to file",
        Scope::Cold => "a new process's first message, from file to file",
        Scope::Process => "a whole process, from launch to exit",
    };
    let scopes = source.entries.iter().map(|entry| entry.case.scope).unique();
    joined(scopes.map(|scope| format!("{} ({scope} scope)", words(scope))), "; ")
}

/// Their usual names without what all share: `AES-128` and `AES-256` in one mode, or `CBC` and
/// `GCM` of one cipher.
pub(super) fn algorithm_names(cases: &[&Case]) -> Vec<String> {
    let split = |case: &&Case| {
        let mode = &catalogue::find(&case.algorithm)?.mode;
        let cipher = case.algorithm.strip_suffix(&format!("-{mode}"))?;
        Some((catalogue::usual_name(cipher), catalogue::usual_name(mode)))
    };
    match cases.iter().map(split).collect::<Option<(Vec<_>, Vec<_>)>>() {
        Some((ciphers, modes)) if modes.iter().all_equal() => ciphers,
        Some((ciphers, modes)) if ciphers.iter().all_equal() => modes,
        _ => cases.iter().map(|case| catalogue::usual_name(&case.algorithm)).collect(),
    }
}

/// A lead that is not 1 never reads as 1.00.
pub(super) fn factor(value: f64) -> String {
    if value < 1.005 { format!("{value:.3}") } else { Unit::Plain.show(value) }
}

/// `11% to 15%`, or one figure where the least and the most read alike.
pub(super) fn range(all: impl IntoIterator<Item = f64>, show: fn(f64) -> String) -> Option<String> {
    let (least, most) = all.into_iter().minmax().into_option()?;
    Some([show(least), show(most)].into_iter().dedup().join(" to "))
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
