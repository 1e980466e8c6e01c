//! Finds .NET, and builds its worker.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache;
use super::program::{Program, Wanted};
use super::search::Search;
use crate::backend::no_aes::{no_switch, on_openssl};
use crate::worker::{Footprint, Launch};

pub(super) fn launch(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "the .NET SDK",
        program: "dotnet",
        oldest: &[8],
        install: "`conda install -c conda-forge dotnet-sdk` or `brew install dotnet`",
    };
    if no_aes && !cfg!(target_os = "linux") {
        return Err(no_switch("dotnet"));
    }
    let dotnet = Program::new(wanted, search);
    // Unlike `--version`, this does not start the SDK. The newest, which builds, comes last.
    let report = dotnet.ask(&mut dotnet.command(["--list-sdks"]))?;
    let version = dotnet.accept(report.lines().rfind(|line| line.ends_with(']')))?;

    let built = cache::built(search, "dotnet", version, "Worker.dll", |work| {
        let mut build = dotnet.command([]);
        // Plain `dotnet build` would take the SDK that a `global.json` in the current folder pins.
        build.args(sdk_program(version));
        build.args(["build", "-c", "Release", "--disable-build-servers"]);
        // Settings in the folders above the cache are not meant for the worker. Its own empty
        // `global.json` hides theirs.
        build.args(["-noAutoResponse", "-p:ImportDirectoryBuildProps=false"]);
        build.arg("-p:ImportDirectoryBuildTargets=false");
        build.arg("-p:ImportDirectoryPackagesProps=false");
        build.arg(work.source.join("Worker.csproj")).arg("-o").arg(&work.output);
        // A first run of the SDK would report home, make a certificate and write to the home folder.
        build.envs(["DOTNET_CLI_HOME", "XDG_DATA_HOME", "TMPDIR"].map(|name| (name, &work.spare)));
        build.envs([
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "true"),
            ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
            ("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "true"),
            ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
            ("DOTNET_ADD_GLOBAL_TOOLS_TO_PATH", "false"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "true"),
            ("DOTNET_NOLOGO", "true"),
        ]);
        dotnet.build(&mut build)
    })?;
    let launch = Launch {
        start: Duration::from_millis(100),
        // The one-shot decryptions remove padding in a buffer of their own.
        footprint: Footprint { idle_bytes: 80 << 20, buffers: 3 },
        ..Launch::new(dotnet.words().chain([built.join("Worker.dll").into()]))
    };
    on_openssl(launch.marking_replies(), "dotnet", no_aes)
}

/// The command line of the SDK that `--list-sdks` gives as `8.0.100 [/usr/lib/dotnet/sdk]`.
fn sdk_program(listed: &str) -> Option<PathBuf> {
    let (version, folder) = listed.strip_suffix(']')?.split_once(" [")?;
    Some(Path::new(folder).join(version).join("dotnet.dll"))
}
