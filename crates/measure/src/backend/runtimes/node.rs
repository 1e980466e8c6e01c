//! Finds Node, and builds its worker.

use std::time::Duration;

use super::cache;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::backend::no_aes::on_openssl;
use crate::worker::{Footprint, Launch};

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Node",
        program: "node",
        oldest: &[18],
        install: "`apt install nodejs` or `brew install node`",
    };
    let mut node = Program::new(wanted, search);
    // On lines of their own, whatever a preloaded module has printed.
    let script = "['', process.version, 'path ' + process.execPath].join('\\n')";
    let report = node.ask(&mut node.command(["-p", script]))?;
    let version = node.accept(report.lines().find_map(|line| line.strip_prefix('v')))?;
    node.bypass_shim(report.lines().find_map(|line| line.strip_prefix("path ")).map(Into::into));

    let built = cache::built(search, "node", version, "worker.cjs", cache::Work::copy_sources)?;
    let script = ["--openssl-legacy-provider".into(), built.join("worker.cjs").into()];
    let launch = Launch {
        start: Duration::from_millis(60),
        // Each call returns a new buffer, and old ones wait for the collector.
        footprint: Footprint { idle_bytes: 150 << 20, buffers: 5 },
        warmup_calls: 30_000,
        ..Launch::new(node.words().chain(script))
    };
    on_openssl(launch.marking_replies(), "node", no_aes)
}
