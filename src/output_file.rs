//! Writes a file whole or not at all, and says beforehand whether that can be done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub(crate) fn check(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !names_folder, "it is a directory; name a file in it");
    check_not_input(path, inputs)?;
    if path.is_file() {
        File::options().write(true).open(path)?;
    }
    if is_replaceable(path)? {
        temporary_beside(path)?;
    } else {
        path.metadata().context("it is a link to nothing")?;
    }
    Ok(())
}

pub(crate) fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Only regular files are compared, since opening a pipe would wait for its other end.
    let is_same = |input: &PathBuf| {
        path.is_file() && input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
    };
    ensure!(!inputs.iter().any(is_same), "it is one of the inputs; choose another name");
    Ok(())
}

/// The folder need not exist yet, if it can be made.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let nearest =
        folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&folder);
    ensure!(nearest.is_dir(), "{nearest:?} is not a directory");
    temporary_beside(&nearest.join("plot"))?;
    Ok(())
}

/// A link, a pipe or a device is written through, since renaming would put a file in its place.
fn is_replaceable(path: &Path) -> io::Result<bool> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        found => Ok(found?.is_file()),
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if !is_replaceable(path)? {
        return Ok(fs::write(path, bytes)?);
    }
    let mut file = temporary_beside(path)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Made as any new file is, since a temporary file's usual permissions are private.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".cipherbench").make_in(folder, |path| File::create_new(path))
}
