//! The `WHAT` of `opencl:WHAT`: which device, and where the kernel keeps its table.

use std::ptr::null_mut;

use super::api::{self, Api, HOW_TO_GET};
use crate::adapter::ffi::Pointer;
use crate::adapter::refusal::{Result, unsupported};

const TABLE_SPACES: [&str; 3] = ["local", "constant", "global"];
/// More platforms, or devices of one, than any machine has.
const MOST_LISTED: usize = 64;

pub(super) struct Choice {
    /// `gpu`, `cpu` or part of a name, in lower case. Empty for any.
    device: String,
    pub(super) table_space: &'static str,
}

pub(super) struct Found {
    pub(super) id: Pointer,
    kind: u64,
    name: String,
}

impl Choice {
    pub(super) fn read(what: &str) -> Result<Self> {
        let what = what.to_lowercase();
        let (device, tables) = what.split_once('+').unwrap_or((&what, "local-tables"));
        let space = tables.trim().strip_suffix("-tables");
        match TABLE_SPACES.into_iter().find(|&known| Some(known) == space) {
            Some(table_space) => Ok(Self { device: device.trim().into(), table_space }),
            None => unsupported(format!(
                "unknown `+{tables}`; use +local-tables, +constant-tables or +global-tables"
            )),
        }
    }

    /// The first device that fits, with GPUs before others.
    pub(super) fn find(&self, api: &Api) -> Result<Found> {
        let mut all = devices(api)?;
        all.sort_by_key(|device| !device.is(api::DEVICE_TYPE_GPU));
        let fits = |device: &Found| match self.device.as_str() {
            "gpu" => device.is(api::DEVICE_TYPE_GPU),
            "cpu" => device.is(api::DEVICE_TYPE_CPU),
            part => device.name.to_lowercase().contains(part),
        };
        if let Some(place) = all.iter().position(fits) {
            return Ok(all.swap_remove(place));
        }
        let others = all.iter().map(Found::label).collect::<Vec<_>>().join("; ");
        unsupported(match self.device.as_str() {
            _ if all.is_empty() => format!("OpenCL has no device; {HOW_TO_GET}"),
            "gpu" => format!("OpenCL has no GPU here, only {others}"),
            wanted => format!("OpenCL has no device `{wanted}`, only {others}"),
        })
    }
}

impl Found {
    fn is(&self, kind: u64) -> bool {
        self.kind & kind != 0
    }

    pub(super) fn label(&self) -> String {
        match (self.is(api::DEVICE_TYPE_GPU), self.is(api::DEVICE_TYPE_CPU)) {
            (true, _) => format!("the GPU {}", self.name),
            (_, true) => format!("the CPU device {}", self.name),
            _ => format!("the accelerator {}", self.name),
        }
    }
}

fn devices(api: &Api) -> Result<Vec<Found>> {
    // SAFETY: each call is told the room that it has, and is given what an earlier one listed.
    unsafe {
        let platforms = listed(|room, into, count| (api.GetPlatformIDs)(room, into, count));
        let ids = platforms.into_iter().flat_map(|platform| {
            listed(|room, into, count| {
                (api.GetDeviceIDs)(platform, api::DEVICE_TYPE_ALL, room, into, count)
            })
        });
        let describe = |id| {
            let ask = |what, room, into, length| (api.GetDeviceInfo)(id, what, room, into, length);
            let kind = api::number(|room, into| ask(api::DEVICE_TYPE, room, into, null_mut()))?;
            let name = api::text(|room, into, length| ask(api::DEVICE_NAME, room, into, length))?;
            Ok(Found { id, kind, name })
        };
        ids.map(describe).collect()
    }
}

/// Having none is reported as an error.
fn listed(list: impl FnOnce(u32, *mut Pointer, *mut u32) -> i32) -> Vec<Pointer> {
    let (mut ids, mut count) = (vec![null_mut(); MOST_LISTED], 0);
    let status = list(MOST_LISTED as u32, ids.as_mut_ptr(), &mut count);
    ids.truncate(if status == 0 { count as usize } else { 0 });
    ids
}
