//! The password hashes and key derivation functions, with the costs that a task asks for.

use protocol::{Refusal, Task};

use crate::adapter::refusal::{Result, unsupported};

/// The longest output, which fits the room that every output buffer has.
const MAX_OUTPUT_BYTES: usize = 4096;
const BCRYPT_SALT_BYTES: usize = 16;
const BCRYPT_OUTPUT_BYTES: usize = 23;

/// PBKDF2 and HKDF use the hash that is the task's `primitive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derivation {
    Argon2id { memory_kib: u32, iterations: u32, lanes: u32 },
    Scrypt { n: u64, r: u32, p: u32 },
    Bcrypt { cost: u32 },
    Pbkdf2 { iterations: u32 },
    Hkdf,
}

impl Derivation {
    /// Refuses a task that lacks one of its function's parameters, or has a field too many.
    pub(crate) fn of(task: &Task) -> Result<Self> {
        let mut left = task.parameters.clone();
        let mut take = |name: &str| match left.remove(name).map(u32::try_from) {
            Some(Ok(value @ 1..)) => Ok(value),
            Some(_) => unsupported(format!("`{name}` must be from 1 to 2^32 - 1")),
            None => Err(Refusal::Error(format!("`{name}` is missing"))),
        };
        let derivation = match (task.primitive.as_str(), task.mode.as_str()) {
            ("argon2id", "") => Self::Argon2id {
                memory_kib: take("memory_kib")?,
                iterations: take("iterations")?,
                lanes: take("lanes")?,
            },
            ("scrypt", "") => Self::Scrypt { n: take("n")?.into(), r: take("r")?, p: take("p")? },
            ("bcrypt", "") => Self::Bcrypt { cost: take("cost")? },
            (_, "pbkdf2") => Self::Pbkdf2 { iterations: take("iterations")? },
            (_, "hkdf") => Self::Hkdf,
            (primitive, _) => return unsupported(format!("there is no derive for {primitive}")),
        };
        if let Some(name) = left.keys().next() {
            return unsupported(format!("this function has no parameter `{name}`"));
        }
        derivation.refuse_what_it_cannot_take(task).map(|()| derivation)
    }

    fn refuse_what_it_cannot_take(self, task: &Task) -> Result<()> {
        let output_bytes = task.output_bytes.unwrap_or(0);
        match self {
            _ if !(1..=MAX_OUTPUT_BYTES).contains(&output_bytes) => {
                unsupported(format!("`output_bytes` must be from 1 to {MAX_OUTPUT_BYTES}"))
            }
            _ if self != Self::Hkdf && !task.info.is_empty() => {
                unsupported("only HKDF takes `info`")
            }
            Self::Scrypt { n, .. } if n < 2 || !n.is_power_of_two() => {
                unsupported("scrypt's `n` must be a power of two, from 2 on")
            }
            Self::Bcrypt { .. }
                if (task.salt.len(), output_bytes) != (BCRYPT_SALT_BYTES, BCRYPT_OUTPUT_BYTES) =>
            {
                unsupported("bcrypt takes a salt of 16 bytes, and gives 23")
            }
            _ => Ok(()),
        }
    }
}

/// Whether the task has a field that only these functions take.
pub(crate) fn has_their_fields(task: &Task) -> bool {
    !(task.salt.is_empty() && task.info.is_empty() && task.parameters.is_empty())
        || task.output_bytes.is_some()
}
