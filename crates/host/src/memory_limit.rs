//! The memory that Linux's control groups leave to this process.

use std::fs;
use std::path::Path;

/// What one version of cgroups calls its files.
struct Names {
    limits: &'static [&'static str],
    used: &'static str,
    /// The lines of `memory.stat` for cached files, which the kernel gives up when it must.
    cached: [&'static str; 2],
}

const FIRST: Names = Names {
    limits: &["memory.limit_in_bytes"],
    used: "memory.usage_in_bytes",
    cached: ["total_active_file", "total_inactive_file"],
};
/// Past `memory.high` a process lives, but is slowed.
const SECOND: Names = Names {
    limits: &["memory.max", "memory.high"],
    used: "memory.current",
    cached: ["active_file", "inactive_file"],
};

/// The least that is free under a limit, in our groups or any above. `groups` is the text of
/// `/proc/self/cgroup`.
pub(crate) fn room(groups: &str, root: &Path) -> Option<u64> {
    let least = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let names = if controllers.is_empty() { &SECOND } else { &FIRST };
        let folders = Path::new(group).ancestors().map(|group| root.join(controllers).join(group));
        folders.filter_map(|folder| room_in(&folder, names)).min()
    };
    groups.lines().filter_map(least).min()
}

fn room_in(group: &Path, names: &Names) -> Option<u64> {
    let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
    let number = |file: &str| read(file).trim().parse::<u64>().ok();
    let limit = names.limits.iter().filter_map(|file| number(file)).min()?;
    let statistics = read("memory.stat");
    let lines = statistics.lines().filter_map(|line| line.split_once(' '));
    let cached = lines.filter(|(name, _)| names.cached.contains(name));
    let cached = cached.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
    Some(limit.saturating_sub(number(names.used).unwrap_or(0).saturating_sub(cached)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_less_what_is_held_under_it() {
        let root = tempfile::tempdir().unwrap();
        let after = |file: &str, text, groups| {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
            room(groups, root.path())
        };
        let (new, old) = ("0::/jobs/ours\n", "4:memory:/old\n3:cpu:/x\n");
        assert_eq!(after("jobs/ours/memory.max", "max\n", new), None);
        assert_eq!(after("jobs/memory.max", "5000\n", new), Some(5000));
        assert_eq!(after("jobs/ours/memory.high", "4000\n", new), Some(4000));
        assert_eq!(after("jobs/memory.current", "3500\n", new), Some(1500));
        let statistics = "anon 3000\ninactive_file 300\nactive_file 200\n";
        assert_eq!(after("jobs/memory.stat", statistics, new), Some(2000));
        assert_eq!(after("memory/old/memory.limit_in_bytes", "3000\n", old), Some(3000));
        assert_eq!(after("memory/old/memory.usage_in_bytes", "3100\n", old), Some(0));
    }
}
