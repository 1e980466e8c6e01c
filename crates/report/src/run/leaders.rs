//! How the algorithms that were asked for compare, and then the libraries, in a sentence each.

use analysis::{Lineup, Row, by_library, contests_by_job, fastest_first, group_by};
use catalogue::{Kind, usual_name};
use itertools::Itertools;
use results::{Case, Operation, Ratio, Verdict};

use super::facets;
use super::row::speed;
use crate::text::{joined, listed};
use crate::{SpeedUnit, Unit};

const MOST_JOBS: usize = 8;
const MOST_RIVALS: usize = 4;

/// For each job, at its largest size, and at its smallest if another leads there.
pub(super) fn sentences<'a>(rows: &[&'a Row<'a>], unit: SpeedUnit) -> Vec<String> {
    let mut jobs = contests_by_job(rows);
    // A password hash is slow on purpose, so without a rival there is nothing to find.
    for contests in &mut jobs {
        contests.retain(|contest| contest.len() > 1 || contest[0].case.parameters.is_empty());
    }
    jobs.retain(|contests| !contests.is_empty());
    jobs.sort_by_key(|sizes| {
        let Case { scope, jobs, threads, operation, .. } = *sizes[0][0].case;
        let is_upkeep = matches!(operation, Operation::Keygen | Operation::Export);
        (is_upkeep, scope, jobs, threads, operation)
    });
    let ends = jobs.iter().take(MOST_JOBS).flat_map(|sizes| {
        let (smallest, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
        [largest].into_iter().chain(loses_its_lead(largest, smallest).then_some(smallest))
    });
    let ends = ends.collect_vec();
    let named = ends.iter().flat_map(|contest| {
        let lineup = Lineup::of_algorithms(contest);
        [lineup.leader].into_iter().chain(rivals(&lineup).map(|&(row, _)| row)).collect_vec()
    });
    let winners = jobs.iter().flatten().map(|contest| contest[0]).filter(|row| row.is_unsafe());
    let cautions = cautions(&named.chain(winners).collect_vec());
    ends.iter().map(|contest| finding(contest, unit)).chain(cautions).collect()
}

/// The library on which the findings compare the algorithms that do the same job as a measured row.
pub(super) fn library<'a>(rows: &[&'a Row<'a>], like: &Row) -> &'a str {
    let wanted = like.case.job();
    let contest = rows.iter().copied().filter(|row| row.is_measured() && row.case.job() == wanted);
    &by_library(&fastest_first(contest.collect_vec()))[0][0].case.backend
}

/// Whether the algorithm that leads one contest is neither first nor tied in the other.
fn loses_its_lead<'a>(contest: &[&'a Row<'a>], other: &[&'a Row<'a>]) -> bool {
    let leader = &Lineup::of_algorithms(contest).leader.case.algorithm;
    let other = Lineup::of_algorithms(other);
    let tied = other.others.iter().filter(|(_, ratio)| ratio.verdict != Verdict::Faster);
    tied.map(|&(row, _)| row).chain([other.leader]).all(|row| row.case.algorithm != *leader)
}

fn finding<'a>(contest: &[&'a Row<'a>], unit: SpeedUnit) -> String {
    let algorithms = Lineup::of_algorithms(contest);
    let leader = algorithms.leader;
    let libraries = Lineup::of_libraries(contest, &leader.case.algorithm);
    let (activity, algorithm) = (facets::activity(leader.case), usual_name(&leader.case.algorithm));
    let library = |row: &Row| row.case.backend.clone();
    let of_libraries = standing(&libraries, &library, unit);
    let elsewhere = elsewhere(contest, leader).unwrap_or_default();
    if algorithms.others.is_empty() {
        return joined([format!("{activity} with {algorithm}: {of_libraries}"), elsewhere], " ");
    }
    let backend = &leader.case.backend;
    let of_algorithms = standing(&algorithms, &|row| contestant(row, contest), unit);
    let of_libraries = match libraries.others.is_empty() {
        true => String::new(),
        // Its speed has just been given.
        false if libraries.leader.case == leader.case => {
            format!("For {algorithm}, {backend} is {}.", leads(&libraries, &library))
        }
        false => format!("For {algorithm}, {of_libraries}"),
    };
    joined([format!("{activity} on {backend}: {of_algorithms}"), of_libraries, elsewhere], " ")
}

/// `AES-128-CBC does 1.20 GB/s, 8.00× as fast as Blowfish-CBC and 40.0× as fast as 3DES-CBC.`
fn standing(lineup: &Lineup, name: &dyn Fn(&Row) -> String, unit: SpeedUnit) -> String {
    let figure = match speed(&lineup.leader.on_basis(lineup.basis), unit) {
        Some((time, unit @ Unit::Nanoseconds)) => format!("takes {}", unit.show(time.value)),
        Some((speed, unit)) => format!("does {}", unit.show(speed.value)),
        None => "leads".into(),
    };
    format!("{} {}.", name(lineup.leader), joined([figure, leads(lineup, name)], ", "))
}

fn leads(lineup: &Lineup, name: &dyn Fn(&Row) -> String) -> String {
    let lead = |(row, ratio): &(&Row, Ratio)| match ratio.verdict {
        Verdict::Faster => format!("{} as fast as {}", Unit::Ratio.show(ratio.value), name(row)),
        Verdict::Equivalent => format!("as fast as {}", name(row)),
        _ => format!("not surely faster than {}", name(row)),
    };
    listed(rivals(lineup).map(lead), MOST_RIVALS)
}

/// The nearest, and the slowest, which shows how far the field spreads.
fn rivals<'a, 'b>(lineup: &'b Lineup<'a>) -> impl Iterator<Item = &'b (&'a Row<'a>, Ratio)> {
    let is_shown = |at: usize| at < MOST_RIVALS - 1 || at == lineup.others.len() - 1;
    lineup.others.iter().enumerate().filter(move |&(at, _)| is_shown(at)).map(|(_, other)| other)
}

/// Names what cannot be compared on the leader's library.
fn elsewhere(contest: &[&Row], leader: &Row) -> Option<String> {
    let own = contest.iter().filter(|row| row.case.backend == leader.case.backend);
    let own = own.map(|row| row.primitive()).collect_vec();
    let lacking = contest.iter().filter(|row| !own.contains(&row.primitive()));
    let names = listed(lacking.map(|row| usual_name(&row.case.algorithm)), 3);
    (!names.is_empty()).then(|| format!("Only other libraries have figures for {names}."))
}

/// Public-key algorithms of unequal strength are named with it, since the weaker wins too easily.
fn contestant(row: &Row, contest: &[&Row]) -> String {
    let strength = |row: &Row| row.algorithm.filter(|_| row.has_key_pair())?.strength_bits;
    let name = usual_name(&row.case.algorithm);
    match strength(row).filter(|_| !contest.iter().map(|row| strength(row)).all_equal()) {
        Some(bits) => format!("{name} ({bits}-bit strength)"),
        None => name,
    }
}

/// A speed alone must not pass for advice, whether a sentence names it or a table marks it fastest.
fn cautions(named: &[&Row]) -> Option<String> {
    let algorithms = named.iter().filter_map(|row| row.algorithm).unique_by(|own| &own.id);
    let has_aead = named.iter().any(|row| row.kind() == Some(Kind::Aead));
    let faults = algorithms.filter_map(|own| match own.status {
        status if status >= catalogue::Status::Legacy => Some((own, status.to_string())),
        _ => (has_aead && own.kind == Kind::Cipher).then(|| (own, "blind to tampering".into())),
    });
    let clause = |same: Vec<(&catalogue::Algorithm, String)>| {
        let names = listed(same.iter().map(|(own, _)| usual_name(&own.id)), usize::MAX);
        format!("{names} {} {}.", if same.len() == 1 { "is" } else { "are" }, same[0].1)
    };
    let clauses = group_by(faults, |(_, fault)| fault.clone()).into_iter().map(clause).join(" ");
    (!clauses.is_empty()).then_some(clauses)
}
