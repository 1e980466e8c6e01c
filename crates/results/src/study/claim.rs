//! What a study asserts, in a form that figures can decide.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::{Case, Operation, Scope};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Claim {
    pub text: String,
    pub test: Test,
    pub metric: Metric,
    pub sum: Option<Sum>,
    pub bounds: Bounds,
    /// With the next three, the cases that it speaks of. Empty for all.
    pub algorithms: Vec<String>,
    pub operations: Vec<Operation>,
    pub min_bytes: u64,
    pub max_bytes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Test {
    /// Each item of a rank beats each of the next.
    Order(Vec<Vec<Item>>),
    /// How far the best of the items is ahead of the worst.
    Spread(Vec<Item>),
    Trend(Trend),
    Property {
        property: Property,
        expected: bool,
    },
}

/// What a ratio must lie between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Bounds {
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

/// One of the things that a claim sets against each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Item {
    Algorithm(String),
    Operation(Operation),
    Backend(String),
    Scope(Scope),
    Threads(u32),
}

/// What is compared. The better side has more speed, and less of any cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    #[default]
    Speed,
    SpeedRatio,
    Cpu,
    Cycles,
    Memory,
    Energy,
    Power,
    /// The time that a device spends in its kernel, without the copies.
    Kernel,
}

/// The times that are added up before they are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Sum {
    Sizes,
    Operations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Trend {
    Rises,
    Falls,
    Peaks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Property {
    Pads,
    ShowsRepeats,
    DetectsChanges,
    ErrorStaysInBlock,
    ErrorReachesEnd,
    UsesSeveralCores,
}

impl Property {
    /// Whether an experiment on the mode decides it, and no timing.
    pub fn is_of_mode(self) -> bool {
        self != Self::UsesSeveralCores
    }
}

impl Claim {
    /// The algorithms whose modes must be tried out to judge it.
    pub fn modes(&self) -> &[String] {
        match self.test {
            Test::Property { property, .. } if property.is_of_mode() => &self.algorithms,
            _ => &[],
        }
    }

    pub fn covers(&self, case: &Case) -> bool {
        (self.algorithms.is_empty() || self.algorithms.contains(&case.algorithm))
            && (self.operations.is_empty() || self.operations.contains(&case.operation))
            && (self.min_bytes..=self.max_bytes.unwrap_or(u64::MAX)).contains(&case.bytes)
    }
}

impl Item {
    pub fn is_in(&self, case: &Case) -> bool {
        match self {
            Self::Algorithm(id) => case.algorithm == *id,
            Self::Operation(operation) => case.operation == *operation,
            Self::Backend(label) => case.backend == *label,
            Self::Scope(scope) => case.scope == *scope,
            Self::Threads(threads) => case.threads == *threads,
        }
    }

    /// The case, with this item in the place of its own.
    pub fn put_in(&self, case: &Case) -> Case {
        let mut case = case.clone();
        match self {
            Self::Algorithm(id) => case.algorithm = id.clone(),
            Self::Operation(operation) => case.operation = *operation,
            Self::Backend(label) => case.backend = label.clone(),
            Self::Scope(scope) => case.scope = *scope,
            Self::Threads(threads) => case.threads = *threads,
        }
        case
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Algorithm(name) | Self::Backend(name) => write!(out, "{name}"),
            Self::Operation(operation) => write!(out, "{operation}"),
            Self::Scope(scope) => write!(out, "{scope} scope"),
            Self::Threads(1) => write!(out, "1 thread"),
            Self::Threads(threads) => write!(out, "{threads} threads"),
        }
    }
}
