//! What was gathered for a measured case: its samples, and its costs other than time.

use protocol::{Step, Steps};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Measurement {
    /// The backend that confirmed the timed output, or `vectors` where no other has the algorithm.
    pub checked_by: String,
    /// The library call that was timed, in the worker's words.
    #[serde(default)]
    pub api: String,
    /// What the API makes each call pay for: `copies`, `allocates`, `rekeys`, `parses`.
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default)]
    pub work: Work,
    /// How often the run looked at these samples to decide whether to take more.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub looks: u8,
    /// One for each pass, and never none.
    pub samples: Vec<Sample>,
    #[serde(default)]
    pub resources: Resources,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_bytes: Option<SentBytes>,
    #[serde(skip)]
    pub from_rivals: FromRivals,
}

/// In new processes, what a case's rivals tell of its launches. It is not stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FromRivals {
    /// What a write takes that does not stall.
    pub(crate) usual_write_ns: Option<u64>,
    /// The factor that takes its median launch to one that was as disturbed as those of all rivals.
    pub(crate) scale: Option<f64>,
    /// The same for the cipher's step.
    pub(crate) cipher_scale: Option<f64>,
}

impl FromRivals {
    pub(crate) fn of_step(self, step: Step) -> Self {
        let scale = if step == Step::Cipher { self.cipher_scale } else { self.scale };
        Self { scale, ..Self::default() }
    }
}

/// What each end of a handshake sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct SentBytes {
    pub client: u64,
    pub server: u64,
}

/// Why one call's time differs from the next, which decides the estimate that suits it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    /// Each call does the same, so a slower one was disturbed.
    #[default]
    Steady,
    /// Each call is in a new process, and a fast one is luck.
    NewProcess,
    /// Calls do a random amount of work, so only their mean has a meaning.
    Random,
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

/// One pass's batches of one case. Its processes were new, so samples are independent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Sample {
    /// Samples of one file that have the same number shared their rounds.
    pub pass: u32,
    /// The timed calls in each batch, over all jobs.
    pub calls: u64,
    /// The batches of the fixed rounds, whatever the machine was doing. Never empty.
    pub observed_ns: Vec<u64>,
    /// The fastest of all its batches, less the time for which the system kept it off its core.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fastest_ns: Option<u64>,
    /// The batches with a quiet probe on both sides, less that time too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quiet_ns: Vec<u64>,
    /// The same batches in cycles, at the clock rate that their probes saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quiet_cycles: Vec<u64>,
    /// Where the worker timed them, the steps of each observed batch: the nanoseconds of `read`,
    /// `setup`, `cipher` and `write`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observed_steps: Vec<Steps>,
    /// The same for each quiet batch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quiet_steps: Vec<Steps>,
    /// Batches that only copied the message between the same buffers, as a ceiling. On a device, they
    /// copied it there and back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memcpy_ns: Vec<u64>,
    /// On a device, the least time that a batch spent in its kernel, by the device's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kernel_ns: Option<u64>,
    /// The median clock rate during the pass, where the worker was pinned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_khz: Option<u64>,
    /// The same for the quiet batches alone, since a neighbour can slow the clock too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiet_clock_khz: Option<u64>,
    /// How much neighbours slowed the probe around the observed batches, in thousandths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowdown_permille: Option<u32>,
}

/// Costs other than time. Each is null where it could not be measured.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Resources {
    pub cpu: Option<CpuTime>,
    /// The most that a fresh process held, less its size when idle, over all jobs. At `process`
    /// scope nothing is taken off.
    pub peak_memory_bytes: Option<u64>,
    /// From the hardware counter.
    pub cycles: Option<Counted>,
    /// Microjoules drawn by the whole processor package, less its idle draw.
    pub energy: Option<Counted>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct CpuTime {
    pub calls: u64,
    pub total_ns: u64,
    /// The part of the total spent in the kernel; null where the kernel took no sample of it.
    pub system_ns: Option<u64>,
    /// How long those calls took, less the time for which the system kept them off their core.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall_ns: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Counted {
    pub calls: u64,
    pub total: u64,
}

impl Counted {
    pub fn per_call(self) -> Option<f64> {
        (self.calls > 0).then(|| self.total as f64 / self.calls as f64)
    }
}
