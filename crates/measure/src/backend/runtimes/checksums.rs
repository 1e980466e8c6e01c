//! Tells a built worker from one that a crash or a cleaner has damaged since.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const LIST: &str = "checksums.txt";

/// Python's compiled files, in a folder below, are left out: it mends those itself.
pub(super) fn record(folder: &Path) -> io::Result<()> {
    fs::write(folder.join(LIST), list(folder)?)
}

pub(super) fn hold(folder: &Path) -> bool {
    let recorded = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    !recorded.is_empty() && list(folder).is_ok_and(|found| found == recorded)
}

fn list(folder: &Path) -> io::Result<String> {
    let mut lines = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() != LIST && entry.file_type()?.is_file() {
            let mut sum = DefaultHasher::new();
            sum.write(&fs::read(entry.path())?);
            lines.push(format!("{} {:016x}\n", entry.file_name().display(), sum.finish()));
        }
    }
    lines.sort();
    Ok(lines.concat())
}
