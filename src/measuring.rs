//! What every command that measures shares: its flags, its progress bar, and how it ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use analysis::open;
use anyhow::{Context, Result, ensure};
use catalogue::Purpose;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use measure::{BackendSet, DEFAULT_TIMEOUT, NextLogins, OpenCases, Options, Plan, ProgramRun};
use results::{Case, Results, Stop};
use selection::{BackendSpec, Selection, parse_duration, parse_size};

use crate::exit::{self, Exit};
use crate::flags::{Timeout, parse_percent};
use crate::output::Output;

/// A shorter run needs no word on how long it will be.
const LONG_RUN: Duration = Duration::from_secs(20);
/// How long a run without a budget goes on for a gate or a precision.
const INSISTING: Duration = Duration::from_secs(60);
/// How long a study without a budget goes on for its claims: six minutes, with its start and its end.
const STUDY: Duration = Duration::from_secs(if cfg!(debug_assertions) { 5 } else { 345 });
const REASONS_SHOWN: usize = 5;
const BAR_STEPS: f64 = 1000.0;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Measuring")]
// Spelt out, since clap leaves the group empty for a struct with a flattened field.
#[group(args = ["time", "precision", "timeout", "memory", "label", "seed", "dry_run"])]
pub(crate) struct Measuring {
    /// A budget for the whole run, such as 30s or 2m; a tight one leaves out the slowest cases
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Go on until each figure and ratio is known to within this, such as 2%, as far as --time allows
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_hyphen_values = true)]
    precision: Option<f64>,
    #[command(flatten)]
    wait: Timeout,
    /// The most that all processes may hold together [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// A name for this machine in reports [default: its processor]
    #[arg(long)]
    label: Option<String>,
    /// The seed that shuffles the rounds [default: a random one, kept in the results]
    #[arg(long)]
    seed: Option<u64>,
    /// Print the plan and its estimate, and measure nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(skip)]
    patience: Option<Duration>,
}

/// What a run is to decide. It takes more samples where that is still open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question<'a> {
    pub baseline: Option<&'a str>,
    pub open_cases: Option<OpenCases<'a>>,
    /// Whether a build waits for the answer, which is then worth more time.
    pub is_gate: bool,
    /// Whether it is a study's claims, each of which needs all the rivals at a size.
    pub is_study: bool,
}

impl<'a> Question<'a> {
    pub(crate) fn of(open_cases: OpenCases<'a>) -> Self {
        Self { open_cases: Some(open_cases), ..Self::default() }
    }
}

/// Open cases whose passes may grow apart.
pub(crate) fn each_alone(cases: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
    cases.into_iter().map(|case| vec![case]).collect()
}

impl Measuring {
    /// The same flags, with a shorter wait for a quiet core.
    pub(crate) fn waiting_at_most(&self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self.clone() }
    }

    /// The same flags, with this budget unless `--time` gave one.
    pub(crate) fn with_default_time(&self, time: Option<Duration>) -> Self {
        Self { time: self.time.or(time), ..self.clone() }
    }

    pub(crate) fn backends(&self, specs: &[BackendSpec]) -> Result<BackendSet> {
        BackendSet::within(specs, self.wait.timeout.unwrap_or(DEFAULT_TIMEOUT), self.time)
    }

    /// The results, or `None` after a dry run has printed its plan.
    pub(crate) fn measure(
        &self,
        selections: &[Selection],
        question: Question,
        output: &Output,
    ) -> Result<Option<Results>> {
        let options = Options {
            baseline: question.baseline.map(Into::into),
            time_for_open: (question.is_gate || self.precision.is_some()).then_some(INSISTING),
            settles_until: question.is_study.then_some(STUDY),
            cuts_whole_sizes: question.is_study,
            ..self.options(output)
        };
        let Some(plan) = self.plan(selections, options, outlook, output)? else { return Ok(None) };
        if plan.estimate() >= LONG_RUN {
            exit::tell(&format!("{} Ctrl-C stops, and keeps what is measured.", outlook(&plan)));
        }
        let style =
            ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed} gone  {wide_msg}")?;
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        let open_cases = |results: &Results| {
            let rough = self.precision.map(|share| open::less_precise_than(results, share));
            let undecided = question.open_cases.map(|open_cases| open_cases(results));
            rough.map(each_alone).into_iter().chain(undecided).flatten().collect()
        };
        let has_question = question.open_cases.is_some() || self.precision.is_some();
        let mut results = plan.run(has_question.then_some(&open_cases), &mut |share, case| {
            bar.set_position((share * BAR_STEPS) as u64);
            bar.set_message(in_one_line(case));
        });
        bar.finish_and_clear();
        results.warnings.extend(self.precision.and_then(|share| shortfall(&results, share)));
        Ok(Some(results))
    }

    /// As `measure`, for a search that starts from these password hashes.
    pub(crate) fn time_logins(
        &self,
        selections: &[Selection],
        next: NextLogins,
        output: &Output,
    ) -> Result<Option<Results>> {
        ensure!(self.precision.is_none(), "the search has its own end; leave out --precision");
        let options = Options { is_for_logins: true, ..self.options(output) };
        let outlook = |_: &Plan| "The search starts from these minimums.".to_owned();
        let Some(plan) = self.plan(selections, options, outlook, output)? else { return Ok(None) };
        Ok(Some(with_spinner("Searching", |progress| plan.time_logins(next, progress))?))
    }

    /// As `measure`, for an installed program. Of one that is missing, the rows say so.
    pub(crate) fn time_program(
        &self,
        purpose: &'static Purpose,
        program: BackendSpec,
        cases: &[Case],
        output: &Output,
    ) -> Result<Option<Results>> {
        stop_gently_on_signals()?;
        let run = ProgramRun::new(purpose, program, self.options(output))?;
        if self.dry_run && run.is_installed() {
            let (rows, count) = (cases.iter().map(|case| (case, None)), cases.len());
            output.print(&::report::of_plan(rows, format!("Cases to try: {count}.")), None)?;
            return Ok(None);
        }
        let is_rough = |results: &Results| {
            self.precision.is_some_and(|share| !open::less_precise_than(results, share).is_empty())
        };
        let mut results =
            with_spinner("Measuring", |progress| run.time(cases, &is_rough, progress))?;
        results.warnings.extend(self.precision.and_then(|share| shortfall(&results, share)));
        Ok(Some(results))
    }

    fn options(&self, output: &Output) -> Options {
        Options {
            label: self.label.clone(),
            seed: self.seed,
            time: self.time,
            timeout: self.wait.timeout,
            memory_bytes: self.memory,
            patience: self.patience,
            command: output.command_line(),
            ..Options::default()
        }
    }

    /// `None` after a dry run has printed it.
    fn plan(
        &self,
        selections: &[Selection],
        options: Options,
        outlook: fn(&Plan) -> String,
        output: &Output,
    ) -> Result<Option<Plan>> {
        stop_gently_on_signals()?;
        let plan = Plan::new(selections, options)?;
        plan.warnings().iter().for_each(|warning| exit::warn(warning));
        if self.dry_run {
            output.print(&::report::of_plan(plan.cases(), outlook(&plan)), None)?;
            return Ok(None);
        }
        if cfg!(debug_assertions) {
            exit::warn(::report::DEBUG_BUILD);
        }
        Ok(Some(plan))
    }
}

fn with_spinner<T>(doing: &str, work: impl FnOnce(&mut dyn FnMut(&Case)) -> T) -> Result<T> {
    let style = ProgressStyle::with_template(&format!("{doing}, {{elapsed}} gone  {{wide_msg}}"))?;
    let bar = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(work(&mut |case| bar.set_message(in_one_line(case))))
}

fn in_one_line(case: &Case) -> String {
    case.to_string().replace(char::is_control, " ")
}

fn shortfall(results: &Results, precision: f64) -> Option<String> {
    let summaries = results.summaries();
    let rough = summaries.iter().flatten().filter(|it| open::is_rough(it, precision)).count();
    (rough > 0).then(|| {
        format!(
            "{rough} of the {} cases are known less closely than --precision asks. More --time may \
             help, unless other programs keep disturbing them.",
            summaries.len()
        )
    })
}

/// Ctrl-C and `kill` then end the workers and remove the temporary files before the program exits.
pub(crate) fn stop_gently_on_signals() -> Result<()> {
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    host::respecting_nohup(|| ctrlc::set_handler(measure::interrupt))
        .context("cannot start the thread that watches for Ctrl-C; see `ulimit -u`")
}

/// The exit code of a run.
pub(crate) fn ending(results: &Results) -> Exit {
    if measure::interrupted() {
        Exit::Interrupted
    } else if results.has_faults() {
        Exit::Fault
    } else if !results.has_findings() {
        exit::tell(&format!("error: nothing could be measured: {}", why_nothing(results)));
        Exit::Fault
    } else {
        Exit::Done
    }
}

/// What one backend lacks is no cause where another would have been measured, given the time.
fn why_nothing(results: &Results) -> String {
    if results.stopped_by == Some(Stop::Time) {
        return format!("{}; raise --time", Stop::Time.cause());
    }
    let of_cases = results.cases.iter().filter_map(|row| row.outcome.reason());
    let of_modes = results.modes.iter().filter_map(|row| row.outcome.reason());
    let mut reasons = of_cases.chain(of_modes).unique().peekable();
    if reasons.peek().is_none() {
        return "no backend was found".into();
    }
    let shown = reasons.by_ref().take(REASONS_SHOWN).join("\n  ");
    match reasons.count() {
        0 => shown,
        more => format!("{shown}\n  and {more} more, which `--table cases` shows"),
    }
}

fn outlook(plan: &Plan) -> String {
    let count = plan.cases_to_try();
    let waves = match plan.waves() {
        0 | 1 => String::new(),
        waves => format!(" in {waves} waves"),
    };
    let time = HumanDuration(plan.estimate().max(Duration::from_secs(1)));
    format!("Cases to try: {count}{waves}. Estimate: roughly {time}.")
}
