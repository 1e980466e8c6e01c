//! What differs between systems in making files.

use std::path::Path;
use std::{fs, io};

/// A temporary folder that only its owner can enter, as any is on Windows.
pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix(prefix).tempdir()
}

/// Makes a file readable under a second name.
#[cfg(unix)]
pub fn link(original: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::canonicalize(original)?, name)
}

/// A symbolic link needs a privilege here.
#[cfg(windows)]
pub fn link(original: &Path, name: &Path) -> io::Result<()> {
    fs::copy(original, name).map(drop)
}
