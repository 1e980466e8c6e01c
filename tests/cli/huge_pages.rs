//! The kernel's mode for transparent huge pages, which moves the time of a password hash.

use results::{Case, Operation, Results};

use crate::harness::*;

#[test]
fn the_mode_that_the_kernel_marks_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.out("run sha256 --size 1 --backend ring -o r.json");
    let recorded = Results::read(&sandbox.path("r.json")).unwrap().machine.huge_pages;
    match std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled") {
        Ok(modes) => assert!(modes.contains(&format!("[{}]", recorded.unwrap())), "{modes}"),
        Err(_) => assert_eq!(recorded, None),
    }
}

#[test]
fn the_mode_is_shown_with_a_password_hash_and_among_the_changes() {
    let [before, after] = ["always", "never"].map(|mode| {
        let mut results = run_of([timed(Case::new("argon2id", Operation::Derive, 0, "a"), 3e7)]);
        results.machine.huge_pages = Some(mode.into());
        results
    });
    let sandbox = saved(&[&before, &after]);
    assert_line(&sandbox.out("report a.json"), "transparent huge pages: always");
    let changes = sandbox.csv("compare a.json b.json --table changes").rows(0);
    assert_eq!((&*changes[0]["before"], &*changes[0]["after"]), ("always", "never"));
}
