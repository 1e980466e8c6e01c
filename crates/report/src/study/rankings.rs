//! What is fastest in a study's first experiment, and by how much, in a sentence for each operation.

use analysis::study::{CIPHER_ALONE, Entry, Ranking, Replay, Source};
use itertools::Itertools;
use results::{Case, units};

use super::labels;
use crate::Unit;
use crate::run::facets;
use crate::text::{capitalised, if_any, joined, listed, operation_noun};

const MOST_RIVALS: usize = 8;

pub(super) fn sentences<'a>(replay: &'a Replay<'a>) -> Vec<String> {
    let Some(first) = replay.sources.get(1) else { return Vec::new() };
    let alone = replay.sources[2..].iter().find(|source| source.name == CIPHER_ALONE);
    let in_full = |ranking: &Ranking<'a, 'a>| {
        let alone = alone.and_then(|alone| widest_gap(alone, &ranking.in_source(alone)?));
        let alone = alone.map(|gap| format!("For the cipher alone, {gap}.")).unwrap_or_default();
        let whole = format!("{}: {}", subject(first, ranking.fastest), standing(first, ranking));
        joined([whole, alone], " ")
    };
    let in_brief = |ranking: &Ranking| {
        let gap = widest_gap(first, ranking)?;
        Some(format!("{}: {gap}.", subject(first, ranking.fastest)))
    };
    let both = |(surest, largest): &(_, Option<_>)| {
        [Some(in_full(surest)), largest.as_ref().and_then(in_brief)]
    };
    Ranking::all(first).iter().flat_map(both).flatten().collect()
}

/// `Encryption of 10 MB`
fn subject(source: &Source, entry: &Entry) -> String {
    let case = source.variants.key(&entry.case);
    let size =
        if case.bytes > 0 { format!("of {}", units::size(case.bytes)) } else { String::new() };
    let work = joined([capitalised(&operation_noun(case.operation)), size], " ");
    joined([work, facets::conditions(&case)], ", ")
}

/// `ECB is fastest, at 171 ms. CTR takes 1.06 times as long, and CBC 1.15 times.`
fn standing(source: &Source, ranking: &Ranking) -> String {
    let name = |entry| name(source, ranking, entry);
    let time =
        ranking.fastest.time.map(|time| Unit::Nanoseconds.show(time.value)).unwrap_or_default();
    let fastest = name(ranking.fastest);
    let close = listed(ranking.close().map(|(entry, _)| name(entry)), MOST_RIVALS);
    let lead = match ranking.close().count() {
        0 => format!("{fastest} is fastest, at {time}."),
        _ => format!(
            "{fastest} takes {time}, and is not surely faster than {close}{}.",
            most(ranking)
        ),
    };
    let slower = ranking.surely_slower().enumerate().map(|(place, (entry, ratio))| match place {
        0 => format!("{} takes {} times as long", name(entry), labels::factor(ratio.value)),
        _ => format!("{} {} times", name(entry), labels::factor(ratio.value)),
    });
    let slower = if_any(listed(slower, MOST_RIVALS), |all| format!("{all}."));
    joined([lead, slower, roughest(source, ranking).unwrap_or_default()], " ")
}

/// `, which take at most 1.05 times as long`, of those that are not surely slower.
fn most(ranking: &Ranking) -> String {
    let mut highs = ranking.close().map(|(_, ratio)| Some(ratio.interval?.1));
    let most = highs.fold_options(1.0, f64::max).map(labels::factor);
    let verb = if ranking.close().count() == 1 { "takes" } else { "take" };
    most.map(|most| format!(", which {verb} at most {most} times as long")).unwrap_or_default()
}

/// `That is rough: for CFB it could be 1.42 to 2.86 times.`
fn roughest(source: &Source, ranking: &Ranking) -> Option<String> {
    let (entry, interval) = ranking.roughest()?;
    let [low, high] = <[f64; 2]>::from(interval).map(labels::factor);
    let name = name(source, ranking, entry);
    Some(format!("That is rough: for {name} it could be {low} to {high} times."))
}

/// `CTR takes about 2.1 times as long as ECB`
fn widest_gap(source: &Source, ranking: &Ranking) -> Option<String> {
    let (slowest, ratio) = ranking.surely_slower().last()?;
    let [fastest, slowest] = [ranking.fastest, slowest].map(|entry| name(source, ranking, entry));
    let (about, times) = match Ranking::is_rough(*ratio) {
        true => ("about ", format!("{:.*}", usize::from(ratio.value < 9.95), ratio.value)),
        false => ("", labels::factor(ratio.value)),
    };
    Some(format!("{slowest} takes {about}{times} times as long as {fastest}"))
}

/// In as few words as tell it from its rivals.
fn name(source: &Source, ranking: &Ranking, entry: &Entry) -> String {
    let rivals = ranking.others.iter().map(|(own, _)| &own.case);
    let cases: Vec<&Case> =
        [&entry.case, &ranking.fastest.case].into_iter().chain(rivals).collect();
    let algorithm = labels::algorithm_names(&cases).swap_remove(0);
    let backend = source.variants.key(&entry.case).backend;
    joined([algorithm, backend], " on ")
}
