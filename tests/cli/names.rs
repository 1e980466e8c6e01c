//! Names of algorithms, as the command line takes them.

use crate::harness::*;

#[test]
fn a_list_with_colons_selects_each_of_its_names() {
    let line = "run TLS_AES_128_GCM_SHA256:ECDHE-RSA-CHACHA20-POLY1305,sha256 --op encrypt,hash";
    let rows = Sandbox::new().csv(&format!("{line} --size 1 --backend ring --dry-run")).rows(0);
    let ids: Vec<_> = rows.iter().map(|row| &row["algorithm"]).collect();
    assert_eq!(ids, ["aes-128-gcm", "chacha20-poly1305", "sha256"]);
}

#[test]
fn blowfish_runs_in_counter_mode_on_pycryptodome() {
    if have_backend("pycryptodome") {
        let line = "run blowfish-ctr --op encrypt --size 100 --backend pycryptodome";
        let rows = Sandbox::new().csv(line).rows(0);
        assert_all_measured(&rows);
        assert_ne!(rows[0]["checked_by"], "vectors");
    }
}
