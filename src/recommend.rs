//! `cipherbench recommend`

use std::path::PathBuf;
use std::time::Duration;

use ::report::Document;
use analysis::advice::{
    DiskAdvice, Goal, KeyUsage, Mix, Need, PasswordAdvice, ProgramTrial, Rate, Recommendation,
    SshAdvice, TlsAdvice, TlsNeed, next_logins, open_cases,
};
use anyhow::{Result, ensure};
use catalogue::{Nonces, Policy, ProgramJob, Purpose, advice};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use results::{Case, Operation, Results};
use selection::{BackendSpec, Selection, parse_duration, parse_size};

use crate::exit::{self, Exit};
use crate::flags::{Backends, one_of};
use crate::measuring::{self, Measuring, Question, each_alone};
use crate::need::{self, parse_count, parse_mix, parse_rate};
use crate::output::{Output, Speeds};
use crate::program_trial;
use crate::tls_job::TlsFlags;

/// The user is waiting for one answer, which figures from a busy core can also give.
const PATIENCE: Duration = Duration::from_secs(3);

/// Choose one algorithm and library for a purpose, and say why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench recommend messages --size 1400 --backend go --rate 10Gbit/s
  cipherbench recommend messages --size 64:7,594:4,1518:1 --policy nist
  cipherbench recommend files --nonce random --messages 5e9
  cipherbench recommend tls --rate 8000/s --certificate rsa-2048 --resumed 60% --backend nginx
  cipherbench recommend jwt --op verify --backend node --allow RS256
  cipherbench recommend password --target 250ms --rate 20/s --cores 4 --max-memory 1GiB
  cipherbench recommend hash --from results.json")]
pub(crate) struct Args {
    #[arg(ignore_case = true)]
    #[arg(value_parser = row_of(&advice().purposes, |row| (&row.id, &row.about)))]
    purpose: &'static Purpose,
    /// One size, or sizes with weights: 64:7,594:4,1518:1 [default: one that suits the purpose]
    #[arg(long, value_name = "SIZE[:WEIGHT],...", allow_negative_numbers = true)]
    #[arg(value_parser = parse_mix)]
    size: Option<Mix>,
    /// Keep to a rule set [repeatable]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = row_of(&advice().policies, |row| (&row.id, &row.about)))]
    policy: Vec<&'static Policy>,
    /// Judge by this operation alone [default: both directions, in equal parts]
    #[arg(long, ignore_case = true, hide_possible_values = true, value_parser = one_of::<Operation>())]
    op: Option<Operation>,
    /// Give the cores that this load needs: 10Gbit/s, 500MB/s or 5000/s. For tls, the handshakes; for password, the logins to keep up with
    #[arg(long, value_parser = parse_rate)]
    rate: Option<Rate>,
    /// How your nonces are made [default: random, where the algorithm allows that]
    #[arg(long, ignore_case = true, value_parser = one_of::<Nonces>())]
    nonce: Option<Nonces>,
    /// How many messages one key will protect, such as 5e9; rules out what cannot take so many
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    messages: Option<f64>,
    /// Let an algorithm win that the rules leave out or pass over, with a warning [repeatable]
    #[arg(long, value_name = "ALGORITHM", value_delimiter = ',')]
    allow: Vec<String>,
    /// Read the figures from a results file, and measure nothing
    #[arg(long, value_name = "FILE", conflicts_with = "Measuring")]
    from: Option<PathBuf>,
    #[command(flatten)]
    backends: Backends,
    #[command(flatten)]
    tls: TlsFlags,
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
    /// The cores that the server has for hashing [default: those that this process may use]
    #[arg(long, value_name = "N")]
    cores: Option<u32>,
    /// The most that the hashes which overlap may hold together [default: what --memory allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl Login {
    fn goal(&self, rate: Option<Rate>) -> Goal {
        let usual = Goal::default();
        Goal {
            target: self.target.unwrap_or(usual.target),
            concurrency: self.concurrency.unwrap_or(usual.concurrency),
            max_memory_bytes: self.max_memory,
            logins_per_second: match rate {
                Some(Rate::CallsPerSecond(logins)) => Some(logins),
                _ => None,
            },
            cores: self.cores,
        }
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let need = args.need()?;
    ensure!(
        args.login == Login::default() || need.is_for_passwords(),
        "--target, --concurrency, --cores and --max-memory are only for `recommend password`"
    );
    let tls = args.tls.need(&need)?;
    args.output.check(&["recommend"], args.from.as_slice())?;
    match tls {
        Some(tls) => set_up_tls(args, &tls),
        None if need.is_for_passwords() => size_a_password_hash(args, &need),
        None => match need.purpose.job {
            Some(ProgramJob::Transfer) => set_up_ssh(args, &need),
            Some(ProgramJob::KernelCipher) => set_up_a_disk(args, &need),
            None => find_the_fastest(args, &need),
        },
    }
}

fn find_the_fastest(args: &Args, need: &Need) -> Result<Exit> {
    fn advise<'a>(parts: &'a [Need], results: &'a Results) -> Vec<Recommendation<'a>> {
        parts.iter().map(|part| Recommendation::new(part, results)).collect()
    }
    let (measuring, parts) = (args.measuring.waiting_at_most(PATIENCE), need.parts());
    let open =
        |results: &Results| each_alone(parts.iter().flat_map(|part| open_cases(part, results)));
    let measure = |all: Vec<_>| measuring.measure(&all, Question::of(&open), &args.output);
    args.answer(
        args.figures(need.selections(), measure)?,
        |results| ::report::of_advice(&advise(&parts, results), args.speeds.unit),
        |results| refusal(&advise(&parts, results)),
    )
}

/// One kind of candidate may be all that the rules leave, but none may be lost to a lack of time.
fn refusal(parts: &[Recommendation]) -> Option<String> {
    let has_choice = parts.iter().any(|part| !part.ranked.is_empty());
    let cut_short = parts.iter().find(|part| !part.cut_rivals.is_empty());
    ::report::advice_refusal(cut_short.or(parts.first().filter(|_| !has_choice))?)
}

fn set_up_ssh(args: &Args, need: &Need) -> Result<Exit> {
    args.answer(
        args.figures_of(need, &SshAdvice::trial(need))?,
        |results| ::report::of_ssh_advice(&SshAdvice::new(need, results), args.speeds.unit),
        |results| ::report::ssh_refusal(&SshAdvice::new(need, results)),
    )
}

fn set_up_a_disk(args: &Args, need: &Need) -> Result<Exit> {
    args.answer(
        args.figures_of(need, &DiskAdvice::trial(need))?,
        |results| ::report::of_disk_advice(&DiskAdvice::new(need, results), args.speeds.unit),
        |results| ::report::disk_refusal(&DiskAdvice::new(need, results)),
    )
}

fn set_up_tls(args: &Args, tls: &TlsNeed) -> Result<Exit> {
    // It has many cases, whose fastest batches serve where a quiet core is scarce.
    let measuring = args.measuring.waiting_at_most(PATIENCE / 3);
    let measure = |all: Vec<_>| measuring.measure(&all, Question::default(), &args.output);
    args.answer(
        args.figures(tls.selections(), measure)?,
        |results| ::report::of_tls_advice(&TlsAdvice::new(tls, results)),
        |results| ::report::tls_refusal(&TlsAdvice::new(tls, results)),
    )
}

fn size_a_password_hash(args: &Args, need: &Need) -> Result<Exit> {
    let goal = args.login.goal(need.rate);
    need::check_goal(goal)?;
    let next = |results: &Results, room: &dyn Fn(&Case) -> u64| {
        next_logins(&PasswordAdvice::new(need, goal, results), room)
    };
    let measure = |mut all: Vec<Selection>| {
        if let Some(cores) = goal.cores {
            keep_to(cores);
        }
        let jobs = goal.jobs(host::cores());
        all.iter_mut().for_each(|selection| selection.jobs = vec![jobs]);
        args.measuring.time_logins(&all, &next, &args.output)
    };
    args.answer(
        args.figures(need.selections(), measure)?,
        |results| ::report::of_password_advice(&PasswordAdvice::new(need, goal, results)),
        |results| ::report::password_refusal(&PasswordAdvice::new(need, goal, results)),
    )
}

/// Workers inherit it, so a runtime picks the collector and compilers that it would on the server.
fn keep_to(cores: u32) {
    let Ok((mut allowed, fastest)) = host::fastest_cores() else { return };
    allowed.sort_by_key(|core| !fastest.contains(core));
    allowed.truncate(cores as usize);
    let _some_systems_cannot = host::pin(0, &allowed);
}

impl Args {
    fn need(&self) -> Result<Need> {
        let mut need = Need {
            policies: self.policy.iter().copied().unique_by(|policy| &policy.id).collect(),
            mix: self.size.clone(),
            operation: self.op,
            rate: self.rate,
            backends: self.backends.specs(),
            key_usage: KeyUsage { nonces: self.nonce, messages: self.messages },
            ..Need::new(self.purpose)
        };
        if need.backends.is_empty() && self.from.is_none() {
            need.backends =
                self.purpose.backends.iter().map(|name| BackendSpec::named(name)).collect();
        }
        for pattern in catalogue::names_in(&self.allow) {
            need::allow(&mut need, &pattern)?;
        }
        need::check(&need)?;
        Ok(need)
    }

    /// As `figures`, where an installed program does the job.
    fn figures_of(&self, need: &Need, trial: &ProgramTrial) -> Result<Option<Results>> {
        let measuring = self.measuring.waiting_at_most(PATIENCE);
        self.figures(need.selections(), |_| {
            program_trial::measure(need.purpose, trial, &measuring, &self.output)
        })
    }

    /// From a file or by measuring; `None` after a dry run.
    fn figures(
        &self,
        selections: Vec<Selection>,
        measure: impl FnOnce(Vec<Selection>) -> Result<Option<Results>>,
    ) -> Result<Option<Results>> {
        match &self.from {
            Some(path) => Results::read(path).map(Some),
            None if selections.is_empty() => {
                Ok(Some(Results::new(host::describe(), Default::default())))
            }
            None => measure(selections),
        }
    }

    /// Gives the advice, and fails if `refusal` says why there is no choice.
    fn answer(
        &self,
        figures: Option<Results>,
        describe: impl Fn(&Results) -> Document,
        refusal: impl Fn(&Results) -> Option<String>,
    ) -> Result<Exit> {
        let Some(results) = figures else { return Ok(Exit::Done) };
        self.output.emit_run(&results, describe)?;
        let Some(why) = refusal(&results) else { return Ok(measuring::ending(&results)) };
        exit::tell(&format!("error: {why}"));
        Ok(if measure::interrupted() { Exit::Interrupted } else { Exit::Fault })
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
