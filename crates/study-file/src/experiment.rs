//! An `[[experiment]]` of a study file.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, iproduct};
use serde::Deserialize;

use crate::words::{Algorithms, Backend, Size, Typed, Value, ids, untyped};
use results::{Case, Data, Operation, Scope};
use selection::{ParameterChoice, Selection, combinations};

/// What to measure. Every combination is a case.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemas", schemars(rename = "Experiment"))]
pub(crate) struct Keys {
    /// Tables that share a name are one experiment. Claims compare within an experiment.
    name: String,
    /// Ids, globs or kinds.
    algorithms: Vec<Typed<Algorithms>>,
    backends: Vec<Typed<Backend>>,
    /// Default: all that each algorithm has.
    #[serde(default)]
    operations: Vec<Typed<Operation>>,
    #[serde(default)]
    sizes: Vec<Typed<Size>>,
    /// What the messages hold. Default: random.
    #[serde(default)]
    data: Typed<Data>,
    /// Messages in place of sizes, relative to the study file.
    #[serde(default)]
    files: Vec<PathBuf>,
    /// What is on the clock. Default: call.
    #[serde(default)]
    scopes: Vec<Typed<Scope>>,
    /// Associated data for each message of an AEAD.
    #[serde(default)]
    aad: Typed<Size>,
    /// Feed each message in pieces of this size.
    chunk: Option<Typed<Size>>,
    /// Split one message over this many threads.
    #[serde(default)]
    threads: Vec<NonZeroU32>,
    /// Run this many processes at once.
    #[serde(default)]
    jobs: Vec<NonZeroU32>,
    /// Values for the algorithms that have each parameter. Default: the published minimums.
    #[serde(default)]
    parameters: BTreeMap<String, Vec<Typed<Value>>>,
}

impl Keys {
    pub(crate) fn name(&self) -> Result<&str> {
        let name = self.name.trim();
        ensure!(!["", "published"].contains(&name), "the experiment needs a `name` of its own");
        Ok(name)
    }

    /// A selection for each algorithm, with no default left open.
    pub(crate) fn parts(&self, folder: &Path) -> Result<Vec<Selection>> {
        ensure!(!self.algorithms.is_empty(), "`algorithms` is empty");
        ensure!(!self.backends.is_empty(), "`backends` is empty");
        ensure!(
            self.sizes.is_empty() || self.files.is_empty(),
            "give `sizes` or `files`, not both"
        );
        let counts =
            |counts: &[NonZeroU32]| or(counts.iter().map(|count| count.get()).collect(), 1);
        let choice = |(name, values): (&String, &Vec<Typed<Value>>)| {
            ParameterChoice::new(name, values.iter().map(|value| &value.0.0))
        };
        let all = Selection {
            algorithms: Vec::new(),
            operations: untyped(&self.operations),
            sizes: self.sizes.iter().map(|size| size.0.0).collect(),
            data: self.data.0,
            files: self.files.iter().map(|path| folder.join(path)).collect(),
            aad_bytes: self.aad.0.0,
            chunk_bytes: self.chunk.map(|size| size.0.0),
            scopes: or(untyped(&self.scopes), Scope::Call),
            threads: counts(&self.threads),
            jobs: counts(&self.jobs),
            parameters: self.parameters.iter().map(choice).collect(),
            backends: self.backends.iter().map(|backend| backend.0.0.clone()).collect(),
            precedence: 0,
        };
        let rows = ids(&self.algorithms).iter().filter_map(|id| catalogue::find(id)).collect_vec();
        all.parameters.iter().try_for_each(|choice| choice.require_in(&rows))?;
        let parts: Vec<_> = rows.iter().map(|row| part(row, &all)).try_collect()?;
        let is_unused = |op: &&Operation| !parts.iter().any(|part| part.operations.contains(op));
        if let Some(unused) = all.operations.iter().find(is_unused) {
            bail!("none of the experiment's algorithms has the operation `{unused}`");
        }
        Ok(parts)
    }
}

fn or<T>(chosen: Vec<T>, default: T) -> Vec<T> {
    if chosen.is_empty() { vec![default] } else { chosen }
}

fn part(algorithm: &catalogue::Algorithm, all: &Selection) -> Result<Selection> {
    let (id, offered) = (algorithm.id.clone(), algorithm.kind.operations());
    let is_wanted = |op: &Operation| all.operations.is_empty() || all.operations.contains(op);
    let operations = offered.iter().copied().filter(is_wanted).collect_vec();
    ensure!(
        !operations.is_empty(),
        "`{id}` has none of the experiment's operations\n  it has: {}",
        offered.iter().join(", ")
    );
    let has_messages = !all.sizes.is_empty() || !all.files.is_empty();
    ensure!(
        has_messages || !operations.iter().any(|operation| operation.takes_message()),
        "the experiment needs `sizes` or `files` for `{id}`"
    );
    let mut parameters = all.parameters.clone();
    parameters.retain(|choice| choice.applies_to(algorithm));
    combinations(algorithm, &parameters)?;
    Ok(Selection { algorithms: vec![id], operations, parameters, ..all.clone() })
}

/// The cases of a part of a study on these backends. All files have the input [`Case::FILES`].
pub fn cases_of<'p>(
    part: &'p Selection,
    labels: &'p [String],
) -> Result<impl Iterator<Item = Case> + 'p> {
    let mut messages = part.sizes.iter().map(|&b| (b, part.data.to_string())).collect_vec();
    for path in &part.files {
        let facts = path.metadata().with_context(|| format!("cannot read {path:?}"))?;
        messages.push((facts.len(), Case::FILES.into()));
    }
    let work = part.operations.iter().flat_map(move |&operation| {
        let own = if operation.takes_message() { messages.clone() } else { vec![<_>::default()] };
        own.into_iter().map(move |message| (operation, message))
    });
    let mut rows = Vec::new();
    for row in part.algorithms.iter().filter_map(|id| catalogue::find(id)) {
        rows.extend(combinations(row, &part.parameters)?.into_iter().map(|values| (row, values)));
    }
    let all = iproduct!(rows, work, labels, &part.scopes, &part.threads, &part.jobs);
    Ok(all.map(
        |((row, parameters), (operation, (bytes, input)), label, &scope, &threads, &jobs)| Case {
            aad_bytes: if row.kind.takes_aad() { part.aad_bytes } else { 0 },
            chunk_bytes: part.chunk_bytes.filter(|_| row.kind.takes_chunks()),
            input,
            scope,
            threads,
            jobs,
            parameters,
            ..Case::new(&row.id, operation, bytes, label)
        },
    ))
}
