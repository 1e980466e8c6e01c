//! Reads the files of `catalogue/`, which are embedded in the binary.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

/// Panics on malformed text, which the tests rule out.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("the catalogue is malformed: {error}"))
}

/// The rows of a file that holds only `[[name]]` tables.
pub(crate) fn rows<T: DeserializeOwned>(name: &str, text: &str) -> Vec<T> {
    parse::<BTreeMap<String, Vec<T>>>(text).remove(name).expect("the catalogue has these tables")
}
