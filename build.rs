use std::env;

fn main() {
    // `include_dir!` does not notice a new file by itself.
    println!("cargo::rerun-if-changed=studies");

    // A library that the backend `library` loads may expect this function of the program. A Windows
    // DLL cannot leave a function undefined.
    let export = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => "--undefined=randombytes,--export-dynamic-symbol=randombytes",
        Ok("macos") => "-exported_symbol,_randombytes",
        _ => return,
    };
    println!("cargo::rustc-link-arg-bins=-Wl,{export}");
}
