//! `catalogue/library-calls.toml`: how each library is given a password hash's parameters.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Algorithm, Parameters};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    backend: String,
    /// An id or a glob.
    algorithm: String,
    /// A part of the worker's `api`, where the backend has several libraries for the algorithm.
    #[serde(default)]
    api: String,
    /// With formulas in braces. `{bits}` is the number in the name of PBKDF2's hash.
    text: String,
}

impl Algorithm {
    /// A call with these values, in the language of the backend with this name, which timed `api`.
    pub fn library_call(&self, backend: &str, api: &str, values: &Parameters) -> Option<String> {
        #[derive(Deserialize)]
        struct File {
            call: Vec<Call>,
        }
        static FILE: LazyLock<File> =
            LazyLock::new(|| crate::parse(include_str!("../../../catalogue/library-calls.toml")));
        let call = FILE.call.iter().find(|call| {
            call.backend == backend
                && wildmatch::WildMatch::new(&call.algorithm).matches(&self.id)
                && api.contains(&call.api)
        })?;
        let bits = self.primitive.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0_u64);
        Some(values.with("bits", bits).put_in(call.text.trim_end()))
    }
}
