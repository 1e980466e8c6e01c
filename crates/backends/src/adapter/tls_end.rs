//! What a TLS library gives: a client and a server that work on bytes in memory.

use crate::adapter::refusal::Result;

/// A client or a server, with its settings and at most one connection.
pub(crate) trait End {
    /// Drops the last connection, and begins another.
    fn connect(&mut self) -> Result<()>;
    /// Takes what the peer sent, and appends all that it has to send.
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Result<()>;
    /// Once the handshake is over, whether it was resumed.
    fn outcome(&self) -> Option<bool>;
    fn exported_key(&self) -> Result<Vec<u8>>;
}

pub(crate) struct Ends {
    pub(crate) api: &'static str,
    pub(crate) client: Box<dyn End>,
    pub(crate) server: Box<dyn End>,
}
