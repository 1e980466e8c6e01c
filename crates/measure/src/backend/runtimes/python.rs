//! Finds Python, and builds its worker.

use std::env;
use std::time::Duration;

use super::cache;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::backend::no_aes::on_openssl;
use crate::worker::{Footprint, Launch};

const INSTALL: &str = "`apt install python3-cryptography` or `brew install python cryptography`";
/// Left alone, glibc reuses a large buffer's pages or not according to what the process freed before,
/// so the other cases of a run would move a figure sevenfold. These keep the size from which it takes
/// new pages where every program starts, and let it reuse all smaller buffers.
const STEADY_ALLOCATOR: [(&str, &str); 2] =
    [("MALLOC_MMAP_THRESHOLD_", "131072"), ("MALLOC_TRIM_THRESHOLD_", "1048576")];

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    on_openssl(worker(search, INSTALL, None)?, "python", no_aes)
}

pub(super) fn launch_plain(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let mut launch = worker(search, INSTALL, Some("--plain"))?;
    // The message, its padded copy, two inside `update`, and the output of the call before.
    launch.footprint.buffers = 5;
    for (name, value) in STEADY_ALLOCATOR {
        launch = launch.with_env((name, env::var_os(name).unwrap_or(value.into())));
    }
    on_openssl(launch, "python", no_aes)
}

pub(super) fn launch_pycryptodome(search: &Search, no_aes: bool) -> Result<Launch, String> {
    if no_aes {
        return Err("pycryptodome has no switch for the AES instructions".into());
    }
    worker(search, "`apt install python3-pycryptodome`", Some("--pycryptodome"))
}

fn worker(search: &Search, install: &'static str, flag: Option<&str>) -> Result<Launch, String> {
    // On Windows, `python3` is as a rule only a link to the Store.
    let program = if cfg!(windows) { "python" } else { "python3" };
    let wanted = Wanted { title: "Python", program, oldest: &[3, 9], install };
    let mut python = Program::new(wanted, search);
    let script = "import sys; print('version %d.%d.%d\\npath %s' \
                  % (sys.version_info[:3] + (sys.executable,)))";
    let report = python.ask(&mut python.command(["-c", script]))?;
    let said = |label| report.lines().find_map(|line| line.strip_prefix(label));
    let version = python.accept(said("version "))?;
    python.bypass_shim(said("path ").map(Into::into));

    let built = cache::built(search, "python", version, "__main__.py", |work| {
        work.copy_sources()?;
        // Or every start, and so every `process` call, would compile the worker.
        python.build(python.command(["-m", "compileall", "-q"]).arg(&work.output))
    })?;
    let launch = Launch {
        start: Duration::from_millis(70),
        // Before `encrypt_into`, the last output lives until the next one is made.
        footprint: Footprint { idle_bytes: 35 << 20, buffers: 3 },
        ..Launch::new(python.words().chain([built.into()]).chain(flag.map(Into::into)))
    };
    Ok(launch.marking_replies())
}
