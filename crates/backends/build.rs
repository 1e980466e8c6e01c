//! Hands the versions of the Rust libraries, which have no call that tells them, to the code.

use std::{env, fs, path::Path};

const CHIEF_RUSTCRYPTO_CRATES: [&str; 8] =
    ["aes", "aes-gcm", "chacha20", "sha2", "rsa", "p256", "curve25519-dalek", "ml-kem"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../Cargo.lock");
    println!("cargo::rerun-if-changed={}", path.display());
    let lock = fs::read_to_string(path)?;
    let version = |name: &str| {
        let heading = format!("name = \"{name}\"");
        let line = lock.lines().skip_while(|line| *line != heading).nth(1);
        line.and_then(|line| line.split('"').nth(1)).expect("Cargo.lock lists each dependency")
    };
    println!("cargo::rustc-env=RING_VERSION={}", version("ring"));
    println!("cargo::rustc-env=RUSTLS_VERSION={}", version("rustls"));
    let crates = CHIEF_RUSTCRYPTO_CRATES.map(|name| format!("{name} {}", version(name)));
    println!("cargo::rustc-env=RUSTCRYPTO_VERSIONS={}", crates.join(", "));
    Ok(())
}
