//! Each backend is timed as its users would call it, and is what its label says.

use results::{Case, Outcome, Results};

use crate::harness::*;

/// The notes of the one case that these arguments measure.
fn notes(arguments: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.out(&format!("run {arguments} -o run.json"));
    let results = Results::from_json(&sandbox.read("run.json")).unwrap();
    let Outcome::Measured(measured) = &results.cases[0].outcome else { panic!("{arguments}") };
    measured.notes.clone()
}

#[test]
fn a_key_that_is_parsed_in_every_call_is_noted() {
    for (backend, parses) in [("ring", true), ("go", true), ("aws-lc", false)] {
        if have_backend(backend) {
            let notes = notes(&format!("rsa-2048-pss-sha256 --op verify --backend {backend}"));
            assert_eq!(notes.contains(&"parses".into()), parses, "{backend}");
        }
    }
}
