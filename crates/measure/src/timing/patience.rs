//! Decides how long a run may wait for a quiet core.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Neighbours often hold every core for ten seconds, and a figure from such a spell can be twice
/// too slow. The figures of a debug build are not worth waiting for.
const USUAL: Duration = Duration::from_secs(if cfg!(debug_assertions) { 1 } else { 40 });
/// A spell that outlasts this much waiting may last for hours, so the next runs only look briefly.
const IN_VAIN: Duration = Duration::from_secs(30);
const AFTER_WAITING_IN_VAIN: Duration = Duration::from_secs(1);
const REMEMBERED_FOR: Duration = Duration::from_secs(600);

/// A file whose age says when a run last waited in vain.
pub(super) struct Patience(Option<PathBuf>);

impl Patience {
    pub(super) fn of_this_machine() -> Self {
        Self(host::cache_dir().map(|folder| folder.join("waited-in-vain")))
    }

    /// For a wave whose cases take this long without waiting.
    pub(super) fn for_wave(&self, work: Duration) -> Duration {
        let age = |file: &Path| fs::metadata(file).ok()?.modified().ok()?.elapsed().ok();
        match self.0.as_deref().and_then(age) {
            Some(age) if age < REMEMBERED_FOR => AFTER_WAITING_IN_VAIN.max(work / 10),
            _ => USUAL.max(work / 2),
        }
    }

    pub(super) fn remember(&self, waited: Duration, found_quiet: bool) {
        let _only_a_cache = match &self.0 {
            Some(file) if found_quiet => fs::remove_file(file),
            Some(file) if waited >= IN_VAIN => fs::write(file, "\n"),
            _ => Ok(()),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_wait_in_vain_shortens_the_next_until_a_run_finds_quiet() {
        let folder = tempfile::tempdir().unwrap();
        let patience = Patience(Some(folder.path().join("mark")));
        let after = |waited, found_quiet| {
            patience.remember(Duration::from_secs(waited), found_quiet);
            patience.for_wave(Duration::from_secs(100)).as_secs()
        };
        assert_eq!(
            [after(5, false), after(40, false), after(1, false), after(1, true)],
            [50, 10, 10, 50]
        );
    }
}
