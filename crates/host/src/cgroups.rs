//! The limits that Linux's control groups put on this process, in either version of them.

use std::fs;
use std::path::{Path, PathBuf};

/// The first is version 1's. Past `memory.high` a process lives, but is slowed.
const MEMORY_LIMITS: [&str; 3] = ["memory.limit_in_bytes", "memory.max", "memory.high"];

/// The cores' worth of time that this process may use, if there is a limit.
pub fn cpu_quota_cores() -> Option<f64> {
    Groups::ours().cpu_quota_cores()
}

/// The folders of a process's groups and of all above them. The tightest limit in any counts.
pub(crate) struct Groups(Vec<PathBuf>);

impl Groups {
    pub(crate) fn ours() -> Self {
        let list = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self::listed(&list, Path::new("/sys/fs/cgroup"))
    }

    fn listed(list: &str, root: &Path) -> Self {
        let groups = list.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/"));
        let folders = groups.flat_map(|(controllers, group)| {
            Path::new(group).ancestors().map(move |group| root.join(controllers).join(group))
        });
        Self(folders.collect())
    }

    fn cpu_quota_cores(&self) -> Option<f64> {
        self.0.iter().filter_map(|group| quota_in(group)).min_by(f64::total_cmp)
    }

    pub(crate) fn free_memory(&self) -> Option<u64> {
        self.0.iter().filter_map(|group| room_in(group)).min()
    }
}

/// The words of those files that the group has.
fn read(group: &Path, files: &[&str]) -> Vec<String> {
    let text: String = files.iter().flat_map(|file| fs::read_to_string(group.join(file))).collect();
    text.split_whitespace().map(Into::into).collect()
}

/// No limit is written as `max` or -1, and so does not parse.
fn number(word: &str) -> Option<u64> {
    word.parse().ok()
}

fn quota_in(group: &Path) -> Option<f64> {
    let words = read(group, &["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"]);
    Some(number(words.first()?)? as f64 / number(words.get(1)?)? as f64)
}

/// Cached files count as free, since the kernel gives them up when it must.
fn room_in(group: &Path) -> Option<u64> {
    let least = |files: &[&str]| read(group, files).iter().filter_map(|word| number(word)).min();
    let limit = least(&MEMORY_LIMITS)?;
    let used = least(&["memory.usage_in_bytes", "memory.current"]).unwrap_or(0);
    let statistics = read(group, &["memory.stat"]);
    let stated = |name: &str| number(&statistics.chunks_exact(2).find(|line| line[0] == name)?[1]);
    // Version 1 counts the groups below only in its totals.
    let cached = |name: &str| stated(&format!("total_{name}")).or(stated(name)).unwrap_or(0);
    Some(limit.saturating_sub(used.saturating_sub(cached("active_file") + cached("inactive_file"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_in_either_version_less_the_memory_that_is_held() {
        let root = tempfile::tempdir().unwrap();
        let after = |file: &str, text, list| {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
            Groups::listed(list, root.path())
        };
        let (new, old) = ("0::/jobs/ours\n", "4:memory:/old\n3:cpu,cpuacct:/x\n");
        let cores = |file, text, list| after(file, text, list).cpu_quota_cores();
        assert_eq!(cores("jobs/ours/cpu.max", "max 100000\n", new), None);
        assert_eq!(cores("jobs/cpu.max", "50000 100000\n", new), Some(0.5));
        after("cpu,cpuacct/cpu.cfs_period_us", "100000\n", old);
        assert_eq!(cores("cpu,cpuacct/cpu.cfs_quota_us", "-1\n", old), None);
        assert_eq!(cores("cpu,cpuacct/cpu.cfs_quota_us", "150000\n", old), Some(1.5));
        let free = |file, text, list| after(file, text, list).free_memory();
        assert_eq!(free("jobs/ours/memory.max", "max\n", new), None);
        assert_eq!(free("jobs/memory.max", "5000\n", new), Some(5000));
        assert_eq!(free("jobs/ours/memory.high", "4000\n", new), Some(4000));
        assert_eq!(free("jobs/memory.current", "3500\n", new), Some(1500));
        let statistics = "anon 3000\ninactive_file 300\nactive_file 200\n";
        assert_eq!(free("jobs/memory.stat", statistics, new), Some(2000));
        assert_eq!(free("memory/old/memory.limit_in_bytes", "3000\n", old), Some(3000));
        assert_eq!(free("memory/old/memory.usage_in_bytes", "3100\n", old), Some(0));
        let statistics = "active_file 1\ntotal_active_file 400\n";
        assert_eq!(free("memory/old/memory.stat", statistics, old), Some(300));
    }
}
