//! The study file: reads it, and finds its mistakes before anything is measured.

mod claim;
mod experiment;
mod lines;
mod published;
mod words;

pub use experiment::cases_of;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use crate::words::{Algorithms, Time, Typed, ids};
use lines::Lines;
use results::study::{Experiment, Layout, Study};
use results::{Case, MAX_CASES, read_text};
use selection::Selection;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_TABLES: usize = 200;

/// A study that is still to be run.
#[derive(Clone, Debug)]
pub struct StudyFile {
    /// Its experiments have no cases yet.
    pub study: Study,
    /// What to measure, an algorithm at a time, each with its place in the study's experiments.
    pub parts: Vec<(usize, Selection)>,
    /// The budget of a run that is given no other.
    pub time: Option<Duration>,
}

/// A study for `cipherbench study`.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemas", schemars(title = "cipherbench study"))]
struct Keys {
    title: String,
    /// Whose work it is, and where it appeared.
    #[serde(default)]
    credit: String,
    /// Where the replay departs from the original.
    #[serde(default)]
    notes: Vec<String>,
    /// The time budget, such as 2m, where `--time` gives no other.
    time: Option<Typed<Time>>,
    /// Lead the report with the speeds as another tool shows them.
    layout: Option<Typed<Layout>>,
    /// Algorithms that are not measured, but whose facts the report should give too.
    #[serde(default)]
    describe: Vec<Typed<Algorithms>>,
    #[cfg_attr(feature = "schemas", schemars(with = "Vec<experiment::Keys>", length(min = 1)))]
    experiment: Vec<Spanned<experiment::Keys>>,
    #[serde(default)]
    #[cfg_attr(feature = "schemas", schemars(with = "Vec<published::Keys>"))]
    published: Vec<Spanned<published::Keys>>,
    #[serde(default)]
    #[cfg_attr(feature = "schemas", schemars(with = "Vec<claim::Keys>"))]
    claim: Vec<Spanned<claim::Keys>>,
}

impl StudyFile {
    #[inline]
    pub fn read(path: &Path) -> Result<Self> {
        read_text(path, MAX_FILE_BYTES)
            .and_then(|text| Self::parse(&text, path.parent().unwrap_or(Path::new(""))))
            .with_context(|| format!("cannot read the study {path:?}"))
    }

    /// The paths in `text` are relative to `folder`.
    // Inline, so that the bulky TOML code is compiled with its caller, at less cost than here.
    #[inline]
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let lines = Lines(text);
        let keys: Keys = toml::from_str(text).map_err(|error| {
            anyhow!("{}: {}", lines.at(error.span().unwrap_or_default().start), error.message())
        })?;
        ensure!(!keys.title.trim().is_empty(), "its `title` is empty");
        ensure!(!keys.experiment.is_empty(), "it needs an [[experiment]]");
        ensure!(
            keys.experiment.len() + keys.published.len() + keys.claim.len() <= MAX_TABLES,
            "it is past the limit of {MAX_TABLES} experiments, tables and claims"
        );
        let Keys { title, credit, notes, .. } = keys;
        let layout = keys.layout.map(|layout| layout.0);
        let study = Study { title, credit, notes, layout, ..Study::default() };
        let mut file = Self { study, parts: Vec::new(), time: keys.time.map(|time| time.0.0) };
        let mut cases = Vec::new();
        for table in &keys.experiment {
            file.add(table.as_ref(), folder, &mut cases).with_context(|| lines.of(table))?;
        }
        let cases = cases.into_iter().unique().collect_vec();
        let measured = file.parts.iter().flat_map(|(_, part)| part.algorithms.clone());
        file.study.algorithms = measured.chain(ids(&keys.describe)).unique().collect();
        file.study.published = published::figures(&keys.published, &cases, lines)?;
        let experiments = cases.iter().map(|(place, case)| (place, case)).into_group_map();
        let experiments = experiments.into_values().collect_vec();
        for table in &keys.claim {
            let claim = table.as_ref().claim(&experiments).with_context(|| lines.of(table))?;
            file.study.claims.push(claim);
        }
        Ok(file)
    }

    /// The JSON Schema of the file, for editors.
    #[cfg(feature = "schemas")]
    pub fn schema() -> String {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        format!("{:#}\n", generator.into_root_schema_for::<Keys>().as_value())
    }

    fn add(
        &mut self,
        keys: &experiment::Keys,
        folder: &Path,
        cases: &mut Vec<(usize, Case)>,
    ) -> Result<()> {
        let (experiments, name) = (&mut self.study.experiments, keys.name()?);
        let place = experiments.iter().position(|known| known.name == name).unwrap_or_else(|| {
            experiments.push(Experiment { name: name.into(), cases: Vec::new() });
            experiments.len() - 1
        });
        for part in keys.parts(folder)? {
            let labels = part.backends.iter().map(|spec| spec.short_label()).collect_vec();
            for case in cases_of(&part, &labels)?.take(MAX_CASES + 1) {
                ensure!(cases.len() < MAX_CASES, "that is more than the limit of 100,000 cases");
                cases.push((place, case));
            }
            self.parts.push((place, part));
        }
        Ok(())
    }
}
