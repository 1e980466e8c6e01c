//! The user's file: loads it, tells one build of it from another, and says what it exports.

use std::ffi::c_void;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use object::Object;
use sha2::{Digest, Sha256};

use crate::adapter::ffi::shared_library::SharedLibrary;
use crate::adapter::refusal::{Result, unsupported};

const NAMES_IN_A_HINT: usize = 4;

pub(super) struct File {
    /// Without its folders.
    pub(super) name: String,
    path: PathBuf,
    library: SharedLibrary,
    exports: OnceLock<Vec<String>>,
}

impl File {
    pub(super) fn open(file: &str) -> Result<Self> {
        // Without a folder, the loader would pass over a file in the current one.
        let beside = Path::new(".").join(file);
        let path = if beside.is_file() { beside } else { file.into() };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.is_empty() {
            return unsupported("the name of the library's file is missing");
        }
        let library = SharedLibrary::open(&path)
            .or_else(|cause| unsupported(format!("cannot load `{name}`: {cause}")))?;
        Ok(Self { name, path, library, exports: OnceLock::new() })
    }

    pub(super) fn address(&self, name: &str) -> Option<*const c_void> {
        self.library.address("", name)
    }

    fn contents(&self) -> Option<Vec<u8>> {
        fs::read(as_loaded(&self.path)?).ok()
    }

    /// It stands for the version, for which the interface has no call.
    pub(super) fn fingerprint(&self) -> Option<String> {
        Some(format!("sha256:{}", hex::encode(&Sha256::digest(self.contents()?)[..4])))
    }

    /// Ends a message with the exported names that are most `like` this. Where some have the
    /// ending, it names only those. Those that are `taken` serve another kind.
    pub(super) fn hint(&self, like: &str, ending: &str, taken: &[&str]) -> String {
        let exports = self.exports.get_or_init(|| self.read_exports().unwrap_or_default());
        let mut names: Vec<&str> = exports.iter().map(String::as_str).collect();
        names.retain(|name| !taken.contains(name));
        if names.iter().any(|name| name.ends_with(ending)) {
            names.retain(|name| name.ends_with(ending));
        }
        if names.is_empty() {
            return String::new();
        }
        let like = like.replace('-', "");
        names.sort_by_cached_key(|name| (-1e3 * strsim::sorensen_dice(name, &like)) as i32);
        names.truncate(NAMES_IN_A_HINT);
        format!(
            "; its likeliest names are {}. Choose with `#PREFIX` after the file",
            names.join(", ")
        )
    }

    fn read_exports(&self) -> Option<Vec<String>> {
        let contents = self.contents()?;
        let file = object::File::parse(&*contents).ok()?;
        let names =
            file.exports().ok()?.flatten().filter_map(|export| export.into_name().into_name());
        // Mach-O puts this before each name of C's.
        let mark = if cfg!(target_os = "macos") { "_" } else { "" };
        let names =
            names.filter_map(|name| Some(str::from_utf8(&name).ok()?.strip_prefix(mark)?.into()));
        Some(names.collect())
    }
}

/// The file that the loader took, which it may have searched for.
#[cfg(target_os = "linux")]
fn as_loaded(path: &Path) -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr, c_char};
    use std::os::unix::ffi::OsStrExt;

    /// The start of `link_map` in `link.h`.
    #[repr(C)]
    struct LinkMap {
        base: usize,
        name: *const c_char,
    }

    let mut map: *const LinkMap = std::ptr::null();
    // SAFETY: the library is loaded already, for good, and so its map and that map's name last.
    unsafe {
        let handle = libloading::os::unix::Library::new(path).ok()?.into_raw();
        let status = libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
        (status == 0).then(|| OsStr::from_bytes(CStr::from_ptr((*map).name).to_bytes()).into())
    }
}

#[cfg(not(target_os = "linux"))]
fn as_loaded(path: &Path) -> Option<PathBuf> {
    path.is_file().then(|| path.into())
}
