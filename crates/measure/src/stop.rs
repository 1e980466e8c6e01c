//! Whether the run is to stop: at Ctrl-C, or at the end of its time budget.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use results::Stop;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static STOP_AT: Mutex<Option<Instant>> = Mutex::new(None);

/// Asks whatever is being measured to stop, and keep what it has. For a signal handler.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// What is to blame for any case that was left out.
pub(crate) fn cause() -> Stop {
    if interrupted() { Stop::Interrupt } else { Stop::Time }
}

pub(crate) fn stop_at(deadline: Option<Instant>) {
    *STOP_AT.lock().expect("nothing panics under this lock") = deadline;
}

pub(crate) fn stopped() -> bool {
    let deadline = *STOP_AT.lock().expect("nothing panics under this lock");
    interrupted() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
