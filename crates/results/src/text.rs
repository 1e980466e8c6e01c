//! Reads a user's text file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// A text file of at most `limit` bytes, without its byte-order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let too_large = || format!("it is past the limit of {}", crate::units::size(limit));
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= limit, too_large());
    let mut bytes = Vec::new();
    // A pipe has no length to ask for.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "it is not UTF-8 text; save it again as UTF-8");
    Ok(text.into_owned())
}
