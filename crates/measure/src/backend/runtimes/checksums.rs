//! Tells a built worker from one that a crash or a cleaner has damaged since.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const LIST: &str = "checksums.txt";
/// Left out, since Python mends these files itself.
const COMPILED_PYTHON: &str = "__pycache__";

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
        let (name, path) = (entry.file_name(), entry.path());
        if name == LIST || name == COMPILED_PYTHON {
            continue;
        }
        // A folder's sum is that of its own list.
        let contents = if path.is_dir() { list(&path)?.into_bytes() } else { fs::read(path)? };
        let mut sum = DefaultHasher::new();
        sum.write(&contents);
        lines.push(format!("{} {:016x}\n", name.display(), sum.finish()));
    }
    lines.sort();
    Ok(lines.concat())
}
