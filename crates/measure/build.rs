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

/// Folders that may hold files with those endings, which are not ours.
const MADE_BY_TOOLS: [&str; 5] = ["__pycache__", "bin", "node_modules", "obj", "vendor"];

fn main() -> io::Result<()> {
    let gathered = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("workers");
    if gathered.exists() {
        fs::remove_dir_all(&gathered)?;
    }
    for (name, extensions) in SOURCES {
        let folder = Path::new(WORKERS).join(name);
        println!("cargo::rerun-if-changed={}", folder.display());
        gather(&folder, &gathered.join(name), extensions)?;
    }
    Ok(())
}

fn gather(from: &Path, to: &Path, extensions: &[&str]) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || MADE_BY_TOOLS.contains(&name.as_str()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            gather(&entry.path(), &to.join(&name), extensions)?;
        } else if name.split_once('.').is_some_and(|(_, ending)| extensions.contains(&ending)) {
            fs::copy(entry.path(), to.join(&name))?;
        }
    }
    Ok(())
}
