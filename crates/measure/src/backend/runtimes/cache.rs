//! Builds each worker once, from the source that is embedded here, into the user's cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use include_dir::{Dir, include_dir};
use tempfile::TempDir;

static WORKERS: Dir = include_dir!("$OUT_DIR/workers");

pub(super) struct Built {
    pub folder: PathBuf,
    /// What holds `folder` for this run, where the user has no cache that can be written.
    pub temporary: Option<Rc<TempDir>>,
}

/// The folders of one build. Only `output` is kept.
pub(super) struct Work {
    pub source: PathBuf,
    /// The files in `source`.
    pub sources: Vec<PathBuf>,
    pub output: PathBuf,
    /// For whatever a compiler would leave in the home or temporary folder.
    pub spare: PathBuf,
}

impl Work {
    fn new(root: &Path, worker: &Dir) -> io::Result<Self> {
        let source = root.join(worker.path());
        let sources = worker.files().map(|file| root.join(file.path())).collect();
        let work = Self { source, sources, output: root.join("output"), spare: root.join("spare") };
        [&work.source, &work.output, &work.spare].into_iter().try_for_each(fs::create_dir)?;
        worker.extract(root)?;
        Ok(work)
    }

    /// The build of a language that runs from source.
    pub(super) fn copy_sources(&self) -> Result<(), String> {
        for file in &self.sources {
            let name = file.file_name().expect("a file has a name");
            fs::copy(file, self.output.join(name)).map_err(cannot_write)?;
        }
        Ok(())
    }
}

/// Finds the worker for this version of its runtime, or has `build` make it. A build is complete
/// if it has the file `entry`.
pub(super) fn built(
    name: &str,
    version: &str,
    entry: &str,
    build: impl FnOnce(&Work) -> Result<(), String>,
) -> Result<Built, String> {
    let (cache, temporary) = match host::cache_dir() {
        Some(cache) => (cache, None),
        None => {
            let temporary = host::private_folder("cipherbench-worker-").map_err(cannot_write)?;
            (temporary.path().to_owned(), Some(Rc::new(temporary)))
        }
    };
    Ok(Built { folder: built_in(&cache, name, version, entry, build)?, temporary })
}

fn built_in(
    cache: &Path,
    name: &str,
    version: &str,
    entry: &str,
    build: impl FnOnce(&Work) -> Result<(), String>,
) -> Result<PathBuf, String> {
    let worker = WORKERS.get_dir(name).expect("build.rs gathers every runtime's worker");
    let mut key = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, version).hash(&mut key);
    worker.files().for_each(|file| (file.path(), file.contents()).hash(&mut key));
    let folder = cache.join(format!("{name}-{:016x}", key.finish()));
    if folder.join(entry).is_file() {
        return Ok(folder);
    }

    // A run that starts at the same time waits here, and then finds the worker built.
    let lock = fs::File::create(cache.join(format!("{name}.lock"))).map_err(cannot_write)?;
    lock.lock().map_err(cannot_write)?;
    if folder.join(entry).is_file() {
        return Ok(folder);
    }
    // With the lock held, any such folder is that of a build that was killed.
    let unfinished = format!("{name}.unfinished-");
    for old in fs::read_dir(cache).map_err(cannot_write)?.flatten() {
        if old.file_name().to_string_lossy().starts_with(&unfinished) {
            let _left_for_the_next_build = fs::remove_dir_all(old.path());
        }
    }
    let root = TempDir::with_prefix_in(unfinished, cache).map_err(cannot_write)?;
    let work = Work::new(root.path(), worker).map_err(cannot_write)?;
    // The folder is gone by the time that anyone reads the reason.
    let prefix = format!("{}{}", work.source.display(), std::path::MAIN_SEPARATOR);
    build(&work).map_err(|reason| reason.replace(&prefix, ""))?;
    if !work.output.join(entry).is_file() {
        return Err(format!("building the {name} worker left no {entry}"));
    }
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(cannot_write)?;
    }
    fs::rename(&work.output, &folder).map_err(cannot_write)?;
    Ok(folder)
}

fn cannot_write(error: io::Error) -> String {
    format!("cannot write the worker to the cache: {error}; XDG_CACHE_HOME chooses another folder")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    const ENTRY: &str = "worker.cjs";

    fn unpack(cache: &Path, version: &str, builds: &AtomicU32) -> PathBuf {
        let build = |work: &Work| {
            builds.fetch_add(1, Ordering::Relaxed);
            work.copy_sources()
        };
        built_in(cache, "node", version, ENTRY, build).unwrap()
    }

    #[test]
    fn runs_that_start_together_share_one_build() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert!(unpack(cache.path(), "20", &builds).join(ENTRY).is_file()));
            }
        });
        assert_eq!(builds.into_inner(), 1);
    }

    #[test]
    fn another_version_of_the_runtime_gets_its_own_build() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        assert_ne!(unpack(cache.path(), "20", &builds), unpack(cache.path(), "22", &builds));
    }

    #[test]
    fn a_build_that_has_lost_its_entry_is_made_again() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        fs::remove_file(unpack(cache.path(), "20", &builds).join(ENTRY)).unwrap();
        assert!(unpack(cache.path(), "20", &builds).join(ENTRY).is_file());
    }

    #[test]
    fn what_a_killed_build_left_is_removed_by_the_next() {
        let cache = tempfile::tempdir().unwrap();
        let left = cache.path().join("node.unfinished-abc");
        fs::create_dir_all(left.join("output")).unwrap();
        unpack(cache.path(), "20", &AtomicU32::new(0));
        assert!(!left.exists());
    }

    #[test]
    fn a_failed_build_leaves_no_folder() {
        let cache = tempfile::tempdir().unwrap();
        let fail = |work: &Work| work.copy_sources().and(Err("no".into()));
        assert_eq!(built_in(cache.path(), "node", "20", ENTRY, fail), Err("no".into()));
        assert!(fs::read_dir(&cache).unwrap().all(|entry| entry.unwrap().path().is_file()));
    }
}
