//! How near the OpenCL backend comes to its copies alone. The target is for a GPU.

use crate::rig::{Rig, at_least, measured, ns};

pub(crate) fn measure(rig: &Rig) {
    let run = rig.run("aes-128-ctr --op encrypt --size 256MiB --backend opencl");
    let (row, device) = (&run.cases[0], &run.backends[0].runtime);
    let share = measured(row).memcpy_ns_per_call().unwrap() / ns(row);
    at_least(&format!("AES-128-CTR on 256 MiB over its copies alone, on {device}"), 0.8, share);
}
