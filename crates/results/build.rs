//! Hands the compilers' flags to the code, since they change the built-in backends' speed.

fn main() {
    println!("cargo::rerun-if-env-changed=CFLAGS");
    // Unlike RUSTFLAGS, the first also has those from cargo's configuration.
    let flags =
        ["CARGO_ENCODED_RUSTFLAGS", "CFLAGS"].map(|name| std::env::var(name).unwrap_or_default());
    println!("cargo::rustc-env=BUILD_FLAGS={}", flags.join(" ").replace(char::is_control, " "));
}
