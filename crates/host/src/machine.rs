//! Describes the machine, without saying whose it is.

use std::fs;
use std::path::Path;

use results::{Cache, Machine};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::cgroups::Groups;

pub fn describe() -> Machine {
    let system = System::new_with_specifics(with_memory().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
    let brand = brand.filter(|brand| !brand.is_empty()).unwrap_or("unknown processor");
    let (processor, features, virtualised) = identify(brand);
    Machine {
        label: brand.into(),
        processor,
        architecture: std::env::consts::ARCH.into(),
        features: features.into_iter().map(Into::into).collect(),
        cores: cores(),
        caches: (0..).map_while(cache).collect(),
        memory_bytes: system.total_memory(),
        os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into()),
        huge_pages: huge_pages(),
        virtualised,
        cpu_quota_cores: crate::cpu_quota_cores(),
        ..Machine::default()
    }
}

/// The cores that this process can keep busy, with its affinity and cgroup quota counted.
pub fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// `None` where the system does not tell.
pub fn available_memory() -> Option<u64> {
    let system = System::new_with_specifics(with_memory());
    let free = (system.total_memory() > 0).then(|| system.available_memory())?;
    Some(Groups::ours().free_memory().map_or(free, |room| room.min(free)))
}

fn with_memory() -> RefreshKind {
    RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram())
}

/// The kernel lists its modes, with the chosen one in brackets.
fn huge_pages() -> Option<String> {
    let modes = fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled").ok()?;
    Some(modes.split_once('[')?.1.split_once(']')?.0.into())
}

fn cache(index: u32) -> Option<Cache> {
    let folder = format!("/sys/devices/system/cpu/cpu0/cache/index{index}");
    let read = |name| fs::read_to_string(Path::new(&folder).join(name)).ok();
    let side = match read("type")?.trim() {
        "Data" => "d",
        "Instruction" => "i",
        _ => "",
    };
    let bytes = selection::parse_size(&read("size")?).ok()?;
    Some(Cache { name: format!("L{}{side}", read("level")?.trim()), bytes })
}

/// Cloud machines give one brand name to several generations, so the model number is added.
#[cfg(target_arch = "x86_64")]
fn identify(brand: &str) -> (String, Vec<&'static str>, Option<bool>) {
    macro_rules! present {
        ($($name:tt),*) => { [$(is_x86_feature_detected!($name).then_some($name)),*] };
    }
    let features = present!("aes", "vaes", "pclmulqdq", "vpclmulqdq", "sha", "avx2", "avx512f");
    let info = raw_cpuid::CpuId::new().get_feature_info();
    let name = info.as_ref().map_or(brand.into(), |info| {
        format!("{brand} (family {}, model {})", info.family_id(), info.model_id())
    });
    (name, features.into_iter().flatten().collect(), info.map(|info| info.has_hypervisor()))
}

#[cfg(target_arch = "aarch64")]
fn identify(brand: &str) -> (String, Vec<&'static str>, Option<bool>) {
    macro_rules! present {
        ($($name:tt),*) => { [$(std::arch::is_aarch64_feature_detected!($name).then_some($name)),*] };
    }
    let features = present!("aes", "pmull", "sha2", "sha3", "sm4", "sve2");
    (brand.into(), features.into_iter().flatten().collect(), None)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn identify(brand: &str) -> (String, Vec<&'static str>, Option<bool>) {
    (brand.into(), Vec::new(), None)
}
