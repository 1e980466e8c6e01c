//! Gathers the workers' source for `include_dir!`, which would also embed whatever a compiler or
//! an editor has left beside it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const WORKERS: &str = "../../workers";

const SOURCES: [(&str, &[&str]); 5] = [
    ("java", &["java"]),
    ("python", &["py"]),
    ("dotnet", &["cs", "csproj", "config", "json"]),
    ("go", &["go", "mod"]),
    ("node", &["cjs"]),
];

fn main() -> io::Result<()> {
    let gathered = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("workers");
    if gathered.exists() {
        fs::remove_dir_all(&gathered)?;
    }
    for (name, extensions) in SOURCES {
        let (from, to) = (Path::new(WORKERS).join(name), gathered.join(name));
        println!("cargo::rerun-if-changed={}", from.display());
        fs::create_dir_all(&to)?;
        for entry in fs::read_dir(from)? {
            let file = entry?.file_name().to_string_lossy().into_owned();
            if file.split_once('.').is_some_and(|(_, ending)| extensions.contains(&ending)) {
                fs::copy(Path::new(WORKERS).join(name).join(&file), to.join(&file))?;
            }
        }
    }
    Ok(())
}
