//! `cipherbench recommend`

use std::path::PathBuf;
use std::time::Duration;

use analysis::advice::{Goal, Mix, Need, PasswordAdvice, Rate, Recommendation, next_logins};
use anyhow::{Result, ensure};
use catalogue::{Policy, Purpose, advice};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use results::units::{parse_duration, parse_size};
use results::{Operation, Results, Selection};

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
  cipherbench recommend password --target 250ms --concurrency 4 --max-memory 512MiB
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
    login: Login,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    speeds: Speeds,
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "For passwords")]
struct Login {
    /// The time that hashing may add to a login [default: 250ms]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    target: Option<Duration>,
    /// How many logins must meet the target at once [default: 1]
    #[arg(long, value_name = "N")]
    concurrency: Option<u32>,
    /// The most that those hashes may hold together [default: what --memory allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl Login {
    fn goal(&self) -> Goal {
        let usual = Goal::default();
        Goal {
            target: self.target.unwrap_or(usual.target),
            concurrency: self.concurrency.unwrap_or(usual.concurrency),
            max_memory_bytes: self.max_memory,
        }
    }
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
    if need.is_for_passwords() {
        size_a_password_hash(args, &need)
    } else {
        find_the_fastest(args, &need)
    }
}

fn find_the_fastest(args: &Args, need: &Need) -> Result<Exit> {
    ensure!(
        args.login == Login::default(),
        "--target, --concurrency and --max-memory are only for `recommend password`"
    );
    let measuring = args.measuring.waiting_at_most(PATIENCE);
    let open = |results: &Results| analysis::advice::open_cases(need, results);
    let measure = |all: Vec<_>| measuring.measure(&all, Question::of(&open), &args.output);
    let Some(results) = args.figures(need, measure)? else { return Ok(Exit::Done) };
    args.output.emit_run(&results, |results| {
        ::report::of_advice(&Recommendation::new(need, results), args.speeds.unit)
    })?;
    Ok(ending(::report::advice_refusal(&Recommendation::new(need, &results)), &results))
}

fn size_a_password_hash(args: &Args, need: &Need) -> Result<Exit> {
    let goal = args.login.goal();
    goal.check()?;
    let next =
        |results: &Results, room| next_logins(&PasswordAdvice::new(need, goal, results), room);
    let measure = |mut all: Vec<Selection>| {
        all.iter_mut().for_each(|selection| selection.jobs = vec![goal.concurrency]);
        args.measuring.time_logins(&all, &next, &args.output)
    };
    let Some(results) = args.figures(need, measure)? else { return Ok(Exit::Done) };
    args.output.emit_run(&results, |results| {
        ::report::of_password_advice(&PasswordAdvice::new(need, goal, results))
    })?;
    let advice = PasswordAdvice::new(need, goal, &results);
    let is_unsaid = !args.output.prints_whole_document();
    if let Some(shortfall) = ::report::password_shortfall(&advice).filter(|_| is_unsaid) {
        exit::tell(&format!("warning: {shortfall}"));
    }
    Ok(ending(::report::password_refusal(&advice), &results))
}

impl Args {
    /// From a file or by measuring; `None` after a dry run.
    fn figures(
        &self,
        need: &Need,
        measure: impl FnOnce(Vec<Selection>) -> Result<Option<Results>>,
    ) -> Result<Option<Results>> {
        match (&self.from, need.selections()) {
            (Some(path), _) => Results::read(path).map(Some),
            (None, none) if none.is_empty() => {
                Ok(Some(Results::new(host::describe(), Default::default())))
            }
            (None, selections) => measure(selections),
        }
    }
}

fn ending(refusal: Option<String>, results: &Results) -> Exit {
    match refusal {
        Some(why) if !measure::interrupted() => {
            exit::tell(&format!("error: {why}"));
            Exit::Fault
        }
        _ => measuring::ending(results),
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
