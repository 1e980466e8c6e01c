//! Why a case has no number.

use protocol::Refusal;
use results::{Outcome, without_secrets};

const MAX_REASON_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unsupported(String),
    /// The worker found a tag, signature or ciphertext to be bad.
    #[error("it rejected valid input: {0}")]
    Rejected(String),
    #[error("{0}")]
    Wrong(String),
    #[error("{0}")]
    Failed(String),
    /// By Ctrl-C or the time budget. It is no fault of the worker's.
    #[error("the run was stopped")]
    Stopped,
}

impl Fault {
    /// The reason as one short line. It may quote a worker, and end up in the log of a build.
    pub fn reason(&self) -> String {
        let text = without_secrets(&self.to_string());
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        line.chars().take(MAX_REASON_CHARS).collect()
    }

    pub(crate) fn no_thread(error: std::io::Error) -> Self {
        Self::Failed(format!("cannot start a thread: {error}; see `ulimit -u` and `ulimit -v`"))
    }

    /// Says what was being tried, where that is not simply the case itself.
    pub(crate) fn during(self, what: &str) -> Self {
        match self {
            Self::Wrong(_) | Self::Rejected(_) => Self::Wrong(format!("{what}: {self}")),
            Self::Failed(reason) => Self::Failed(format!("{what}: {reason}")),
            other => other,
        }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(reason) => Self::Unsupported(reason),
            Refusal::Rejected(reason) => Self::Rejected(reason),
            Refusal::Error(reason) => Self::Failed(reason),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        if crate::stop::stopped() {
            return Self::Stopped;
        }
        Self::Failed(format!("a temporary file failed: {error}; TMPDIR chooses their folder"))
    }
}

impl<T> From<Fault> for Outcome<T> {
    fn from(fault: Fault) -> Self {
        let reason = fault.reason();
        match fault {
            Fault::Unsupported(_) | Fault::Stopped => Self::Unsupported { reason },
            Fault::Rejected(_) | Fault::Wrong(_) => Self::Wrong { reason },
            Fault::Failed(_) => Self::Failed { reason },
        }
    }
}
