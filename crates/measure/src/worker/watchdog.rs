//! Kills a worker that is overdue, or busy when the run is stopped. That ends the read that
//! waits for it, so no thread stands between a reply and the stopwatch.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::stop::stopped;

const TICK: Duration = Duration::from_millis(50);

static WATCHED: Mutex<Vec<Weak<Mutex<State>>>> = Mutex::new(Vec::new());

pub(crate) struct Watched(Arc<Mutex<State>>);

struct State {
    child: Option<Child>,
    due: Option<Instant>,
}

impl State {
    fn is_given_up(&self) -> bool {
        self.due.is_some_and(|due| Instant::now() >= due || stopped())
    }
}

impl Watched {
    pub(crate) fn new(child: Child) -> Self {
        static START: Once = Once::new();
        START.call_once(|| drop(thread::spawn(patrol)));
        let state = Arc::new(Mutex::new(State { child: Some(child), due: None }));
        lock(&WATCHED).push(Arc::downgrade(&state));
        Self(state)
    }

    pub(crate) fn expect_within(&self, time: Option<Duration>) {
        lock(&self.0).due = time.map(|time| Instant::now() + time);
    }

    pub(crate) fn is_overdue(&self) -> bool {
        lock(&self.0).due.is_some_and(|due| Instant::now() >= due)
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
        thread::sleep(TICK);
        let mut watched = lock(&WATCHED);
        watched.retain(|state| state.strong_count() > 0);
        for state in watched.iter().filter_map(Weak::upgrade) {
            let mut state = lock(&state);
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
