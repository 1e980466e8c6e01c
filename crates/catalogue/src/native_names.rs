//! `catalogue/native-names.toml`: what each library calls an algorithm.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use itertools::Itertools;
use protocol::{Operation, Task};
use serde::Deserialize;

use crate::Mode;

/// From the protocol's name to the library's.
type Patterns = BTreeMap<String, String>;

/// The names in one library, or in several that share them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NativeNames {
    /// By primitive, with `*` for all the others. `{primitive}` stands for the protocol's name, and
    /// `{PRIMITIVE}` for that in capitals.
    hash: Patterns,
    /// As `hash`. Without it, an HMAC is named by its hash.
    hmac: Option<Patterns>,
    /// By primitive. `{bits}` stands for the size of the key, and `{mode}` for the mode's name.
    cipher: Patterns,
    mode: Patterns,
}

impl NativeNames {
    /// The table that a worker's greeting asks for.
    pub fn find(table: &str) -> Result<&'static Self> {
        static TABLES: LazyLock<BTreeMap<String, NativeNames>> =
            LazyLock::new(|| crate::parse(include_str!("../../../catalogue/native-names.toml")));
        TABLES.get(table).with_context(|| {
            format!("`native_names` is {table:?}, not one of {}", TABLES.keys().join(", "))
        })
    }

    /// The name of the task's algorithm. It is empty where the table has none, as for every
    /// public-key algorithm.
    pub fn of(&self, task: &Task) -> String {
        let name = match (task.operation, task.mode.as_str()) {
            (Operation::Hash, "") | (Operation::Derive, "pbkdf2" | "hkdf") => {
                hash_name(&self.hash, &task.primitive)
            }
            (Operation::Mac, "hmac") => {
                hash_name(self.hmac.as_ref().unwrap_or(&self.hash), &task.primitive)
            }
            (Operation::Encrypt | Operation::Decrypt, _) => self.cipher_name(task),
            _ => None,
        };
        name.unwrap_or_default()
    }

    fn cipher_name(&self, task: &Task) -> Option<String> {
        let pattern = self.cipher.get(&task.primitive)?;
        if !pattern.contains("{mode}") {
            return task.mode.is_empty().then(|| pattern.clone());
        }
        let name = pattern.replace("{mode}", self.mode.get(&task.mode)?);
        let keys = if Mode::find(&task.mode).is_some_and(|mode| mode.two_keys) { 2 } else { 1 };
        Some(name.replace("{bits}", &(8 * task.key.len() / keys).to_string()))
    }
}

fn hash_name(patterns: &Patterns, primitive: &str) -> Option<String> {
    let pattern = patterns.get(primitive).or_else(|| patterns.get("*"))?;
    let name = pattern.replace("{primitive}", primitive);
    Some(name.replace("{PRIMITIVE}", &primitive.to_uppercase()))
}
