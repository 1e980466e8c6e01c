//! Finds a library's file, or says how to get it.

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::adapter::engine::Library;
use crate::adapter::ffi::shared_library::SharedLibrary;
use crate::adapter::refusal::{Result, unsupported};

/// Folders that are searched before the system's, and by no other program.
const PATH_VARIABLE: &str = "CIPHERBENCH_LIBRARY_PATH";
/// Homebrew's, which the loader of macOS does not search.
const MACOS_FOLDERS: [&str; 2] = ["/opt/homebrew/lib", "/usr/local/lib"];

pub(crate) struct Package {
    pub(crate) backend: &'static str,
    /// The library with the releases that the adapter knows.
    pub(crate) title: &'static str,
    /// The names of its file, the newest first, each with the numbers that may follow `.so.`.
    pub(crate) stems: &'static [(&'static str, RangeInclusive<u8>)],
    /// What each package manager calls it.
    pub(crate) names: &'static str,
    /// Initialises the library. It is `None` for a file that is something else.
    pub(crate) adopt: fn(&SharedLibrary) -> Option<&'static dyn Library>,
}

impl Package {
    pub(crate) fn load(&self, file: Option<&str>) -> Result<&'static dyn Library> {
        let Self { backend, names, .. } = self;
        let Some(file) = file else {
            return self.search().or_else(|fault| {
                unsupported(format!(
                    "{fault}; install it ({names}), or name its file as `{backend}:FILE`"
                ))
            });
        };
        // Without a folder, the loader would pass over a file in the current one.
        let beside = Path::new(".").join(file);
        self.open(if beside.is_file() { &beside } else { Path::new(file) }).or_else(unsupported)
    }

    fn open(&self, file: &Path) -> std::result::Result<&'static dyn Library, String> {
        let (title, shown) = (self.title, file.display());
        let library = SharedLibrary::open(file)
            .map_err(|cause| format!("cannot load {title} from `{shown}`: {cause}"))?;
        (self.adopt)(&library).ok_or_else(|| format!("`{shown}` is not {title}"))
    }

    /// A file in one of the user's folders is the one that they mean, so its fault is the answer.
    fn search(&self) -> std::result::Result<&'static dyn Library, String> {
        let names = self.file_names();
        let listed = env::var_os(PATH_VARIABLE).unwrap_or_default();
        let mut folders: Vec<PathBuf> = env::split_paths(&listed).collect();
        folders.retain(|folder| !folder.as_os_str().is_empty());
        if cfg!(target_os = "macos") {
            folders.extend(MACOS_FOLDERS.map(PathBuf::from));
        }
        for folder in folders {
            if let Some(name) = names.iter().find(|name| folder.join(name).is_file()) {
                return self.open(&folder.join(name));
            }
        }
        let found = names.iter().find_map(|name| self.open(Path::new(name)).ok());
        found.ok_or_else(|| format!("found no {}", self.title))
    }

    fn file_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (stem, numbers) in self.stems {
            if cfg!(target_os = "macos") {
                names.push(format!("lib{stem}.dylib"));
            } else if cfg!(windows) {
                names.extend([format!("{stem}.dll"), format!("lib{stem}.dll")]);
                names.extend(numbers.clone().rev().map(|n| format!("lib{stem}-{n}.dll")));
            } else {
                names.extend(numbers.clone().rev().map(|n| format!("lib{stem}.so.{n}")));
                names.push(format!("lib{stem}.so"));
            }
        }
        names
    }
}
