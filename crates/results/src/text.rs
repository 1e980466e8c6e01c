//! Reads a user's text file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A text file of at most `limit` bytes, without its byte-order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let too_large = || format!("it is past the limit of {}", crate::units::size(limit));
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= limit, too_large());
    let mut bytes = Vec::new();
    // A pipe has no length to ask for.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    decode(bytes).context("it is not UTF-8 text; save it again as UTF-8")
}

/// UTF-8, or what a byte-order mark announces: PowerShell's `>` writes UTF-16.
fn decode(mut bytes: Vec<u8>) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => {
            char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
        }
        _ => None,
    };
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).ok()
}
