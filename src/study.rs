//! `cipherbench study`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ::report::{Block, Cell, Document, RESULT_TABLES, Section, Table};
use anyhow::{Result, bail};
use catalogue::{Algorithm, Headline};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use measure::{BackendSet, Fault};
use results::study::Study;
use results::{Case, Results, Settings, Stop};
use selection::{BackendSpec, Selection};
use study_file::{StudyFile, cases_of};

use crate::exit::{self, Exit};
use crate::flags::{Backends, List};
use crate::measuring::{self, Measuring, Question};
use crate::output::{Output, Speeds};

static STUDIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/studies");

/// Replay a published study, or one of your own, and judge its claims
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench study aes-modes -o report.html -o results.json
  cipherbench study aes-modes --published
  cipherbench study cbc-vs-gcm --file photo.jpg --file film.mp4 --time 60s
  cipherbench study mine.toml --table claims --format csv")]
pub(crate) struct Args {
    /// A name from `cipherbench list studies`, or a study file
    #[arg(value_name = "STUDY")]
    study: PathBuf,
    /// Analyse the published figures alone, and measure nothing
    #[arg(long, conflicts_with_all = ["size", "file", "lists", "Measuring"])]
    published: bool,
    /// Message sizes in place of the study's; public-key algorithms keep theirs
    #[arg(long, allow_negative_numbers = true, value_parser = List::sizes)]
    size: Vec<List<u64>>,
    /// A file of your own in place of the study's messages [repeatable]
    #[arg(long, conflicts_with = "size")]
    file: Vec<PathBuf>,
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
    let StudyFile { study, parts, time } = find(&args.study)?;
    let files = parts.iter().flat_map(|(_, part)| &part.files).chain(&args.file);
    let inputs = files.chain([&args.study]).unique().cloned().collect_vec();
    args.output.check(&RESULT_TABLES, &inputs)?;
    let report_on =
        |results: &Results| ::report::of_results(std::slice::from_ref(results), args.speeds.unit);
    if args.published {
        let results = unmeasured(study, args.output.command_line())?;
        args.output.emit(&report_on(&results), Some(&results))?;
        return Ok(Exit::Done);
    }
    let flags = args.measuring.with_default_time(time);
    let Some(results) = replay(study, parts, &flags, args)? else { return Ok(Exit::Done) };
    args.output.emit_run(&results, report_on)?;
    Ok(measuring::ending(&results))
}

pub(crate) fn list() -> Result<Document> {
    let mut table = Table::new(["id", "title", "credit", "claims", "published_figures"]);
    for (name, text) in built_in() {
        let study = StudyFile::parse(text, Path::new(""))?.study;
        let counts = [study.claims.len(), study.published.len()].map(Cell::from);
        table.push([name, &study.title, &study.credit].map(Cell::text).into_iter().chain(counts));
    }
    let view = table.clone().without("credit").without("published_figures");
    let how = "`cipherbench study ID` replays one.".into();
    let sections = vec![Section::new("", [Block::Table(view), Block::Note(how)])];
    Ok(Document { title: "Studies".into(), sections, data: vec![("list", table)] })
}

/// Each study's name and text.
fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = STUDIES.files();
    files.filter_map(|file| file.path().to_str()?.strip_suffix(".toml").zip(file.contents_utf8()))
}

fn find(path: &Path) -> Result<StudyFile> {
    let typed = path.to_string_lossy();
    if let Some((_, text)) = built_in().find(|(name, _)| name.eq_ignore_ascii_case(typed.trim())) {
        return StudyFile::parse(text, Path::new(""));
    }
    if !path.exists() && path.extension().is_none() {
        let hint = catalogue::closest(&typed, built_in().map(|(name, _)| name))
            .map_or_else(String::new, |name| format!("did you mean `{name}`? "));
        bail!("unknown study {typed:?}\n  {hint}`cipherbench list studies` shows all of them");
    }
    StudyFile::read(path)
}

fn unmeasured(study: Study, command: Vec<String>) -> Result<Results> {
    if study.published.is_empty() {
        bail!("this study has no published figures\n  leave out --published to measure it");
    }
    let settings = Settings { command, ..Settings::default() };
    let mut results = Results::new(Default::default(), settings);
    results.study = Some(study);
    Ok(results)
}

/// The results, or `None` after a dry run.
fn replay(
    mut study: Study,
    mut parts: Vec<(usize, Selection)>,
    measuring: &Measuring,
    args: &Args,
) -> Result<Option<Results>> {
    parts.iter_mut().for_each(|(_, part)| args.overrule(part));
    let wanted = assign_backends(&mut study, &mut parts, measuring)?;
    study.stand_ins.iter().for_each(|text| exit::warn(text));
    let selections = parts.into_iter().map(|(_, part)| part).collect_vec();
    let placed = |results: &Results| {
        let mut study = study.clone();
        for (place, experiment) in study.experiments.iter_mut().enumerate() {
            let is_own = |case: &Case| {
                wanted.contains(&(place, Case { bytes: case.bytes, ..case.series() }))
            };
            experiment.cases = results.cases.iter().positions(|row| is_own(&row.case)).collect();
        }
        study
    };
    let open = |results: &Results| analysis::study::open_cases(&placed(results), results);
    let question = Question { is_study: true, ..Question::of(&open) };
    let measured = measuring.measure(&selections, question, &args.output)?;
    let Some(mut results) = measured else { return Ok(None) };
    let study = placed(&results);
    let modes = study.claims.iter().flat_map(|claim| claim.modes()).unique().cloned().collect_vec();
    if !modes.is_empty() && !measure::interrupted() {
        let tried = measure::mode_experiments(&modes, &[], None, &Default::default())?;
        let backends = results.backends.into_iter().chain(tried.backends);
        results.backends = backends.unique_by(|backend| backend.label.clone()).collect();
        results.modes = tried.modes;
    }
    if measure::interrupted() {
        results.end(Some(Stop::Interrupt));
    }
    results.study = Some(study);
    Ok(Some(results))
}

impl Args {
    fn overrule(&self, part: &mut Selection) {
        let has_messages = !self.size.is_empty() || !self.file.is_empty();
        if has_messages && algorithm(part).kind.headline() == Headline::Throughput {
            (part.sizes, part.files) = (List::joined(&self.size), self.file.clone());
        }
        let backends = self.backends.specs();
        if !backends.is_empty() && !is_on_device(part) {
            part.backends = backends;
        }
    }
}

/// A claim about a device must not be judged on anything else.
fn is_on_device(part: &Selection) -> bool {
    part.backends.iter().all(BackendSpec::is_device)
}

fn algorithm(part: &Selection) -> &'static Algorithm {
    catalogue::find(&part.algorithms[0]).expect("a part is one algorithm of the catalogue")
}

/// Gives each part backends that have its algorithm. Returns the cases, each with its experiment.
fn assign_backends(
    study: &mut Study,
    parts: &mut [(usize, Selection)],
    flags: &Measuring,
) -> Result<HashSet<(usize, Case)>> {
    measuring::stop_gently_on_signals()?;
    let specs = parts.iter().flat_map(|(_, part)| part.backends.clone()).collect_vec();
    let backends = flags.backends(&specs)?;
    let labels = |specs: &[BackendSpec]| {
        backends.chosen(specs).iter().map(|b| b.label.clone()).collect_vec()
    };
    let (mut cases, mut swaps) = (HashSet::new(), Vec::new());
    for (place, part) in parts {
        if let Some((spec, why)) = stand_in(&backends, part) {
            let own = labels(&std::mem::replace(&mut part.backends, vec![spec])).join(", ");
            swaps.push(((labels(&part.backends).concat(), own, why), &algorithm(part).id));
        }
        cases.extend(cases_of(part, &labels(&part.backends))?.map(|case| (*place, case)));
    }
    for ((stand_in, own, why), ids) in swaps.into_iter().into_group_map().into_iter().sorted() {
        let ids = ids.into_iter().unique().join(", ");
        study.stand_ins.push(format!("{stand_in} stands in for {own} on {ids}: {why}"));
    }
    Ok(cases)
}

/// A built-in backend and the reason for it, if none of the part's own has its algorithm. One
/// that gives wrong answers stays, so that the report shows the fault.
fn stand_in(backends: &BackendSet, part: &Selection) -> Option<(BackendSpec, String)> {
    let algorithm =
        Some(algorithm(part)).filter(|row| row.unmeasurable.is_none() && !is_on_device(part))?;
    let lacks = |backend: &measure::Backend| match backend.prove(algorithm) {
        // Without the quoted output of a command, which would swamp the top of the report.
        Err(why @ Fault::Unsupported(_)) => why.reason().split(" (`").next().map(String::from),
        _ => None,
    };
    let reasons: Vec<_> =
        backends.chosen(&part.backends).into_iter().map(lacks).collect::<Option<_>>()?;
    let specs =
        backends.witnesses(algorithm).map(|backend| BackendSpec::named(&backend.record().name));
    specs.into_iter().find(|spec| backends.find(spec).is_some()).zip(reasons.into_iter().next())
}
