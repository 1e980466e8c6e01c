//! All that is decided before anything is measured.

mod cost;
mod expand;
mod huge;
mod limits;
mod login_room;
mod rehearsal;
mod surroundings;
mod waves;

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use results::{Case, Results};
use selection::{BackendSpec, Selection};

pub(crate) use cost::{
    Cost, LEAST_FILE_ROUNDS, LONGEST_QUIET_CALL, LONGEST_REPEATED_LAUNCH, SLOW_CALL,
};
pub(crate) use expand::Planned;
pub(crate) use login_room::room_for_hashes;
pub(crate) use waves::processes_for;

use crate::backend::default_specs;
use crate::worker::Footprint;
use crate::{Backend, BackendSet, DEFAULT_TIMEOUT};
use expand::Outline;
use limits::{check_count, check_fits, memory_budget};
use waves::arrange;

/// The slowest cipher on a slow machine, for the default time-out.
const SLOWEST_BYTES_PER_SECOND: u64 = 1_000_000;
/// A password hash's trial call on a slow machine, likewise.
const SLOWEST_TRIAL: Duration = Duration::from_millis(10);
/// Waiting for a quiet core, and open comparisons, add anything from nothing to as much again.
const WITH_WAITING: f64 = 1.4;

/// How to measure, where a `Selection` says what.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub label: Option<String>,
    pub seed: Option<u64>,
    /// As the user typed it.
    pub baseline: Option<String>,
    pub time: Option<Duration>,
    pub timeout: Option<Duration>,
    pub memory_bytes: Option<u64>,
    /// Whether it is for `time_logins`, which has no waves. A case that is past the memory is then
    /// `unsupported` and no error, since the user did not name it.
    pub is_for_logins: bool,
    /// The longest that a wave waits for a quiet core, where an answer is wanted soon.
    pub patience: Option<Duration>,
    /// The longest that a wave goes on with open comparisons, where `time` does not say.
    pub time_for_open: Option<Duration>,
    /// In its place, the time from the start of the run until which they go on.
    pub settles_until: Option<Duration>,
    /// Whether a budget leaves a message out for all of its cases, or for none.
    pub cuts_whole_sizes: bool,
    /// The arguments that repeat the run, without folders.
    pub command: Vec<String>,
}

pub struct Plan {
    pub(crate) all_backends: BackendSet,
    pub(crate) planned: Vec<Planned>,
    /// One for each of `planned`.
    pub(crate) costs: Vec<Cost>,
    /// Each has places in `planned`, by precedence and then the cheapest first.
    pub(crate) waves: Vec<Vec<usize>>,
    pub(crate) options: Options,
    pub(crate) memory_bytes: u64,
    pub(crate) made: Instant,
    /// The warnings about the user's shell, which are kept with the figures.
    pub(crate) caveats: Vec<String>,
    warnings: Vec<String>,
}

impl Plan {
    /// Every error is the user's to mend. A case that two selections share is measured once.
    pub fn new(selections: &[Selection], mut options: Options) -> Result<Self> {
        let made = Instant::now();
        let outlines: Vec<_> = selections.iter().map(Outline::of).try_collect()?;
        let largest = outlines.iter().map(Outline::largest_message).max().unwrap_or(0);
        let trials = outlines.iter().map(Outline::most_trials).fold(0.0, f64::max);
        let patient = DEFAULT_TIMEOUT
            + Duration::from_secs(largest / SLOWEST_BYTES_PER_SECOND)
            + SLOWEST_TRIAL.mul_f64(trials);
        let specs = |selection: &Selection| match selection.backends.as_slice() {
            [] => default_specs(),
            named => named.to_vec(),
        };
        let all_specs = selections.iter().flat_map(specs).collect_vec();
        let all_backends =
            BackendSet::within(&all_specs, options.timeout.unwrap_or(patient), options.time)?;

        // Looking for a backend can mean building its worker, so limits are checked before it.
        let memory_bytes = memory_budget(options.memory_bytes, host::available_memory())?;
        let mut count = 0;
        for outline in &outlines {
            count += outline.cases_per_backend()
                * all_backends.wanted(&specs(outline.selection)).count();
            check_count(count)?;
            for (case, algorithm) in outline.heaviest_cases().filter(|_| !options.is_for_logins) {
                check_fits(&case, algorithm, Footprint::LEAST, memory_bytes)?;
            }
        }
        let cases =
            |outline: &Outline| outline.cases(&all_backends.chosen(&outline.selection.backends));
        let planned = outlines.iter().flat_map(cases);
        let mut planned = planned.unique_by(|plan| plan.case.clone()).collect_vec();
        if let Some(typed) = &options.baseline {
            let cases = planned.iter().map(|plan| &plan.case);
            options.baseline = Some(Results::resolve_baseline(typed, cases)?);
        }
        if options.is_for_logins {
            login_room::refuse(&mut planned, &all_backends, options.memory_bytes, memory_bytes);
        }
        huge::refuse(&mut planned, &all_backends, memory_bytes);
        let costs = cost::costs(&all_backends, &planned, options.cuts_whole_sizes);
        let waves = match options.is_for_logins {
            true => Vec::new(),
            false => arrange(&all_backends, &planned, &costs, memory_bytes)?,
        };
        let mut warnings = all_backends.wanted(&all_specs).filter_map(left_out).collect_vec();
        let caveats = surroundings::warnings(&planned, &all_backends);
        warnings.extend(caveats.clone());
        warnings.extend(crowding(&planned));
        warnings.extend(quota_warning(host::cpu_quota_cores()));
        Ok(Self {
            all_backends,
            planned,
            costs,
            waves,
            options,
            memory_bytes,
            made,
            caveats,
            warnings,
        })
    }

    /// Each case, with the reason if it will get no number. This tries the known answers, and has
    /// the workers prepare each case.
    pub fn cases(&self) -> impl Iterator<Item = (&Case, Option<String>)> {
        let faults = rehearsal::faults(&self.planned, &self.all_backends);
        self.planned.iter().map(|plan| &plan.case).zip(faults.map(|fault| Some(fault?.reason())))
    }

    pub(crate) fn backend(&self, spec: &BackendSpec) -> &Backend {
        self.all_backends.find(spec).expect("the plan has its backend")
    }

    pub fn cases_to_try(&self) -> usize {
        self.waves.iter().map(Vec::len).sum()
    }

    pub fn waves(&self) -> usize {
        self.waves.len()
    }

    /// A guess from the sizes, the runtimes and a short try of each algorithm.
    pub fn estimate(&self) -> Duration {
        let whole = self.costs.iter().map(Cost::whole).sum::<Duration>().mul_f64(WITH_WAITING);
        whole.min(self.options.time.unwrap_or(whole))
    }

    /// What the user should hear before waiting for the results.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn left_out(backend: &Backend) -> Option<String> {
    Some(format!("{} is not measured: {}", backend.label, backend.fault()?.reason()))
}

pub(crate) fn crowding(planned: &[Planned]) -> Option<String> {
    let most = planned.iter().map(|plan| plan.case.threads * plan.case.jobs).max()?;
    let cores = host::cores();
    (most > cores).then(|| {
        format!("{most} threads or jobs are more than the cores here ({cores}), so they take turns")
    })
}

/// A quota of whole cores hardly touches one thread.
pub(crate) fn quota_warning(cores: Option<f64>) -> Option<String> {
    cores.filter(|&cores| cores < host::cores().max(2).into()).map(|cores| {
        format!(
            "A CPU quota gives this run {cores} cores' worth of time, and pauses it when that is \
             used up. Figures for threads, jobs and new processes include those pauses."
        )
    })
}
