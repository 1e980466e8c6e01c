//! `cipherbench check`

use std::path::PathBuf;

use ::report::{Block, Cell, Document, Section, Table, Tone};
use anyhow::Result;
use itertools::Itertools;
use measure::{Backend, BackendSet, Check, DEFAULT_TIMEOUT, Fault, ResponseFile};

use crate::exit::{self, Exit};
use crate::flags::{Backends, Timeout};
use crate::measuring::stop_gently_on_signals;
use crate::output::Output;

/// The failures and reasons for skipping that one row names; the rest are counted.
const REASONS_SHOWN: usize = 5;

/// Test correctness alone: the conformance suite, or NIST response files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench check --backend exec:./my-worker
  cipherbench check CBCMMT128.rsp gcmDecrypt128.rsp --backend java,openssl")]
pub(crate) struct Args {
    /// NIST CAVP response files for a block cipher, CMAC, HMAC, SHA-1, SHA-2 or SHA-3 [default: the suite]
    #[arg(value_name = "FILE.rsp")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    backends: Backends,
    #[command(flatten)]
    wait: Timeout,
    #[command(flatten)]
    output: Output,
}

/// One backend's checks from one file, or from one part of the suite.
struct Row {
    backend: String,
    source: String,
    passed: usize,
    failures: Vec<String>,
    skips: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&["check"], &args.files)?;
    let files: Vec<_> = args.files.iter().map(|path| ResponseFile::read(path)).try_collect()?;
    stop_gently_on_signals()?;
    let specs = args.backends.specs();
    let backends = BackendSet::new(&specs, args.wait.timeout.unwrap_or(DEFAULT_TIMEOUT))?;
    let mut rows = Vec::new();
    for backend in backends.chosen(&specs) {
        if files.is_empty() {
            let checks = measure::conformance(&backends, backend);
            for source in checks.iter().map(|(source, _)| source).unique() {
                let own = checks.iter().filter(|(of, _)| of == source).map(|(_, check)| check);
                rows.push(Row::of(backend, source, own));
            }
        }
        rows.extend(files.iter().map(|file| Row::of(backend, &file.name, &file.run_on(backend))));
    }
    if measure::interrupted() {
        return Ok(Exit::Interrupted);
    }
    args.output.emit(&document(&rows), None)?;
    if rows.iter().any(|row| !row.failures.is_empty()) {
        return Ok(Exit::Fault);
    }
    if rows.iter().all(|row| row.passed == 0) {
        exit::tell("error: nothing could be checked");
        return Ok(Exit::Fault);
    }
    Ok(Exit::Done)
}

impl Row {
    fn of<'a>(
        backend: &Backend,
        source: &str,
        checks: impl IntoIterator<Item = &'a Check>,
    ) -> Self {
        let (backend, source) = (backend.label.clone(), source.to_owned());
        let mut row = Self { backend, source, passed: 0, failures: Vec::new(), skips: Vec::new() };
        for Check { name, result } in checks {
            match result {
                Ok(()) => row.passed += 1,
                Err(fault @ Fault::Unsupported(_)) => row.skips.push(fault.reason()),
                Err(fault) => row.failures.push(format!("{name}: {}", fault.reason())),
            }
        }
        row
    }

    fn failure_lines(&self) -> Vec<String> {
        abridged(self.failures.clone())
    }

    fn skip_lines(&self) -> Vec<String> {
        let counts = self.skips.iter().counts();
        let commonest =
            self.skips.iter().unique().sorted_by_key(|why| std::cmp::Reverse(counts[why]));
        abridged(commonest.map(|why| format!("{} skipped: {why}", counts[why])).collect())
    }

    fn counts(&self) -> [Cell; 5] {
        let tone = if self.failures.is_empty() { Tone::Plain } else { Tone::Bad };
        let failed = Cell::from(self.failures.len()).toned(tone);
        let [backend, source] = [&self.backend, &self.source].map(Cell::text);
        [backend, source, self.passed.into(), failed, self.skips.len().into()]
    }
}

fn abridged(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > REASONS_SHOWN + 1 {
        let rest = lines.split_off(REASONS_SHOWN).len();
        lines.push(format!("and {rest} more"));
    }
    lines
}

fn document(rows: &[Row]) -> Document {
    let columns = ["backend", "source", "passed", "failed", "skipped", "reason"];
    let with_reason = |row: &Row| {
        let reason = [row.failure_lines(), row.skip_lines()].concat().join("; ");
        row.counts().into_iter().chain([reason.into()])
    };
    let lines = |of: fn(&Row) -> Vec<String>| {
        let all = rows.iter().flat_map(|row| of(row).into_iter().map(move |line| (row, line)));
        let located = all.map(|(row, line)| format!("{}, {}: {line}", row.backend, row.source));
        Block::List(located.collect())
    };
    let total = |count: fn(&Row) -> usize| rows.iter().map(count).sum::<usize>();
    let (passed, failed) = (total(|row| row.passed), total(|row| row.failures.len()));
    let skipped = total(|row| row.skips.len());
    let summary = format!("In all: {passed} passed, {failed} failed, {skipped} skipped.");
    let counts = Table::new(columns[..5].to_vec()).keyed(2).with_rows(rows.iter().map(Row::counts));
    Document {
        title: "cipherbench check".into(),
        sections: vec![
            Section::new("", [Block::Table(counts)]),
            Section::new("Skipped", [lines(Row::skip_lines)]),
            Section::new("Failed", [lines(Row::failure_lines)]),
            Section::new("", [Block::Paragraph(summary)]),
        ],
        data: vec![("check", Table::new(columns).with_rows(rows.iter().map(with_reason)))],
    }
}
