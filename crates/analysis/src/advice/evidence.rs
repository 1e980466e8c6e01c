//! Finds, in a results file, the cost of the needed work for each algorithm and backend.

use std::collections::HashSet;

use catalogue::{Algorithm, Kind};
use itertools::Itertools;
use results::{Case, Operation, Record, Results, Workload};
use selection::BackendSpec;

use super::load::Mix;
use super::need::{Condition, Need, Shortlist};
use crate::group_by;

pub struct Evidence<'a> {
    /// Each algorithm and backend that has all of the work measured.
    pub(super) entrants: Vec<Entrant<'a>>,
    /// The cases of the work that the run ended before. Their algorithms are no entrants on that backend.
    pub(super) cut: Vec<Case>,
    pub mix: Mix,
    /// Those of the entrants' work.
    pub operations: Vec<Operation>,
    pub caveats: Vec<Caveat>,
}

/// One way to do the needed work.
#[derive(Clone)]
pub(super) struct Entrant<'a> {
    pub algorithm: &'static Algorithm,
    pub mac: Option<&'static Algorithm>,
    pub backend: &'a str,
    pub workload: Workload<'a>,
}

/// Where the file gave something other than what the purpose asks for.
pub enum Caveat {
    /// The figures were measured as this case was, which may be no plain call.
    MeasuredAs(Case),
    /// These backends were left out for being timed in another way than the rest.
    TimedOtherwise(Vec<String>),
    /// The file has this operation only with its key already parsed.
    KeyParsedBeforehand(Operation),
    NearestSize {
        usual: u64,
        nearest: u64,
    },
    /// Not every candidate has these operations, so none is judged on them.
    UnsharedOperations(Vec<Operation>),
    /// These algorithms were left out for lack of some size or operation.
    PartlyMeasured(Vec<String>),
}

/// Also takes what has no figure off the shortlist.
pub(super) fn gather<'a>(need: &Need, list: &mut Shortlist, results: &'a Results) -> Evidence<'a> {
    let mut caveats = Vec::new();
    let rows = sound_rows(results).filter(|row| {
        let algorithm = list.kept.iter().find(|algorithm| algorithm.id == row.case.algorithm);
        algorithm.is_some_and(|own| need.work(own).iter().any(|w| w.0 == row.case.operation))
            && is_wanted(&need.backends, results, &row.case.backend)
    });
    let mut rows = plainest(need, rows.collect(), &mut caveats);
    let mix = nearest_mix(need, &rows, &mut caveats);
    let cut = take_out_cut(&mut rows, &mix);

    let sized = rows.iter().filter(|row| mix.sizes().contains(&row.case.bytes));
    let (mut entrants, mut operations, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
    for &algorithm in &list.kept {
        let peers = sized.clone().filter(|row| is_of_same_kind(algorithm, row)).copied();
        let work = shared_work(need.work(algorithm), peers.collect(), &mut lacking);
        operations.extend(work.iter().map(|&(operation, _)| operation));
        let own = sized.clone().copied().filter(|row| row.case.algorithm == algorithm.id);
        for rows in group_by(own, |row| &row.case.backend) {
            let backend = &rows[0].case.backend;
            let entrant = |workload| Entrant { algorithm, mac: None, backend, workload };
            entrants.extend(workload(&rows, &work, &mix).map(entrant));
        }
    }
    caveats.extend((!lacking.is_empty()).then_some(Caveat::UnsharedOperations(lacking)));
    let is_ranked = |id: &String| entrants.iter().any(|own| own.algorithm.id == *id);
    let ids = rows.iter().map(|row| &row.case.algorithm);
    let partial = ids.filter(|id| !is_ranked(id)).unique().cloned().collect_vec();
    caveats.extend((!partial.is_empty()).then_some(Caveat::PartlyMeasured(partial)));
    let sizes = rows.iter().map(|row| row.case.bytes).sorted().dedup().collect();
    list.require(Condition::Measured { sizes }, |algorithm| is_ranked(&algorithm.id));
    if need.purpose.pairs_with_mac {
        entrants = with_macs(&entrants);
        operations.retain(|&operation| operation != Operation::Mac);
    }
    let operations = operations.into_iter().unique().collect();
    Evidence { entrants, cut, mix, operations, caveats }
}

/// The measured and the cut ones, of each algorithm on the backends that were never wrong in it. Any
/// operation counts: a library that accepts forged tags is not one to encrypt with either.
pub(super) fn sound_rows<'a>(results: &'a Results) -> impl Iterator<Item = &'a Record> + Clone {
    let pair = |row: &'a Record| (&row.case.algorithm, &row.case.backend);
    let faulty = results.cases.iter().filter(|row| row.outcome.is_fault());
    let faulty: HashSet<_> = faulty.map(pair).collect();
    let rows =
        results.cases.iter().filter(|row| row.measurement().is_some() || row.outcome.is_cut());
    rows.filter(move |row| !faulty.contains(&pair(row)))
}

/// Returns the cut cases of the mix's sizes. The rest of their candidates' rows go too, or a cut in
/// one direction would have all others judged without it.
fn take_out_cut(rows: &mut Vec<&Record>, mix: &Mix) -> Vec<Case> {
    let cut = rows.extract_if(.., |row| row.outcome.is_cut()).map(|row| row.case.clone());
    let cut = cut.filter(|case| mix.sizes().contains(&case.bytes)).collect_vec();
    let candidates: HashSet<_> = cut.iter().map(|case| (&case.algorithm, &case.backend)).collect();
    rows.retain(|row| !candidates.contains(&(&row.case.algorithm, &row.case.backend)));
    cut
}

/// Each operation at each size, by their weights. `None` if the rows lack one.
pub(super) fn workload<'a>(
    rows: &[&'a Record],
    work: &[(Operation, f64)],
    mix: &Mix,
) -> Option<Workload<'a>> {
    let mut parts = Vec::new();
    for &(operation, weight) in work {
        for &(bytes, share) in &mix.0 {
            let row = rows
                .iter()
                .rfind(|row| row.case.operation == operation && row.case.bytes == bytes)?;
            parts.push(Workload::of(row).map(|call| call.times(weight * share)));
        }
    }
    Workload::sum(parts)
}

/// AEADs stay as they are, and each other cipher is added to each MAC of its backend.
fn with_macs<'a>(entrants: &[Entrant<'a>]) -> Vec<Entrant<'a>> {
    let of_kind = |kind| entrants.iter().filter(move |own| own.algorithm.kind == kind);
    let pairs = of_kind(Kind::Cipher).cartesian_product(of_kind(Kind::Mac));
    let pairs = pairs.filter(|(cipher, mac)| cipher.backend == mac.backend);
    let sums = pairs.map(|(cipher, mac)| Entrant {
        mac: Some(mac.algorithm),
        workload: cipher.workload.clone().and(&mac.workload),
        ..*cipher
    });
    of_kind(Kind::Aead).cloned().chain(sums).collect()
}

pub(super) fn is_wanted(specs: &[BackendSpec], results: &Results, label: &str) -> bool {
    let backend = results.backends.iter().find(|backend| backend.label == label);
    let names = |spec: &BackendSpec| {
        let is_alike = |backend: &results::Backend| {
            [backend.name.as_str(), "all"].contains(&spec.name.as_str())
                && backend.no_aes == spec.no_aes
        };
        spec.short_label() == label || (spec.label.is_none() && backend.is_some_and(is_alike))
    };
    let kind = backend.map(|backend| BackendSpec::named(&backend.name));
    let is_library = kind.is_none_or(|spec| !spec.is_device() && spec.job().is_none());
    is_library && (specs.is_empty() || specs.iter().any(names))
}

fn is_of_same_kind(algorithm: &Algorithm, row: &Record) -> bool {
    catalogue::find(&row.case.algorithm).is_some_and(|other| other.kind == algorithm.kind)
}

/// The rows with the narrowest scope, chunk and AAD in the file, since rows that differ in those
/// cannot be ranked together. An operation on an unseen key is taken at its own, wider scope.
fn plainest<'r>(
    need: &Need,
    mut rows: Vec<&'r Record>,
    caveats: &mut Vec<Caveat>,
) -> Vec<&'r Record> {
    rows.retain(|row| (row.case.threads, row.case.jobs) == (1, 1));
    let way = |row: &Record| (row.case.scope, row.case.chunk_bytes, row.case.aad_bytes);
    let least_scope = |row: &Record| need.purpose.scope_of(row.case.operation);
    let Some(&first) = rows.iter().min_by_key(|row| (least_scope(row), way(row))) else {
        return rows;
    };
    caveats.push(Caveat::MeasuredAs(first.case.clone()));
    let plainest = way(first);
    let wanted = |row: &Record| (plainest.0.max(least_scope(row)), plainest.1, plainest.2);
    let as_wanted = rows.iter().filter(|row| way(row) == wanted(row));
    let as_wanted: HashSet<_> = as_wanted.map(|row| row.case.operation).collect();
    let (kept, other): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
        way(row) == if as_wanted.contains(&row.case.operation) { wanted(row) } else { plainest }
    });
    let spared = kept.iter().find(|row| row.case.scope < least_scope(row));
    caveats.extend(spared.map(|row| Caveat::KeyParsedBeforehand(row.case.operation)));
    let labels: HashSet<_> = kept.iter().map(|row| &row.case.backend).collect();
    let left = other.iter().map(|row| &row.case.backend).filter(|label| !labels.contains(label));
    let left = left.unique().cloned().collect_vec();
    caveats.extend((!left.is_empty()).then_some(Caveat::TimedOtherwise(left)));
    kept
}

/// Sizes that the user named are never replaced. The default gives way to what the file has.
fn nearest_mix(need: &Need, rows: &[&Record], caveats: &mut Vec<Caveat>) -> Mix {
    let Some(usual) = need.purpose.bytes.filter(|_| need.mix.is_none()) else { return need.mix() };
    let distance = |bytes: &u64| (*bytes as f64 / usual as f64).ln().abs();
    let sizes = rows.iter().map(|row| row.case.bytes).filter(|&bytes| bytes > 0);
    let nearest = sizes.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(usual);
    caveats.extend((nearest != usual).then_some(Caveat::NearestSize { usual, nearest }));
    Mix::only(nearest)
}

/// The work without the operations that some measured algorithm lacks, so that a file from a
/// one-sided run still ranks them all. That serves only for a mean of operations: of steps that
/// add up, such as a KEM's, none can be left out.
fn shared_work(
    work: Vec<(Operation, f64)>,
    rows: Vec<&Record>,
    lacking: &mut Vec<Operation>,
) -> Vec<(Operation, f64)> {
    let by_algorithm =
        rows.iter().map(|row| (&row.case.algorithm, row.case.operation)).into_group_map();
    let (shared, rest): (Vec<_>, Vec<_>) = work
        .iter()
        .partition(|(operation, _)| by_algorithm.values().all(|has| has.contains(operation)));
    let sum = |work: &[(Operation, f64)]| work.iter().map(|(_, weight)| weight).sum::<f64>();
    if shared.is_empty() || sum(&work) > 1.0 {
        return work;
    }
    lacking.extend(rest.iter().map(|&(operation, _)| operation));
    shared.iter().map(|&(operation, weight)| (operation, weight / sum(&shared))).collect()
}
