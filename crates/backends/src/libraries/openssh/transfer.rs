//! A case: `encrypt` sends the message to the server, and `decrypt` fetches it from there.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use protocol::{Batch, Fields, Input, Operation, Reply, Task};
use tempfile::{NamedTempFile, TempDir};

use super::connection::Connection;
use super::installation::Installation;
use crate::adapter::message::files;
use crate::adapter::prepared::Prepared;
use crate::adapter::refusal::Result;

pub(super) struct Transfer {
    connection: Connection,
    is_upload: bool,
    at_client: Vec<u8>,
    at_server: NamedTempFile,
    /// Dropped last, since it holds the others' files.
    _folder: Rc<TempDir>,
}

impl Transfer {
    pub(super) fn new(
        installation: &Installation,
        folder: Rc<TempDir>,
        mut connection: Connection,
        task: &Task,
    ) -> Result<Self> {
        let message = match &task.input {
            Input::Bytes(bytes) => bytes.clone(),
            Input::Path(path) => fs::read(path)?,
        };
        let is_upload = task.operation == Operation::Encrypt;
        let at_server = NamedTempFile::new_in(folder.path())?;
        if !is_upload {
            files::write(at_server.path(), &message)?;
        }
        installation.user.give(at_server.path())?;
        connection.sftp.open(at_server.path()).map_err(|error| connection.failure(error))?;
        let mut transfer =
            Self { connection, is_upload, at_client: message, at_server, _folder: folder };
        transfer.spoil_output()?;
        Ok(transfer)
    }

    fn calls(&mut self, count: u32) -> Result<()> {
        for _ in 0..count {
            let moved = match self.is_upload {
                true => self.connection.sftp.upload(&self.at_client),
                false => self.connection.sftp.download(&mut self.at_client),
            };
            moved.map_err(|error| self.connection.failure(error))?;
        }
        Ok(())
    }

    fn spoil_output(&mut self) -> Result<()> {
        match self.is_upload {
            true => self.at_server.as_file().set_len(0)?,
            false => self.at_client.fill(0),
        }
        Ok(())
    }
}

impl Prepared for Transfer {
    /// The time is the client's CPU time. By the wall clock, it would depend on how this worker
    /// and the server share the cores with it.
    fn run(&mut self, batch: Batch) -> Reply {
        self.calls(batch.untimed)?;
        self.spoil_output()?;
        let before = self.connection.client_cpu_ns()?;
        self.calls(batch.timed)?;
        let used = self.connection.client_cpu_ns()?.saturating_sub(before);
        Ok(Fields::default().with("wall_ns", used))
    }

    fn finish(self: Box<Self>, output_path: Option<PathBuf>) -> Reply {
        let reply = Fields::default().with("agreed", self.connection.agreed());
        match self.is_upload {
            true => files::hand_over(&fs::read(&self.at_server)?, output_path, reply),
            false => files::hand_over(&self.at_client, output_path, reply),
        }
    }
}
