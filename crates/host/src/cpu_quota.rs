//! The limit that cgroups put on this process's CPU time.

use std::fs;
use std::path::Path;

/// The cores' worth of time that it may use, if there is a limit.
pub fn cpu_quota_cores() -> Option<f64> {
    tightest(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// Over our cgroup and those above it, in either version of cgroups.
fn tightest(groups: &str, root: &Path) -> Option<f64> {
    let folders = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/"));
    let folders = folders.flat_map(|(controllers, group)| {
        Path::new(group).ancestors().map(move |group| root.join(controllers).join(group))
    });
    folders.filter_map(|folder| quota(&folder)).min_by(f64::total_cmp)
}

fn quota(folder: &Path) -> Option<f64> {
    let read = |name| fs::read_to_string(folder.join(name)).ok();
    let text = read("cpu.max")
        .or_else(|| Some(read("cpu.cfs_quota_us")? + &read("cpu.cfs_period_us")?))?;
    // No limit is written as `max` or -1, and so does not parse.
    let mut numbers = text.split_whitespace().map(|word| word.parse::<u64>().ok());
    Some(numbers.next()?? as f64 / numbers.next()?? as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_quota_counts_in_either_version_of_cgroups() {
        let root = tempfile::tempdir().unwrap();
        let write = |file: &str, text| {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        };
        write("jobs/ours/cpu.max", "max 100000\n");
        write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
        write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        assert_eq!(tightest("0::/jobs/ours\n3:cpu,cpuacct:/\n", root.path()), None);
        write("jobs/cpu.max", "50000 100000\n");
        assert_eq!(tightest("0::/jobs/ours\n", root.path()), Some(0.5));
        write("cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
        assert_eq!(tightest("3:cpu,cpuacct:/old\n", root.path()), Some(1.5));
    }
}
