//! Known answers and test keys.

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::{Algorithm, Parameters};

static ANSWER_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../catalogue/answers");

/// Each file of `catalogue/answers/` says what `input` and `output` are for its kinds.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub algorithm: String,
    pub source: String,
    #[serde(with = "hex")]
    pub key: Vec<u8>,
    #[serde(with = "hex")]
    pub iv: Vec<u8>,
    #[serde(with = "hex")]
    pub aad: Vec<u8>,
    #[serde(with = "hex")]
    pub salt: Vec<u8>,
    #[serde(with = "hex")]
    pub info: Vec<u8>,
    pub parameters: Parameters,
    #[serde(with = "hex")]
    pub input: Vec<u8>,
    #[serde(with = "hex")]
    pub output: Vec<u8>,
    /// Empty where the answer is for the test keys.
    #[serde(flatten)]
    pub keys: Keys,
}

/// Public-key material, encoded as the protocol has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Keys {
    #[serde(with = "hex")]
    pub private_key: Vec<u8>,
    #[serde(with = "hex")]
    pub seed: Vec<u8>,
    #[serde(with = "hex")]
    pub public_key: Vec<u8>,
    #[serde(with = "hex")]
    pub peer_key: Vec<u8>,
}

impl Algorithm {
    pub fn answers(&self) -> impl Iterator<Item = &'static Answer> {
        static ANSWERS: LazyLock<Vec<Answer>> = LazyLock::new(|| {
            let texts = ANSWER_FILES.files().filter_map(|file| file.contents_utf8());
            texts.flat_map(|text| crate::rows("answer", text)).collect()
        });
        ANSWERS.iter().filter(|answer| answer.algorithm == self.id)
    }

    /// The committed test keys, which are empty for a symmetric algorithm.
    pub fn test_keys(&self) -> Keys {
        Keys::for_tests(&self.primitive)
    }
}

impl Keys {
    pub(crate) fn for_tests(primitive: &str) -> Self {
        static KEYS: LazyLock<HashMap<String, Keys>> =
            LazyLock::new(|| crate::parse(include_str!("../../../catalogue/test-keys.toml")));
        KEYS.get(primitive).cloned().unwrap_or_default()
    }
}
