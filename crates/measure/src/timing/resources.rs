//! What a batch costs besides time: CPU time, cycles and energy.

use std::thread;
use std::time::{Duration, Instant};

use host::{CpuClock, CycleCounter, EnergyMeter, ProcessUsage};
use results::{Counted, CpuTime, Missing, Resources};

use super::lost_time::LostTimeWatch;
use crate::Fault;
use crate::worker::Timing;

/// The energy counter moves about once a millisecond, so this keeps its error under 1%.
const ENERGY_SPAN: Duration = Duration::from_millis(200);

pub(crate) struct Meters {
    energy: Option<Energy>,
    has_cycle_counter: bool,
}

struct Energy {
    meter: EnergyMeter,
    idle_watts: f64,
}

impl Meters {
    /// Notes in `missing` why a meter cannot be read.
    pub(crate) fn open(missing: &mut Missing) -> Self {
        missing.cycle_counter = CycleCounter::start(std::process::id()).err();
        let energy = EnergyMeter::open().and_then(Energy::from_idle);
        missing.energy = energy.as_ref().err().cloned();
        Self { energy: energy.ok(), has_cycle_counter: missing.cycle_counter.is_none() }
    }

    /// How long a metered batch must last.
    pub(crate) fn least_span(&self) -> Duration {
        if self.energy.is_some() { ENERGY_SPAN } else { Duration::ZERO }
    }

    /// Runs a batch of `calls` calls, which these processes make. It gives their costs, and the time
    /// for which the `watched` thread was kept off its core.
    pub(crate) fn around(
        &mut self,
        processes: &[u32],
        watched: Option<(u32, u32)>,
        calls: u64,
        batch: impl FnOnce() -> Result<Timing, Fault>,
    ) -> Result<(Timing, Resources, Duration), Fault> {
        let watch = watched.map(LostTimeWatch::start);
        let counted = processes.iter().filter(|_| self.has_cycle_counter);
        let counters: Vec<_> = counted.map(|&process| CycleCounter::start(process).ok()).collect();
        let cpu = CpuWatch::start(processes.into());
        let lap = self.energy.as_mut().map(|energy| (energy.meter.lap(), Instant::now()));

        let timing = batch()?;

        let energy = match (self.energy.as_mut(), lap) {
            (Some(energy), Some((Ok(_), since))) => energy.above_idle(since.elapsed()),
            _ => None,
        };
        let cpu = timing.usage.map(|usage| whole_processes(calls, usage)).or(cpu.stop(calls));
        let cycles: Option<u64> = counters.into_iter().map(|counter| counter?.stop()).sum();
        let lost = watch.map_or(Duration::ZERO, |watch| watch.stop(timing.wall));
        // The counters cannot tell a handshake's two ends apart.
        let [cycles, energy] = [cycles, energy].map(|total| {
            let total = total.filter(|&total| total > 0 && timing.peer.is_zero())?;
            Some(Counted { calls, total })
        });
        let cpu = during(cpu, timing.wall + timing.peer - lost);
        Ok((timing, Resources { cpu, cycles, energy, peak_memory_bytes: None }, lost))
    }
}

impl Energy {
    fn from_idle(mut meter: EnergyMeter) -> Result<Self, String> {
        let since = Instant::now();
        thread::sleep(ENERGY_SPAN);
        match meter.lap().map_err(|error| error.to_string())? {
            0 => Err("the RAPL counter does not move, as is usual in a virtual machine".into()),
            microjoules => Ok(Self {
                meter,
                idle_watts: microjoules as f64 / since.elapsed().as_micros() as f64,
            }),
        }
    }

    fn above_idle(&mut self, time: Duration) -> Option<u64> {
        self.meter.lap().ok()?.checked_sub((self.idle_watts * time.as_micros() as f64) as u64)
    }
}

/// A stopwatch for the CPU time of living processes.
pub(crate) struct CpuWatch {
    processes: Vec<u32>,
    before: Option<Vec<CpuClock>>,
}

impl CpuWatch {
    pub(crate) fn start(processes: Vec<u32>) -> Self {
        Self { before: clocks(&processes), processes }
    }

    pub(crate) fn stop(self, calls: u64) -> Option<CpuTime> {
        cpu_time(calls, &self.before?, &clocks(&self.processes)?)
    }
}

fn clocks(processes: &[u32]) -> Option<Vec<CpuClock>> {
    processes.iter().map(|&process| host::cpu_clock(process)).collect()
}

/// The total is exact. Its split follows the kernel's samples, as that of `time` does.
fn cpu_time(calls: u64, before: &[CpuClock], after: &[CpuClock]) -> Option<CpuTime> {
    let spent = |clock: fn(&CpuClock) -> u64| {
        after.iter().map(clock).sum::<u64>().saturating_sub(before.iter().map(clock).sum())
    };
    let (total_ns, sampled) = (spent(|clock| clock.total_ns), spent(|clock| clock.sampled_ns));
    let in_kernel = sampled.saturating_sub(spent(|clock| clock.sampled_user_ns));
    let system_ns =
        (sampled > 0).then(|| (total_ns as f64 * in_kernel as f64 / sampled as f64) as u64);
    (total_ns > 0).then_some(CpuTime { calls, total_ns, system_ns, wall_ns: None })
}

pub(crate) fn whole_processes(calls: u64, usage: ProcessUsage) -> CpuTime {
    let total_ns = usage.user_ns.saturating_add(usage.system_ns);
    CpuTime { calls, total_ns, system_ns: Some(usage.system_ns), wall_ns: None }
}

pub(crate) fn during(cpu: Option<CpuTime>, wall: Duration) -> Option<CpuTime> {
    cpu.map(|cpu| CpuTime { wall_ns: Some(wall.as_nanos() as u64), ..cpu })
}

pub(crate) fn add(sum: Option<CpuTime>, more: Option<CpuTime>) -> Option<CpuTime> {
    let both = |sum: CpuTime, more: CpuTime| CpuTime {
        calls: sum.calls + more.calls,
        total_ns: sum.total_ns + more.total_ns,
        system_ns: sum.system_ns.into_iter().chain(more.system_ns).reduce(|a, b| a + b),
        wall_ns: sum.wall_ns.zip(more.wall_ns).map(|(a, b)| a + b),
    };
    sum.into_iter().chain(more).reduce(both)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn idle_draw_is_taken_off_a_batchs_energy() {
        let root = tempfile::tempdir().unwrap();
        let zone = root.path().join("intel-rapl:0");
        fs::create_dir(&zone).unwrap();
        for (file, text) in
            [("name", "package-0"), ("max_energy_range_uj", "99000000"), ("energy_uj", "0")]
        {
            fs::write(zone.join(file), text).unwrap();
        }
        let mut energy =
            Energy { meter: EnergyMeter::open_in(root.path()).unwrap(), idle_watts: 10.0 };
        fs::write(zone.join("energy_uj"), "25000000").unwrap();
        assert_eq!(energy.above_idle(Duration::from_secs(2)), Some(5_000_000));
        assert_eq!(energy.above_idle(Duration::from_secs(2)), None);
        assert!(Energy::from_idle(energy.meter).is_err());
    }

    #[test]
    fn cpu_time_is_split_as_the_kernel_sampled_it() {
        let after = CpuClock { total_ns: 1000, sampled_ns: 800, sampled_user_ns: 600 };
        let cpu = cpu_time(5, &[CpuClock::default()], &[after]).unwrap();
        assert_eq!((cpu.total_ns, cpu.system_ns), (1000, Some(250)));
    }
}
