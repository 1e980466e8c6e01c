//! `catalogue/other-names.toml`: what other tools and standards call the algorithms.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::{Algorithm, algorithms};

/// The names in one tool or standard.
#[derive(Debug)]
pub struct Vocabulary {
    pub id: String,
    pub title: String,
    pub names: Vec<OtherName>,
}

#[derive(Debug)]
pub struct OtherName {
    pub name: String,
    /// Several where the name leaves a size or a mode open, and none where we lack the algorithm.
    pub algorithms: Vec<&'static Algorithm>,
    /// How what is measured differs from what is named.
    pub note: Option<String>,
    /// Whether it can mean other things too, as Java's `DESede` does, and so is never given as an
    /// algorithm's name.
    pub is_broad: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    vocabulary: Vec<Written>,
    notes: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: String,
    title: String,
    names: Vec<Family>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    name: String,
    /// Ids or globs, with spaces between them.
    #[serde(default)]
    is: String,
    /// A sentence, or a key of `notes`.
    note: Option<String>,
    #[serde(default)]
    is_broad: bool,
}

pub fn vocabularies() -> &'static [Vocabulary] {
    static ALL: LazyLock<Vec<Vocabulary>> = LazyLock::new(|| {
        let File { vocabulary, notes } =
            crate::parse(include_str!("../../../catalogue/other-names.toml"));
        let spelled_out = |Written { id, title, names }| {
            let names = names.iter().flat_map(|family| family.members(&notes)).collect();
            Vocabulary { id, title, names }
        };
        vocabulary.into_iter().map(spelled_out).collect()
    });
    &ALL
}

impl Vocabulary {
    /// The names that stand for the algorithm, the usual one first.
    pub fn names_of(&self, algorithm: &Algorithm) -> impl Iterator<Item = &OtherName> {
        let narrow = self.names.iter().filter(|name| !name.is_broad);
        narrow.filter(|name| name.algorithms.iter().any(|row| row.id == algorithm.id))
    }
}

impl Family {
    fn members(&self, notes: &HashMap<String, String>) -> Vec<OtherName> {
        let note = self.note.as_ref().map(|note| notes.get(note).unwrap_or(note));
        // Every second part stood in braces.
        let parts = self.name.split(['{', '}']).enumerate();
        let options = parts.map(|(at, part)| match at % 2 {
            0 => vec![part],
            _ => part.split(',').collect(),
        });
        let member = |parts: Vec<&str>| {
            let choices = (1..).zip(parts.iter().skip(1).step_by(2));
            let patterns = choices.fold(self.is.clone(), |patterns, (number, choice)| {
                patterns.replace(&format!("{{{number}}}"), &choice.to_lowercase())
            });
            let algorithms = patterns.split_whitespace().flat_map(matching).collect();
            let (name, note) = (parts.concat(), note.cloned());
            OtherName { name, algorithms, note, is_broad: self.is_broad }
        };
        options.multi_cartesian_product().map(member).collect()
    }
}

/// Panics where there is none, which the tests rule out.
fn matching(pattern: &str) -> Vec<&'static Algorithm> {
    if let Some(row) = crate::find(pattern) {
        return vec![row];
    }
    let glob = WildMatch::new(pattern);
    let rows = algorithms().iter().filter(|row| glob.matches(&row.id)).collect_vec();
    assert!(!rows.is_empty(), "the catalogue is malformed: no algorithm is {pattern}");
    rows
}
