//! One thing to measure, and what came of it.

use catalogue::Parameters;
use protocol::{Operation, Scope};
use serde::{Deserialize, Serialize};

use crate::{Measurement, Sample, Summary, Work, units};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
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
    #[serde(default, skip_serializing_if = "Parameters::is_empty")]
    pub parameters: Parameters,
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
            parameters: Parameters::default(),
        }
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.algorithm, self.operation)?;
        if self.operation.takes_message() {
            write!(out, " {}", units::size(self.bytes))?;
        }
        if !self.parameters.is_empty() {
            write!(out, " {}", self.parameters)?;
        }
        write!(out, " on {}", self.backend)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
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

    /// For a case that ran on a device, the same with only its kernel on the clock.
    pub fn kernel_alone(&self) -> Option<Self> {
        let measured = self.measurement()?;
        let sample = |&Sample { pass, calls, kernel_ns, .. }: &Sample| {
            Some(Sample { pass, calls, observed_ns: vec![kernel_ns?], ..Sample::default() })
        };
        let samples = measured.samples.iter().map(sample).collect::<Option<_>>()?;
        let kernel = Measurement {
            work: Some(Work::Steady),
            looks: measured.looks,
            samples,
            ..Measurement::default()
        };
        Some(Self::new(self.case.clone(), Outcome::Measured(kernel.into())))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "schemas", schemars(rename = "{T}Outcome"))]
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

/// How the reason starts where the run ended before a case. Scripts know its status as `unsupported`.
const CUT: &str = "not measured: ";

impl<T> Outcome<T> {
    /// For a case that the time budget or an interruption left out.
    pub fn cut(cause: &str) -> Self {
        Self::Unsupported { reason: format!("{CUT}{cause}") }
    }

    pub fn is_cut(&self) -> bool {
        matches!(self, Self::Unsupported { reason } if reason.starts_with(CUT))
    }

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

    pub(crate) fn reason_mut(&mut self) -> Option<&mut String> {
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
