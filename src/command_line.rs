//! The arguments that repeat a run, fit to be stored and shared.

use std::path::{Path, PathBuf};

use results::{last_part, without_secrets};
use selection::BackendSpec;

/// Only what is known to be a path loses its folders: one of `paths`, or part of a backend.
/// Only a backend, or the label that is made of one, can hold a secret.
pub(crate) fn shareable(paths: &[&PathBuf]) -> Vec<String> {
    let mut last_flag = String::new();
    let shorten = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let (flag, value) = split_flag(&word);
        let follows = |name: &str| flag.strip_suffix('=') == Some(name) || last_flag == name;
        let (is_backend, is_baseline) = (follows("--backend"), follows("--baseline"));
        last_flag = word.to_string();
        let is_path = paths.iter().any(|path| path.to_string_lossy() == value);
        match (value.split_once(':'), BackendSpec::parse_list(value)) {
            (Some((head, _)), Ok(specs)) if is_backend => {
                let what: String = specs.iter().map(BackendSpec::shareable_what).collect();
                format!("{flag}{head}:{what}")
            }
            _ if is_baseline => format!("{flag}{}", without_secrets(value)),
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
