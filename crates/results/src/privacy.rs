//! Takes out of text what tells who and where a user is, and any secret, before it is stored.

use std::path::{Path, is_separator};

use crate::secrets::{is_tuning, without_secrets};

/// The filter for all text that is stored and that cipherbench did not write itself.
pub fn shareable(text: &str) -> String {
    without_folders(&without_secrets(text))
}

pub fn last_part(path: &Path) -> String {
    path.file_name().map_or(".".into(), |name| name.display().to_string())
}

/// Drops the folders of each absolute path, as far as they exist on this machine. That tells a
/// path from a URL or `AES/GCM/NoPadding`, and finds its end even if it has spaces.
fn without_folders(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        if let Some(after) = after_home(rest) {
            kept.push('~');
            rest = after;
        } else {
            rest = after_folders(rest);
        }
        let ends_word = |c: char| c.is_whitespace() || "=:;,\"'`([<".contains(c);
        let word = rest.split_inclusive(ends_word).next().unwrap_or(rest);
        kept.push_str(word);
        rest = &rest[word.len()..];
    }
    kept
}

/// The last part of the home folder itself is the user's name.
fn after_home(text: &str) -> Option<&str> {
    let home = std::env::home_dir().filter(|home| home.parent().is_some())?;
    let goes_on = |c: char| c.is_alphanumeric() || is_separator(c);
    text.strip_prefix(home.to_str()?).filter(|after| !after.starts_with(goes_on))
}

fn after_folders(text: &str) -> &str {
    if !Path::new(text).is_absolute() {
        return text;
    }
    let folders = text.match_indices(is_separator).map(|(at, _)| &text[..=at]);
    let existing = folders.take_while(|folder| Path::new(folder).is_dir());
    let deepest = existing.filter(|folder| Path::new(folder).parent().is_some()).last();
    &text[deepest.map_or(0, str::len)..]
}

/// The value of a setting such as `JAVA_TOOL_OPTIONS`, with `…` for whatever could be a path or a
/// secret. What is kept is a lone word, the names of flags, and the values of flags that tune.
pub fn shareable_setting(value: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-+~:,=".contains(c);
    let words = shlex::split(value).filter(|_| !value.contains('\\')).unwrap_or(vec!["/".into()]);
    let shown = |word: &String| {
        let is_safe = match word.starts_with('-') {
            true => is_tuning(word) || !word.contains('='),
            false => words.len() == 1 || word.contains('='),
        };
        match word.find(|c| c == '=' || !is_plain(c)) {
            _ if is_safe && word.chars().all(is_plain) => word.clone(),
            Some(end) if word.starts_with('-') => {
                format!("{}{}…", &word[..end], if word[end..].starts_with('=') { "=" } else { "" })
            }
            _ => "…".into(),
        }
    };
    shareable(&words.iter().map(shown).collect::<Vec<_>>().join(" "))
}
