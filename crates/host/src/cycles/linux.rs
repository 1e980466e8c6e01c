//! The hardware's count of cycles.

use std::{fs, io};

/// The processor's count of the cycles that a process's threads spend outside the kernel.
pub struct CycleCounter(Vec<perf_event::Counter>);

impl CycleCounter {
    pub fn start(process: u32) -> Result<Self, String> {
        let count = |thread: io::Result<fs::DirEntry>| {
            let thread = thread?.file_name().to_string_lossy().parse().map_err(io::Error::other)?;
            let mut counter = perf_event::Builder::new(perf_event::events::Hardware::CPU_CYCLES);
            counter.observe_pid(thread).inherit(true).enabled(true).build()
        };
        let counters = fs::read_dir(format!("/proc/{process}/task"))
            .and_then(|threads| threads.map(count).collect());
        counters.map(Self).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                "the kernel forbids it; `sysctl kernel.perf_event_paranoid=2` allows it".into()
            }
            _ => "the kernel offers no hardware cycle counter here".into(),
        })
    }

    /// `None` if the counter was shared with another user, since it then missed cycles.
    pub fn stop(mut self) -> Option<u64> {
        let read = |counter: &mut perf_event::Counter| {
            let data = counter.read_full().ok()?;
            (data.time_running() == data.time_enabled()).then(|| data.count())
        };
        self.0.iter_mut().map(read).sum::<Option<u64>>().filter(|&cycles| cycles > 0)
    }
}
