//! This process's limits and signals.

/// The most that macOS accepts, even where it says that there is no limit.
const OPEN_FILES_ON_MACOS: libc::rlim_t = 10_240;

/// Raises the limit on open files as far as a user may. The usual one stops at 340 workers.
pub fn allow_many_pipes() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both pointers are to a live rlimit.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = match cfg!(target_os = "macos") {
                true => limit.rlim_max.min(OPEN_FILES_ON_MACOS).max(limit.rlim_cur),
                false => limit.rlim_max,
            };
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
