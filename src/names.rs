//! The algorithms that a command line names.

use itertools::Itertools;

use crate::exit;

/// The names, after saying where what is measured is not quite what was named.
pub(crate) fn announced(words: &[String]) -> Vec<String> {
    let names = catalogue::names_in(words);
    // A name that selects nothing has its note in the error.
    let known = names.iter().filter(|name| catalogue::select(name).is_ok());
    let noted = known.filter_map(|name| Some((name, catalogue::note_on(name)?)));
    for (name, note) in noted.unique_by(|&(_, note)| note) {
        exit::tell(&format!("note: {}: {note}", name.trim()));
    }
    names
}
