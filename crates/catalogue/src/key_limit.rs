//! `catalogue/key-limits.toml`: how much one key may protect.

use std::sync::LazyLock;

use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use crate::Algorithm;

/// How a job makes its nonces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Deserialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Nonces {
    Random,
    Counter,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyLimit {
    /// Ids or globs.
    algorithms: Vec<String>,
    pub most: Bound,
    /// Whether it holds only for nonces that are drawn at random.
    #[serde(default)]
    pub random_nonces: bool,
    /// Whether the source only asks that nonces differ, and the figure follows from their size.
    #[serde(default)]
    pub derived: bool,
    /// It holds only for messages of more than this size.
    pub above_bytes: Option<u64>,
    /// A key of `catalogue/sources.toml`.
    pub source: String,
}

/// Counts are powers of two, given by their exponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Messages(i32),
    Bytes(i32),
    None,
}

pub fn key_limits() -> &'static [KeyLimit] {
    static ROWS: LazyLock<Vec<KeyLimit>> =
        LazyLock::new(|| crate::rows("limit", include_str!("../../../catalogue/key-limits.toml")));
    &ROWS
}

impl KeyLimit {
    pub fn is_of(&self, algorithm: &Algorithm) -> bool {
        self.algorithms.iter().any(|pattern| algorithm.is_selected_by(pattern))
    }
}
