//! One pass: new processes, shuffled rounds, and a check of what each timed loop made.

use std::time::{Duration, Instant};

use catalogue::Kind;
use host::QuietLevel;
use itertools::Itertools;
use protocol::{Batch, Scope};
use results::{LONG_CALL, Resources, Results};

use super::batch_size::{BatchSize, LEAST_SHARE, LONGEST_CACHED_CALL, even_out, long_batch};
use super::case_state::CaseState;
use super::lost_time::LostTimeWatch;
use super::pool::{PreparedJobs, WorkerPool};
use super::quiet_core::CoreWatch;
use super::resources::Meters;
use super::samples::{Clocks, PassSamples, TimedBatch};
use super::{launch, order, plausible};
use crate::Fault;
use crate::worker::Timing;

/// Work that itself disturbs the probe would otherwise be tried for ever.
const MAX_EXTRA_ROUNDS: usize = 60;
/// From here on a message no longer fits the caches, and memory may be what limits it.
const MEMCPY_BYTES: u64 = 8 << 20;

/// What lasts from pass to pass.
pub(super) struct Instruments {
    pub core_watch: CoreWatch,
    pub pass_number: u32,
    pub meters: Meters,
    shuffle: fastrand::Rng,
}

impl Instruments {
    /// Notes in the results why an instrument cannot be used.
    pub(super) fn open(results: &mut Results) -> Self {
        let machine = &mut results.machine;
        let core_watch;
        (core_watch, machine.missing.probe) =
            CoreWatch::for_this_machine(QuietLevel::recall(&machine.processor));
        let meters = Meters::open(&mut machine.missing);
        let shuffle = fastrand::Rng::with_seed(results.settings.seed);
        Self { core_watch, pass_number: 0, meters, shuffle }
    }
}

struct ActiveCase<'s, 'l> {
    state: &'s mut CaseState<'l>,
    size: BatchSize,
    /// `None` where each call is in a new process.
    jobs: Option<PreparedJobs>,
    samples: PassSamples,
}

struct Pass<'i> {
    instruments: &'i mut Instruments,
    pool: WorkerPool,
}

/// Adds a sample to each case, or a fault. One whose process died of another's gets neither.
/// Returns its time, less that of sizing batches and of seeking quiet, which need not recur.
pub(super) fn run(
    instruments: &mut Instruments,
    mut states: Vec<&mut CaseState>,
    step: &mut dyn FnMut(&CaseState),
) -> Duration {
    let (started, waited) = (Instant::now(), instruments.core_watch.waited);
    // The order of preparing decides where buffers fall in memory, so it varies too.
    instruments.shuffle.shuffle(&mut states);
    let (pool, jobs) = WorkerPool::start(&states.iter().map(|state| &**state).collect_vec(), step);
    let mut pass = Pass { instruments, pool };
    let sizing = Instant::now();
    let activate = |(state, jobs)| pass.activate(state, jobs);
    let mut cases = states.into_iter().zip(jobs).filter_map(activate).collect_vec();
    let sizing = sizing.elapsed();
    even_out(cases.iter_mut().map(|active| (active.state.case, &mut active.size)));

    pass.instruments.core_watch.prefer(host::current_core());
    let rounds = cases.iter().map(|case| case.size.rounds).max().unwrap_or(0);
    for rounds_left in (2..=rounds).rev() {
        pass.round(&mut cases, |pass, case| match case.size.rounds >= rounds_left {
            true => pass.batch(case, Round::Fixed),
            false => Ok(()),
        });
    }
    pass.spread_out(&mut cases, started);
    pass.seek_quiet(&mut cases);
    pass.round(&mut cases, |pass, case| {
        pass.check_times(case)?;
        pass.time_memcpy(case)?;
        if case.size.runs_twice {
            pass.batch(case, Round::Fixed)?;
        }
        pass.batch(case, Round::Last)
    });
    pass.instruments.core_watch.release();
    let clocks = Clocks::of(cases.iter().map(|case| &case.samples), &pass.instruments.core_watch);
    cases.iter_mut().for_each(|case| case.samples.clocks = clocks);
    pass.round(&mut cases, Pass::conclude);
    drop(pass);
    started.elapsed().saturating_sub(sizing + (instruments.core_watch.waited - waited))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    /// It counts whatever the machine is doing.
    Fixed,
    /// It is made only to find a quiet batch.
    Extra,
    /// A fixed one that ends on the call whose output is checked.
    Last,
}

impl<'l> Pass<'_> {
    fn activate<'s>(
        &mut self,
        state: &'s mut CaseState<'l>,
        jobs: Result<Option<PreparedJobs>, Fault>,
    ) -> Option<ActiveCase<'s, 'l>> {
        if matches!(&jobs, Ok(Some(jobs)) if !self.pool.holds(jobs, state.case.jobs)) {
            return None;
        }
        let sized = jobs.and_then(|mut jobs| Ok((self.batch_size(state, jobs.as_mut())?, jobs)));
        let (size, jobs) = sized.map_err(|fault| state.fault = Some(fault)).ok()?;
        let samples = PassSamples {
            number: self.instruments.pass_number,
            calls: u64::from(size.timed) * u64::from(state.case.jobs),
            seeks_quiet: size.seeks_quiet && self.instruments.core_watch.seeks_quiet(),
            only_extra: size.untimed_in_extra > size.untimed,
            outlasts_probes: size.length() > LONGEST_CACHED_CALL,
            pinned: state.is_pinned(),
            ..PassSamples::default()
        };
        Some(ActiveCase { state, size, jobs, samples })
    }

    /// The batch size is measured in the first pass, and reused after.
    fn batch_size(
        &mut self,
        state: &mut CaseState,
        jobs: Option<&mut PreparedJobs>,
    ) -> Result<BatchSize, Fault> {
        let call = match (state.size, jobs) {
            (Some(size), _) => return Ok(size),
            (None, Some(jobs)) => self.metered_call_time(state, jobs)?,
            (None, None) => state.first_call,
        };
        Ok(state.set_size(call))
    }

    /// One long batch gives the time of a call, and its costs in all else.
    fn metered_call_time(
        &mut self,
        state: &mut CaseState,
        jobs: &mut PreparedJobs,
    ) -> Result<Duration, Fault> {
        let case = state.case;
        // Where the kernel has a part, it takes many of its ticks to tell how large.
        let uses_kernel = case.scope >= Scope::Read || case.bytes > 256 << 10;
        let span = Duration::from_millis(if uses_kernel { 100 } else { 10 });
        let span = span.max(self.instruments.meters.least_span());
        // Spoiling an output file is off the worker's clock, and can cost as much as writing it.
        let least_share = if case.scope >= Scope::File { 0.3 } else { LEAST_SHARE };
        let processes = self.pool.process_ids(jobs);
        let watched = state.is_pinned().then(|| self.pool.timing_thread(jobs));
        let (mut costs, mut lost) = Default::default();
        let (calls, timing) = long_batch(span, least_share, |timed| {
            let calls = u64::from(timed) * u64::from(case.jobs);
            let batch = || self.pool.run(jobs, Batch { timed, ..Batch::default() }, false);
            let timing;
            (timing, costs, lost) =
                self.instruments.meters.around(&processes, watched, calls, batch)?;
            Ok(timing)
        })?;
        let resources = &mut state.samples.facts.resources;
        *resources = Resources { peak_memory_bytes: resources.peak_memory_bytes, ..costs };
        state.long_batch_call = (timing.wall - lost) / calls;
        plausible::check_rate(case, state.long_batch_call)?;
        Ok(state.long_batch_call)
    }

    /// Gives each case a turn, in a new order, and removes those that cannot go on.
    fn round<'s>(
        &mut self,
        cases: &mut Vec<ActiveCase<'s, 'l>>,
        mut turn: impl FnMut(&mut Self, &mut ActiveCase<'s, 'l>) -> Result<(), Fault>,
    ) {
        order::shuffle(cases, |case| case.state.case, &mut self.instruments.shuffle);
        cases.retain_mut(|case| {
            case.jobs.as_ref().is_none_or(|jobs| self.pool.holds(jobs, case.state.case.jobs))
                && turn(self, case).map_err(|fault| case.state.fault = Some(fault)).is_ok()
        });
    }

    /// Where no probe tells when the core is quiet, rounds go on regardless, so that the passes
    /// outlast a neighbour's busy spell.
    fn spread_out(&mut self, cases: &mut Vec<ActiveCase<'_, 'l>>, pass_started: Instant) {
        let gains = |case: &ActiveCase| case.size.seeks_quiet && case.state.is_steady();
        while cases.iter().any(gains) && self.instruments.core_watch.tries_blind(pass_started) {
            let started = Instant::now();
            self.round(cases, |pass, case| match gains(case) {
                true => pass.batch(case, Round::Extra),
                false => Ok(()),
            });
            self.instruments.core_watch.spend_patience(started.elapsed());
        }
    }

    fn seek_quiet(&mut self, cases: &mut Vec<ActiveCase<'_, 'l>>) {
        for _ in 0..MAX_EXTRA_ROUNDS {
            let mut any_ran = false;
            self.round(cases, |pass, case| {
                let (watch, is_long) =
                    (&mut pass.instruments.core_watch, case.size.length() > LONG_CALL);
                let is_wanted = case.samples.seeks_quiet
                    && case.samples.quiet_batches(watch).count() < watch.batches_wanted(is_long);
                if !is_wanted || (is_long && !watch.has_patience()) || !watch.wait_for_quiet() {
                    return Ok(());
                }
                any_ran = true;
                // A long call costs as much as waiting does.
                let calls = if is_long { case.size.untimed_in_extra + 1 } else { 0 };
                watch.spend_patience(case.size.length() * calls);
                pass.batch(case, Round::Extra)
            });
            if !any_ran {
                break;
            }
        }
    }

    fn batch(&mut self, case: &mut ActiveCase<'_, 'l>, round: Round) -> Result<(), Fault> {
        let ActiveCase { state, size, jobs, samples } = case;
        let core_watch = &mut self.instruments.core_watch;
        let core = if state.is_pinned() { core_watch.pin() } else { None };
        if core.is_none() {
            core_watch.release();
        }
        let (Timing { wall, kernel_ns, steps, .. }, probes, lost) = match jobs {
            Some(jobs) => {
                samples.pinned &= self.pool.place(jobs, core, &core_watch.allowed);
                samples.seeks_quiet &= samples.pinned;
                // Of many short batches, the fastest has lost nothing.
                let is_watched = state.is_pinned() && size.length() > LONG_CALL;
                let watch = is_watched.then(|| LostTimeWatch::start(self.pool.timing_thread(jobs)));
                let untimed =
                    if round == Round::Extra { size.untimed_in_extra } else { size.untimed };
                // Or a cost that every nth call pays could always fall off the clock.
                let untimed = untimed + u32::from(untimed > 0 && self.instruments.shuffle.bool());
                let batch = Batch { untimed, timed: size.timed, ..Batch::default() };
                let (timing, probes) =
                    core_watch.probe_around(|| self.pool.run(jobs, batch, round == Round::Last));
                let timing = timing?;
                (timing, probes, watch.map(|watch| watch.stop(timing.wall)))
            }
            None => {
                let started = Instant::now();
                let (timing, probes) = core_watch.probe_around(|| launch::run(state));
                samples.launching += started.elapsed();
                (timing?, probes, None)
            }
        };
        if wall.is_zero() {
            return Err(Fault::Failed(
                "the worker's clock is too coarse: a batch took no time".into(),
            ));
        }
        let (wall_ns, lost_ns) = (wall.as_nanos() as u64, lost.map(|lost| lost.as_nanos() as u64));
        samples.kernel_ns = samples.kernel_ns.into_iter().chain(kernel_ns).min();
        samples.batches.push(TimedBatch {
            wall_ns,
            lost_ns,
            probes,
            steps: steps.filter(|_| state.case.scope != Scope::Process),
            observed: round != Round::Extra,
        });
        Ok(())
    }

    fn check_times(&mut self, case: &mut ActiveCase) -> Result<(), Fault> {
        let ActiveCase { state, size, jobs, samples } = case;
        // Making a file costs differently from overwriting it, as a long batch does.
        let is_alike = state.is_steady() && state.case.scope < Scope::File;
        let (Some(jobs), Some(ns), true) = (jobs, samples.fastest_ns(), is_alike) else {
            return Ok(());
        };
        let (short_call, long_call) =
            (Duration::from_nanos(ns) / size.timed, state.long_batch_call);
        plausible::check_short_batches(short_call, long_call, |timed| {
            let watch = LostTimeWatch::start(self.pool.timing_thread(jobs));
            let took = self.pool.run(jobs, Batch { timed, ..Batch::default() }, false)?.round_trip;
            state.long_batch_call = (took - watch.stop(took)) / timed;
            Ok(state.long_batch_call)
        })
    }

    fn time_memcpy(&mut self, active: &mut ActiveCase) -> Result<(), Fault> {
        let CaseState { case, algorithm, .. } = *active.state;
        let is_cipher = matches!(algorithm.kind, Kind::Cipher | Kind::Aead);
        // The copies to and from a device limit it at any size.
        let least_bytes = if active.state.backend.spec.is_device() { 1 } else { MEMCPY_BYTES };
        let applies = is_cipher && case.bytes >= least_bytes && case.scope == Scope::Call;
        let Some(jobs) = active.jobs.as_mut().filter(|_| applies) else { return Ok(()) };
        let core_watch = &mut self.instruments.core_watch;
        core_watch.release();
        self.pool.place(jobs, None, &core_watch.allowed);
        let batch = Batch { timed: active.size.timed, copy: true, ..Batch::default() };
        match self.pool.run(jobs, batch, false) {
            Ok(timing) => active.samples.memcpy_ns.push((timing.wall.as_nanos() as u64).max(1)),
            Err(Fault::Unsupported(_)) => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Only now, with the last timed call's output proven, do the batches count.
    fn conclude(&mut self, case: &mut ActiveCase) -> Result<(), Fault> {
        if let Some(jobs) = case.jobs.take() {
            for output in self.pool.finish(jobs) {
                case.state.samples.facts.checked_by = case.state.checked.verify(&output?)?;
            }
        }
        case.state.add_pass(std::mem::take(&mut case.samples));
        Ok(())
    }
}
