//! Finds the time for which the system kept a timing thread off its core: for another process, or
//! because a CPU quota was used up.

use std::time::Duration;

/// Spans one request to a worker.
pub(super) struct LostTimeWatch {
    process: u32,
    thread: u32,
    before: Option<Counters>,
}

/// What the kernel has counted for the thread so far.
#[derive(Clone, Copy, Default)]
struct Counters {
    ran: Duration,
    waited_for_core: Duration,
    sleeps: host::Sleeps,
}

impl LostTimeWatch {
    pub(super) fn start((process, thread): (u32, u32)) -> Self {
        Self { process, thread, before: Counters::read(process, thread) }
    }

    /// The part of `wall`, the worker's time for its timed calls, that was lost.
    pub(super) fn stop(self, wall: Duration) -> Duration {
        let both = self.before.zip(Counters::read(self.process, self.thread));
        both.map_or(Duration::ZERO, |(before, after)| lost(wall, before, after))
    }
}

impl Counters {
    fn read(process: u32, thread: u32) -> Option<Self> {
        Some(Self {
            ran: Duration::from_nanos(host::cpu_clock(process)?.total_ns),
            waited_for_core: host::time_waiting_for_core(process, thread)?,
            sleeps: host::sleeps(process, thread)?,
        })
    }
}

/// Some of the waiting comes before the worker starts its clock, so no more is lost than the CPU
/// time leaves room for. A call that sleeps, as for a disk, fills that room itself, and keeps it.
fn lost(wall: Duration, before: Counters, after: Counters) -> Duration {
    let awaiting_next_request = u64::from(after.sleeps.is_asleep);
    if after.sleeps.count > before.sleeps.count + awaiting_next_request {
        return Duration::ZERO;
    }
    let room = wall.saturating_sub(after.ran.saturating_sub(before.ran));
    after.waited_for_core.saturating_sub(before.waited_for_core).min(room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_wait_for_the_core_during_the_timed_calls_is_lost() {
        let lost_ms = |times: [u64; 3], count| {
            let [wall, ran, waited_for_core] = times.map(Duration::from_millis);
            let sleeps = host::Sleeps { count, is_asleep: true };
            lost(wall, Counters::default(), Counters { ran, waited_for_core, sleeps }).as_millis()
        };
        assert_eq!(lost_ms([121, 63, 62], 1), 58, "beside a busy loop");
        assert_eq!(lost_ms([63, 64, 4], 1), 0, "woken late, before its clock started");
        assert_eq!(lost_ms([100, 10, 4], 2), 0, "woken late, and then waiting for a disk");
    }
}
