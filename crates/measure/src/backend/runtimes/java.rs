//! Finds Java, and builds its worker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, iter};

use super::cache;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::worker::{Footprint, Launch};

/// This package of the worker compiles only against that library's jar.
const NEEDS_BOUNCY_CASTLE: &str = "cipherbench/bouncycastle";

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let java = Java::find(search)?;
    let without_aes = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-UseAES", "-XX:-UseGHASHIntrinsics"];
    let flags = without_aes.into_iter().filter(|_| no_aes).map(Into::into);
    Ok(java.launch(flags, java.build(None)?.into()))
}

pub(super) struct Java<'s> {
    pub program: Program<'s>,
    search: &'s Search<'s>,
    version: String,
}

impl<'s> Java<'s> {
    pub(super) fn find(search: &'s Search) -> Result<Self, String> {
        let wanted = Wanted {
            title: "Java",
            program: "java",
            oldest: &[17],
            install: "`apt install default-jdk-headless` or `brew install openjdk`",
        };
        let mut program = Program::new(wanted, search);
        let report =
            program.ask(&mut program.command(["-XshowSettings:properties", "-version"]))?;
        let version = report.lines().find_map(|line| Some(line.split_once(" version \"")?.1));
        let version = program.accept(version)?.to_owned();
        let home = report.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        program.bypass_shim(home.map(|home| Path::new(home).join("bin/java")));
        Ok(Self { program, search, version })
    }

    /// The folder of the worker's classes.
    pub(super) fn build(&self, bouncy_castle: Option<&Path>) -> Result<PathBuf, String> {
        let release = bouncy_castle.and_then(|jar| jar.metadata().ok());
        let key = match release {
            Some(jar) => format!("{} with a jar of {} bytes", self.version, jar.len()),
            None => self.version.clone(),
        };
        cache::built(self.search, "java", &key, "cipherbench/Worker.class", |work| {
            // The compiler inside this very `java`, with a heap of its own whatever the user's flags.
            let mut javac =
                self.program.command(["-Xms32m", "-Xmx512m", "-XX:TieredStopAtLevel=1"]);
            javac.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none"]);
            // Or the first `+` of two strings would link itself on the clock of a `cold` call.
            javac.arg("-XDstringConcat=inline");
            // Never the user's class path, which may hold classes of the same names.
            javac.arg("-cp").arg(bouncy_castle.unwrap_or(&work.spare));
            let optional = work.source.join(NEEDS_BOUNCY_CASTLE);
            let is_wanted =
                |file: &&PathBuf| bouncy_castle.is_some() || !file.starts_with(&optional);
            let sources = work.sources.iter().filter(is_wanted);
            self.program.build(javac.arg("-d").arg(&work.output).args(sources))
        })
    }

    pub(super) fn launch(
        &self,
        flags: impl IntoIterator<Item = OsString>,
        class_path: OsString,
    ) -> Launch {
        // The JVM writes its warnings to stdout unless told.
        let quiet = ["-Xlog:all=off:stdout", "-Xlog:all=warning:stderr"];
        let usual = quiet.into_iter().chain(["-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"]);
        let class = ["-cp".into(), class_path, "cipherbench.Worker".into()];
        let words = self.program.words().chain(usual.map(Into::into)).chain(flags).chain(class);
        Launch {
            start: Duration::from_millis(150),
            // GCM decryption gathers the pieces of a message in a buffer that doubles.
            footprint: Footprint { idle_bytes: 250 << 20, buffers: 4 },
            warmup_calls: 300_000,
            divided_heap: Some(divided_heap),
            ..Launch::new(words).marking_replies()
        }
    }
}

/// A JVM may take a quarter of the memory. The user's own flags come later, and so win.
fn divided_heap(processes: u32) -> (&'static str, OsString) {
    const VARIABLE: &str = "JAVA_TOOL_OPTIONS";
    let mut flags =
        OsString::from(format!("-XX:MaxRAMPercentage={:.3} ", 25.0 / f64::from(processes)));
    flags.extend(env::var_os(VARIABLE));
    (VARIABLE, flags)
}

pub(super) fn class_path(worker: PathBuf, jars: &[PathBuf]) -> Result<OsString, String> {
    env::join_paths(iter::once(&worker).chain(jars))
        .map_err(|error| format!("Java cannot read a jar at this path: {error}"))
}
