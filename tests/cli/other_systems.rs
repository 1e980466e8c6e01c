//! What must hold for Windows and macOS, as far as Linux can show it.
#![cfg(target_os = "linux")]

use std::fs;

use crate::harness::*;

/// Windows finds in a DLL only that DLL's own functions, as Linux does in a file that needs no
/// other. This one has every function of libssl, and each of them fails.
#[test]
fn libssl_is_asked_for_none_of_libcryptos_functions() {
    let sandbox = Sandbox::new();
    let system = |name: &str| sandbox.start("cc", &format!("-print-file-name={name}")).unwrap();
    let [libssl, libcrypto] = ["libssl.so.3", "libcrypto.so.3"].map(|name| system(name).stdout);
    if !have(libssl.starts_with('/'), "libssl.so.3") {
        return;
    }
    let names = format!("-D --defined-only --format=just-symbols {}", libssl.trim());
    let names = sandbox.start("nm", &names).unwrap().stdout;
    let names = names.lines().filter_map(|name| Some(name.split_once("@@")?.0));
    let source: Vec<_> = names.map(|name| format!("void *{name}(void) {{ return 0; }}")).collect();
    fs::write(sandbox.path("ssl.c"), source.join("\n")).unwrap();
    assert_eq!(sandbox.start("cc", "-shared -fPIC ssl.c -o libssl.so").unwrap().code, Some(0));
    std::os::unix::fs::symlink(libcrypto.trim(), sandbox.path("libcrypto.so")).unwrap();

    let rows = sandbox.csv("run tls13 --backend openssl:./libcrypto.so --dry-run").rows(0);
    assert!(rows[0]["reason"].starts_with("libssl: "), "it was never called: {rows:?}");
}

/// Otherwise pip tries to compile the newest `cryptography` on Intel macOS.
#[test]
fn the_release_workflow_installs_only_wheels() {
    let workflow = fs::read_to_string(project(".github/workflows/release.yml")).unwrap();
    let installs: Vec<_> = workflow.lines().filter(|line| line.contains("pip install")).collect();
    assert!(!installs.is_empty());
    assert!(installs.iter().all(|line| line.contains("--only-binary :all:")), "{installs:?}");
}
