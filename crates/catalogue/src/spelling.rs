//! Compares what was typed with a name.

const PUNCTUATION: [char; 4] = ['-', '_', '/', ' '];

/// The candidate that `typed` is most likely a slip for.
pub fn closest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let typed = bare(typed);
    let distance = |name: &T| strsim::damerau_levenshtein(&typed, &bare(name.as_ref()));
    let most = typed.len().div_ceil(3);
    candidates.into_iter().min_by_key(distance).filter(|name| distance(name) <= most)
}

/// Without what never matters in a name.
pub(crate) fn bare(name: &str) -> String {
    name.to_lowercase().replace(PUNCTUATION, "")
}

/// With one kind of punctuation for all.
pub(crate) fn hyphenated(name: &str) -> String {
    name.to_lowercase().replace(PUNCTUATION, "-")
}
