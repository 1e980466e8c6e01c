//! Advice for TLS: a group, a certificate, a suite and a library, and what each other would cost.

mod advice;
mod figures;
mod need;
mod setup;

pub use advice::TlsAdvice;
pub use need::{TlsJob, TlsNeed};
pub use setup::{TlsSettings, TlsSetup};
