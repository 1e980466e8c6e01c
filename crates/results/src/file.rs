//! The results file.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::case::Outcome;
use crate::privacy::{shareable, shareable_setting};
use crate::rivals::learn_from_rivals;
use crate::{Backend, METHOD, ModeExperiment, Record, Sample, read_text};

const FORMAT: &str = "cipherbench-results";
const VERSION: u32 = 2;
/// The most cases in a run.
pub const MAX_CASES: usize = 100_000;
/// Over 20 KB for each, which is several times what the usual passes of a case take.
const MAX_FILE_BYTES: u64 = 2 << 30;

/// All that a run found. Every report can be rebuilt from it. Readers ignore unknown keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemas", schemars(title = "cipherbench results"))]
pub struct Results {
    /// Always `cipherbench-results`.
    pub format: String,
    /// The version of this layout.
    pub version: u32,
    /// The version of the way of measuring.
    pub method: u32,
    pub tool: Tool,
    /// False if the run was interrupted, or its time ran out before every case was measured.
    pub complete: bool,
    /// Why it is not complete. Files of the first release do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<Stop>,
    /// What a reader should know about how the run went, in sentences.
    #[serde(default)]
    pub warnings: Vec<String>,
    pub machine: Machine,
    pub settings: Settings,
    pub backends: Vec<Backend>,
    pub cases: Vec<Record>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<ModeExperiment>,
    /// The study that the run replayed, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub study: Option<crate::study::Study>,
}

/// What ended a run early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Interrupt,
    Time,
}

impl Stop {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Interrupt => "the run was interrupted",
            Self::Time => "the time budget ran out",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Tool {
    pub version: String,
    /// `release`, or `debug`, in which the built-in backends are far too slow.
    pub profile: String,
    /// The `RUSTFLAGS` and `CFLAGS` of the build, with `…` for paths and secrets.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub build_flags: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Machine {
    /// The user's name for it, or else the processor's.
    pub label: String,
    pub processor: String,
    pub architecture: String,
    /// The instruction sets that matter to cryptography.
    pub features: Vec<String>,
    /// The cores that the run was allowed to use.
    pub cores: u32,
    pub caches: Vec<Cache>,
    pub memory_bytes: u64,
    pub os: String,
    /// Linux's mode for transparent huge pages: `always`, `madvise` or `never`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub huge_pages: Option<String>,
    pub virtualised: Option<bool>,
    /// The share of probes, from 0 to 1, that found a neighbour on the core.
    pub busy_share: Option<f64>,
    /// The share of the timed calls' time for which the system kept them off their core.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_share: Option<f64>,
    /// The cores' worth of time that a cgroup allowed the run, if it set a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_quota_cores: Option<f64>,
    pub missing: Missing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Cache {
    pub name: String,
    pub bytes: u64,
}

/// Why an instrument could not be used; null for those that could.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Missing {
    pub probe: Option<String>,
    pub cycle_counter: Option<String>,
    pub energy: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Settings {
    /// The arguments that repeat the run, with paths cut to their last part.
    pub command: Vec<String>,
    /// When the run began, in UTC, as RFC 3339 has it.
    pub started: String,
    pub elapsed_ms: u64,
    pub seed: u64,
    /// A backend's label or an algorithm's id; null for the fastest row of each contest.
    pub baseline: Option<String>,
    pub time_ms: Option<u64>,
    pub timeout_ms: Option<u64>,
    pub memory_bytes: u64,
}

impl Settings {
    /// When the run began, if the file says.
    pub fn start(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(&self.started).ok()
    }
}

impl Results {
    /// A complete run that has no cases yet.
    pub fn new(machine: Machine, settings: Settings) -> Self {
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" }.into();
        let build_flags = shareable_setting(env!("BUILD_FLAGS"));
        Self {
            format: FORMAT.into(),
            version: VERSION,
            method: METHOD,
            tool: Tool { version: env!("CARGO_PKG_VERSION").into(), profile, build_flags },
            complete: true,
            stopped_by: None,
            warnings: Vec::new(),
            machine,
            settings,
            backends: Vec::new(),
            cases: Vec::new(),
            modes: Vec::new(),
            study: None,
        }
    }

    pub fn set_cases(&mut self, cases: Vec<Record>) {
        self.cases = cases;
        learn_from_rivals(&mut self.cases);
    }

    /// Marks the run as incomplete, if something stopped it.
    pub fn end(&mut self, stopped_by: Option<Stop>) {
        (self.complete, self.stopped_by) = (stopped_by.is_none(), stopped_by);
    }

    pub fn read(path: &Path) -> Result<Self> {
        read_text(path, MAX_FILE_BYTES)
            .and_then(|text| Self::from_json(&text))
            .with_context(|| format!("cannot read the results file {path:?}"))
    }

    pub fn from_json(text: &str) -> Result<Self> {
        check_header(text)?;
        let mut results: Self = serde_json::from_str(text).context("it is damaged")?;
        if results.version < VERSION {
            results.cases.iter_mut().for_each(crate::migration::from_version_1);
            results.version = VERSION;
        }
        for row in &results.cases {
            let usable = |samples: &[Sample]| !samples.is_empty() && samples.iter().all(is_usable);
            let sound = row.measurement().is_none_or(|measured| usable(&measured.samples));
            ensure!(sound, "it is damaged: {:?} has missing or zero times", row.case.to_string());
        }
        if let Some(case) = results.cases.iter().map(|row| &row.case).duplicates().next() {
            bail!("it is damaged: {:?} is there twice", case.to_string());
        }
        learn_from_rivals(&mut results.cases);
        Ok(results)
    }

    // Inline, so that its bulky code is compiled with its caller, at less cost than here.
    #[inline]
    pub fn to_json(&self) -> String {
        let mut file = self.clone();
        for (row, summary) in file.cases.iter_mut().zip(self.summaries()) {
            row.summary = summary;
        }
        serde_json::to_string(&file).expect("results are plain data") + "\n"
    }

    /// The JSON Schema of the file.
    #[cfg(feature = "schemas")]
    pub fn schema() -> String {
        let generator =
            schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
        format!("{:#}\n", generator.into_root_schema_for::<Self>().as_value())
    }

    /// A copy to be stored, without folders or secrets in what workers and runtimes said.
    pub fn shareable(&self) -> Self {
        let mut copy = self.clone();
        let mut texts: Vec<_> = copy.warnings.iter_mut().collect();
        for row in &mut copy.cases {
            match &mut row.outcome {
                Outcome::Measured(measured) => {
                    texts.push(&mut measured.api);
                    texts.extend(&mut measured.notes);
                }
                other => texts.extend(other.reason_mut()),
            }
        }
        texts.extend(copy.modes.iter_mut().filter_map(|row| row.outcome.reason_mut()));
        for Backend { library, version, provider, runtime, .. } in &mut copy.backends {
            texts.extend([library, version, provider, runtime]);
        }
        texts.extend(copy.study.iter_mut().flat_map(|study| &mut study.stand_ins));
        texts.into_iter().for_each(|text| *text = shareable(text));
        copy
    }

    /// Whether any case or experiment was measured, wrong or failed.
    pub fn has_findings(&self) -> bool {
        self.cases.iter().any(|row| is_finding(&row.outcome))
            || self.modes.iter().any(|row| is_finding(&row.outcome))
    }

    /// Whether any case or experiment was wrong or failed.
    pub fn has_faults(&self) -> bool {
        self.cases.iter().any(|row| row.outcome.is_fault())
            || self.modes.iter().any(|row| row.outcome.is_fault())
    }
}

/// A command that could not even be started is mistyped or missing, and says nothing of a library.
fn is_finding<T>(outcome: &Outcome<T>) -> bool {
    match outcome {
        Outcome::Failed { reason } => !reason.starts_with("cannot start "),
        _ => matches!(outcome, Outcome::Measured(_) | Outcome::Wrong { .. }),
    }
}

/// Looks at `format` and `version` alone, since the rest of a newer file may not parse.
fn check_header(text: &str) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Header {
        format: String,
        version: f64,
    }
    let header = match serde_json::from_str::<Header>(text) {
        Err(error) if error.is_eof() => bail!("it is empty or cut short ({error}); copy it again"),
        Err(error) if error.is_syntax() => bail!("it is not JSON ({error})"),
        header => header.unwrap_or_default(),
    };
    ensure!(
        header.format == FORMAT,
        "it is not a results file; `cipherbench run -o results.json` makes one"
    );
    ensure!(
        header.version <= VERSION.into(),
        "it is of version {}, newer than the {VERSION} that this program reads; upgrade cipherbench",
        header.version
    );
    Ok(())
}

fn is_usable(sample: &Sample) -> bool {
    let batches = [&sample.observed_ns, &sample.quiet_ns, &sample.quiet_cycles, &sample.memcpy_ns];
    sample.calls > 0
        && ![sample.clock_khz, sample.quiet_clock_khz, sample.fastest_ns, sample.kernel_ns]
            .contains(&Some(0))
        && !sample.observed_ns.is_empty()
        && sample.quiet_ns.len() == sample.quiet_cycles.len()
        && batches.into_iter().flatten().all(|&value| value > 0)
}
