//! The installed `ssh` and `sshd`, joined by pipes. One call moves one file, as `scp` does.

mod connection;
mod installation;
mod setup;
mod sftp;
mod transfer;

use std::cell::OnceCell;
use std::rc::Rc;

use protocol::{Fields, Greeting, Task};
use tempfile::TempDir;

use connection::Connection;
use installation::Installation;
use transfer::Transfer;

use crate::adapter::installed::InstalledProgram;
use crate::adapter::prepared::NewCase;
use crate::adapter::refusal::{Result, unsupported};

pub(crate) struct OpenSsh {
    /// The `sshd` that the user named.
    server: Option<String>,
    installation: OnceCell<Result<Installation>>,
    folder: OnceCell<Result<Rc<TempDir>>>,
}

impl OpenSsh {
    pub(crate) fn new(server: Option<&str>) -> Self {
        let server = server.map(str::to_owned);
        Self { server, installation: OnceCell::new(), folder: OnceCell::new() }
    }

    fn installation(&self) -> Result<&Installation> {
        let found = self.installation.get_or_init(|| Installation::find(self.server.as_deref()));
        found.as_ref().map_err(Clone::clone)
    }
}

impl InstalledProgram for OpenSsh {
    fn greeting(&self) -> Result<Greeting> {
        self.installation()?.greeting()
    }

    fn prepare(&self, task: Task) -> NewCase {
        if task.primitive != "ssh" {
            return unsupported("openssh is measured by `recommend ssh` alone");
        }
        let installation = self.installation()?;
        let (cipher, mac) = task.mode.split_once(' ').unwrap_or((&task.mode, ""));
        if !installation.ciphers.iter().any(|offered| offered == cipher) {
            return unsupported(format!("this ssh does not offer {cipher}"));
        }
        let folder =
            self.folder.get_or_init(|| setup::folder(installation).map(Rc::new)).clone()?;
        let connection = Connection::open(installation, folder.path(), cipher, mac)?;
        let transfer = Transfer::new(installation, folder, connection, &task)?;
        Ok((Box::new(transfer), Fields::default().with("api", "ssh -s sftp")))
    }
}
