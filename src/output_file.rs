//! Writes a file whole or not at all, and says beforehand whether that can be done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

pub(crate) fn check(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !names_folder, "it is a directory; name a file in it");
    check_not_input(path, inputs)?;
    if path.is_file() {
        File::options().write(true).open(path)?;
    }
    if let Some(file) = replaceable(path)? {
        temporary_beside(&file)?;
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

/// Whether writing to it would lose anything.
pub(crate) fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) && !is_stdout(path)
}

/// `r.interrupted.json` for `r.json`, or else `r.interrupted-2.json` and so on.
pub(crate) fn free_name_beside(path: &Path, mark: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let marks = [mark.to_owned()].into_iter().chain((2..).map(|number| format!("{mark}-{number}")));
    let mut names = marks.map(|mark| path.with_extension(format!("{mark}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("numbers do not run out")
}

/// The file that a new one may be renamed over: the path, or where its links lead. A pipe, a device
/// and our own stdout have none, and are written through.
fn replaceable(path: &Path) -> Result<Option<PathBuf>> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(path.into())),
        found => found?,
    };
    let is_file = path.metadata().context("it is a link to nothing")?.is_file();
    Ok((is_file && !is_stdout(path)).then(|| fs::canonicalize(path)).transpose()?)
}

fn is_stdout(file: &Path) -> bool {
    matches!((Handle::stdout(), Handle::from_path(file)), (Ok(ours), Ok(its)) if ours == its)
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let Some(path) = replaceable(path)? else { return Ok(fs::write(path, bytes)?) };
    let mut file = temporary_beside(&path)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    // Some file systems report a full disk only now.
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Made as any new file is, since a temporary file's usual permissions are private.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".cipherbench").make_in(folder, |path| File::create_new(path))
}
