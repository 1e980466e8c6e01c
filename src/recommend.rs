//! `cipherbench recommend`

use std::path::PathBuf;
use std::time::Duration;

use analysis::advice::{Mix, Need, Rate, Recommendation};
use anyhow::Result;
use catalogue::{Policy, Purpose, advice};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use results::{Operation, Results};

use crate::exit::{self, Exit};
use crate::flags::{Backends, one_of};
use crate::measuring::{self, Measuring, Question};
use crate::output::{Output, Speeds};

/// The user is waiting for one answer, which figures from a busy core can also give.
const PATIENCE: Duration = Duration::from_secs(3);

/// Choose one algorithm and library for a purpose, and say why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench recommend messages --size 1400 --backend go --rate 10Gbit/s
  cipherbench recommend messages --size 64:7,594:4,1518:1 --policy nist
  cipherbench recommend signature --op verify --rate 5000/s
  cipherbench recommend hash --from results.json")]
pub(crate) struct Args {
    #[arg(ignore_case = true)]
    #[arg(value_parser = row_of(&advice().purposes, |row| (&row.id, &row.about)))]
    purpose: &'static Purpose,
    /// One size, or sizes with weights: 64:7,594:4,1518:1 [default: one that suits the purpose]
    #[arg(long, value_name = "SIZE[:WEIGHT],...", allow_negative_numbers = true)]
    size: Option<Mix>,
    /// Keep to a rule set [repeatable]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = row_of(&advice().policies, |row| (&row.id, &row.about)))]
    policy: Vec<&'static Policy>,
    /// Judge by this operation alone [default: both directions, in equal parts]
    #[arg(long, ignore_case = true, hide_possible_values = true, value_parser = one_of::<Operation>())]
    op: Option<Operation>,
    /// Give the cores that this load needs: 10Gbit/s, 500MB/s or 5000/s
    #[arg(long)]
    rate: Option<Rate>,
    /// Read the figures from a results file, and measure nothing
    #[arg(long, value_name = "FILE", conflicts_with = "Measuring")]
    from: Option<PathBuf>,
    #[command(flatten)]
    backends: Backends,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    speeds: Speeds,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let need = Need {
        purpose: args.purpose,
        policies: args.policy.iter().copied().unique_by(|policy| &policy.id).collect(),
        mix: args.size.clone(),
        operation: args.op,
        rate: args.rate,
        backends: args.backends.specs(),
    };
    need.check()?;
    args.output.check_for(&["recommend"], args.from.as_slice())?;
    let measuring = args.measuring.waiting_at_most(PATIENCE);
    let open = |results: &Results| analysis::advice::open_cases(&need, results);
    let results = match (&args.from, need.selections()) {
        (Some(path), _) => Results::read(path)?,
        (None, none) if none.is_empty() => Results::new(host::describe(), Default::default()),
        (None, selections) => {
            match measuring.measure(&selections, Question::of(&open), &args.output)? {
                Some(results) => results,
                None => return Ok(Exit::Done),
            }
        }
    };
    let recommendation = Recommendation::new(&need, &results);
    let describe = |results: &Results| {
        ::report::of_advice(&Recommendation::new(&need, results), args.speeds.unit)
    };
    args.output.emit_run(&results, describe)?;
    match ::report::advice_refusal(&recommendation) {
        Some(why) if !measure::interrupted() => {
            exit::tell(&format!("error: {why}"));
            Ok(Exit::Fault)
        }
        _ => Ok(measuring::ending(&results)),
    }
}

/// A parser for the rows of a catalogue table, which lists them in help and completions.
fn row_of<T: Sync>(
    rows: &'static [T],
    name: fn(&'static T) -> (&'static String, &'static String),
) -> impl TypedValueParser<Value = &'static T> {
    let values =
        rows.iter().map(name).map(|(id, about)| PossibleValue::new(id.as_str()).help(about));
    PossibleValuesParser::new(values).map(move |typed| {
        let is_named = |row: &&'static T| name(row).0.eq_ignore_ascii_case(&typed);
        rows.iter().find(is_named).expect("it is one of the possible values")
    })
}
