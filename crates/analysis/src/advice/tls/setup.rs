//! One way to run TLS, with its measured work.

use catalogue::{Algorithm, Offer};
use results::{Basis, Estimate, SentBytes, Workload};

#[derive(Clone, Copy)]
pub struct TlsSettings<'a> {
    pub backend: &'a str,
    pub group: &'static Offer,
    pub certificate: &'static Offer,
    pub suite: &'static Algorithm,
    pub resumed_share: f64,
}

#[derive(Clone)]
pub struct TlsSetup<'a> {
    pub settings: TlsSettings<'a>,
    /// Whether the figures are a web server's, and not a library's alone.
    pub is_whole_server: bool,
    /// That of all the setups that it is set beside.
    pub basis: Basis,
    /// The mean of full and resumed ones, by their shares.
    pub(super) handshake: Workload<'a>,
    pub(super) record: Workload<'a>,
    /// In a handshake, where all are of one kind.
    pub sent: Option<SentBytes>,
}

impl TlsSetup<'_> {
    pub fn handshake_ns(&self) -> Estimate {
        self.handshake.series(self.basis).figure()
    }

    pub fn record_ns(&self) -> f64 {
        self.record.series(self.basis).value()
    }
}
