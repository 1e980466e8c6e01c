//! One row of `catalogue/sources.toml`.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub title: String,
    #[serde(default)]
    pub draft: bool,
    pub date: Option<String>,
    pub url: Option<String>,
}

impl Source {
    pub fn find(key: &str) -> Option<&'static Self> {
        static SOURCES: LazyLock<HashMap<String, Source>> =
            LazyLock::new(|| crate::parse(include_str!("../../../catalogue/sources.toml")));
        SOURCES.get(key)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let details =
            self.draft.then_some("draft").into_iter().chain(self.date.as_deref()).join(", ");
        match details.as_str() {
            "" => write!(out, "{}", self.title),
            _ => write!(out, "{} ({details})", self.title),
        }
    }
}
