//! The energy counters of the processor packages (RAPL), through Linux's powercap files.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct EnergyMeter {
    packages: Vec<Package>,
}

struct Package {
    counter: PathBuf,
    wraps_at_uj: u64,
    last_uj: u64,
}

impl EnergyMeter {
    pub fn open() -> Result<Self, String> {
        Self::open_in(Path::new("/sys/class/powercap"))
    }

    pub fn open_in(powercap: &Path) -> Result<Self, String> {
        let zones = fs::read_dir(powercap).into_iter().flatten().flatten().map(|zone| zone.path());
        let packages: io::Result<Vec<_>> =
            zones.filter(|zone| is_package(zone)).map(|zone| Package::open(&zone)).collect();
        match packages {
            Ok(packages) if !packages.is_empty() => Ok(Self { packages }),
            Ok(_) => Err("this machine has no RAPL counter; it takes Linux on Intel or AMD, \
                          outside a virtual machine"
                .into()),
            Err(error) => Err(format!(
                "the RAPL counter cannot be read ({error}). Linux keeps it from users because it \
                 can leak keys. On a machine that is yours alone, `sudo chmod o+r \
                 /sys/class/powercap/intel-rapl:*/energy_uj` opens it; `o-r` or a reboot closes it again"
            )),
        }
    }

    /// Microjoules drawn by all packages since the last lap. A counter wraps after many minutes
    /// of full load at the earliest, and once is allowed for.
    pub fn lap(&mut self) -> io::Result<u64> {
        self.packages.iter_mut().map(Package::lap).sum()
    }
}

impl Package {
    fn open(zone: &Path) -> io::Result<Self> {
        let counter = zone.join("energy_uj");
        let wraps_at_uj = number(&zone.join("max_energy_range_uj"))?;
        Ok(Self { last_uj: number(&counter)?, counter, wraps_at_uj })
    }

    fn lap(&mut self) -> io::Result<u64> {
        let now = number(&self.counter)?;
        let before = std::mem::replace(&mut self.last_uj, now);
        Ok(now.checked_sub(before).unwrap_or(self.wraps_at_uj.saturating_sub(before) + now))
    }
}

/// Sub-zones, the platform zone and the `intel-rapl-mmio` copies would count energy twice.
fn is_package(zone: &Path) -> bool {
    zone.file_name().is_some_and(|name| name.to_string_lossy().starts_with("intel-rapl:"))
        && fs::read_to_string(zone.join("name")).is_ok_and(|name| name.starts_with("package"))
}

fn number(file: &Path) -> io::Result<u64> {
    fs::read_to_string(file)?.trim().parse().map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_zone(root: &Path, folder: &str, name: &str, energy_uj: u64) {
        let zone = root.join(folder);
        fs::create_dir_all(&zone).unwrap();
        fs::write(zone.join("name"), format!("{name}\n")).unwrap();
        fs::write(zone.join("max_energy_range_uj"), "1000000\n").unwrap();
        fs::write(zone.join("energy_uj"), format!("{energy_uj}\n")).unwrap();
    }

    #[test]
    fn packages_are_summed_once_across_a_wrap() {
        let root = tempfile::tempdir().unwrap();
        let set = |first, second, others| {
            set_zone(root.path(), "intel-rapl:0", "package-0", first);
            set_zone(root.path(), "intel-rapl:1", "package-1", second);
            set_zone(root.path(), "intel-rapl:0:0", "core", others);
            set_zone(root.path(), "intel-rapl:2", "psys", others);
            set_zone(root.path(), "intel-rapl-mmio:0", "package-0", others);
        };
        set(100, 999_900, 0);
        let mut meter = EnergyMeter::open_in(root.path()).unwrap();
        set(600, 50, 7777);
        assert_eq!(meter.lap().unwrap(), 500 + 150);
        assert_eq!(meter.lap().unwrap(), 0);
    }

    #[test]
    fn a_missing_or_unreadable_counter_says_why() {
        let root = tempfile::tempdir().unwrap();
        assert!(EnergyMeter::open_in(root.path()).err().unwrap().contains("no RAPL counter"));
        set_zone(root.path(), "intel-rapl:0", "package-0", 1);
        fs::remove_file(root.path().join("intel-rapl:0/energy_uj")).unwrap();
        let hint = EnergyMeter::open_in(root.path()).err().unwrap();
        assert!(["chmod o+r", "leak keys", "`o-r`"].iter().all(|part| hint.contains(part)));
    }
}
