//! Finds Java, and builds its worker.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::cache;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::worker::{Footprint, Launch};

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Java",
        program: "java",
        oldest: &[17],
        install: "`apt install default-jdk-headless` or `brew install openjdk`",
    };
    let mut java = Program::new(wanted, search);
    let report = java.ask(&mut java.command(["-XshowSettings:properties", "-version"]))?;
    let version = report.lines().find_map(|line| Some(line.split_once(" version \"")?.1));
    let version = java.accept(version)?;
    let home = report.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    java.bypass_shim(home.map(|home| Path::new(home).join("bin/java")));

    let built = cache::built(search, "java", version, "Worker.class", |work| {
        // The compiler inside this very `java`, with a heap of its own whatever the user's flags.
        let mut javac = java.command(["-Xms32m", "-Xmx512m", "-XX:TieredStopAtLevel=1"]);
        javac.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none"]);
        // Or the first `+` of two strings would link itself on the clock of a `cold` call.
        javac.arg("-XDstringConcat=inline");
        java.build(javac.arg("-d").arg(&work.output).args(&work.sources))
    })?;

    // The JVM writes its warnings to stdout unless told.
    let mut flags = vec!["-Xlog:all=off:stdout", "-Xlog:all=warning:stderr"];
    flags.extend(["-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"]);
    if no_aes {
        flags.extend(["-XX:+UnlockDiagnosticVMOptions", "-XX:-UseAES", "-XX:-UseGHASHIntrinsics"]);
    }
    let class = ["-cp".into(), built.into_os_string(), "Worker".into()];
    Ok(Launch {
        start: Duration::from_millis(150),
        // GCM decryption gathers the pieces of a message in a buffer that doubles.
        footprint: Footprint { idle_bytes: 250 << 20, buffers: 4 },
        warmup_calls: 300_000,
        ..Launch::new(java.words().chain(flags.into_iter().map(OsString::from)).chain(class))
            .marking_replies()
    })
}
