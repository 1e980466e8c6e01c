//! Finds Go, and builds its worker.

use std::env;
use std::path::Path;

use super::cache;
use super::go_vendor::XCrypto;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::backend::no_aes::on_openssl;
use crate::worker::Launch;

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Go",
        program: "go",
        oldest: &[1, 22],
        install: "`apt install golang-go` or `brew install go`",
    };
    // This toolchain, for this machine, with nothing downloaded.
    const LOCAL: [(&str, &str); 5] = [
        ("GOTOOLCHAIN", "local"),
        ("GOPROXY", "off"),
        ("GOWORK", "off"),
        ("GOOS", ""),
        ("GOARCH", ""),
    ];
    let go = Program::new(wanted, search);
    // The settings that choose the library's code belong to the build as its version does.
    let settings =
        ["env", "GOVERSION", "GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "GOFLAGS"];
    let report = go.ask(go.command(settings).envs(LOCAL))?;
    let version = go.accept(report.lines().find_map(|line| Some(line.split_once("go")?.1)))?;
    let folders = go.ask(go.command(["env", "GOROOT", "GOMODCACHE"]).envs(LOCAL))?;
    let folder = |line| Path::new(folders.lines().nth(line).unwrap_or_default());
    let (goroot, users) = (folder(0), XCrypto::in_cache(folder(1), version));
    let key = format!("{report}{}", users.as_ref().map_or("", |module| &module.version));

    // Experiments such as `boringcrypto` link a C library, and without cgo are dropped in silence.
    let links_c =
        report.split([',', '\n']).any(|word| word.ends_with("crypto") && !word.starts_with("no"));
    let cgo = if links_c { "1" } else { "0" };

    let file = format!("worker{}", env::consts::EXE_SUFFIX);
    let built = cache::built(search, "go", &key, &file, |work| {
        let build = |flags: &[&str]| {
            let mut build = go.command(["build", "-C"]);
            build.arg(&work.source).args(flags);
            build.args(["-buildvcs=false", "-o"]).arg(work.output.join(&file));
            if !work.is_cached {
                build.env("GOCACHE", &work.spare);
            }
            go.build(build.envs(LOCAL).env("CGO_ENABLED", cgo))
        };
        // A copy that does not build here still leaves a worker, with fewer algorithms.
        let mut modules = "-mod=readonly";
        for copy in users.iter().chain([&XCrypto::of_toolchain(goroot)]) {
            if copy.lend(goroot, &work.source).is_ok() {
                modules = "-mod=vendor";
                if build(&[modules, copy.tags()]).is_ok() {
                    return Ok(());
                }
            }
        }
        build(&[modules])
    })?;
    let launch = Launch::new([built.join(file)]);
    if !no_aes {
        return Ok(launch);
    }
    let users = env::var("GODEBUG").unwrap_or_default();
    on_openssl(launch.with_env(("GODEBUG", format!("{users},cpu.aes=off"))), "go", links_c)
}
