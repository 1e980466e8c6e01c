//! One pass: new processes, shuffled rounds, and a check of what each timed loop made.

use std::time::Duration;

use catalogue::Kind;
use itertools::Itertools;
use protocol::{Batch, Scope};

use super::batch_size::{BatchSize, long_batch};
use super::case_state::{CaseState, PassTally, Timed};
use super::pool::{PreparedJobs, WorkerPool, run_fresh};
use super::quiet_core::{CoreWatch, ProbePair};
use super::resources::{self, Meters};
use crate::Fault;
use crate::worker::Timing;

/// Work that itself disturbs the probe would otherwise be tried for ever.
const MAX_EXTRA_ROUNDS: usize = 60;
/// From here on a message no longer fits the caches, and memory may be what limits it.
const MEMCPY_BYTES: u64 = 8 << 20;

/// What lasts from pass to pass.
pub(crate) struct Bench {
    pub gauge: CoreWatch,
    pub meters: Meters,
    pub shuffle: fastrand::Rng,
    pub passes_begun: u32,
}

struct ActiveCase<'e, 'l> {
    entry: &'e mut CaseState<'l>,
    pace: BatchSize,
    /// `None` where each call is in a new process.
    seats: Option<PreparedJobs>,
    tally: PassTally,
}

struct Pass<'b> {
    bench: &'b mut Bench,
    crew: WorkerPool,
}

/// Adds a sample to each entry, or a fault. One whose process died of another's gets neither.
pub(crate) fn run<'l>(
    bench: &mut Bench,
    mut entries: Vec<&mut CaseState<'l>>,
    step: &mut dyn FnMut(&CaseState),
) {
    bench.passes_begun += 1;
    // The order of preparing decides where buffers fall in memory, so it varies too.
    bench.shuffle.shuffle(&mut entries);
    let (crew, seats) =
        WorkerPool::gather(&entries.iter().map(|entry| &**entry).collect_vec(), step);
    let mut pass = Pass { bench, crew };
    let mut players = Vec::new();
    for (entry, seats) in entries.into_iter().zip(seats) {
        let seats = seats.map(|seats| (!entry.is_fresh()).then_some(seats));
        if matches!(&seats, Ok(Some(seats)) if !pass.crew.holds(seats, entry.case.jobs)) {
            continue;
        }
        match seats.and_then(|mut seats| Ok((pass.pace(entry, seats.as_mut())?, seats))) {
            Ok((pace, seats)) => players.push(pass.player(entry, pace, seats)),
            Err(fault) => entry.fault = Some(fault),
        }
    }

    pass.bench.gauge.prefer(host::current_core());
    let rounds = players.iter().map(|player| player.pace.rounds).max().unwrap_or(0);
    for rounds_left in (2..=rounds).rev() {
        pass.round(&mut players, |pass, player| match player.pace.rounds >= rounds_left {
            true => pass.batch(player, true, false),
            false => Ok(()),
        });
    }
    pass.seek_quiet(&mut players);
    pass.round(&mut players, |pass, player| {
        pass.time_memcpy(player)?;
        pass.batch(player, true, true)
    });
    pass.bench.gauge.release();
    let clock_khz = median_clock_khz(&players);
    players.iter_mut().for_each(|player| player.tally.clock_khz = clock_khz);
    pass.round(&mut players, Pass::conclude);
}

fn median_clock_khz(players: &[ActiveCase]) -> Option<u64> {
    let pinned = players.iter().map(|player| &player.tally).filter(|tally| tally.pinned);
    let clocks = pinned.flat_map(PassTally::observed_brackets).map(ProbePair::clock_khz);
    let clocks = clocks.filter(|&khz| khz > 0).sorted().collect_vec();
    clocks.get(clocks.len() / 2).copied()
}

impl<'l> Pass<'_> {
    /// A first pass has to find it.
    fn pace(
        &mut self,
        entry: &mut CaseState,
        seats: Option<&mut PreparedJobs>,
    ) -> Result<BatchSize, Fault> {
        let call = match (entry.pace, seats) {
            (Some(pace), _) => return Ok(pace),
            (None, Some(seats)) => self.metered_call_time(entry, seats)?,
            (None, None) => run_fresh(entry)?.0.round_trip,
        };
        Ok(entry.set_pace(call))
    }

    fn player<'e>(
        &self,
        entry: &'e mut CaseState<'l>,
        pace: BatchSize,
        seats: Option<PreparedJobs>,
    ) -> ActiveCase<'e, 'l> {
        let tally = PassTally {
            number: self.bench.passes_begun,
            calls: u64::from(pace.timed) * u64::from(entry.case.jobs),
            seeks_quiet: pace.seeks_quiet && self.bench.gauge.is_usable(),
            pinned: entry.is_pinned(),
            ..PassTally::default()
        };
        ActiveCase { entry, pace, seats, tally }
    }

    /// One long batch gives the time of a call, and its costs in all else.
    fn metered_call_time(
        &mut self,
        entry: &mut CaseState,
        seats: &mut PreparedJobs,
    ) -> Result<Duration, Fault> {
        let case = entry.case;
        // Where the kernel has a part, it takes many of its ticks to tell how large.
        let uses_kernel = case.scope >= Scope::Read || case.bytes > 256 << 10;
        let span = Duration::from_millis(if uses_kernel { 100 } else { 10 });
        let span = span.max(self.bench.meters.least_span());
        // Spoiling an output file is off the worker's clock, and can cost as much as writing it.
        let least_share = if case.scope >= Scope::File { 0.3 } else { 0.75 };
        let processes = self.crew.process_ids(seats);
        let resources = &mut entry.tally.measurement.resources;
        let peak_memory_bytes = resources.peak_memory_bytes;
        let (calls, timing) = long_batch(span, least_share, |timed| {
            let calls = u64::from(timed) * u64::from(case.jobs);
            let batch = || self.crew.run(seats, Batch { timed, ..Batch::default() }, false);
            let timing;
            (timing, *resources) = self.bench.meters.around(&processes, calls, batch);
            if let Ok(Timing { usage: Some(usage), .. }) = timing {
                resources.cpu = Some(resources::whole_processes(calls, usage));
            }
            timing
        })?;
        resources.peak_memory_bytes = peak_memory_bytes;
        Ok(timing.wall / calls)
    }

    /// Gives each player a turn, in a new order, and retires those that cannot go on.
    fn round<'e>(
        &mut self,
        players: &mut Vec<ActiveCase<'e, 'l>>,
        mut turn: impl FnMut(&mut Self, &mut ActiveCase<'e, 'l>) -> Result<(), Fault>,
    ) {
        self.bench.shuffle.shuffle(players);
        players.retain_mut(|player| {
            player.seats.as_ref().is_none_or(|seats| self.crew.holds(seats, player.entry.case.jobs))
                && turn(self, player).map_err(|fault| player.entry.fault = Some(fault)).is_ok()
        });
    }

    fn seek_quiet(&mut self, players: &mut Vec<ActiveCase<'_, 'l>>) {
        for _ in 0..MAX_EXTRA_ROUNDS {
            let mut any_ran = false;
            self.round(players, |pass, player| {
                let gauge = &mut pass.bench.gauge;
                let has_enough =
                    player.tally.quiet_batches(gauge).count() >= gauge.batches_wanted();
                if !player.tally.seeks_quiet || has_enough || !gauge.wait_for_quiet() {
                    return Ok(());
                }
                any_ran = true;
                pass.batch(player, false, false)
            });
            if !any_ran {
                break;
            }
        }
    }

    fn batch(
        &mut self,
        player: &mut ActiveCase<'_, 'l>,
        observed: bool,
        last: bool,
    ) -> Result<(), Fault> {
        let ActiveCase { entry, pace, seats, tally } = player;
        let gauge = &mut self.bench.gauge;
        let core = if entry.is_pinned() { gauge.settle() } else { None };
        if core.is_none() {
            gauge.release();
        }
        let (timing, bracket) = match seats {
            Some(seats) => {
                tally.pinned &= self.crew.place(seats, core, gauge.allowed_cores());
                tally.seeks_quiet &= tally.pinned;
                let batch = Batch { untimed: pace.untimed, timed: pace.timed, ..Batch::default() };
                let (timing, bracket) = gauge.bracket(|| self.crew.run(seats, batch, last));
                (timing?, bracket)
            }
            None => {
                let (ran, bracket) = gauge.bracket(|| run_fresh(entry));
                let (timing, cpu, outputs) = ran?;
                outputs.iter().try_for_each(|output| entry.checked.verify(output).map(drop))?;
                let resources = &mut entry.tally.measurement.resources;
                resources.cpu = resources::add(resources.cpu, cpu);
                (timing, bracket)
            }
        };
        if timing.wall.is_zero() {
            return Err(Fault::Failed(
                "the worker's clock is too coarse: a batch took no time".into(),
            ));
        }
        tally.batches.push(Timed { wall_ns: timing.wall.as_nanos() as u64, bracket, observed });
        Ok(())
    }

    fn time_memcpy(&mut self, player: &mut ActiveCase) -> Result<(), Fault> {
        let CaseState { case, algorithm, .. } = *player.entry;
        let is_cipher = matches!(algorithm.kind, Kind::Cipher | Kind::Aead);
        let applies = is_cipher && case.bytes >= MEMCPY_BYTES && case.scope == Scope::Call;
        let Some(seats) = player.seats.as_mut().filter(|_| applies) else { return Ok(()) };
        let gauge = &mut self.bench.gauge;
        gauge.release();
        self.crew.place(seats, None, gauge.allowed_cores());
        let batch = Batch { timed: player.pace.timed, copy: true, ..Batch::default() };
        match self.crew.run(seats, batch, false) {
            Ok(timing) => player.tally.memcpy_ns.push((timing.wall.as_nanos() as u64).max(1)),
            Err(Fault::Unsupported(_)) => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Only now, with the last timed call's output proven, do the batches count.
    fn conclude(&mut self, player: &mut ActiveCase) -> Result<(), Fault> {
        if let Some(seats) = player.seats.take() {
            for output in self.crew.finish(seats) {
                player.entry.tally.measurement.checked_by =
                    player.entry.checked.verify(&output?)?;
            }
        }
        player.entry.add_pass(std::mem::take(&mut player.tally));
        Ok(())
    }
}
