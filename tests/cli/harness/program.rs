//! Runs the program for real, in a folder of its own, and reads its CSV.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_cipherbench");

pub(crate) type Row = HashMap<String, String>;

pub(crate) struct Sandbox(tempfile::TempDir);

pub(crate) struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("TMPDIR", self.path("tmp")).env("FAKE_LOG", self.path("fake.log"));
        command.env_remove("COLUMNS");
        command
    }

    /// Also holds every run to leaving nothing behind.
    pub(crate) fn run(&self, line: &str) -> Ran {
        let ran = Ran::from(self.command(line).output().unwrap());
        self.assert_tidy();
        ran
    }

    /// Runs after a line of shell, such as `ulimit` or `export`.
    pub(crate) fn run_after(&self, shell: &str, line: &str) -> Ran {
        let (ours, mut command) = (self.command(line), Command::new("sh"));
        command.args(["-c", &format!("{shell}; exec \"$@\""), "sh", PROGRAM]).args(ours.get_args());
        command.envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let ran = Ran::from(command.current_dir(&self.0).output().unwrap());
        self.assert_tidy();
        ran
    }

    /// Makes a shell script that can be run, and its folders.
    #[cfg(unix)]
    pub(crate) fn script(&self, name: &str, lines: &str) {
        // Through a child: a file that this process has open for writing, and that another test's
        // child inherits for a moment, cannot be run.
        let write =
            r#"mkdir -p "$(dirname "$0")"; printf '#!/bin/sh\n%s\n' "$1" >"$0"; chmod +x "$0""#;
        let mut shell = Command::new("sh");
        assert!(
            shell.args(["-c", write]).arg(self.path(name)).arg(lines).status().unwrap().success()
        );
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub(crate) fn out(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}: {}", ran.stderr);
        ran.stdout
    }

    /// Runs another program, unless it is missing.
    pub(crate) fn start(&self, program: &str, line: &str) -> Option<Ran> {
        let output = Command::new(program).args(line.split(' ')).current_dir(&self.0).output();
        have(output.is_ok(), program).then(|| output.unwrap().into())
    }

    pub(crate) fn csv(&self, line: &str) -> Ran {
        self.run(&format!("{line} --format csv"))
    }

    pub(crate) fn assert_tidy(&self) {
        let left: Vec<_> = std::fs::read_dir(self.path("tmp")).unwrap().collect();
        assert!(left.is_empty(), "temporary files were left: {left:?}");
        assert!(
            wait_until(|| self.workers().is_empty()),
            "workers were left: {:?}",
            self.workers()
        );
    }

    /// The processes that were given a temporary folder inside ours. Linux only; elsewhere none.
    pub(crate) fn workers(&self) -> Vec<String> {
        let mark = format!("TMPDIR={}/", self.path("tmp").display());
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let is_ours = |process: &std::fs::DirEntry| {
            let environment = std::fs::read(process.path().join("environ")).unwrap_or_default();
            String::from_utf8_lossy(&environment).contains(&mark)
        };
        processes.filter(is_ours).map(|process| process.file_name().display().to_string()).collect()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn rows(&self, code: i32) -> Vec<Row> {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        let rows = rows(&self.stdout);
        assert!(
            code == 2 || !rows.is_empty(),
            "a check of each row would check nothing: {}",
            self.stderr
        );
        rows
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, cause: &str) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(2), ""), "{}", self.stderr);
        assert!(self.stderr.contains(cause), "no {cause:?} in {}", self.stderr);
    }
}

pub(crate) fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub(crate) fn assert_near(cell: &str, expected: f64) {
    let error = cell.parse::<f64>().unwrap() / expected - 1.0;
    assert!(error.abs() < 1e-3, "{cell} is not {expected}");
}

/// Asserts that some line has these words in this order, however they are spaced.
#[track_caller]
pub(crate) fn assert_line(text: &str, words: &str) {
    let has = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ").contains(words);
    assert!(text.lines().any(has), "no line has {words:?} in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_all_measured(rows: &[Row]) {
    assert!(!rows.is_empty());
    for row in rows {
        assert_eq!(row["status"], "measured", "{row:?}");
    }
}

pub(crate) fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}

pub(crate) fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    (0..12_000).any(|_| {
        condition() || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            false
        }
    })
}

/// For a test of a time limit, which sound work must fit into: `attempt` is given more seconds
/// until it says that they were enough.
#[track_caller]
pub(crate) fn with_enough_time<T>(attempt: impl FnMut(u64) -> Option<T>) -> T {
    [2, 10, 50].into_iter().find_map(attempt).expect("even 50 s were not enough")
}

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A `--backend` flag for a worker with this fault in cases of this primitive.
pub(crate) fn fake(fault: &str, primitive: &str) -> String {
    let script = project("tests/workers/fake.py");
    format!(
        "--backend \"fake=exec:python3 -S '{}' {fault} {primitive} '{PROGRAM}' worker aws-lc\"",
        script.display()
    )
}

/// False, with a word on stderr, where something that a test needs is missing. In CI that fails.
pub(crate) fn have(present: bool, what: &str) -> bool {
    assert!(present || std::env::var_os("CI").is_none(), "CI needs {what}");
    if !present {
        say_skipped(what);
    }
    present
}

/// Past the test harness, which would hide what `eprintln!` writes.
pub(crate) fn say_skipped(missing: &str) {
    let line = format!("skipped: there is no {missing}\n");
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
}

pub(crate) fn have_backend(spec: &str) -> bool {
    let rows = Sandbox::new().csv(&format!("list backends --backend '{spec}'")).rows(0);
    have(rows[0]["available"] == "true", &format!("{spec} ({})", rows[0]["reason"]))
}
