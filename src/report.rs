//! `cipherbench report`

use std::path::PathBuf;

use anyhow::{Context, Result};
use results::Results;

use crate::exit::Exit;
use crate::output::Output;

/// Show stored results, from one machine or many side by side
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench report results.json -o report.html
  cipherbench report results.json --table totals --format csv
  cipherbench report laptop.json server.json")]
pub(crate) struct Args {
    /// Results files, as `run -o FILE.json` writes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give ratios against this backend label or algorithm [default: as in the run]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&args.files)?;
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
    let only = files.first().filter(|_| files.len() == 1);
    args.output.emit(&::report::of_results(&files), only)?;
    Ok(if files.iter().any(Results::has_faults) { Exit::Fault } else { Exit::Done })
}
