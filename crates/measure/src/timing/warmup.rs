//! Calls made off the clock before a process is timed.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::{Duration, Instant};

use protocol::{Batch, Operation, Scope, Task};

use super::batch_size::BatchSize;
use super::case_state::CaseState;
use crate::Fault;
use crate::worker::{Prepared, Worker};

/// A JIT counts calls, not bytes, so a few large messages never reach it. Short ones do.
pub(crate) const REHEARSAL_BYTES: u64 = 1024;
/// A JIT may hold one speed for seconds and then jump, so a steady speed proves nothing: warm-up
/// ends on a count of calls, or after this long.
const LONGEST: Duration = Duration::from_millis(1500);
/// For the compiler to catch up with whatever a new size sends through new code.
const SETTLING: Duration = Duration::from_millis(60);
/// What a new size sends through new code is compiled by a count of calls too. Messages up to
/// this size can reach that count in this time.
const RECOMPILING: (u64, Duration) = (256 << 10, Duration::from_millis(400));
const GLANCE: Duration = Duration::from_millis(5);
/// Slower than a neighbour can make it.
const RELAPSE: f64 = 2.5;
const MAX_REHEARSALS: u32 = 3;
/// One-off costs, such as seeding a random generator, are small beside a call this long.
const SELF_WARMING_CALL: Duration = Duration::from_millis(300);

/// How one case is to be prepared and warmed. Unlike its entry, this can go to another thread.
pub(crate) struct WarmupPlan<'e> {
    task: &'e Task,
    bytes: u64,
    rehearsal: Option<&'e Task>,
    /// The calls that its runtime's JIT takes, if it has one.
    jit_calls: Option<u32>,
    pace: Option<BatchSize>,
    first_call: Duration,
}

/// What one process has done of each kind of work, at any size.
#[derive(Default)]
pub(crate) struct Practice(HashMap<(Operation, Scope, Option<NonZeroUsize>), Skill>);

#[derive(Default)]
struct Skill {
    is_compiled: bool,
    /// The best time of a call on the short message.
    rehearsed: Option<Duration>,
}

impl<'e> WarmupPlan<'e> {
    pub(crate) fn of(entry: &'e CaseState) -> Self {
        Self {
            task: &entry.checked.task,
            bytes: entry.case.bytes,
            rehearsal: entry.rehearsal.as_ref().map(|checked| &checked.task),
            jit_calls: entry.found.greeting.jit.then_some(entry.found.launch.warmup_calls),
            pace: entry.pace,
            first_call: entry.first_call,
        }
    }

    pub(crate) fn run(
        &self,
        worker: &mut Worker,
        practice: &mut Practice,
    ) -> Result<Prepared, Fault> {
        let prepared = worker.prepare(self.task)?;
        let (call, untimed) = self.pace.map_or((self.first_call, 1), |p| (p.call, p.timed));
        if let Some(calls) = self.jit_calls {
            let Task { operation, scope, chunk_bytes, .. } = *self.task;
            let work = (operation, scope.min(Scope::Setup), chunk_bytes);
            self.compile(worker, &prepared, calls, practice.0.entry(work).or_default())?;
        } else if call < SELF_WARMING_CALL {
            worker.run(&prepared, Batch { untimed, ..Batch::default() })?;
        }
        Ok(prepared)
    }

    fn compile(
        &self,
        worker: &mut Worker,
        prepared: &Prepared,
        from_nothing: u32,
        skill: &mut Skill,
    ) -> Result<(), Fault> {
        let was_compiled = std::mem::replace(&mut skill.is_compiled, true);
        let calls = if was_compiled { from_nothing / 4 } else { from_nothing };
        let Some(rehearsal) = self.rehearsal else {
            return repeat(worker, prepared, calls, SETTLING..LONGEST).map(drop);
        };
        let short = worker.prepare(rehearsal)?;
        let best = match skill.rehearsed {
            Some(best) => best,
            None => *skill.rehearsed.insert(repeat(worker, &short, calls, SETTLING..LONGEST)?),
        };
        // A new size can take a branch that the compiled code left out, which throws that code
        // away. The short message then slows too, and has to bring it back.
        let is_slow = self.pace.is_some_and(|pace| pace.call > LONGEST);
        let most = if self.bytes <= RECOMPILING.0 { RECOMPILING.1 } else { SETTLING };
        for _ in 0..if is_slow { 0 } else { MAX_REHEARSALS } {
            repeat(worker, prepared, from_nothing / 6, SETTLING..most)?;
            if repeat(worker, &short, 0, GLANCE..GLANCE)? < best.mul_f64(RELAPSE) {
                break;
            }
            repeat(worker, &short, from_nothing, SETTLING..LONGEST)?;
        }
        worker.finish(short).map(drop)
    }
}

/// Makes `calls` calls, as far as `time` allows, and returns the best time of one. They come in many
/// short batches, so that the worker's timing loop is compiled as it will be used.
fn repeat(
    worker: &mut Worker,
    case: &Prepared,
    calls: u32,
    time: Range<Duration>,
) -> Result<Duration, Fault> {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    let mut batch = Batch { first_call: 1, timed: 1, ..Batch::default() };
    while started.elapsed() < if batch.first_call <= calls { time.end } else { time.start } {
        let timing = worker.run(case, batch)?;
        best = best.min(timing.wall / batch.timed);
        batch.first_call += batch.untimed + batch.timed;
        if timing.round_trip < Duration::from_micros(500) {
            batch.timed = (2 * batch.timed).min(1 << 14);
            batch.untimed = batch.timed / 4;
        }
    }
    Ok(best)
}
