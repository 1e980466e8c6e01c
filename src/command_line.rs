//! The arguments that repeat a run, fit to be stored and shared.

use std::path::{Path, PathBuf};

use results::{BackendSpec, last_part};

/// Only what is known to be a path loses its folders: one of `paths`, or part of a backend.
pub(crate) fn without_folders(paths: &[&PathBuf]) -> Vec<String> {
    let mut last_flag = String::new();
    let shorten = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let (flag, value) = split_flag(&word);
        let is_backend = flag == "--backend=" || last_flag == "--backend";
        last_flag = word.to_string();
        let is_path = paths.iter().any(|path| path.to_string_lossy() == value);
        match (value.split_once(':'), BackendSpec::parse_list(value)) {
            (Some((head, _)), Ok(specs)) if is_backend => {
                let what: String = specs.iter().map(BackendSpec::what_without_folders).collect();
                format!("{flag}{head}:{what}")
            }
            _ if is_path => format!("{flag}{}", last_part(Path::new(value))),
            _ => word.to_string(),
        }
    };
    std::env::args_os().skip(1).map(shorten).collect()
}

/// A flag that is joined to its value, as in `--file=a` and `-oa`, and the rest.
fn split_flag(word: &str) -> (&str, &str) {
    let length = match word.as_bytes() {
        [b'-', b'-', ..] => word.find('=').map_or(0, |at| at + 1),
        [b'-', b'o', b'=', ..] => 3,
        [b'-', b'o', ..] => 2,
        _ => 0,
    };
    word.split_at(length)
}
