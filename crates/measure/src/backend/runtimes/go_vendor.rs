//! Lends the Go worker a copy of `golang.org/x/crypto` that is already on the machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::version::numbers;

const CRYPTO: &str = "golang.org/x/crypto";
const SYS: &str = "golang.org/x/sys";
/// The worker's own, which is enough for the toolchain's copies.
const OLDEST_GO: &str = "1.22";

/// What ChaCha20-Poly1305 is made of. The toolchain has these for `crypto/tls`.
const CHACHA: [&str; 4] = ["chacha20", "chacha20poly1305", "internal/alias", "internal/poly1305"];
const OTHERS: [&str; 11] = [
    "argon2", "bcrypt", "blake2b", "blake2s", "blowfish", "cast5", "hkdf", "pbkdf2", "poly1305",
    "scrypt", "twofish",
];

pub(super) struct XCrypto {
    folder: PathBuf,
    pub version: String,
    /// The version of the language that it is written in.
    go: String,
    is_whole: bool,
}

impl XCrypto {
    pub(super) fn of_toolchain(goroot: &Path) -> Self {
        let folder = goroot.join("src/vendor").join(CRYPTO);
        Self { folder, version: "v0.0.0".into(), go: OLDEST_GO.into(), is_whole: false }
    }

    /// The newest in the user's module cache that this version of Go can build.
    pub(super) fn in_cache(cache: &Path, go_version: &str) -> Option<Self> {
        let read = |entry: fs::DirEntry| {
            let version = entry.file_name().to_str()?.strip_prefix("crypto@")?.to_owned();
            let go_mod = fs::read_to_string(entry.path().join("go.mod")).ok()?;
            let go = go_mod.lines().find_map(|line| line.strip_prefix("go "))?.trim().to_owned();
            Some(Self { folder: entry.path(), version, go, is_whole: true })
        };
        let all = fs::read_dir(cache.join("golang.org/x")).ok()?.flatten().filter_map(read);
        all.filter(|module| numbers(&module.go) <= numbers(go_version)).max_by_key(|module| {
            (numbers(module.version.trim_start_matches('v')), module.version.clone())
        })
    }

    /// The flag that builds the worker's files for it.
    pub(super) fn tags(&self) -> &'static str {
        if self.is_whole { "-tags=xcrypto,xcrypto_module" } else { "-tags=xcrypto" }
    }

    /// Makes it the `vendor` folder of the module at `worker`, in place of any other.
    pub(super) fn lend(&self, goroot: &Path, worker: &Path) -> io::Result<()> {
        // Under another name until it is whole, so that a failure changes nothing.
        let made = tempfile::tempdir_in(worker)?;
        let vendor = made.path();
        let own = fs::read_to_string(worker.join("go.mod"))?;
        let (mut go_mod, mut listing) =
            (own.split("require ").next().unwrap_or_default().to_owned(), String::new());
        let packages = [&CHACHA[..], if self.is_whole { &OTHERS } else { &[] }].concat();
        // Few users of x/crypto have the very x/sys that it names, and any tells the processor.
        let sys = goroot.join("src/vendor").join(SYS);
        for (module, from, version, go, packages) in [
            (CRYPTO, &self.folder, &*self.version, &*self.go, packages),
            (SYS, &sys, "v0.0.0", OLDEST_GO, vec!["cpu"]),
        ] {
            go_mod += &format!("require {module} {version}\n");
            listing += &format!("# {module} {version}\n## explicit; go {go}\n");
            for package in packages {
                copy_files(&from.join(package), &vendor.join(module).join(package))?;
                listing += &format!("{module}/{package}\n");
            }
        }
        fs::write(vendor.join("modules.txt"), listing)?;
        if worker.join("vendor").exists() {
            fs::remove_dir_all(worker.join("vendor"))?;
        }
        fs::rename(vendor, worker.join("vendor"))?;
        fs::write(worker.join("go.mod"), go_mod)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_module_that_this_go_can_build_is_chosen() {
        let cache = tempfile::tempdir().unwrap();
        for (version, go) in [("v0.9.0", "1.17"), ("v0.31.0", "1.20"), ("v0.45.0", "1.24.0")] {
            let folder = cache.path().join(format!("{CRYPTO}@{version}"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("go.mod"), format!("module {CRYPTO}\n\ngo {go}\n")).unwrap();
        }
        let chosen = |go| XCrypto::in_cache(cache.path(), go).map(|module| module.version);
        assert_eq!(chosen("1.24.0").unwrap(), "v0.45.0");
        assert_eq!(chosen("1.23.9").unwrap(), "v0.31.0");
        assert_eq!(chosen("1.16"), None);
    }
}
