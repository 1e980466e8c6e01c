//! `catalogue/test-certificates.toml`, and the request of a handshake that uses them.

use std::collections::HashMap;
use std::sync::LazyLock;

use protocol::{Handshake, Operation, Task};
use serde::Deserialize;

use crate::{Algorithm, Keys, Parameters};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Chain {
    key: String,
    #[serde(with = "hex")]
    leaf: Vec<u8>,
    #[serde(with = "hex")]
    intermediate: Vec<u8>,
    #[serde(with = "hex")]
    root: Vec<u8>,
}

impl Algorithm {
    /// For a handshake with these values, which have been checked.
    pub fn handshake_task(&self, side: Operation, values: &Parameters) -> Task {
        static CHAINS: LazyLock<HashMap<String, Chain>> = LazyLock::new(|| {
            crate::parse(include_str!("../../../catalogue/test-certificates.toml"))
        });
        let chain = &CHAINS[values.word("certificate")];
        let handshake = Handshake {
            group: values.word("group").into(),
            resumed: values.word("resumed") == "true",
            leaf: chain.leaf.clone(),
            intermediate: chain.intermediate.clone(),
            root: chain.root.clone(),
            forge: None,
        };
        let private_key = Keys::for_tests(&chain.key).private_key;
        Task { handshake: Some(handshake), private_key, ..self.task(side) }
    }
}
