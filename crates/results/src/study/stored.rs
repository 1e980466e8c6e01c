//! A study as the results file keeps it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Claim;
use crate::Case;

/// All that a report needs of a study, as the results file keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Study {
    pub title: String,
    pub credit: String,
    /// Where the replay departs from the original.
    pub notes: Vec<String>,
    /// Where a built-in backend took the place of the study's own, in sentences.
    pub stand_ins: Vec<String>,
    /// The ids of the algorithms whose facts the report gives.
    pub algorithms: Vec<String>,
    pub experiments: Vec<Experiment>,
    pub published: Vec<Figure>,
    pub claims: Vec<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

/// Another tool's way of showing speeds, which the report then leads with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    OpensslSpeed,
}

/// Cases that may be compared with each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Experiment {
    pub name: String,
    /// Places in the results' `cases`, from 0.
    pub cases: Vec<usize>,
}

/// A published time for one call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Figure {
    /// Its backend is empty, and its scope means nothing.
    pub case: Case,
    /// Whether the time is that of encrypting and then decrypting.
    pub round_trip: bool,
    pub ns: f64,
    pub user_ns: Option<f64>,
    pub system_ns: Option<f64>,
}
