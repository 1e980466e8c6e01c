//! Turns what the user named into the command that starts its worker.

use std::time::Duration;

use catalogue::WorkerKind;
use selection::BackendSpec;

use super::no_aes;
use super::runtimes::{self, Search};
use crate::worker::{Footprint, Launch};

/// How to start this backend, or one line on why it cannot be.
pub(super) fn launch(spec: &BackendSpec, search: &Search) -> Result<Launch, String> {
    let entry = spec.entry().expect("`all` is spelled out before a backend is looked for");
    let launch = match entry.worker {
        _ if spec.plain_calls => return runtimes::launch(spec, search),
        WorkerKind::Runtime => return runtimes::launch(spec, search),
        WorkerKind::Users => Launch::new(search.command.unwrap_or_default()),
        WorkerKind::BuiltIn | WorkerKind::UsersLibrary => {
            let program = std::env::current_exe().map_err(|error| error.to_string())?;
            let what = match search.command {
                Some(words) if entry.what_is_command() => {
                    shlex::try_join(words.iter().map(String::as_str)).ok()
                }
                _ => spec.what.clone(),
            };
            let words = ["worker", "--", &spec.name].into_iter().chain(what.as_deref());
            let launch =
                Launch::new([program.into_os_string()].into_iter().chain(words.map(Into::into)));
            if entry.is_device { with_driver(launch) } else { launch }
        }
    };
    match spec.no_aes && !entry.reads_openssl_ia32cap {
        true => Err(format!("{} has no switch for the AES instructions", spec.name)),
        false => no_aes::on_openssl(launch, &spec.name, spec.no_aes),
    }
}

/// A device's driver holds a compiler.
fn with_driver(launch: Launch) -> Launch {
    let footprint = Footprint { idle_bytes: 200 << 20, ..launch.footprint };
    Launch { start: Duration::from_millis(200), footprint, ..launch }
}
