//! How much memory password hashes may hold while `time_logins` tries them.

use results::units::size;

use super::expand::Planned;
use super::limits::OVERHEAD_BYTES;
use crate::{Backend, BackendSet, Fault};

/// For the hashes of this many workers together. `given` is `--memory`, and `budget` is that or
/// half of what is available. A worker's size is measured, since a small container has no room for
/// the generous guess that `run` makes.
pub(crate) fn room_for_hashes(
    backend: &Backend,
    jobs: u32,
    given: Option<u64>,
    budget: u64,
) -> u64 {
    let Ok(found) = backend.found() else { return 0 };
    let measured = backend.with_worker(|worker| Ok(host::memory(worker.process.id)));
    let idle = measured.ok().flatten().map_or(found.launch.footprint.idle_bytes, |it| it.now_bytes);
    room_beside(idle * u64::from(jobs), given, budget)
}

/// `--memory` covers the processes too. Without it they may use the half that the hashes leave.
fn room_beside(workers_bytes: u64, given: Option<u64>, budget: u64) -> u64 {
    match given {
        Some(all) => all.saturating_sub(OVERHEAD_BYTES + workers_bytes),
        None => budget.min(budget.saturating_mul(2).saturating_sub(workers_bytes)),
    }
}

pub(super) fn refuse(
    planned: &mut [Planned],
    backends: &BackendSet,
    given: Option<u64>,
    budget: u64,
) {
    for plan in planned.iter_mut().filter(|plan| plan.refusal.is_none()) {
        let Some(backend) = backends.find(&plan.backend) else { continue };
        let own = plan.algorithm.memory_bytes(&plan.case.parameters);
        let needed = own.max(1) * u64::from(plan.case.jobs);
        if needed > room_for_hashes(backend, plan.case.jobs, given, budget) {
            plan.refusal = Some(Fault::Unsupported(format!(
                "with its processes, a minimum of {} is past the memory limit of {}; raise --memory",
                size(needed.next_multiple_of(1_000_000)),
                size(budget)
            )));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    /// OWASP's minimum for Argon2id is 19 MiB, and for scrypt 128.
    #[test]
    fn a_container_of_128_mib_has_room_for_argon2id_beside_a_runtime_but_not_for_scrypt() {
        let budget = 120 * MIB / 2;
        for worker in [5 * MIB, 45 * MIB, 90 * MIB] {
            let room = room_beside(worker, None, budget);
            assert!(room >= 19 * MIB && room + worker <= 120 * MIB, "{worker}: {room}");
        }
        assert_eq!(room_beside(200 * MIB, None, budget), 0);
    }
}
