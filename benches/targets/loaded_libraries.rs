//! Holds each library that is loaded at run time against a C loop on the same file.

use crate::fairness::hold_on;
use crate::rig::{Rig, loops};

/// The backend, the loop's switch, and the name that the linker knows.
const LIBRARIES: [(&str, &str, &str); 4] = [
    ("libsodium", "SODIUM", "sodium"),
    ("libgcrypt", "GCRYPT", "gcrypt"),
    ("botan", "BOTAN -I/usr/include/botan-2", "botan-2"),
    ("mbedtls", "MBEDTLS", "mbedcrypto"),
];

pub(crate) fn measure(rig: &Rig) {
    std::fs::copy(loops().join("loaded.c"), rig.path("loaded.c")).unwrap();
    for (name, switch, stem) in LIBRARIES {
        rig.stdout("cc", &format!("-O2 -Wall -Werror -D{switch} loaded.c -o {name} -l{stem}"));
        let file = rig.stdout("cc", &format!("-print-file-name=lib{stem}.so"));
        // libsodium has no AES-128.
        hold_on(rig, "aes-256-gcm", &format!("{name}:{}", file.trim()), 0.97, 4, |size| {
            rig.stdout(rig.path(name), &size.to_string()).trim().parse().unwrap()
        });
    }
}
