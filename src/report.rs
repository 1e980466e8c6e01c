//! `cipherbench report`

use std::path::PathBuf;

use ::report::{HISTORY_TABLES, RESULT_TABLES, of_history, of_results};
use analysis::history::Order;
use anyhow::{Context, Result};
use itertools::Itertools;
use results::Results;

use crate::exit::Exit;
use crate::flags::one_of;
use crate::output::{Output, Speeds};

/// Show stored results, from one machine, many side by side, or as a history
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench report results.json -o report.html
  cipherbench report results.json --table totals --format csv
  cipherbench report laptop.json server.json
  cipherbench report --history monday.json tuesday.json -o history.html")]
pub(crate) struct Args {
    /// Results files, as `run -o FILE.json` writes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the files as runs of one machine, and show what changed [default order: dates]
    #[arg(long, value_name = "ORDER", conflicts_with = "baseline", ignore_case = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "dates")]
    #[arg(value_parser = one_of::<Order>())]
    history: Option<Order>,
    /// Give ratios against this backend label or algorithm [default: as in the run]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    speeds: Speeds,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let tables: &[&str] = if args.history.is_some() { &HISTORY_TABLES } else { &RESULT_TABLES };
    args.output.check(tables, &args.files)?;
    let read = |path: &PathBuf| {
        let mut results = Results::read(path)?;
        if let Some(typed) = &args.baseline {
            let cases = results.cases.iter().map(|row| &row.case);
            let name = Results::resolve_baseline(typed, cases).context(format!("in {path:?}"))?;
            results.settings.baseline = Some(name);
        }
        Ok(results)
    };
    let files = args.files.iter().map(read).collect::<Result<Vec<_>>>()?;
    analysis::compare::check_methods(&files)?;
    let only = files.first().filter(|_| files.len() == 1 && args.history.is_none());
    let document = match args.history {
        Some(order) => of_history(&files, &names(&args.files), order, args.speeds.unit),
        None => of_results(&files, args.speeds.unit),
    };
    args.output.emit(&document, only)?;
    Ok(if files.iter().any(Results::has_faults) { Exit::Fault } else { Exit::Done })
}

/// The files' names without folder or extension, or their numbers where two are alike.
fn names(files: &[PathBuf]) -> Vec<String> {
    let stems = files.iter().map(|path| path.file_stem().unwrap_or_default().display().to_string());
    match stems.clone().all_unique() {
        true => stems.collect(),
        false => (1..=files.len()).map(|number| format!("run {number}")).collect(),
    }
}
