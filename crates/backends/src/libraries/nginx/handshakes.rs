//! A prepared case in which each call is a connection: a handshake, one request, and its closing.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use protocol::{Batch, Fields, Reply};
use rustls::ClientConfig;

use super::client::{Connection, Traffic};
use super::configuration::{EMPTY_PAGE, Site};
use super::program::Nginx;
use super::server::Server;
use crate::adapter::prepared::{Prepared, call_numbers};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::libraries::rustls::client_settings;

const HEADER_BYTES: usize = 5;
/// An encrypted alert: its header, its level and cause, its true type and its tag.
const ALERT_BYTES: usize = HEADER_BYTES + 2 + 1 + 16;
/// nginx gives a whole flight to its socket at once, so a read of this size takes all of it.
const FLIGHT_BYTES: usize = 64 << 10;

pub(super) struct Handshakes {
    server: Server,
    settings: Arc<ClientConfig>,
    resumes: bool,
    last: Traffic,
    /// The connection on which `step` passes another library's flights.
    relay: Option<TcpStream>,
}

impl Handshakes {
    pub(super) fn start(nginx: &Nginx, site: &Site) -> Result<Self> {
        let settings = client_settings(site.handshake)?;
        let server = Server::start(nginx, site)?;
        let (resumes, last) = (site.handshake.resumed, Traffic::default());
        let case = Self { server, settings, resumes, last, relay: None };
        // This also gets the first ticket.
        case.connect(false)?;
        Ok(case)
    }

    fn connect(&self, resumes: bool) -> Result<Traffic> {
        let mut connection = Connection::over(self.server.connect()?, &self.settings)?;
        connection.get_and_close(EMPTY_PAGE)?;
        match connection.is_resumed() == resumes {
            true => Ok(connection.take_traffic()),
            false => Err(failed("nginx did not resume the session")),
        }
    }

    fn answer_hello(&mut self, hello: &[u8]) -> Reply {
        let (socket, mut flight) =
            (self.relay.insert(self.server.connect()?), vec![0; FLIGHT_BYTES]);
        socket.write_all(hello)?;
        let length = socket.read(&mut flight)?;
        Ok(Fields::default().with_bytes("output", &flight[..length]))
    }

    /// Without the keys, we know that nginx took the client's Finished by its sending a ticket, and
    /// not just an alert. The end of its input makes it close the connection after either.
    fn answer_finished(&mut self, finished: &[u8]) -> Reply {
        let mut socket = self.relay.take().ok_or_else(|| failed("no connection is open"))?;
        let mut output = Vec::new();
        socket.write_all(finished)?;
        socket.shutdown(Shutdown::Write)?;
        socket.read_to_end(&mut output)?;
        let is_done = first_record_bytes(&output) > ALERT_BYTES;
        Ok(Fields::default()
            .with_bytes("output", output)
            .with_some("done", is_done.then_some(true)))
    }
}

fn first_record_bytes(sent: &[u8]) -> usize {
    match *sent {
        [_, _, _, high, low, ..] => HEADER_BYTES + usize::from(u16::from_be_bytes([high, low])),
        _ => 0,
    }
}

impl Prepared for Handshakes {
    fn run(&mut self, batch: Batch) -> Reply {
        if batch.copy {
            return unsupported("a handshake has no message to copy");
        }
        let (asked, (untimed, timed)) = (Instant::now(), call_numbers(batch)?);
        self.server.join_this_core();
        for _ in untimed {
            self.connect(self.resumes)?;
        }
        self.last = Traffic::default();
        let before = self.server.clock_at_rest()?;
        for _ in timed {
            self.last = self.connect(self.resumes)?;
        }
        self.server.time_spent(asked, before)
    }

    fn step(&mut self, is_new: bool, input: &[u8]) -> Reply {
        if is_new { self.answer_hello(input) } else { self.answer_finished(input) }
    }

    fn finish(self: Box<Self>, _: Option<PathBuf>) -> Reply {
        let Traffic { sent, received } = self.last;
        Ok(Fields::default().with_bytes("client_sent", sent).with_bytes("server_sent", received))
    }
}
