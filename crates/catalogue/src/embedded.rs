//! Reads the files of `catalogue/`, which are embedded in the binary.

/// Panics on malformed text, which the tests rule out.
pub(crate) fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("the catalogue is malformed: {error}"))
}
