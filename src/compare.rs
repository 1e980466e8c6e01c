//! `cipherbench compare`

use std::path::PathBuf;

use ::report::{COMPARE_TABLES, of_comparison};
use analysis::compare::Comparison;
use anyhow::{Context, Result};
use results::Results;

use crate::exit::Exit;
use crate::gate::Gate;
use crate::output::{Output, Speeds};

/// Set two results files against each other, case by case
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench compare before.json after.json
  cipherbench compare before.json after.json --fail-if-slower 5% -o summary.md")]
pub(crate) struct Args {
    /// The results file to measure against
    before: PathBuf,
    /// The results file to judge
    after: PathBuf,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    speeds: Speeds,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&COMPARE_TABLES, &[args.before.clone(), args.after.clone()])?;
    let (before, after) = (Results::read(&args.before)?, Results::read(&args.after)?);
    let comparison = Comparison::new(&before, &after, args.gate.fail_if_slower)
        .with_context(|| format!("cannot compare {:?} with {:?}", args.before, args.after))?;
    args.output.emit(&of_comparison(&comparison, args.speeds.unit), None)?;
    Ok(args.gate.ending(&comparison))
}
