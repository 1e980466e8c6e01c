//! Kills a worker that is overdue, or busy when the run is stopped. That ends the read that
//! waits for it, so no thread stands between a reply and the stopwatch.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::stop::stopped;

const TICK: Duration = Duration::from_millis(50);

static WATCHED: Mutex<Vec<Weak<Mutex<State>>>> = Mutex::new(Vec::new());

pub(crate) struct Watched(Arc<Mutex<State>>);

struct State {
    child: Option<Child>,
    /// What is left of the time for the reply that is awaited, if one is.
    left: Option<Duration>,
    /// The worker's CPU time, and its time spent waiting for a core, at the last tick.
    usage: Option<(Duration, Duration)>,
}

impl State {
    fn is_given_up(&self) -> bool {
        self.left.is_some_and(|left| left.is_zero() || stopped())
    }

    fn tick(&mut self, passed: Duration) {
        let (Some(left), Some(child)) = (&mut self.left, &self.child) else { return };
        let ran = host::cpu_clock(child.id()).map(|clock| Duration::from_nanos(clock.total_ns));
        let usage = ran.zip(host::threads_waiting_for_core(child.id()));
        let since = std::mem::replace(&mut self.usage, usage).zip(usage);
        let (ran, waited) = since.map_or_else(Default::default, |(before, now)| {
            (now.0.saturating_sub(before.0), now.1.saturating_sub(before.1))
        });
        *left = left.saturating_sub(charge(passed, ran, waited));
    }
}

/// How much of the time since the last tick counts towards a time-out. A tick that is late means
/// that we were paused too, as by Ctrl-Z. Nor is a worker to blame for waiting for a core.
fn charge(passed: Duration, ran: Duration, waited: Duration) -> Duration {
    passed.saturating_sub(waited).max(ran).min(passed).min(2 * TICK)
}

/// Must have succeeded before a child is watched.
pub(super) fn start() -> io::Result<()> {
    static IS_RUNNING: Mutex<bool> = Mutex::new(false);
    let mut is_running = lock(&IS_RUNNING);
    if !*is_running {
        thread::Builder::new().spawn(patrol)?;
        *is_running = true;
    }
    Ok(())
}

impl Watched {
    pub(crate) fn new(child: Child) -> Self {
        let state = Arc::new(Mutex::new(State { child: Some(child), left: None, usage: None }));
        lock(&WATCHED).push(Arc::downgrade(&state));
        Self(state)
    }

    pub(crate) fn expect_within(&self, time: Option<Duration>) {
        let mut state = lock(&self.0);
        // The first tick may come at once.
        (state.left, state.usage) = (time.map(|time| time + TICK), None);
    }

    pub(crate) fn is_overdue(&self) -> bool {
        lock(&self.0).left == Some(Duration::ZERO)
    }

    pub(crate) fn pipe<P>(&self, end: P) -> Pipe<P> {
        Pipe { end, state: self.0.clone() }
    }

    /// Kills what is left of the child's process group, and hands the child over to be reaped.
    pub(crate) fn kill(&self) -> Option<Child> {
        let mut child = lock(&self.0).child.take()?;
        host::kill_with_children(&mut child);
        Some(child)
    }
}

/// Fails once its worker is given up, even if the other end is held by a process that has left the
/// worker's group and so outlives the kill.
pub(crate) struct Pipe<P> {
    end: P,
    state: Arc<Mutex<State>>,
}

impl<P> Pipe<P> {
    fn wait_until(&self, is_ready: fn(&P, Duration) -> bool) -> io::Result<()> {
        while !is_ready(&self.end, TICK) {
            if lock(&self.state).is_given_up() {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        Ok(())
    }
}

impl Read for Pipe<ChildStdout> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait_until(host::is_readable)?;
        self.end.read(buffer)
    }
}

impl Write for Pipe<ChildStdin> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.wait_until(host::is_writable)?;
        self.end.write(&bytes[..bytes.len().min(host::ATOMIC_WRITE_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.end.flush()
    }
}

fn patrol() {
    loop {
        let slept = Instant::now();
        thread::sleep(TICK);
        let mut watched = lock(&WATCHED);
        watched.retain(|state| state.strong_count() > 0);
        for state in watched.iter().filter_map(Weak::upgrade) {
            let mut state = lock(&state);
            state.tick(slept.elapsed());
            if state.is_given_up()
                && let Some(child) = &mut state.child
            {
                host::kill_with_children(child);
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_that_the_worker_could_use_counts_towards_a_time_out() {
        let charged_ms = |times: [u64; 3]| {
            let [passed, ran, waited] = times.map(Duration::from_millis);
            charge(passed, ran, waited).as_millis()
        };
        assert_eq!(charged_ms([50, 0, 0]), 50, "it hangs");
        assert_eq!(charged_ms([50, 50, 150]), 50, "its four threads spin on one core");
        assert_eq!(charged_ms([50, 10, 40]), 10, "other processes have the core");
        assert_eq!(charged_ms([3000, 0, 0]), 100, "everything was paused");
    }
}
