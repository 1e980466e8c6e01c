//! Keeps the prepared cases of one backend, and answers each request.

use std::collections::HashMap;

use anyhow::bail;
use protocol::{Refusal, Reply, Request};

use super::case::Case;
use super::handshakes;
use crate::adapter::engine::Library;
use crate::adapter::installed::InstalledProgram;
use crate::adapter::prepared::Prepared;
use crate::libraries::aws_lc::AwsLc;
use crate::libraries::cryptsetup::Cryptsetup;
use crate::libraries::loaded::Loaded;
use crate::libraries::nginx::Nginx;
use crate::libraries::opencl::OpenCl;
use crate::libraries::openssh::OpenSsh;
use crate::libraries::openssl::OpenSsl;
use crate::libraries::openssl_cli::Program;
use crate::libraries::ring::Ring;
use crate::libraries::rustcrypto::RustCrypto;
use crate::libraries::rustls::Rustls;
use crate::libraries::supercop::Supercop;

enum Backend {
    Installed(Box<dyn InstalledProgram>),
    Library(&'static dyn Library),
}

/// A built-in worker, without its input and output.
pub struct Worker {
    backend: Backend,
    cases: HashMap<u32, Box<dyn Prepared>>,
}

impl Worker {
    /// Loads nothing yet, so that a `cold` call meets its library for the first time.
    pub fn new(name: &str, what: Option<&str>) -> anyhow::Result<Self> {
        let backend = match (name, what) {
            ("aws-lc", None) => Backend::Library(&AwsLc),
            ("ring", None) => Backend::Library(&Ring),
            ("rustcrypto", None) => Backend::Library(&RustCrypto),
            ("rustls", None) => Backend::Library(&Rustls { is_second_opinion: false }),
            ("rustls", Some("rustcrypto")) => Backend::Library(&Rustls { is_second_opinion: true }),
            ("openssl", file) => Backend::Library(Box::leak(Box::new(OpenSsl::new(file)))),
            ("opencl", device) => Backend::Library(Box::leak(Box::new(OpenCl::new(device)))),
            ("openssh", server) => Backend::Installed(Box::new(OpenSsh::new(server))),
            ("cryptsetup", file) => {
                Backend::Installed(Box::new(Cryptsetup { file: file.map(Into::into) }))
            }
            ("library", what) => {
                Backend::Library(Box::leak(Box::new(Supercop::new(what.unwrap_or_default()))))
            }
            ("openssl-cli", command) => {
                Backend::Installed(Box::new(Program::new(command.unwrap_or("openssl"))?))
            }
            ("nginx", command) => Backend::Installed(Box::new(Nginx::new(command)?)),
            ("aws-lc" | "ring" | "rustcrypto" | "rustls", Some(what)) => {
                bail!("{name} is built in, so it cannot be taken from `{what}`")
            }
            (_, file) => match Loaded::named(name, file) {
                Some(library) => Backend::Library(Box::leak(Box::new(library))),
                None => bail!(
                    "unknown worker `{name}`\n  the built-in ones are aws-lc, ring, rustcrypto, \
                     rustls, openssl, openssl-cli, libsodium, libgcrypt, botan, mbedtls, opencl, \
                     nginx, openssh, cryptsetup and library"
                ),
            },
        };
        Ok(Self { backend, cases: HashMap::new() })
    }

    pub fn answer(&mut self, request: Request) -> Reply {
        let unprepared = |case: u32| Refusal::Error(format!("case {case} is not prepared"));
        match request {
            Request::Hello => match &self.backend {
                Backend::Installed(program) => program.greeting().map(Into::into),
                Backend::Library(library) => library.greeting().map(Into::into),
            },
            Request::Prepare { case, task } => {
                // The old case goes first, so that its buffers are not held beside the new ones.
                self.cases.remove(&case);
                let (prepared, about) = match &self.backend {
                    Backend::Installed(program) => program.prepare(*task)?,
                    Backend::Library(library) if task.handshake.is_some() => {
                        handshakes::prepare(*library, &task)?
                    }
                    Backend::Library(library) => Case::prepare(*library, *task)?,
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
