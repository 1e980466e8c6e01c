//! Guesses what each case will take, for the estimate and for sharing out a time budget.

use std::collections::HashMap;
use std::time::Duration;

use catalogue::Algorithm;
use protocol::{Batch, Input, Task};
use results::{LONG_CALL, MIN_PASSES, Operation, Scope};

use super::expand::Planned;
use crate::backend::Found;
use crate::inputs::test_task;
use crate::{Backend, BackendSet};

/// A longer call rarely fits into a spell of quiet.
pub(crate) const LONGEST_QUIET_CALL: Duration = Duration::from_millis(60);
/// One-off costs, such as seeding a random generator, are small beside a call this long.
pub(crate) const SLOW_CALL: Duration = Duration::from_millis(300);
/// A longer launch moves between the cores anyway.
pub(crate) const LONGEST_REPEATED_LAUNCH: Duration = Duration::from_millis(500);
/// A single write often waits for the kernel to find it memory.
pub(crate) const LEAST_FILE_ROUNDS: u32 = 3;
/// From this size on, an algorithm's speed decides a case's cost. It is tried on a short message.
const LARGE_BYTES: u64 = 128 << 10;
const TRIED_BYTES: usize = 16 << 10;
const ASSUMED_NS_PER_BYTE: f64 = 2.0;
/// Loading a message, and saving and checking its output.
const HANDLING_NS_PER_BYTE: f64 = 3.0;
/// Finding the primes of a 2048-bit key. It grows with about the third power of their length.
const RANDOM_KEY_SECONDS: f64 = 0.2;
/// A password hash with its trial parameters.
const TRIAL_CALL: Duration = Duration::from_micros(1500);

/// What one case is expected to take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub call: Duration,
    /// What its checks take besides their calls.
    checks: Duration,
    /// What a pass takes besides the calls.
    overhead: Duration,
    kind: Kind,
    scope: Scope,
    /// Those with a higher number are cut first, whatever they cost.
    pub precedence: u8,
    /// Cases with the same number are measured together, or not at all.
    pub rivals: usize,
    /// What its passes have really taken, where that can be told from the others'.
    pub timed_pass: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Warm,
    /// Its runtime has to compile it again in every pass.
    Jit,
    NewProcess,
    Random,
}

impl Cost {
    /// Its checks, with a witness's call and one of its own.
    pub(crate) fn once(&self) -> Duration {
        self.checks + self.call * 2
    }

    pub(crate) fn pass(&self) -> Duration {
        let calls = match self.call {
            call if self.scope == Scope::Process && call <= LONGEST_REPEATED_LAUNCH => 2,
            _ if self.kind == Kind::NewProcess => 1,
            call if call <= LONG_CALL => 16,
            call if call <= LONGEST_QUIET_CALL => 6,
            call if self.scope == Scope::File && call < SLOW_CALL => LEAST_FILE_ROUNDS,
            _ => 1,
        };
        self.timed_pass.unwrap_or(self.overhead + self.call * calls)
    }

    /// The passes that it gets where time allows, and no comparison asks for more.
    pub(crate) fn passes_wanted(&self) -> usize {
        let pass = self.pass().as_secs_f64();
        match self.kind {
            Kind::NewProcess | Kind::Random if pass < 1.0 => 2 * MIN_PASSES,
            Kind::Warm if pass < 0.5 => 2 * MIN_PASSES,
            _ => MIN_PASSES,
        }
    }

    /// The least that gives a figure with an interval.
    pub(crate) fn least(&self) -> Duration {
        self.once() + self.pass() * MIN_PASSES as u32
    }

    pub(crate) fn whole(&self) -> Duration {
        self.once() + self.pass() * self.passes_wanted() as u32
    }

    #[cfg(test)]
    pub(crate) fn of_passes(overhead: Duration) -> Self {
        Self { overhead, ..Self::default() }
    }
}

/// One for each planned case; nothing for those that will not be tried.
pub(super) fn costs(
    all_backends: &BackendSet,
    planned: &[Planned],
    cuts_whole_sizes: bool,
) -> Vec<Cost> {
    let mut speeds = HashMap::new();
    let cost = |plan: &Planned| {
        let backend = all_backends.find(&plan.backend).filter(|_| plan.refusal.is_none())?;
        let mut ns_per_byte = ASSUMED_NS_PER_BYTE;
        // On a device, a short message shows only the cost of reaching it.
        if plan.case.bytes >= LARGE_BYTES && is_ours(backend) && !backend.spec.is_device() {
            let tried = || tried_ns_per_byte(all_backends, backend, plan.algorithm);
            let key = (&backend.label, &plan.algorithm.id);
            ns_per_byte = (*speeds.entry(key).or_insert_with(tried)).unwrap_or(ns_per_byte);
        }
        Some(cost(plan, backend.found().ok()?, ns_per_byte))
    };
    let mut first_of_message = HashMap::new();
    let with_rivals = |(place, cost): (usize, Option<Cost>)| {
        let first = *first_of_message.entry(&planned[place].message).or_insert(place);
        Cost { rivals: if cuts_whole_sizes { first } else { place }, ..cost.unwrap_or_default() }
    };
    planned.iter().map(cost).enumerate().map(with_rivals).collect()
}

fn cost(plan: &Planned, found: &Found, ns_per_byte: f64) -> Cost {
    let (case, start) = (&plan.case, found.launch.start);
    let for_each_byte = |ns: f64| Duration::from_secs_f64(case.bytes as f64 * ns / 1e9);
    let handling = for_each_byte(HANDLING_NS_PER_BYTE) * case.jobs;
    let is_random = plan.algorithm.random_time.contains(&case.operation);
    let mut call = for_each_byte(ns_per_byte + if case.scope >= Scope::Read { 0.5 } else { 0.0 });
    if is_random && case.operation == Operation::Keygen {
        let length = plan.algorithm.public_key_bytes as f64 / 256.0;
        call += Duration::from_secs_f64(RANDOM_KEY_SECONDS * length.powi(3));
    }
    call += TRIAL_CALL.mul_f64(plan.algorithm.trials_in(&case.parameters));
    let ms = Duration::from_millis;
    let (kind, overhead) = match case.scope {
        Scope::Cold => (Kind::NewProcess, start * 2),
        Scope::Process => (Kind::NewProcess, start * 4),
        _ if found.greeting.jit && plan.algorithm.kind == catalogue::Kind::Handshake => {
            (Kind::Jit, ms(4000))
        }
        _ if found.greeting.jit => (Kind::Jit, ms(400)),
        _ if is_random => (Kind::Random, ms(30)),
        _ if case.jobs > 1 => (Kind::Warm, ms(150)),
        _ => (Kind::Warm, ms(4) + start / 8),
    };
    let long_batch = if case.scope >= Scope::Read || case.bytes >= LARGE_BYTES { 150 } else { 25 };
    let checks = start * 2 + ms(long_batch) + handling * 3;
    let (scope, precedence) = (case.scope, plan.precedence);
    Cost { call, checks, overhead: overhead + handling, kind, scope, precedence, ..Cost::default() }
}

/// A user's worker is asked nothing before the run, since it may hang.
fn is_ours(backend: &Backend) -> bool {
    backend.spec.entry().is_some_and(|row| !row.is_users())
}

/// A runtime that is not warm yet, or a command, says little in one call, so another stands in.
fn tried_ns_per_byte(
    all_backends: &BackendSet,
    backend: &Backend,
    algorithm: &'static Algorithm,
) -> Option<f64> {
    let is_ready = |backend: &&Backend| {
        backend.found().is_ok_and(|found| !found.greeting.jit && !found.greeting.whole_process)
    };
    let stand_in = || all_backends.witnesses(algorithm).find(is_ready);
    let operation = *algorithm.kind.operations().iter().find(|op| op.takes_message())?;
    let task =
        Task { input: Input::Bytes(vec![0; TRIED_BYTES]), ..test_task(algorithm, operation, 0) };
    let ready = Some(backend).filter(is_ready).or_else(stand_in)?;
    let batch = Batch { untimed: 1, ..Batch::once(0) };
    let (timing, _) = ready.with_worker(|worker| worker.perform(&task, batch)).ok()?;
    Some(timing.wall.as_nanos() as f64 / TRIED_BYTES as f64)
}
