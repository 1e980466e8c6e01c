//! Lends the Go worker the toolchain's own copy of `golang.org/x/crypto`, so that it has
//! ChaCha20-Poly1305 with nothing downloaded.

use std::path::Path;
use std::{fs, io};

/// Each module, with the packages of it that ChaCha20-Poly1305 is made of.
const MODULES: [(&str, &[&str]); 2] = [
    (
        "golang.org/x/crypto",
        &["chacha20", "chacha20poly1305", "internal/alias", "internal/poly1305"],
    ),
    ("golang.org/x/sys", &["cpu"]),
];

/// Copies the packages from the toolchain at `goroot` into the `vendor` folder of the module at
/// `worker`, and declares them there.
pub(super) fn add_x_crypto(goroot: &Path, worker: &Path) -> io::Result<()> {
    let (from, to) = (goroot.join("src/vendor"), worker.join("vendor"));
    let (mut go_mod, mut listing) = (fs::read_to_string(worker.join("go.mod"))?, String::new());
    for (module, packages) in MODULES {
        go_mod += &format!("require {module} v0.0.0\n");
        listing += &format!("# {module} v0.0.0\n## explicit; go 1.22\n");
        for package in packages.iter().map(|package| format!("{module}/{package}")) {
            copy_files(&from.join(&package), &to.join(&package))?;
            listing += &format!("{package}\n");
        }
    }
    fs::write(to.join("modules.txt"), listing)?;
    fs::write(worker.join("go.mod"), go_mod)
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_file() {
            // Not `fs::copy`, which would keep a read-only toolchain's permissions.
            fs::write(to.join(entry.file_name()), fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
