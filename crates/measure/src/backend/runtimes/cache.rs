//! Builds each worker once, from the source that is embedded here, into the user's cache.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use tempfile::TempDir;

use super::checksums;
use super::search::{Search, wait_for};

static WORKERS: Dir = include_dir!("$OUT_DIR/workers");
/// A build that fails on a disk with less room than this is taken to have failed for want of it.
const ROOM_BYTES: usize = 16 << 20;

#[derive(Debug)]
enum Failure {
    /// Another folder may do.
    Folder(io::Error),
    Build(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Folder(error)
    }
}

/// The folders of one build. Only `output` is kept.
pub(super) struct Work {
    pub source: PathBuf,
    /// The files in and below `source`.
    pub sources: Vec<PathBuf>,
    pub output: PathBuf,
    /// For whatever a compiler would leave in the home or temporary folder.
    pub spare: PathBuf,
    /// False where the worker is built for this run alone.
    pub is_cached: bool,
}

impl Work {
    fn new(root: &Path, worker: &Dir, is_cached: bool) -> io::Result<Self> {
        let source = root.join(worker.path());
        let sources = all_files(worker).iter().map(|file| root.join(file.path())).collect();
        let (output, spare) = (root.join("output"), root.join("spare"));
        let work = Self { source, sources, output, spare, is_cached };
        [&work.source, &work.output, &work.spare].into_iter().try_for_each(fs::create_dir)?;
        worker.extract(root)?;
        Ok(work)
    }

    /// The build of a language that runs from source.
    pub(super) fn copy_sources(&self) -> Result<(), String> {
        let copy = |file: &PathBuf| {
            let to = self.output.join(file.strip_prefix(&self.source).expect("it is a source"));
            fs::create_dir_all(to.parent().expect("it is in `output`"))?;
            fs::copy(file, to).map(drop)
        };
        self.sources.iter().try_for_each(copy).map_err(|error| error.to_string())
    }
}

fn all_files<'d>(folder: &Dir<'d>) -> Vec<&'d include_dir::File<'d>> {
    folder.files().chain(folder.dirs().flat_map(all_files)).collect()
}

/// The folder of the worker for this version of its runtime, which `build` makes if need be. A
/// build must leave the file `entry`.
pub(super) fn built(
    search: &Search,
    name: &str,
    version: &str,
    entry: &str,
    build: impl Fn(&Work) -> Result<(), String>,
) -> Result<PathBuf, String> {
    let order = Order { name, version, entry, build: &build, patience: search.build_time };
    let built = match cache_for(name).map(|cache| order.built_in(&cache, true)) {
        None | Some(Err(Failure::Folder(_))) => order.built_in(search.scratch.path(), false),
        Some(built) => built,
    };
    built.map_err(|failure| match failure {
        Failure::Build(reason) => reason,
        Failure::Folder(error) => format!(
            "cannot write the worker to the cache or the temporary folder: {error}; \
             XDG_CACHE_HOME and TMPDIR choose them"
        ),
    })
}

/// The user's cache, unless this runtime would misread its path.
fn cache_for(name: &str) -> Option<PathBuf> {
    // The JVM and .NET hold their search paths as one list, and MSBuild has a syntax of its own.
    const SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };
    let misread: &[char] = match name {
        "java" => &[SEPARATOR],
        "dotnet" => &[SEPARATOR, ';', ',', '%'],
        _ => &[],
    };
    host::cache_dir().filter(|cache| !cache.to_string_lossy().contains(misread))
}

struct Order<'o> {
    name: &'o str,
    version: &'o str,
    entry: &'o str,
    build: &'o dyn Fn(&Work) -> Result<(), String>,
    /// For another run that is building the same worker.
    patience: Duration,
}

impl Order<'_> {
    fn built_in(&self, store: &Path, is_cache: bool) -> Result<PathBuf, Failure> {
        let Self { name, version, entry, .. } = self;
        let worker = WORKERS.get_dir(name).expect("build.rs gathers every runtime's worker");
        let mut key = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, version).hash(&mut key);
        all_files(worker).iter().for_each(|file| (file.path(), file.contents()).hash(&mut key));
        let folder = store.join(format!("{name}-{:016x}", key.finish()));
        if checksums::hold(&folder) {
            return Ok(folder);
        }

        // A run that starts at the same time waits here, and then finds the worker built.
        let _lock = self.lock(store)?;
        if checksums::hold(&folder) {
            return Ok(folder);
        }
        // With the lock held, any such folder is that of a build that was killed.
        let unfinished = format!("{name}.unfinished-");
        for old in fs::read_dir(store)?.flatten() {
            if old.file_name().to_string_lossy().starts_with(&unfinished) {
                let _left_for_the_next_build = fs::remove_dir_all(old.path());
            }
        }
        let root = TempDir::with_prefix_in(unfinished, store)?;
        let work = Work::new(root.path(), worker, is_cache)?;
        if let Err(reason) = (self.build)(&work) {
            fs::write(work.spare.join("room"), vec![1; ROOM_BYTES])?;
            // The folder is gone by the time that anyone reads the reason.
            let prefix = format!("{}{}", work.source.display(), std::path::MAIN_SEPARATOR);
            return Err(Failure::Build(reason.replace(&prefix, "")));
        }
        if !work.output.join(entry).is_file() {
            return Err(Failure::Build(format!("building the {name} worker left no {entry}")));
        }
        checksums::record(&work.output)?;
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::rename(&work.output, &folder)?;
        Ok(folder)
    }

    fn lock(&self, store: &Path) -> io::Result<File> {
        let lock = File::create(store.join(format!("{}.lock", self.name)))?;
        let taken = wait_for(self.patience, || match lock.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            taken => Some(taken),
        });
        taken.ok_or(io::ErrorKind::TimedOut)??;
        Ok(lock)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    const ENTRY: &str = "worker.cjs";

    fn built_in(
        cache: &Path,
        version: &str,
        build: &dyn Fn(&Work) -> Result<(), String>,
    ) -> Result<PathBuf, Failure> {
        let order = Order { name: "node", version, entry: ENTRY, build, patience: Duration::MAX };
        order.built_in(cache, true)
    }

    fn unpack(cache: &Path, version: &str, builds: &AtomicU32) -> PathBuf {
        let build = |work: &Work| {
            builds.fetch_add(1, Ordering::Relaxed);
            work.copy_sources()
        };
        built_in(cache, version, &build).unwrap()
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
    fn a_build_that_has_lost_a_file_or_part_of_one_is_made_again() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        let folder = unpack(cache.path(), "20", &builds);
        let whole = fs::read(folder.join(ENTRY)).unwrap();
        let remade = || fs::read(unpack(cache.path(), "20", &builds).join(ENTRY)).unwrap() == whole;
        fs::remove_file(folder.join(ENTRY)).unwrap();
        assert!(remade());
        fs::write(folder.join(ENTRY), &whole[..10]).unwrap();
        assert!(remade());
        for file in fs::read_dir(&folder).unwrap() {
            fs::write(file.unwrap().path(), "").unwrap();
        }
        assert!(remade());
    }

    #[test]
    fn a_file_deep_in_a_package_is_guarded_too_but_not_what_python_compiles() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        let build = |work: &Work| {
            builds.fetch_add(1, Ordering::Relaxed);
            work.copy_sources()
        };
        let (name, entry, patience) = ("python", "__main__.py", Duration::MAX);
        let order = Order { name, version: "3.9", entry, build: &build, patience };
        let package = order.built_in(cache.path(), true).unwrap().join("cipherbench_worker/usual");
        fs::create_dir(package.join("__pycache__")).unwrap();
        fs::write(package.join("__pycache__/kdfs.pyc"), "").unwrap();
        order.built_in(cache.path(), true).unwrap();
        assert_eq!(builds.load(Ordering::Relaxed), 1);
        fs::remove_file(package.join("kdfs.py")).unwrap();
        order.built_in(cache.path(), true).unwrap();
        assert!(package.join("kdfs.py").is_file());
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
        assert!(
            matches!(built_in(cache.path(), "20", &fail), Err(Failure::Build(why)) if why == "no")
        );
        assert!(fs::read_dir(&cache).unwrap().all(|entry| entry.unwrap().path().is_file()));
    }
}
