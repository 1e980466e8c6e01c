//! The three replies other than `ok`.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Unsupported(String),
    /// A bad tag, signature or ciphertext.
    #[error("{0}")]
    Rejected(String),
    #[error("{0}")]
    Error(String),
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Self::Error(error.to_string())
    }
}
