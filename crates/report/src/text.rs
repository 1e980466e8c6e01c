//! Small pieces of wording.

use itertools::Itertools;
use results::Operation;

use crate::unit::grouped;

/// One line that can neither steer a terminal nor turn the text after it around.
pub fn harmless(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// `1 case`, `1,200 cases`
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// The distinct items as `a, b and c`, or as `a, b and 7 more` when there are over `most`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut items = items.into_iter().map(|item| item.to_string()).unique().collect_vec();
    if items.len() > most.saturating_add(1) {
        let rest = items.drain(most..).count();
        items.push(format!("{} more", grouped(rest as u64)));
    }
    match items.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Those parts that are not empty.
pub(crate) fn joined(parts: impl IntoIterator<Item = impl AsRef<str>>, between: &str) -> String {
    let parts = parts.into_iter().filter(|part| !part.as_ref().is_empty());
    parts.map(|part| part.as_ref().to_owned()).join(between)
}

/// The words around `text`, or nothing if that is empty.
pub(crate) fn if_any(text: String, words: impl FnOnce(String) -> String) -> String {
    if text.is_empty() { text } else { words(text) }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The text's letters and digits, fit for a file's name or a LaTeX label.
pub(crate) fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    joined(words, "-").to_lowercase().chars().take(100).collect()
}

/// Prose with each part between two backticks given to `code`, and the rest to `plain`.
pub(crate) fn with_code(text: &str, plain: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let parts = text.split('`').collect_vec();
    if parts.len().is_multiple_of(2) || parts.iter().skip(1).step_by(2).any(|part| part.is_empty())
    {
        return plain(text);
    }
    parts.iter().zip([plain, code].iter().cycle()).map(|(part, show)| show(part)).collect()
}

/// `encryption`
pub(crate) fn operation_noun(operation: Operation) -> String {
    match operation {
        Operation::Encrypt | Operation::Decrypt => format!("{operation}ion"),
        Operation::Hash | Operation::Sign | Operation::Verify => format!("{operation}ing"),
        Operation::Keygen => "key generation".into(),
        other => format!("`{other}`"),
    }
}
