//! How the C libraries that are loaded at run time are found, and what happens in their absence.
#![cfg(target_os = "linux")]

use crate::harness::*;

const NAMES: [&str; 4] = ["libsodium", "libgcrypt", "botan", "mbedtls"];

#[test]
fn a_library_that_cannot_be_loaded_says_how_to_get_it_and_stops_nothing() {
    let sandbox = Sandbox::new();
    for file in ["libsodium.so", "libgcrypt.so", "libbotan-3.so", "libmbedcrypto.so"] {
        std::fs::write(sandbox.path(file), "not a library").unwrap();
    }
    let run = |line: &str| {
        sandbox.run_after("export CIPHERBENCH_LIBRARY_PATH=$PWD", &format!("{line} --format csv"))
    };
    let listed = run(&format!("list backends --backend {}", NAMES.join(","))).rows(0);
    assert_eq!(listed.len(), NAMES.len());
    for row in listed {
        let hints = ["cannot load", "Debian", "Fedora", "Homebrew", &format!("{}:FILE", row["id"])];
        assert!(hints.iter().all(|hint| row["reason"].contains(hint)), "{row:?}");
    }
    let alone = run("run twofish-cbc --size 64 --op encrypt --backend rustcrypto").rows(0);
    assert_eq!((&*alone[0]["status"], &*alone[0]["checked_by"]), ("measured", "vectors"));
}

#[test]
fn a_file_that_is_another_library_or_none_is_named() {
    for name in NAMES {
        for (file, reason) in [("libm.so.6", "`libm.so.6` is not"), ("no.so", "from `no.so`")] {
            let rows =
                Sandbox::new().csv(&format!("list backends --backend {name}:{file}")).rows(0);
            assert!(rows[0]["reason"].contains(reason), "{rows:?}");
        }
    }
}

#[test]
fn an_installed_library_checks_others_but_is_timed_only_when_chosen() {
    if have_backend("libgcrypt") {
        let rows = Sandbox::new().csv("run twofish-cbc --size 64 --op encrypt").rows(0);
        assert!(rows.iter().all(|row| !NAMES.contains(&&*row["backend"])), "{rows:?}");
        let measured = rows.iter().find(|row| row["backend"] == "rustcrypto").unwrap();
        assert_eq!(measured["checked_by"], "libgcrypt");
    }
}
