//! Orders versions.

/// The dotted numbers that a text starts with.
pub(super) fn numbers(text: &str) -> Vec<u32> {
    dotted(text).split('.').map_while(|part| part.parse().ok()).collect()
}

pub(super) fn dotted(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or(text)
}
