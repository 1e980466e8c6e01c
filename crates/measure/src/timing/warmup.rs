//! Calls made off the clock before a process is timed.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::Duration;

use protocol::{Batch, Operation, Scope, Task};

use super::batch_size::BatchSize;
use super::case_state::CaseState;
use crate::Fault;
use crate::plan::SLOW_CALL;
use crate::worker::{Prepared, Timing, Worker};

/// A JIT counts calls, not bytes, so a few large messages never reach it. Short ones do.
pub(super) const SHORT_BYTES: u64 = 1024;
/// A JIT may hold one speed for seconds and then jump, so a steady speed proves nothing: warm-up
/// ends on a count of calls, or after this long.
const LONGEST: Duration = Duration::from_millis(1500);
/// A handshake runs through far more code, each part of it once.
const LONGEST_FIRST_HANDSHAKE: Duration = Duration::from_secs(12);
/// For the compiler to catch up with whatever a new size sends through new code.
const SETTLING: Duration = Duration::from_millis(60);
/// What a new size sends through new code is compiled by a count of calls too. Messages up to
/// this size can reach that count in this time.
const RECOMPILED_BYTES: u64 = 256 << 10;
const RECOMPILING: Duration = Duration::from_millis(400);
const SPEED_CHECK: Duration = Duration::from_millis(5);
/// A short call that slows by this much, more than a neighbour can do, has lost its compiled code.
const DECOMPILED: f64 = 2.5;
const MAX_RECOMPILATIONS: u32 = 3;

/// What warm-up asks of a worker, so that tests can stand in for a JIT.
pub(super) trait Warmable {
    type Case;
    fn prepare(&mut self, task: &Task) -> Result<Self::Case, Fault>;
    fn run(&mut self, case: &Self::Case, batch: Batch) -> Result<Timing, Fault>;
    fn discard(&mut self, case: Self::Case) -> Result<(), Fault>;
}

impl Warmable for Worker {
    type Case = Prepared;

    fn prepare(&mut self, task: &Task) -> Result<Prepared, Fault> {
        Worker::prepare(self, task)
    }

    fn run(&mut self, case: &Prepared, batch: Batch) -> Result<Timing, Fault> {
        Worker::run(self, case, batch)
    }

    fn discard(&mut self, case: Prepared) -> Result<(), Fault> {
        self.finish(case).map(drop)
    }
}

/// How one case is to be prepared and warmed. Unlike its state, this can go to another thread.
pub(super) struct WarmupPlan<'e> {
    task: &'e Task,
    bytes: u64,
    short_task: Option<&'e Task>,
    /// The calls that its runtime's JIT takes, if it has one.
    jit_calls: Option<u32>,
    size: Option<BatchSize>,
    first_call: Duration,
}

/// What one process has done of each kind of work, at any size.
#[derive(Default)]
pub(super) struct WarmupHistory(HashMap<(Operation, Scope, Option<NonZeroUsize>), Compiled>);

#[derive(Default)]
struct Compiled {
    is_done: bool,
    /// The best time of a call on the short message.
    short_call: Option<Duration>,
}

impl<'e> WarmupPlan<'e> {
    pub(super) fn of(state: &'e CaseState) -> Self {
        Self {
            task: &state.checked.task,
            bytes: state.case.bytes,
            short_task: state.short.as_ref().map(|checked| &checked.task),
            jit_calls: state.found.greeting.jit.then_some(state.found.launch.warmup_calls),
            size: state.size,
            first_call: state.first_call,
        }
    }

    pub(super) fn run<W: Warmable>(
        &self,
        worker: &mut W,
        history: &mut WarmupHistory,
    ) -> Result<W::Case, Fault> {
        let prepared = worker.prepare(self.task)?;
        let (call, untimed) = self.size.map_or((self.first_call, 1), |p| (p.call, p.timed));
        if let Some(calls) = self.jit_calls {
            let Task { operation, scope, chunk_bytes, .. } = *self.task;
            // Both ends run, whichever is timed.
            let operation =
                if operation == Operation::Client { Operation::Server } else { operation };
            let work = (operation, scope.min(Scope::Setup), chunk_bytes);
            self.compile(worker, &prepared, calls, history.0.entry(work).or_default())?;
        } else if call < SLOW_CALL {
            worker.run(&prepared, Batch { untimed, ..Batch::default() })?;
        }
        Ok(prepared)
    }

    fn compile<W: Warmable>(
        &self,
        worker: &mut W,
        prepared: &W::Case,
        from_nothing: u32,
        compiled: &mut Compiled,
    ) -> Result<(), Fault> {
        let was_compiled = std::mem::replace(&mut compiled.is_done, true);
        let calls = if was_compiled { from_nothing / 4 } else { from_nothing };
        let Some(short_task) = self.short_task else {
            let is_first_handshake = self.task.handshake.is_some() && !was_compiled;
            let most = if is_first_handshake { LONGEST_FIRST_HANDSHAKE } else { LONGEST };
            return repeat(worker, prepared, calls, SETTLING..most).map(drop);
        };
        let short = worker.prepare(short_task)?;
        let best = match compiled.short_call {
            Some(best) => best,
            None => *compiled.short_call.insert(repeat(worker, &short, calls, SETTLING..LONGEST)?),
        };
        // A new size can take a branch that the compiled code left out, which throws that code
        // away. The short message then slows too, and has to bring it back.
        let is_slow = self.size.is_some_and(|size| size.call > LONGEST);
        let most = if self.bytes <= RECOMPILED_BYTES { RECOMPILING } else { SETTLING };
        for _ in 0..if is_slow { 0 } else { MAX_RECOMPILATIONS } {
            repeat(worker, prepared, from_nothing / 6, SETTLING..most)?;
            if repeat(worker, &short, 0, SPEED_CHECK..SPEED_CHECK)? < best.mul_f64(DECOMPILED) {
                break;
            }
            repeat(worker, &short, from_nothing, SETTLING..LONGEST)?;
        }
        worker.discard(short)
    }
}

/// Makes `calls` calls, as far as `time` allows, and returns the best time of one. They come in many
/// short batches, so that the worker's timing loop is compiled as it will be used.
fn repeat<W: Warmable>(
    worker: &mut W,
    case: &W::Case,
    calls: u32,
    time: Range<Duration>,
) -> Result<Duration, Fault> {
    let (mut spent, mut best) = (Duration::ZERO, Duration::MAX);
    let mut batch = Batch { first_call: 1, timed: 1, ..Batch::default() };
    while spent < if batch.first_call <= calls { time.end } else { time.start } {
        let timing = worker.run(case, batch)?;
        spent += timing.round_trip;
        best = best.min(timing.wall / batch.timed);
        batch.first_call += batch.untimed + batch.timed;
        if timing.round_trip < Duration::from_micros(500) {
            batch.timed = (2 * batch.timed).min(1 << 14);
            batch.untimed = batch.timed / 4;
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use protocol::Input;

    use super::*;

    const JIT_CALLS: u32 = 20_000;
    const LARGE_BYTES: usize = 1 << 20;

    /// Takes a nanosecond for each byte once it has made `JIT_CALLS` calls, and ten before. Its
    /// first large message throws the compiled code away, if it `decompiles`.
    #[derive(Default)]
    struct Runtime {
        decompiles: bool,
        calls: u32,
        spent: Duration,
    }

    impl Warmable for Runtime {
        type Case = usize;

        fn prepare(&mut self, task: &Task) -> Result<usize, Fault> {
            let Input::Bytes(message) = &task.input else { unreachable!() };
            Ok(message.len())
        }

        fn run(&mut self, &bytes: &usize, batch: Batch) -> Result<Timing, Fault> {
            if bytes == LARGE_BYTES && std::mem::take(&mut self.decompiles) {
                self.calls = 0;
            }
            let call =
                Duration::from_nanos(bytes as u64) * if self.calls < JIT_CALLS { 10 } else { 1 };
            let round_trip = call * (batch.untimed + batch.timed) + Duration::from_micros(50);
            self.calls += batch.untimed + batch.timed;
            self.spent += round_trip;
            Ok(Timing { wall: call * batch.timed, round_trip, ..Timing::default() })
        }

        fn discard(&mut self, _: usize) -> Result<(), Fault> {
            Ok(())
        }
    }

    fn warmed(mut runtime: Runtime, jit_calls: Option<u32>, first_call: Duration) -> Runtime {
        let task = |bytes| Task { input: Input::Bytes(vec![0; bytes]), ..Task::default() };
        let (task, short) = (&task(LARGE_BYTES), task(SHORT_BYTES as usize));
        let (bytes, short_task) = (LARGE_BYTES as u64, Some(&short));
        let plan = WarmupPlan { task, bytes, short_task, jit_calls, size: None, first_call };
        plan.run(&mut runtime, &mut WarmupHistory::default()).unwrap();
        runtime
    }

    #[test]
    fn a_jit_gets_its_calls_from_short_messages_even_if_the_large_one_undoes_them() {
        for decompiles in [false, true] {
            let runtime = Runtime { decompiles, ..Runtime::default() };
            let runtime = warmed(runtime, Some(2 * JIT_CALLS), Duration::ZERO);
            assert!(runtime.calls >= JIT_CALLS && !runtime.decompiles, "{}", runtime.calls);
        }
    }

    #[test]
    fn a_count_that_cannot_be_reached_does_not_hold_the_run_up() {
        let runtime = warmed(Runtime::default(), Some(u32::MAX), Duration::ZERO);
        assert!(runtime.spent < 2 * LONGEST, "{:?}", runtime.spent);
    }

    #[test]
    fn compiled_code_gets_one_untimed_call_unless_calls_are_long() {
        let calls = |ms| warmed(Runtime::default(), None, Duration::from_millis(ms)).calls;
        assert_eq!((calls(1), calls(1000)), (1, 0));
    }
}
