//! The launch table: how each backend's worker is started, and what it needs.

use std::ffi::OsString;
use std::rc::Rc;
use std::time::Duration;

use results::BackendSpec;
use tempfile::TempDir;

use crate::runtimes;

/// Clears the AES-NI and PCLMULQDQ bits. Each `:~0` keeps a later word, or SHA would slow too.
pub(crate) const OPENSSL_WITHOUT_AES: (&str, &str) =
    ("OPENSSL_ia32cap", "~0x200000200000000:~0:~0:~0:~0");

/// What runs unless the user chooses, in the order in which they are asked to check others.
pub(crate) const BUILT_IN: [&str; 4] = ["openssl", "aws-lc", "ring", "rustcrypto"];

/// The library inside most runtimes, as their greetings name it.
pub(crate) const WIDELY_WRAPPED: &str = "OpenSSL";

pub(crate) fn is_plain(spec: &BackendSpec, name: &str) -> bool {
    spec.name == name && !spec.no_aes && spec.what.is_none()
}

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    /// The program and its arguments. It is never given to a shell.
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Roughly how long it takes to start, for estimates.
    pub start: Duration,
    pub footprint: Footprint,
    /// The calls after which its JIT is done, if it greets as having one.
    pub warmup_calls: u32,
    /// Keeps a worker that was built for this run alone from being removed.
    #[expect(dead_code, reason = "it acts when it is dropped")]
    pub temporary: Option<Rc<TempDir>>,
}

/// Roughly what a worker holds, for keeping to `--memory`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// One process without any case.
    pub idle_bytes: u64,
    /// How many buffers of a message's size one cipher case may hold, garbage included.
    pub buffers: u64,
}

impl Footprint {
    /// A compiled worker that holds an input and an output for each case.
    pub(crate) const LEAST: Self = Self { idle_bytes: 12 << 20, buffers: 2 };
}

impl Launch {
    pub(crate) fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            start: Duration::from_millis(4),
            footprint: Footprint::LEAST,
            warmup_calls: 200_000,
            temporary: None,
        }
    }

    pub(crate) fn with_env(mut self, (name, value): (&str, impl Into<OsString>)) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// How to start this backend, or one line on why it cannot be.
    pub(crate) fn of(spec: &BackendSpec) -> Result<Self, String> {
        let words = spec.what.as_deref().and_then(shlex::split);
        if let Some(launch) = runtimes::launch(&spec.name, words.as_deref(), spec.no_aes) {
            return launch;
        }
        let launch = match spec.name.as_str() {
            "exec" => Self::new(words.unwrap_or_default()),
            name => {
                let program = std::env::current_exe().map_err(|error| error.to_string())?;
                let words = ["worker", "--", name].into_iter().chain(spec.what.as_deref());
                Self::new([program.into_os_string()].into_iter().chain(words.map(Into::into)))
            }
        };
        match (spec.no_aes, spec.name.as_str()) {
            (false, _) => Ok(launch),
            (true, "openssl" | "openssl-cli" | "aws-lc") if cfg!(target_arch = "x86_64") => {
                Ok(launch.with_env(OPENSSL_WITHOUT_AES))
            }
            (true, name) => Err(format!("{name} has no switch for the AES instructions")),
        }
    }
}
