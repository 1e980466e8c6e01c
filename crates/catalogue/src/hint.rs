//! Guesses which algorithm an unknown name was meant to be.
//!
//! A hint may mend a size or one letter. It never offers another mode or another kind of algorithm,
//! since whoever follows it would measure something else without noticing.

use itertools::Itertools;
use strsim::damerau_levenshtein;
use strum::VariantArray;

use crate::spelling::bare;
use crate::{Kind, algorithms, vocabularies};

/// More equally near names than this say nothing.
const MOST_HINTS: usize = 2;

/// `typed` is in lower case.
pub(crate) fn hints(typed: &str) -> Vec<String> {
    let own = algorithms().iter().flat_map(|row| row.names());
    let family = format!("{typed}-");
    if own.clone().any(|name| name.starts_with(&family)) {
        return vec![format!("{family}*")];
    }
    let others = vocabularies().iter().flat_map(|vocabulary| &vocabulary.names);
    let others = others.filter(|other| !other.algorithms.is_empty()).map(|other| &other.name);
    let kinds = Kind::VARIANTS.iter().map(Kind::to_string);
    let names = own.chain(others).cloned().chain(kinds).unique_by(|name| bare(name));

    let words = algorithms().iter().flat_map(|row| row.mode.split('-'));
    let modes = words.filter(|word| word.starts_with(char::is_alphabetic) && typed.contains(word));
    let (modes, typed) = (modes.unique().collect_vec(), bare(typed));
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let distance = |name: &String| damerau_levenshtein(&typed, &bare(name));
    let is_a_slip = |name: &String| {
        // The first letter alone tells DES from AES, and RS256 from HS256.
        bare(name).chars().next() == typed.chars().next()
            && distance(name) <= typed.len().div_ceil(3)
            && damerau_levenshtein(&letters(&typed), &letters(&bare(name))) <= 1
            && modes.iter().all(|mode| name.to_lowercase().contains(mode))
    };
    let nearest = names.filter(is_a_slip).min_set_by_key(distance);
    if nearest.len() > MOST_HINTS { Vec::new() } else { nearest }
}
