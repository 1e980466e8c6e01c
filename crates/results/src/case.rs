//! One thing to measure, and what came of it.

use protocol::{Operation, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Summary, units};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    pub algorithm: String,
    pub operation: Operation,
    /// The size of the message, as plaintext; 0 for an operation that has none.
    pub bytes: u64,
    pub aad_bytes: u64,
    /// The size of the pieces that a message is fed in; null for the whole message at once.
    pub chunk_bytes: Option<u64>,
    /// `random`, `zeros`, `text` or a file's name; empty for an operation without a message.
    pub input: String,
    /// A backend's label.
    pub backend: String,
    pub scope: Scope,
    pub threads: u32,
    pub jobs: u32,
}

impl Case {
    /// The input of a series that is made of the user's files.
    pub const FILES: &str = "files";

    /// Equal for cases that differ only in size. The user's files count as sizes of one input.
    pub fn series(&self) -> Self {
        let is_file = !self.input.is_empty() && self.input.parse::<crate::Data>().is_err();
        let input = if is_file { Self::FILES } else { &self.input };
        Self { bytes: 0, input: input.into(), ..self.clone() }
    }

    /// Whether a worker holds only a piece of the message at a time.
    pub fn is_streamed(&self) -> bool {
        self.chunk_bytes.is_some() && self.scope >= Scope::File
    }

    /// A whole random message at `call` scope, on one thread.
    pub fn new(algorithm: &str, operation: Operation, bytes: u64, backend: &str) -> Self {
        Self {
            algorithm: algorithm.into(),
            operation,
            bytes,
            aad_bytes: 0,
            chunk_bytes: None,
            input: if operation.takes_message() { "random" } else { "" }.into(),
            backend: backend.into(),
            scope: Scope::Call,
            threads: 1,
            jobs: 1,
        }
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.algorithm, self.operation)?;
        if self.operation.takes_message() {
            write!(out, " {}", units::size(self.bytes))?;
        }
        write!(out, " on {}", self.backend)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    #[serde(flatten)]
    pub case: Case,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Written for tools such as `jq`. Readers work it out again from the samples.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) summary: Option<Summary>,
}

impl Record {
    pub fn new(case: Case, outcome: Outcome) -> Self {
        Self { case, outcome, summary: None }
    }

    pub fn measurement(&self) -> Option<&Measurement> {
        match &self.outcome {
            Outcome::Measured(measurement) => Some(measurement),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(tag = "status", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(rename = "{T}Outcome")]
pub enum Outcome<T = Measurement> {
    Measured(Box<T>),
    /// It could not be tried: the backend lacks it, or the run ended first.
    Unsupported {
        reason: String,
    },
    /// Its output was not correct.
    Wrong {
        reason: String,
    },
    /// The worker gave an error, stopped, hung or broke the protocol.
    Failed {
        reason: String,
    },
}

impl<T> Outcome<T> {
    pub fn status(&self) -> &'static str {
        self.into()
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Measured(_) => None,
            Self::Unsupported { reason } | Self::Wrong { reason } | Self::Failed { reason } => {
                Some(reason)
            }
        }
    }

    /// Whether it makes the program exit with status 1.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Wrong { .. } | Self::Failed { .. })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measurement {
    /// The backend that confirmed the timed output, or `vectors` where no other has the algorithm.
    pub checked_by: String,
    /// The library call that was timed, in the worker's words.
    #[serde(default)]
    pub api: String,
    /// What the API makes each call pay for: `copies`, `allocates`, `rekeys`.
    #[serde(default)]
    pub notes: Vec<String>,
    /// One for each pass, and never none.
    pub samples: Vec<Sample>,
    #[serde(default)]
    pub resources: Resources,
}

/// One pass's batches of one case. Its processes were new, so samples are independent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    /// Samples of one file that have the same number shared their rounds.
    pub pass: u32,
    /// The timed calls in each batch, over all jobs.
    pub calls: u64,
    /// The batches of the fixed rounds, whatever the machine was doing. Never empty.
    pub observed_ns: Vec<u64>,
    /// The batches with a quiet probe on both sides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quiet_ns: Vec<u64>,
    /// The same batches in cycles, at the clock rate that their probes saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quiet_cycles: Vec<u64>,
    /// Batches that only copied the message between the same buffers, as a ceiling.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memcpy_ns: Vec<u64>,
    /// The median clock rate during the pass, where the worker was pinned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_khz: Option<u64>,
    /// How much neighbours slowed the probe around the observed batches, in thousandths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowdown_permille: Option<u32>,
}

/// Costs other than time. Each is null where it could not be measured.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Resources {
    pub cpu: Option<CpuTime>,
    /// The most that a fresh process held, less its size when idle, over all jobs. At `process`
    /// scope nothing is taken off.
    pub peak_memory_bytes: Option<u64>,
    /// From the hardware counter.
    pub cycles: Option<Counted>,
    /// Microjoules drawn by the whole processor package, less its idle draw.
    pub energy: Option<Counted>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CpuTime {
    pub calls: u64,
    pub total_ns: u64,
    /// The part of the total spent in the kernel; null where the kernel took no sample of it.
    pub system_ns: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counted {
    pub calls: u64,
    pub total: u64,
}

impl Counted {
    pub fn per_call(self) -> Option<f64> {
        (self.calls > 0).then(|| self.total as f64 / self.calls as f64)
    }
}
