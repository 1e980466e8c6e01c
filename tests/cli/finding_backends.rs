//! Finding a runtime and building its worker, on machines that are set up oddly.
#![cfg(target_os = "linux")]

use crate::harness::*;

#[test]
fn a_file_that_exists_is_a_whole_command_whatever_its_name() {
    let sandbox = Sandbox::new();
    sandbox.script("Jo's worker", &format!("exec '{PROGRAM}' worker ring"));
    sandbox.script("my env/python", "exec python3 \"$@\"");
    sandbox.script("my env/openssl", "exec openssl \"$@\"");
    for spec in ["exec:Jo's worker", "python:my env/python", "openssl-cli:my env/openssl"] {
        let name = spec.split(':').next().unwrap();
        if name == "exec" || have_backend(name) {
            let rows = sandbox.csv(&format!("list backends --backend \"{spec}\"")).rows(0);
            assert_eq!(rows[0]["available"], "true", "{rows:?}");
        }
    }
}
