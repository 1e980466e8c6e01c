//! A stored file keeps the figures and verdicts that the first release gave for it.

use std::fs;

use crate::harness::*;

/// These may be reworded.
const PROSE: [&str; 4] = ["reason", "evidence", "part", "what"];

/// Numbers may differ in their last digits, as the systems' logarithms do.
fn is_same(now: &str, then: &str) -> bool {
    match (now.parse::<f64>(), then.parse::<f64>()) {
        (Ok(now), Ok(then)) => (now - then).abs() <= 1e-9 * then.abs(),
        _ => now == then,
    }
}

#[test]
fn the_frozen_files_keep_their_figures_and_verdicts() {
    let (sandbox, frozen) = (Sandbox::new(), project("tests/frozen"));
    for name in ["results.json", "second.json", "study.toml"] {
        fs::copy(frozen.join(name), sandbox.path(name)).unwrap();
    }
    let commands = fs::read_to_string(frozen.join("figures/commands.txt")).unwrap();
    for line in commands.lines().filter(|line| !line.starts_with('#')) {
        let [name, code, arguments] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let then = rows(&fs::read_to_string(frozen.join(format!("figures/{name}.csv"))).unwrap());
        let now = sandbox.csv(arguments).rows(code.parse().unwrap());
        assert!(!then.is_empty() && now.len() == then.len(), "{name} has {} rows", now.len());
        for (number, (now, then)) in (1..).zip(now.iter().zip(&then)) {
            for (column, then) in then {
                let now = now.get(column).unwrap_or_else(|| panic!("{name} has no {column}"));
                let is_kept = PROSE.contains(&column.as_str()) || is_same(now, then);
                assert!(is_kept, "{name}, row {number}: {column} was {then:?}, and is {now:?}");
            }
        }
    }
}
