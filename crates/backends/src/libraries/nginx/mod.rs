//! The installed nginx. Each case has one of its own, which a client on rustls drives over
//! 127.0.0.1. A call's time is the CPU time that nginx spends on it.

mod client;
mod configuration;
mod downloads;
mod handshakes;
mod program;
mod server;

use protocol::{Fields, Greeting, Operation, Scope, Task};

pub(crate) use program::Nginx;

use crate::adapter::installed::InstalledProgram;
use crate::adapter::prepared::{NewCase, Prepared};
use crate::adapter::refusal::{Result, unsupported};
use configuration::Site;
use downloads::Downloads;
use handshakes::Handshakes;

impl InstalledProgram for Nginx {
    fn greeting(&self) -> Result<Greeting> {
        self.describe()
    }

    fn prepare(&self, task: Task) -> NewCase {
        let handshake = task.handshake.as_ref().filter(|own| own.forge.is_none());
        let Some(handshake) = handshake.filter(|_| task.primitive == "tls13") else {
            return unsupported("nginx has only `tls13` and `tls13-download`");
        };
        if task.scope != Scope::Call || task.threads.is_some() {
            return unsupported("nginx is timed at `call` scope, on one thread");
        }
        let site = Site { handshake, task: &task };
        let (case, api): (Box<dyn Prepared>, _) = match (task.mode.as_str(), task.operation) {
            ("", Operation::Server) => (
                Box::new(Handshakes::start(self, &site)?),
                "nginx's CPU time for a connection with one request",
            ),
            ("download", Operation::Encrypt) => {
                (Box::new(Downloads::start(self, &site)?), "nginx's CPU time for sending a file")
            }
            _ => return unsupported("nginx is only a server"),
        };
        Ok((case, Fields::default().with("api", api)))
    }
}
