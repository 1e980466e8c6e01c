//! Turns what users type into algorithms.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use itertools::Itertools;
use wildmatch::WildMatch;

use crate::hint::hints;
use crate::spelling::{bare, hyphenated};
use crate::{Algorithm, Kind, OtherName, Vocabulary, algorithms, vocabularies};

const POINTER: &str = "`cipherbench list algorithms` shows all of them";

/// The algorithms that an id, an alias, a kind, a glob or another tool's name stands for. Only its
/// own name selects an algorithm that cannot be measured.
pub fn select(pattern: &str) -> Result<Vec<&'static Algorithm>> {
    let typed = pattern.trim().to_lowercase();
    let own = by_own_name(&typed);
    if !own.is_empty() {
        return Ok(own);
    }
    let (others, shown) = (other_names(&typed), pattern.escape_debug());
    let found = others.iter().flat_map(|other| &other.algorithms).copied();
    let found = found.unique_by(|row| &row.id).collect_vec();
    if !found.is_empty() {
        return Ok(found);
    }
    if !others.is_empty() {
        let advice = note_on(&typed).unwrap_or(POINTER);
        bail!("`{shown}` is not among the algorithms that cipherbench measures\n  {advice}");
    }
    if is_cipher_rule(&typed) {
        bail!(
            "`{shown}` is a rule for choosing TLS suites, and names no algorithm\n  \
             `openssl ciphers 'YOUR:LIST'` turns the rules into a list that cipherbench takes"
        );
    }
    match hints(&typed).join("` or `").as_str() {
        "" => bail!("unknown algorithm `{shown}`\n  {POINTER}"),
        hint => bail!("unknown algorithm `{shown}`\n  did you mean `{hint}`? {POINTER}"),
    }
}

/// As `select`, but a text that is no name finds the algorithms that have it in one of theirs.
pub fn search(pattern: &str) -> Result<Vec<&'static Algorithm>> {
    select(pattern).or_else(|unknown| {
        let typed = pattern.trim().to_lowercase();
        let glob = WildMatch::new(&format!("*{typed}*"));
        let holds = |name: &String| glob.matches(&name.to_lowercase());
        let is_named_in = |row, vocabulary: &Vocabulary| {
            vocabulary.names_of(row).any(|other| vocabulary.id == typed || holds(&other.name))
        };
        let is_found = |row: &&'static Algorithm| {
            row.names().any(holds) || vocabularies().iter().any(|all| is_named_in(*row, all))
        };
        let found = algorithms().iter().filter(is_found).collect_vec();
        if found.is_empty() || !other_names(&typed).is_empty() { Err(unknown) } else { Ok(found) }
    })
}

/// How what is measured differs from what the pattern names, if it does.
pub fn note_on(pattern: &str) -> Option<&'static str> {
    let typed = pattern.trim().to_lowercase();
    let others = by_own_name(&typed).is_empty().then(|| other_names(&typed))?;
    others.iter().find_map(|other| other.note.as_deref())
}

/// The names in a list that was cut at its commas. Colons part names too, as in a TLS
/// configuration, but cryptsetup has names with either in them.
pub fn names_in(words: &[String]) -> Vec<String> {
    let join = |first: String, second: String| {
        let wholes = [',', ':'].map(|mark| format!("{first}{mark}{second}"));
        let is_one = |whole: &String| !other_names(&whole.trim().to_lowercase()).is_empty();
        wholes.into_iter().find(is_one).ok_or((first, second))
    };
    let parts = words.iter().flat_map(|word| word.trim_matches(':').split(':'));
    parts.map(String::from).coalesce(join).collect()
}

/// Such as `HIGH`, `!aNULL` or `ECDHE+AESGCM`, in OpenSSL's cipher lists.
fn is_cipher_rule(typed: &str) -> bool {
    typed.starts_with(['!', '@'])
        || typed.contains('+')
        || ["default", "high", "medium"].contains(&typed)
}

fn by_own_name(typed: &str) -> Vec<&'static Algorithm> {
    static BY_NAME: LazyLock<HashMap<String, &Algorithm>> = LazyLock::new(|| {
        algorithms().iter().flat_map(|row| row.names().map(move |name| (bare(name), row))).collect()
    });
    if let Some(row) = BY_NAME.get(&bare(typed)) {
        return vec![row];
    }
    let (kind, glob) = (typed.parse::<Kind>().ok(), WildMatch::new(typed));
    let measurable = algorithms().iter().filter(|row| row.unmeasurable.is_none());
    measurable
        .filter(|row| Some(row.kind) == kind || row.names().any(|name| glob.matches(name)))
        .collect()
}

/// Where a name has punctuation decides only between names that differ in nothing else: OpenSSL's
/// `aes256` is CBC, while Java's `AES_256` has no mode.
fn other_names(typed: &str) -> Vec<&'static OtherName> {
    let (wanted, all) =
        (bare(typed), vocabularies().iter().flat_map(|vocabulary| &vocabulary.names));
    let alike = all.filter(|other| bare(&other.name) == wanted);
    alike.max_set_by_key(|other| hyphenated(&other.name) == hyphenated(typed))
}
