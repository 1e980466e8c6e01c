//! `cipherbench compare`

use std::path::PathBuf;

use ::report::{COMPARE_TABLES, comparison_conclusion, comparison_warnings, of_comparison};
use analysis::compare::{Comparison, Conclusion};
use anyhow::{Context, Result};
use results::Results;

use crate::exit::{self, Exit};
use crate::output::Output;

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
    /// Exit with status 3 if a case is surely slower, and takes longer by more than this, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = parse_margin, allow_hyphen_values = true)]
    fail_if_slower: Option<f64>,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check_for(&COMPARE_TABLES, &[args.before.clone(), args.after.clone()])?;
    let (before, after) = (Results::read(&args.before)?, Results::read(&args.after)?);
    let comparison = Comparison::new(&before, &after, args.fail_if_slower)
        .with_context(|| format!("cannot compare {:?} with {:?}", args.before, args.after))?;
    args.output.emit(&of_comparison(&comparison), None)?;
    if !args.output.prints_whole_document() {
        comparison_warnings(&comparison)
            .iter()
            .for_each(|text| exit::tell(&format!("warning: {text}")));
    }
    let exit = match comparison.conclusion() {
        Conclusion::Passed { .. } => return Ok(Exit::Done),
        Conclusion::Broken(_) => Exit::Fault,
        Conclusion::Slower(_) => Exit::Slowdown,
        Conclusion::NothingShared | Conclusion::TooFewJudged { .. } => Exit::Usage,
    };
    exit::tell(&format!("error: {}", comparison_conclusion(&comparison)));
    Ok(exit)
}

/// The sign is required, since `0.05` and `5` could each be meant as five per cent.
fn parse_margin(text: &str) -> Result<f64> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = number.filter(|percent| percent.is_finite() && *percent >= 0.0);
    Ok(percent.context("write a percentage of 0 or more with its sign, like 5%")? / 100.0)
}
