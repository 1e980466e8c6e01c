//! One row of `catalogue/algorithms.toml`, `key-derivation.toml` or `handshakes.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use protocol::{Operation, Task};
use serde::Deserialize;
use strum::Display;

use crate::{Cost, Kind, Parameter, WordParameter};

/// Sizes are in bytes, and 0 where an algorithm has no such thing.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Algorithm {
    pub id: String,
    /// Other spellings. Letter case and punctuation never matter, so they need no alias.
    #[serde(default)]
    pub aliases: Vec<String>,
    pub kind: Kind,
    /// The protocol names an algorithm by `primitive` and `mode`.
    pub primitive: String,
    #[serde(default)]
    pub mode: String,
    #[serde(default)]
    pub key_bytes: usize,
    #[serde(default)]
    pub block_bytes: usize,
    #[serde(default)]
    pub iv_bytes: usize,
    #[serde(default)]
    pub tag_bytes: usize,
    /// The salt and the `info` of a timed key derivation.
    #[serde(default)]
    pub salt_bytes: usize,
    #[serde(default)]
    pub info_bytes: usize,
    /// A digest, signature or ciphertext of fixed size; the longest, where DER makes it vary.
    #[serde(default)]
    pub output_bytes: usize,
    /// The bare modulus, point or lattice key, without its DER wrapping.
    #[serde(default)]
    pub public_key_bytes: usize,
    /// Roughly how much longer a ciphertext is than a short message, where the IV, tag and output
    /// sizes do not tell.
    #[serde(default)]
    pub overhead_bytes: usize,
    pub rounds: Option<u32>,
    /// The shortest and longest message.
    #[serde(default)]
    pub min_bytes: u64,
    pub max_bytes: Option<u64>,
    /// Against classical attacks; for a hash, against collisions. Absent where it is broken.
    pub strength_bits: Option<u32>,
    pub quantum_resistant: bool,
    /// The operations that take a random time, so that their fastest call means nothing.
    #[serde(default)]
    pub random_time: Vec<Operation>,
    pub origin: String,
    /// Who has standardised it and still stands by it: `nist`, `ieee`, `shangmi`, or `ietf`,
    /// for which an informational RFC counts too.
    #[serde(default)]
    pub standards: Vec<String>,
    pub status: Status,
    pub reason: String,
    /// A key of `catalogue/sources.toml`.
    pub source: Option<String>,
    /// Why no backend can have it.
    pub unmeasurable: Option<String>,
    #[serde(default, rename = "parameter")]
    pub parameters: Vec<Parameter>,
    #[serde(default, rename = "option")]
    pub word_parameters: Vec<WordParameter>,
    pub cost: Option<Cost>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Recommended,
    Acceptable,
    Legacy,
    Broken,
}

impl Algorithm {
    /// Its id and its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> + Clone {
        std::iter::once(&self.id).chain(&self.aliases)
    }

    /// Its place in [`algorithms`], which has the usual choices first.
    pub fn place(&self) -> Option<usize> {
        algorithms().iter().position(|own| own.id == self.id)
    }

    /// A request for this algorithm, still without keys or input.
    pub fn task(&self, operation: Operation) -> Task {
        let (primitive, mode) = (self.primitive.clone(), self.mode.clone());
        // The protocol leaves the usual length out.
        let tag_bytes = Some(self.tag_bytes).filter(|bytes| ![0, 16].contains(bytes));
        Task { primitive, mode, operation, tag_bytes, ..Task::default() }
    }

    /// Why the algorithm cannot take a message of this size on any library, if it cannot.
    pub fn refuses(&self, bytes: u64) -> Option<String> {
        let (id, least) = (&self.id, self.min_bytes);
        match self.max_bytes {
            Some(most) if bytes > most => {
                Some(format!("{id} takes at most {most} bytes in one message"))
            }
            _ => (bytes < least).then(|| format!("{id} takes messages of {least} or more bytes")),
        }
    }
}

/// Every algorithm, in the order that tables show them.
pub fn algorithms() -> &'static [Algorithm] {
    const FILES: [&str; 3] = [
        include_str!("../../../catalogue/algorithms.toml"),
        include_str!("../../../catalogue/key-derivation.toml"),
        include_str!("../../../catalogue/handshakes.toml"),
    ];
    static ROWS: LazyLock<Vec<Algorithm>> =
        LazyLock::new(|| FILES.iter().flat_map(|text| crate::rows("algorithm", text)).collect());
    &ROWS
}

/// The algorithm with exactly this id.
pub fn find(id: &str) -> Option<&'static Algorithm> {
    static BY_ID: LazyLock<HashMap<&str, &Algorithm>> =
        LazyLock::new(|| algorithms().iter().map(|row| (row.id.as_str(), row)).collect());
    BY_ID.get(id).copied()
}
