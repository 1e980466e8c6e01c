//! The registry of backends, `catalogue/backends.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Kind, ProgramJob};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BackendEntry {
    pub name: String,
    pub worker: WorkerKind,
    /// Whether the `WHAT` of `NAME:WHAT` is a library's file, and not a command.
    #[serde(default)]
    what_is_file: bool,
    /// Whether it runs a kernel of ours on a device, which `WHAT` chooses. That is for measuring, so
    /// it is never advised, and no library stands in for it in a study.
    #[serde(default)]
    pub is_device: bool,
    /// Those that have one run unless the user chooses, and check the others, lowest first.
    pub witness_rank: Option<usize>,
    /// Whether, if it is installed, it checks others without being chosen. It is asked last, and so
    /// only where no second library has the algorithm.
    #[serde(default)]
    pub spare_witness: bool,
    /// The only kinds of algorithm that it has. It is left out of others unless it is named.
    pub only: Option<Vec<Kind>>,
    /// For a web server, the backend that measures its TLS library alone.
    pub server_on: Option<String>,
    /// For a TLS library, the backend that encrypts its records, if that is another.
    pub records_on: Option<String>,
    /// A `WHAT` with which it checks its own key exchange, where no other library can.
    pub second_opinion: Option<String>,
    /// Whether that variable switches a built-in worker's AES instructions off.
    #[serde(default)]
    pub reads_openssl_ia32cap: bool,
    /// What the greetings of other backends call this library when they wrap it. Wrappers of one
    /// library do not check each other.
    pub wrapped_as: Option<String>,
    /// Where its AES may be written in the runtime's own language, the libraries, as greetings name
    /// them, that are known to use the AES instructions. Any other counts as AES in software.
    pub aes_instructions_only_in: Option<Vec<String>>,
    /// For an installed program, the job that it does. Only the purpose with that job measures it,
    /// and `all` leaves it out.
    pub job: Option<ProgramJob>,
    /// The program that a built-in worker starts for each call, unless `WHAT` names another.
    pub starts: Option<String>,
    /// Globs for the environment variables that are known to change its speed.
    #[serde(default)]
    speed_variables: Vec<String>,
}

/// These replace or tune the allocator and `memcpy` of any program.
const EVERYONES_SPEED_VARIABLES: [&str; 3] = ["LD_PRELOAD", "GLIBC_TUNABLES", "MALLOC_*"];

impl BackendEntry {
    /// Whether it is code of the user's, which only its `WHAT` can name.
    pub fn is_users(&self) -> bool {
        matches!(self.worker, WorkerKind::Users | WorkerKind::UsersLibrary)
    }

    pub fn what_is_command(&self) -> bool {
        !self.what_is_file && !self.is_device
    }

    pub fn speed_depends_on(&self, variable: &str) -> bool {
        let mut globs =
            self.speed_variables.iter().map(String::as_str).chain(EVERYONES_SPEED_VARIABLES);
        globs.any(|glob| wildmatch::WildMatch::new(glob).matches(variable))
    }
}

/// Where a backend's worker comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WorkerKind {
    /// This program itself.
    BuiltIn,
    /// Its folder in `workers/`, built with the user's runtime.
    Runtime,
    /// A command of the user's.
    Users,
    /// This program, on a file of the user's, each of whose functions is one algorithm.
    UsersLibrary,
}

pub fn backends() -> &'static [BackendEntry] {
    static ROWS: LazyLock<Vec<BackendEntry>> =
        LazyLock::new(|| crate::rows("backend", include_str!("../../../catalogue/backends.toml")));
    &ROWS
}
