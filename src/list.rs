//! `cipherbench list`

use ::report::{Block, Cell, Document, Section, Table};
use anyhow::{Result, ensure};
use catalogue::Algorithm;
use measure::{BackendSet, DEFAULT_TIMEOUT};
use selection::BackendSpec;

use crate::exit::Exit;
use crate::flags::Backends;
use crate::measuring::stop_gently_on_signals;
use crate::output::Output;

/// Show the algorithms, the backends that this machine has, or the studies
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench list algorithms
  cipherbench list algorithms RS256 gcm openssh
  cipherbench list backends --backend python:.venv/bin/python
  cipherbench list algorithms --format csv")]
pub(crate) struct Args {
    #[arg(ignore_case = true, default_value = "algorithms")]
    what: What,
    /// Only these algorithms, with all their names: anything that `run` takes, part of a name, or
    /// a tool such as openssh
    #[arg(value_name = "PATTERN", value_delimiter = ',')]
    patterns: Vec<String>,
    #[command(flatten)]
    backends: Backends,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Algorithms,
    Backends,
    Studies,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&["list"], &[])?;
    ensure!(
        matches!(args.what, What::Backends) || args.backends.specs().is_empty(),
        "--backend is only for `list backends`\n  \
         `cipherbench check --backend NAME` shows what a backend has"
    );
    ensure!(
        matches!(args.what, What::Algorithms) || args.patterns.is_empty(),
        "a pattern is only for `list algorithms`"
    );
    let document = match args.what {
        What::Algorithms => algorithms(&args.patterns)?,
        What::Backends => backends(args.backends.specs())?,
        What::Studies => crate::study::list()?,
    };
    if measure::interrupted() {
        return Ok(Exit::Interrupted);
    }
    args.output.emit(&document, None)?;
    Ok(Exit::Done)
}

fn algorithms(patterns: &[String]) -> Result<Document> {
    let mut found = Vec::new();
    for pattern in crate::names::announced(patterns) {
        found.extend(catalogue::search(&pattern)?.iter().map(|row| &row.id));
    }
    let is_wanted = |row: &&Algorithm| patterns.is_empty() || found.contains(&&row.id);
    let rows: Vec<_> = catalogue::algorithms().iter().filter(is_wanted).collect();
    Ok(::report::of_catalogue(&rows))
}

fn backends(mut specs: Vec<BackendSpec>) -> Result<Document> {
    stop_gently_on_signals()?;
    if specs.is_empty() {
        specs.push(BackendSpec::named(BackendSpec::ALL));
        let programs = catalogue::backends().iter().filter(|row| row.job.is_some());
        specs.extend(programs.map(|row| BackendSpec::named(&row.name)));
    }
    let backends = BackendSet::new(&specs, DEFAULT_TIMEOUT)?;
    let mut data =
        Table::new(["id", "available", "version", "reason", "library", "provider", "runtime"]);
    let mut view = Table::new(["backend", "found", "what"]);
    for backend in backends.wanted(&specs) {
        let (found, reason) = (backend.record(), backend.fault().map(|fault| fault.reason()));
        let library = format!("{} {}", found.library, found.version);
        let details = [library.trim(), &found.provider, &found.runtime];
        let details: Vec<_> = details.into_iter().filter(|part| !part.is_empty()).collect();
        let (id, available) = (Cell::text(&found.label), Cell::from(reason.is_none()));
        let what = reason.clone().unwrap_or(details.join(", "));
        view.push([id.clone(), available.clone(), what.into()]);
        let results::Backend { version, library, provider, runtime, .. } = found;
        let texts = [version, reason.unwrap_or_default(), library, provider, runtime];
        data.push([id, available].into_iter().chain(texts.map(Cell::text)));
    }
    let own =
        "`--backend library:FILE` adds a library of your own, and `exec:COMMAND` a worker.".into();
    let sections = vec![Section::new("", [Block::Table(view), Block::Note(own)])];
    Ok(Document { title: "Backends".into(), sections, data: vec![("list", data)] })
}
