//! The figures that the results file and the `cases` table give for a case.

use serde::Serialize;

/// The figures of the `cases` table. What is missing is null, never 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Summary {
    pub basis: Basis,
    pub ns_per_call: f64,
    pub ns_low: Option<f64>,
    pub ns_high: Option<f64>,
    pub bytes_per_second: Option<f64>,
    pub calls_per_second: f64,
    pub observed_ns_per_call: f64,
    /// `ALGORITHM/BACKEND` of the row that `ratio` is against.
    pub baseline: Option<String>,
    pub ratio: Option<f64>,
    pub ratio_low: Option<f64>,
    pub ratio_high: Option<f64>,
    pub verdict: Option<Verdict>,
    /// Encryption speed over decryption speed, on both rows of the pair.
    pub speed_ratio: Option<f64>,
    pub cycles_per_call: Option<f64>,
    pub cycles_source: Option<CyclesSource>,
    pub cpu_ns_per_call: Option<f64>,
    pub user_ns_per_call: Option<f64>,
    pub system_ns_per_call: Option<f64>,
    pub peak_memory_bytes: Option<u64>,
    pub joules_per_call: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum CyclesSource {
    /// The processor's own counter.
    Counter,
    /// Time, at the clock rate that the probe saw.
    Probe,
}

/// How a figure was made from the samples. Each lets in more of the machine's noise than the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[derive(strum::Display, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// What the code costs with the core to itself.
    Quiet,
    /// The least disturbed batch, where the probe could not vouch for any.
    Fastest,
    /// What it cost in the median pass, with neighbours.
    Typical,
    /// What it cost here and now, with neighbours, stalls and garbage collection.
    Observed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Faster,
    Slower,
    Equivalent,
    Inconclusive,
    Baseline,
}
