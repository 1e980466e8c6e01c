//! Decides how many calls fill one timed batch, and holds a worker's clock against ours.

use std::time::Duration;

use itertools::Itertools;
use results::{Case, Operation, Scope};

use crate::Fault;
use crate::plan::{LEAST_FILE_ROUNDS, LONGEST_QUIET_CALL, LONGEST_REPEATED_LAUNCH, SLOW_CALL};
use crate::worker::Timing;

/// Longer batches straddle changes in the machine's state, and shorter ones measure the clock.
const QUIET_BATCH: Duration = Duration::from_micros(100);
/// Longer calls need no untimed call before them to warm the caches.
pub(super) const LONGEST_CACHED_CALL: Duration = Duration::from_millis(2);
/// A message this large needs several calls to settle in the caches after another case's turn.
const SETTLING_BYTES: u64 = 256 << 10;
const SETTLING_CALLS: u32 = 4;
/// About what one case's rounds may take in each pass.
const ROUNDS_TIME: Duration = Duration::from_millis(25);
const ROUNDS: u32 = 8;
/// For a runtime, whose collector might otherwise never fall into one, and for single calls that
/// write a file.
const MANY_ROUNDS: u32 = 40;
/// No delay in waking a worker explains time that is missing from a batch this long.
const CONVINCING: Duration = Duration::from_millis(800);
/// Of a long batch's time by our stopwatch, the worker's clock must account for this much.
pub(super) const LEAST_SHARE: f64 = 0.75;
/// Calls that differ by more are no close rivals, whatever their counts of rounds.
const CLOSE: f64 = 1.5;
const MAX_CALLS: u32 = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BatchSize {
    pub call: Duration,
    pub untimed: u32,
    /// In extra rounds. Where it is more, only those count as quiet.
    pub untimed_in_extra: u32,
    pub timed: u32,
    /// The batches of each pass that count whatever the machine is doing.
    pub rounds: u32,
    /// Whether its turn has two batches. The system gives new processes to the cores in turn, so of
    /// two launches in a row one is likely to escape a busy core. At `cold` scope, steps tell that.
    pub runs_twice: bool,
    pub seeks_quiet: bool,
}

impl BatchSize {
    pub(crate) fn new(call: Duration, case: &Case, jit: bool, random_time: bool) -> Self {
        let batch = match case {
            // Jobs are timed from outside, where waking the workers counts too.
            Case { jobs: 2.., .. } => Duration::from_millis(100),
            Case { threads: 2.., .. } => Duration::from_millis(5),
            _ if random_time => Duration::from_millis(5),
            _ => QUIET_BATCH,
        };
        let fits = |time: Duration, each: Duration| time.as_nanos() / each.as_nanos().max(1);
        let is_fresh = case.scope >= Scope::Cold;
        // A batch's first call makes the file and later ones overwrite it, at another cost.
        let makes_file = case.scope == Scope::File && case.jobs == 1;
        let most_calls = if is_fresh || makes_file { 1 } else { MAX_CALLS };
        let timed = fits(batch, call).clamp(1, most_calls.into()) as u32;
        let most = match jit || makes_file {
            // Launches get one turn in a pass, so that those close in time can be paired.
            _ if is_fresh => 1,
            true => MANY_ROUNDS,
            false => ROUNDS,
        };
        let least = if makes_file && call < SLOW_CALL { LEAST_FILE_ROUNDS } else { 1 };
        // Jobs are on the clock from the request on, so they can have no untimed calls.
        let is_cached = !is_fresh && case.jobs == 1 && call <= LONGEST_CACHED_CALL;
        let untimed = if is_cached { timed.div_ceil(4) } else { 0 };
        let must_settle = is_cached && case.bytes >= SETTLING_BYTES && case.scope < Scope::File;
        Self {
            call,
            untimed,
            untimed_in_extra: if must_settle { untimed.max(SETTLING_CALLS) } else { untimed },
            timed,
            rounds: fits(ROUNDS_TIME, call * timed).clamp(least.into(), most.into()) as u32,
            runs_twice: case.scope == Scope::Process && call <= LONGEST_REPEATED_LAUNCH,
            seeks_quiet: (case.threads, case.jobs) == (1, 1)
                && call <= LONGEST_QUIET_CALL
                && !is_fresh,
        }
    }

    /// Of one batch.
    pub(crate) fn length(self) -> Duration {
        self.call * self.timed
    }
}

/// Gives close rivals one count of batches, since the fastest of more would be faster by luck.
pub(super) fn even_out<'a>(sizes: impl Iterator<Item = (&'a Case, &'a mut BatchSize)>) {
    let work = |case: &Case| {
        let operation =
            if case.operation == Operation::Decrypt { Operation::Encrypt } else { case.operation };
        (operation, case.bytes, case.scope, case.threads, case.jobs)
    };
    let groups = sizes.map(|(case, size)| (work(case), size)).into_group_map();
    for mut rivals in groups.into_values() {
        rivals.sort_by_key(|size| size.call);
        for close in rivals.chunk_by_mut(|one, next| next.call < one.call.mul_f64(CLOSE)) {
            let rounds =
                close.iter().map(|size| size.rounds).sum::<u32>().div_ceil(close.len() as u32);
            let runs_twice = close.iter().all(|size| size.runs_twice);
            for size in close {
                (size.rounds, size.runs_twice) = (rounds, runs_twice);
            }
        }
    }
}

/// Runs ever more calls until they last `span`, and returns the last batch with its size. A batch
/// that long dwarfs the cost of asking, so the worker must account for `least_share` of it.
pub(crate) fn long_batch(
    span: Duration,
    least_share: f64,
    mut run: impl FnMut(u32) -> Result<Timing, Fault>,
) -> Result<(u32, Timing), Fault> {
    let (mut calls, mut doubts) = (1, 0);
    loop {
        let timing @ Timing { wall, round_trip, .. } = run(calls)?;
        if wall >= span && wall >= round_trip.mul_f64(least_share) {
            return Ok((calls, timing));
        }
        // A busy machine can delay one reply, but not every reply in proportion to its work.
        doubts += u32::from(round_trip >= 2 * span && wall < round_trip.mul_f64(least_share));
        if doubts >= 4 && round_trip >= CONVINCING {
            return Err(Fault::Failed(format!(
                "the worker's time is false: it reported {wall:.1?} for calls that took {round_trip:.1?}"
            )));
        }
        if calls == MAX_CALLS {
            return Err(Fault::Failed(format!(
                "the worker's time is false: it claims {calls} calls in {wall:.1?}"
            )));
        }
        // The cost of asking would make the next batch fall just short, and the worker may lie.
        let took = wall.max(round_trip / 2);
        let growth = (1.2 * span.div_duration_f64(took)).clamp(2.0, 50.0);
        if round_trip < CONVINCING {
            calls = ((f64::from(calls) * growth) as u32).min(MAX_CALLS);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPAN: Duration = Duration::from_millis(10);
    const MICROSECOND: Duration = Duration::from_micros(1);

    /// A worker whose calls take `call`, and which reports `claimed` for each.
    fn worker(call: Duration, claimed: Duration) -> impl FnMut(u32) -> Result<Timing, Fault> {
        move |calls| {
            let round_trip = call * calls + 50 * MICROSECOND;
            Ok(Timing { wall: claimed * calls, round_trip, ..Timing::default() })
        }
    }

    #[test]
    fn an_honest_worker_is_believed_despite_a_late_reply() {
        let (mut honest, mut requests) = (worker(MICROSECOND, MICROSECOND), 0);
        let delayed = |calls| {
            requests += 1;
            let delay = if requests == 3 { Duration::from_secs(1) } else { Duration::ZERO };
            honest(calls).map(|timing| Timing { round_trip: timing.round_trip + delay, ..timing })
        };
        let (calls, timing) = long_batch(SPAN, 0.75, delayed).unwrap();
        assert_eq!(timing.wall / calls, MICROSECOND);
    }

    #[test]
    fn a_worker_that_halves_its_times_or_skips_its_calls_is_caught() {
        for (call, claimed) in [(2 * MICROSECOND, MICROSECOND), (Duration::ZERO, Duration::ZERO)] {
            let fault = long_batch(SPAN, 0.75, worker(call, claimed)).unwrap_err();
            assert!(fault.reason().contains("time is false"), "{fault}");
        }
    }

    #[test]
    fn close_rivals_get_one_count_of_rounds_and_a_far_slower_one_keeps_its_own() {
        let case = Case::new("aes-128-gcm", Operation::Encrypt, 10_000_000, "any");
        let size = |us| BatchSize::new(us * MICROSECOND, &case, false, false);
        let mut sizes = [12_400, 300_000, 12_600, 2000].map(size);
        assert_eq!(sizes.map(|size| size.rounds), [2, 1, 1, 8]);
        even_out(sizes.iter_mut().map(|size| (&case, size)));
        assert_eq!(sizes.map(|size| size.rounds), [2, 1, 2, 8]);
    }

    #[test]
    fn each_timed_call_makes_its_own_file_however_short_it_is() {
        let case = Case::new("aes-128-gcm", Operation::Encrypt, 64, "any");
        let case = Case { scope: Scope::File, ..case };
        assert_eq!(BatchSize::new(10 * MICROSECOND, &case, false, false).timed, 1);
    }

    #[test]
    fn only_warm_calls_on_one_thread_that_fit_a_quiet_spell_seek_one() {
        let case = Case::new("aes-128-gcm", Operation::Encrypt, 64, "any");
        let size = BatchSize::new(MICROSECOND, &case, false, false);
        assert_eq!((size.timed, size.seeks_quiet), (100, true));
        assert!(BatchSize::new(40_000 * MICROSECOND, &case, false, false).seeks_quiet);
        assert!(!BatchSize::new(400_000 * MICROSECOND, &case, false, false).seeks_quiet);
        for other in [
            Case { threads: 2, ..case.clone() },
            Case { jobs: 2, ..case.clone() },
            Case { scope: Scope::Cold, ..case.clone() },
        ] {
            assert!(!BatchSize::new(MICROSECOND, &other, false, false).seeks_quiet);
        }
    }
}
