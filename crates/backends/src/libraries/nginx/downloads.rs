//! A prepared case in which each call fetches the message, on a connection that stays open.

use std::path::PathBuf;
use std::time::Instant;

use protocol::{Batch, Fields, Reply};

use super::client::Connection;
use super::configuration::{EMPTY_PAGE, MESSAGE_PAGE, Site};
use super::program::Nginx;
use super::server::Server;
use crate::adapter::message::files;
use crate::adapter::prepared::{Prepared, call_numbers};
use crate::adapter::refusal::{Result, unsupported};
use crate::libraries::rustls::client_settings;

pub(super) struct Downloads {
    server: Server,
    connection: Connection,
    /// The start of what nginx sent in the handshake.
    server_hello: Vec<u8>,
    body: Vec<u8>,
}

impl Downloads {
    pub(super) fn start(nginx: &Nginx, site: &Site) -> Result<Self> {
        let (settings, mut body) = (client_settings(site.handshake)?, Vec::new());
        let server = Server::start(nginx, site)?;
        let mut connection = Connection::over(server.connect()?, &settings)?;
        connection.get(EMPTY_PAGE, &mut body)?;
        let server_hello = connection.take_traffic().received;
        Ok(Self { server, connection, server_hello, body })
    }

    fn fetch(&mut self) -> Result<()> {
        self.connection.take_traffic();
        self.connection.get(MESSAGE_PAGE, &mut self.body)
    }
}

impl Prepared for Downloads {
    fn run(&mut self, batch: Batch) -> Reply {
        if batch.copy {
            return unsupported("nginx has no buffers of ours to copy between");
        }
        let (asked, (untimed, timed)) = (Instant::now(), call_numbers(batch)?);
        self.server.join_this_core();
        untimed.into_iter().try_for_each(|_| self.fetch())?;
        self.body.clear();
        let before = self.server.clock_at_rest()?;
        timed.into_iter().try_for_each(|_| self.fetch())?;
        self.server.time_spent(asked, before)
    }

    fn finish(mut self: Box<Self>, output_path: Option<PathBuf>) -> Reply {
        let reply = Fields::default()
            .with_bytes("first_records", self.connection.take_traffic().received)
            .with_bytes("server_hello", std::mem::take(&mut self.server_hello));
        files::hand_over(&self.body, output_path, reply)
    }
}
