//! Runs the program and its yardsticks, and prints the rows.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use itertools::Itertools;
use results::{Measurement, Record, Results};

/// This build, unless `CIPHERBENCH_PROGRAM` names another to hold to the same targets.
pub(crate) fn program() -> String {
    std::env::var("CIPHERBENCH_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_cipherbench").into())
}

pub(crate) struct Rig(tempfile::TempDir);

impl Rig {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn start(&self, program: impl AsRef<Path>, line: &str) -> Output {
        let program = program.as_ref();
        let output =
            Command::new(program).args(shlex::split(line).unwrap()).current_dir(&self.0).output();
        output.unwrap_or_else(|error| panic!("the benchmark needs {program:?}: {error}"))
    }

    pub(crate) fn stdout(&self, program: impl AsRef<Path>, line: &str) -> String {
        let output = self.start(program, line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn run(&self, line: &str) -> Results {
        self.timed_run(line).0
    }

    /// With its seconds from launch to exit.
    pub(crate) fn timed_run(&self, line: &str) -> (Results, f64) {
        let started = Instant::now();
        let json = self.stdout(program(), &format!("run {line} --format json"));
        let seconds = started.elapsed().as_secs_f64();
        (self.keep(&json), seconds)
    }

    /// Also saves the run where `CIPHERBENCH_KEEP_RUNS` names a folder, so that it can be put
    /// through other statistics.
    pub(crate) fn keep(&self, json: &str) -> Results {
        if let Some(folder) = std::env::var_os("CIPHERBENCH_KEEP_RUNS") {
            let number = std::fs::read_dir(&folder).unwrap().count();
            std::fs::write(Path::new(&folder).join(format!("{number:04}.json")), json).unwrap();
        }
        Results::from_json(json).unwrap()
    }

    /// One figure of the result line of `openssl speed`, counted from 0 after its name.
    pub(crate) fn openssl_speed(&self, line: &str, column: usize) -> f64 {
        let text = self.stdout("openssl", &format!("speed -elapsed -mr -seconds 1 {line}"));
        let result = text.lines().find(|line| line.starts_with("+F")).unwrap();
        result.split(':').nth(3 + column).unwrap().parse().unwrap()
    }

    /// Seconds and peak bytes, by GNU `time`.
    pub(crate) fn cost(&self, line: &str) -> (f64, f64) {
        self.stdout("time", &format!("-f %e,%M -o cost {line}"));
        let cost = std::fs::read_to_string(self.path("cost")).unwrap();
        let (seconds, kibibytes) = cost.trim().split_once(',').unwrap();
        (seconds.parse().unwrap(), kibibytes.parse::<f64>().unwrap() * 1024.0)
    }

    pub(crate) fn libcrypto_loop(&self) -> PathBuf {
        std::fs::copy(loops().join("libcrypto.c"), self.path("loop.c")).unwrap();
        self.stdout("cc", "-O2 -Wall -Werror loop.c -o libcrypto -lcrypto");
        self.path("libcrypto")
    }
}

pub(crate) fn loops() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/loops")
}

pub(crate) fn measured(row: &Record) -> &Measurement {
    row.measurement().unwrap_or_else(|| panic!("{}: {:?}", row.case, row.outcome.reason()))
}

pub(crate) fn ns(row: &Record) -> f64 {
    measured(row).ns_per_call().value
}

pub(crate) fn percentile(share: f64, values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).clamp(1, values.len()) - 1]
}

/// Times the product and its yardstick in turn, and gives the median of their ratios.
pub(crate) fn median_of(turns: usize, mut ratio: impl FnMut() -> f64) -> f64 {
    percentile(0.5, (0..turns).map(|_| ratio()))
}

pub(crate) fn row(what: &str, target: &str, measured: String, met: bool) {
    println!("| {what} | {target} | {measured} | {} |", if met { "yes" } else { "**no**" });
}

pub(crate) fn at_least(what: &str, target: f64, measured: f64) {
    row(what, &format!("{target} or more"), format!("{measured:.2}"), measured >= target);
}

/// A rate far above a bare loop's shows that the two do not do the same work.
pub(crate) fn near_a_bare_loop(what: &str, least: f64, rates: &[f64]) {
    const MOST: f64 = 1.1;
    let measured = rates.iter().map(|rate| format!("{rate:.2}")).join("; ");
    let met = rates.iter().all(|rate| (least..=MOST).contains(rate));
    row(what, &format!("{least} to {MOST}"), measured, met);
}

/// The 95th percentile of the difference between any two repeats, in percent.
pub(crate) fn spread(values: &[f64]) -> f64 {
    100.0
        * percentile(
            0.95,
            values.iter().tuple_combinations().map(|(a, b)| a.max(*b) / a.min(*b) - 1.0),
        )
}

pub(crate) fn share(
    what: &str,
    target: (&str, fn(f64) -> bool),
    hits: impl IntoIterator<Item = bool>,
) {
    let hits = hits.into_iter().collect_vec();
    let count = hits.iter().filter(|&&hit| hit).count();
    let percent = 100.0 * count as f64 / hits.len() as f64;
    row(what, target.0, format!("{percent:.1}% ({count} of {})", hits.len()), target.1(percent));
}
