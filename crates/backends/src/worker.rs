//! Keeps the prepared cases of one backend, and answers each request.

use std::collections::HashMap;

use anyhow::bail;
use protocol::{Refusal, Reply, Request, Task};

use crate::aws_lc::AwsLc;
use crate::case::Case;
use crate::command::{self, Program};
use crate::engine::Library;
use crate::handshakes;
use crate::loaded::{Loaded, OpenCl};
use crate::openssl::OpenSsl;
use crate::prepared::Prepared;
use crate::ring::Ring;
use crate::rustcrypto::RustCrypto;
use crate::rustls::Rustls;

enum Backend {
    Library(&'static dyn Library),
    Command(Program),
}

/// A built-in worker, without its input and output.
pub struct Worker {
    backend: Backend,
    cases: HashMap<u32, Box<dyn Prepared>>,
    reads_native_names: bool,
    /// Programs that were written to drive the first release's workers send no native names.
    native_name: fn(&Task) -> String,
}

impl Worker {
    /// Loads nothing yet, so that a `cold` call meets its library for the first time.
    pub fn new(
        name: &str,
        what: Option<&str>,
        native_name: fn(&Task) -> String,
    ) -> anyhow::Result<Self> {
        let backend = match (name, what) {
            ("aws-lc", None) => Backend::Library(&AwsLc),
            ("ring", None) => Backend::Library(&Ring),
            ("rustcrypto", None) => Backend::Library(&RustCrypto),
            ("rustls", None) => Backend::Library(&Rustls { is_second_opinion: false }),
            ("rustls", Some("rustcrypto")) => Backend::Library(&Rustls { is_second_opinion: true }),
            ("openssl", file) => Backend::Library(Box::leak(Box::new(OpenSsl::new(file)))),
            ("opencl", device) => Backend::Library(Box::leak(Box::new(OpenCl::new(device)))),
            ("openssl-cli", command) => {
                Backend::Command(Program::new(command.unwrap_or("openssl"))?)
            }
            ("aws-lc" | "ring" | "rustcrypto" | "rustls", Some(what)) => {
                bail!("{name} is built in, so it cannot be taken from `{what}`")
            }
            (_, file) => match Loaded::named(name, file) {
                Some(library) => Backend::Library(Box::leak(Box::new(library))),
                None => bail!(
                    "unknown worker `{name}`\n  the built-in ones are aws-lc, ring, rustcrypto, \
                     rustls, openssl, openssl-cli, libsodium, libgcrypt, botan, mbedtls and opencl"
                ),
            },
        };
        let reads_native_names = matches!(name, "aws-lc" | "openssl" | "openssl-cli");
        Ok(Self { backend, cases: HashMap::new(), reads_native_names, native_name })
    }

    pub fn answer(&mut self, request: Request) -> Reply {
        let unprepared = |case: u32| Refusal::Error(format!("case {case} is not prepared"));
        match request {
            Request::Hello => match &self.backend {
                Backend::Library(library) => library.greeting().map(Into::into),
                Backend::Command(program) => program.greeting().map(Into::into),
            },
            Request::Prepare { case, mut task } => {
                if task.native_name.is_empty() && self.reads_native_names {
                    task.native_name = (self.native_name)(&task);
                }
                // The old case goes first, so that its buffers are not held beside the new ones.
                self.cases.remove(&case);
                let (prepared, about) = match &self.backend {
                    Backend::Library(library) if task.handshake.is_some() => {
                        handshakes::prepare(&task, |own| library.tls_ends(own, &task.private_key))?
                    }
                    Backend::Library(library) => Case::prepare(*library, *task)?,
                    Backend::Command(program) => command::prepare(program, *task)?,
                };
                self.cases.insert(case, prepared);
                Ok(about)
            }
            Request::Run { case, batch } => {
                self.cases.get_mut(&case).ok_or_else(|| unprepared(case))?.run(batch)
            }
            Request::Step { case, is_new, input } => {
                self.cases.get_mut(&case).ok_or_else(|| unprepared(case))?.step(is_new, &input)
            }
            Request::Finish { case, output_path } => {
                self.cases.remove(&case).ok_or_else(|| unprepared(case))?.finish(output_path)
            }
        }
    }
}
