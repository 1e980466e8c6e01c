//! Cores and processes on Linux.

use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io, mem};

use crate::{CpuClock, Memory, ProcessUsage, Sleeps};

/// The cores that this thread may use, and among them those of the fastest kind. Efficiency
/// cores run other code paths at other speeds, so figures from both kinds must not be mixed.
pub fn fastest_cores() -> io::Result<(Vec<usize>, Vec<usize>)> {
    // SAFETY: an all-zero set is valid, and the kernel writes no more than the size it is given.
    let set = unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        check(libc::sched_getaffinity(0, size_of_val(&set), &mut set))?;
        set
    };
    // SAFETY: every index is inside the set.
    let is_allowed = |core: &usize| unsafe { libc::CPU_ISSET(*core, &set) };
    let allowed: Vec<usize> = (0..libc::CPU_SETSIZE as usize).filter(is_allowed).collect();
    let top_khz = |core: usize| -> u64 {
        let path = format!("/sys/devices/system/cpu/cpu{core}/cpufreq/cpuinfo_max_freq");
        fs::read_to_string(path).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
    };
    let best = allowed.iter().map(|&core| top_khz(core)).max().unwrap_or(0);
    // Cores of one kind differ by a few percent in their top speed.
    let fastest = allowed.iter().copied().filter(|&core| top_khz(core) * 10 >= best * 9).collect();
    Ok((allowed, fastest))
}

/// Confines one thread to `cores`. Thread 0 is the caller.
pub fn pin(thread: u32, cores: &[usize]) -> io::Result<()> {
    // SAFETY: an all-zero set is valid, `CPU_SET` checks its bounds, and the size is the set's own.
    unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
        check(libc::sched_setaffinity(thread as libc::pid_t, size_of_val(&set), &set))
    }
}

pub fn current_core() -> Option<usize> {
    // SAFETY: it takes nothing and touches no memory.
    usize::try_from(unsafe { libc::sched_getcpu() }).ok()
}

pub fn has_thread(process: u32, thread: u32) -> bool {
    Path::new(&format!("/proc/{process}/task/{thread}")).exists()
}

pub fn cpu_clock(process: u32) -> Option<CpuClock> {
    // A process has three clocks, numbered as in the kernel's posix-timers.h.
    let read = |which: libc::clockid_t| {
        let mut time = libc::timespec::default();
        // SAFETY: the pointer is to a live timespec.
        check(unsafe { libc::clock_gettime((!(process as i32) << 3) | which, &mut time) }).ok()?;
        Some(time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
    };
    Some(CpuClock { sampled_ns: read(0)?, sampled_user_ns: read(1)?, total_ns: read(2)? })
}

/// How long a thread has so far been ready to run, but kept off a core.
pub fn time_waiting_for_core(process: u32, thread: u32) -> Option<Duration> {
    let times = fs::read_to_string(format!("/proc/{process}/task/{thread}/schedstat")).ok()?;
    Some(Duration::from_nanos(times.split(' ').nth(1)?.parse().ok()?))
}

/// The same, added up over the threads of a process.
pub fn threads_waiting_for_core(process: u32) -> Option<Duration> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let threads = threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok());
    Some(threads.filter_map(|thread| time_waiting_for_core(process, thread)).sum())
}

pub fn sleeps(process: u32, thread: u32) -> Option<Sleeps> {
    let status = fs::read_to_string(format!("/proc/{process}/task/{thread}/status")).ok()?;
    let value = |key: &str| status.lines().find_map(|line| Some(line.strip_prefix(key)?.trim()));
    let count = value("voluntary_ctxt_switches:")?.parse().ok()?;
    Some(Sleeps { count, is_asleep: value("State:")?.starts_with('S') })
}

pub fn memory(process: u32) -> Option<Memory> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let bytes = |key: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
    };
    Some(Memory { now_bytes: bytes("VmRSS:")?, peak_bytes: bytes("VmHWM:")? })
}

/// Gives the child a process group of its own, which Ctrl-C does not reach, and has the kernel
/// kill it if this process dies.
pub fn bind_to_parent(command: &mut Command) {
    // SAFETY: `prctl` is a plain system call, so it may run between fork and exec.
    unsafe {
        command.process_group(0).pre_exec(|| {
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong))
        });
    }
}

/// Kills a child that went through `bind_to_parent` and is not yet waited for.
pub fn kill_with_children(child: &mut Child) {
    // SAFETY: no memory is involved, and the group cannot be another's while the child is unreaped.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
}

/// Returns once a child has exited, and leaves it to be reaped.
pub fn wait_for_exit(child: u32) {
    // SAFETY: all zeros is a valid siginfo, and the pointer is to a live one.
    unsafe { libc::waitid(libc::P_PID, child, &mut mem::zeroed(), libc::WEXITED | libc::WNOWAIT) };
}

pub fn is_readable(pipe: &ChildStdout, within: Duration) -> bool {
    is_ready(pipe, libc::POLLIN, within)
}

/// Whether the pipe will take `ATOMIC_WRITE_BYTES` without blocking.
pub fn is_writable(pipe: &ChildStdin, within: Duration) -> bool {
    is_ready(pipe, libc::POLLOUT, within)
}

fn is_ready(pipe: &impl AsRawFd, events: libc::c_short, within: Duration) -> bool {
    let mut watched = libc::pollfd { fd: pipe.as_raw_fd(), events, revents: 0 };
    // SAFETY: the pointer is to one live pollfd.
    unsafe { libc::poll(&mut watched, 1, within.as_millis() as libc::c_int) > 0 }
}

/// Raises the limit on open files as far as a user may. The usual one stops at 340 workers.
pub fn allow_many_pipes() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both pointers are to a live rlimit.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max;
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

/// Makes a write past `ulimit -f` an error like any other, where it would kill the process.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Sets signal handlers, but leaves a hang-up ignored if it was, as under `nohup`.
pub fn respecting_nohup<T>(set_handlers: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    let result = set_handlers();
    if was_ignored {
        ignore();
    }
    result
}

pub fn wait_with_usage(child: Child) -> io::Result<(ExitStatus, Option<ProcessUsage>)> {
    let mut status = 0;
    // SAFETY: all zeros is a valid rusage.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values, and nothing else can wait for a child that we own.
    let mut wait = || unsafe { libc::wait4(child.id() as i32, &mut status, 0, &mut usage) };
    while let Err(error) = check(wait()) {
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let ns = |time: libc::timeval| time.tv_sec as u64 * 1_000_000_000 + time.tv_usec as u64 * 1000;
    let usage = ProcessUsage {
        user_ns: ns(usage.ru_utime),
        system_ns: ns(usage.ru_stime),
        peak_memory_bytes: usage.ru_maxrss as u64 * 1024,
    };
    Ok((ExitStatus::from_raw(status), Some(usage)))
}

/// A temporary folder that only its owner can enter.
pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(fs::Permissions::from_mode(0o700)).tempdir()
}

/// Makes a file readable under a second name.
pub fn link(original: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::canonicalize(original)?, name)
}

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

fn check(code: libc::c_int) -> io::Result<()> {
    if code == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
