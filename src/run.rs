//! `cipherbench run`

use std::path::PathBuf;
use std::time::Duration;

use ::report::{RESULT_TABLES, Shown};
use analysis::compare::Comparison;
use analysis::open;
use anyhow::Result;
use results::{Data, Operation, Results, Scope};
use selection::{ParameterChoice, Selection, parse_size};

use crate::exit::Exit;
use crate::flags::{Backends, List, one_of};
use crate::gate::Gate;
use crate::measuring::{self, Measuring, Question, each_alone};
use crate::output::{Output, Speeds};
use crate::tour;

/// The tour is a first look, and should end in about ten seconds on the busiest machine.
const TOUR_PATIENCE: Duration = Duration::from_secs(2);

/// Measure algorithms; without any, find what to use on this machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench run
  cipherbench run 'aes-128-*' --size 64,16KiB,1MB --backend openssl,ring
  cipherbench run aes-256-gcm aes-256-cbc --file photo.jpg --scope file -o report.html
  cipherbench run aes-128-gcm --backend java --scope call,setup,cold,process
  cipherbench run aes-128-ctr --size 256MiB --threads 1,2
  cipherbench run x25519 ml-kem-768 --format csv
  cipherbench run argon2id --param memory=19MiB,64MiB,256MiB --param iterations=2,3
  cipherbench run aead --backend old=openssl,new=aws-lc --baseline old --fail-if-slower 5%")]
#[command(mut_arg("fail_if_slower", |flag| flag.requires("baseline")))]
pub(crate) struct Args {
    /// Ids, globs, kinds or other tools' names: aes-256-gcm, 'aes-128-*', aead, RS256 (see `cipherbench list algorithms`)
    #[arg(value_name = "ALGORITHM", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// Operations [default: all that each algorithm has]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Operation>())]
    op: Vec<Operation>,
    /// Message sizes; KB is 1000 bytes, and KiB or K is 1024 [default: 64,1KiB,16KiB]
    #[arg(long, allow_negative_numbers = true, value_parser = List::sizes)]
    size: Vec<List<u64>>,
    /// What generated messages hold
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Data>())]
    data: Data,
    /// A file of your own as the message, in place of sizes; it is only ever read
    #[arg(long, conflicts_with_all = ["size", "data"])]
    file: Vec<PathBuf>,
    /// Associated data for each message of an AEAD
    #[arg(long, value_name = "SIZE", default_value = "0", value_parser = parse_size)]
    aad: u64,
    /// Feed each message in pieces of this size; at file scope this streams
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    chunk: Option<u64>,
    /// What is on the clock [default: call]
    ///
    /// Each scope adds to the one before: call is one message under a ready key, setup adds the key
    /// schedule, read the reading of a file, file the writing of one, cold is a process's first
    /// call, and process runs from launch to exit.
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Scope>())]
    scope: Vec<Scope>,
    /// Split one message over this many threads, where its mode allows
    #[arg(long, value_name = "N", value_parser = List::counts)]
    threads: Vec<List<u32>>,
    /// Run this many processes at once, each on its own messages
    #[arg(long, value_name = "N", value_parser = List::counts)]
    jobs: Vec<List<u32>>,
    /// Costs of the password hashes that have this parameter [repeatable] [default: OWASP's minimums]
    ///
    /// argon2id has memory (a size) or memory_kib, iterations and lanes; scrypt has n, r and p; bcrypt
    /// has cost; and PBKDF2 has iterations. Every combination is a case.
    #[arg(long, value_name = "NAME=V1,V2")]
    param: Vec<ParameterChoice>,
    #[command(flatten)]
    backends: Backends,
    /// A backend's label, or an algorithm, to set the others against [default: the fastest]
    #[arg(long)]
    baseline: Option<String>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    speeds: Speeds,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&RESULT_TABLES, &args.file)?;
    let margin = args.gate.fail_if_slower;
    let open_cases = |results: &Results| match margin {
        Some(margin) => each_alone(open::at_the_gate(results, margin)),
        None => each_alone(open::against_baseline(results)),
    };
    let question = Question {
        is_study: false,
        baseline: args.baseline.as_deref(),
        open_cases: args.baseline.is_some().then_some(&open_cases),
        is_gate: margin.is_some(),
    };
    let asked = args.selection();
    // Any flag that says how to measure asks for those figures, and not for advice.
    let as_usual = Selection { backends: asked.backends.clone(), ..Selection::default() };
    let is_tour = asked == as_usual && args.baseline.is_none();
    let measuring = match is_tour {
        true => args.measuring.waiting_at_most(TOUR_PATIENCE),
        false => args.measuring.clone(),
    };
    let selections =
        if args.algorithms.is_empty() { tour::selections(&asked) } else { vec![asked] };
    let measured = measuring.measure(&selections, question, &args.output)?;
    let Some(results) = measured else { return Ok(Exit::Done) };
    args.output.emit_run(&results, |results| {
        if is_tour {
            return tour::document(results, args.speeds.unit);
        }
        let mut document = ::report::of_results(std::slice::from_ref(results), args.speeds.unit);
        if let Some(margin) = margin {
            let section = ::report::race_section(&Comparison::race(results, margin));
            // A page is read from the top, and a terminal from the bottom.
            document.sections.insert(0, section.clone().on_pages());
            document.sections.push(section.shown(Shown::InTerminal));
        }
        document
    })?;
    let is_sound = !measure::interrupted() && !results.has_faults();
    Ok(match margin.filter(|_| is_sound) {
        Some(margin) => args.gate.ending(&Comparison::race(&results, margin)),
        None => measuring::ending(&results),
    })
}

impl Args {
    fn selection(&self) -> Selection {
        Selection {
            algorithms: crate::names::announced(&self.algorithms),
            operations: self.op.clone(),
            sizes: List::joined(&self.size),
            data: self.data,
            files: self.file.clone(),
            aad_bytes: self.aad,
            chunk_bytes: self.chunk,
            scopes: self.scope.clone(),
            threads: List::joined(&self.threads),
            jobs: List::joined(&self.jobs),
            parameters: self.param.clone(),
            backends: self.backends.specs(),
            precedence: 0,
        }
    }
}
