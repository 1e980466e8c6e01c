//! Hides what could be a password or a token, in commands and in what programs said.

use std::cmp::Reverse;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;

const HIDDEN: &str = "…";
/// How the flags start that tune a runtime or a compiler.
const TUNING: [&str; 4] = ["-XX:", "-C", "-m", "--max-"];
const SECRET_WORDS: [&str; 6] = ["password", "passwd", "phrase", "secret", "token", "credential"];
const SECRET_ENDINGS: [&str; 6] = ["pass", "pw", "pwd", "pin", "key", "auth"];
/// A shorter text is too likely to occur by chance.
const SHORTEST_SECRET: usize = 4;

/// The text with `…` for the value of each flag or variable that could hold a secret, for the login
/// in a URL, and for each secret of this process's own arguments and environment.
pub fn without_secrets(text: &str) -> String {
    static KNOWN: LazyLock<Vec<String>> = LazyLock::new(known_secrets);
    let text = KNOWN.iter().fold(text.to_owned(), |text, secret| without_word(&text, secret));
    without_logins(&without_values(&text))
}

pub(crate) fn is_tuning(flag: &str) -> bool {
    // The JVM's `OnError` and its like hold a command.
    let holds_command = flag.starts_with("-XX:On");
    TUNING.iter().any(|start| flag.starts_with(start)) && !holds_command && !sounds_secret(flag)
}

fn sounds_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A path is no secret, and loses only its folders.
fn is_path(value: &str) -> bool {
    let is_folder = |path: &Path| path.parent().is_some() && path.is_dir();
    Path::new(value).is_absolute() && Path::new(value).ancestors().any(is_folder)
}

/// No list of names could hold every secret, so a flag or a variable must be known to be harmless.
fn may_be_secret(name: &str, value: &str) -> bool {
    let is_switch = ["true", "false", "on", "off"].contains(&value) || value.parse::<u8>().is_ok();
    let is_variable = name.len() > 1
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let changes_speed = || catalogue::backends().iter().any(|row| row.speed_depends_on(name));
    let is_unknown =
        if name.starts_with('-') { !is_tuning(name) } else { is_variable && !changes_speed() };
    !value.is_empty() && !is_path(value) && (sounds_secret(name) || is_unknown && !is_switch)
}

fn without_values(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('=') {
        let name = before.rsplit(|c: char| !c.is_alphanumeric() && !"._-:".contains(c)).next();
        let value = value_at_start(after);
        kept.extend([before, "="]);
        rest = after;
        if may_be_secret(name.unwrap_or(before), value) {
            kept.push_str(HIDDEN);
            rest = &after[value.len()..];
        }
    }
    kept + rest
}

/// Up to its closing quote, or else to the end of its word.
fn value_at_start(text: &str) -> &str {
    const QUOTES: [char; 2] = ['\'', '"'];
    if let Some(quote) = text.chars().next().filter(|first| QUOTES.contains(first)) {
        return text[1..].find(quote).map_or(text, |end| &text[..end + 2]);
    }
    let word = text.split(|c: char| c.is_whitespace() || c == '`').next().unwrap_or(text);
    word.trim_end_matches(QUOTES)
}

fn without_logins(text: &str) -> String {
    let hide = |word: &str| {
        let (scheme, rest) = word.split_once("://")?;
        Some(format!("{scheme}://{HIDDEN}@{}", rest.rsplit_once('@')?.1))
    };
    let words = text.split_inclusive(char::is_whitespace);
    words.map(|word| hide(word).unwrap_or_else(|| word.into())).collect()
}

fn without_word(text: &str, word: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(word) {
        let end = at + word.len();
        if !text[..at].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            kept.extend([&text[from..at], HIDDEN]);
            from = end;
        }
    }
    kept + &text[from..]
}

/// Workers inherit these, and may repeat one without its name, or only its last words. The longest
/// come first.
fn known_secrets() -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in env::vars_os() {
        let value = value.to_string_lossy();
        secrets.extend(secrets_in_flags(&value));
        secrets.extend(sounds_secret(&name.to_string_lossy()).then(|| value.into_owned()));
    }
    secrets.extend(env::args_os().flat_map(|word| secrets_in_flags(&word.to_string_lossy())));
    secrets.retain(|secret| !is_path(secret) && secret.parse::<bool>().is_err());
    let parts = secrets.iter().flat_map(|secret| secret.split_whitespace().chain([&**secret]));
    let telling = parts.filter(|part| part.len() >= SHORTEST_SECRET).unique();
    telling.sorted_by_key(|part| Reverse(part.len())).map(Into::into).collect()
}

/// Those whose names say so, and those with spaces, whose end could not be found in other text.
fn secrets_in_flags(command: &str) -> Vec<String> {
    let unquoted = || command.split_whitespace().map(Into::into).collect();
    let words: Vec<String> = shlex::split(command).unwrap_or_else(unquoted);
    let mut secrets = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let secret = match word.split_once('=') {
            Some((name, value)) if sounds_secret(name) => Some(value),
            Some((name, value)) if name.starts_with('-') && value.contains(' ') => Some(value),
            None if word.starts_with('-') && sounds_secret(word) => {
                words.get(place + 1).map(String::as_str).filter(|next| !next.starts_with('-'))
            }
            _ => None,
        };
        secrets.extend(secret.map(String::from));
    }
    secrets
}
