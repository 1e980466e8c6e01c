//! The language runtimes: how each is found, how its worker is built, and how that is started.

mod cache;
mod program;

use std::env;
use std::ffi::OsString;
use std::time::Duration;

use crate::launch::{Footprint, Launch, OPENSSL_WITHOUT_AES};
use program::{Program, Wanted};

/// How to start a runtime's worker, or one line on why it cannot be. `None` if `name` is no
/// runtime. `command` is the user's choice of the words that start the runtime.
pub(crate) fn launch(
    name: &str,
    command: Option<&[String]>,
    no_aes: bool,
) -> Option<Result<Launch, String>> {
    let runtime = match name {
        "java" => java,
        "python" => python,
        "dotnet" => dotnet,
        "go" => go,
        "node" => node,
        _ => return None,
    };
    Some(runtime(command, no_aes))
}

fn java(command: Option<&[String]>, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Java",
        program: "java",
        oldest: &[17],
        install: "`apt install default-jdk-headless` or `brew install openjdk`",
    };
    let java = Program::new(wanted, command);
    let report = java.ask(&mut java.command(["-version"]))?;
    let version = report.lines().find_map(|line| Some(line.split_once(" version \"")?.1));
    let version = java.accept(version)?;

    let built = cache::built("java", version, "Worker.class", |work| {
        // The compiler inside this very `java`, with a heap of its own whatever the user's flags.
        let mut javac = java.command(["-Xms32m", "-Xmx512m", "-XX:TieredStopAtLevel=1"]);
        javac.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none"]);
        // Or the first `+` of two strings would link itself on the clock of a `cold` call.
        javac.arg("-XDstringConcat=inline");
        java.build(javac.arg("-d").arg(&work.output).args(&work.sources))
    })?;

    // The JVM writes its warnings to stdout unless told.
    let mut flags = vec!["-Xlog:all=off:stdout", "-Xlog:all=warning:stderr"];
    flags.extend(["-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"]);
    if no_aes {
        flags.extend(["-XX:+UnlockDiagnosticVMOptions", "-XX:-UseAES", "-XX:-UseGHASHIntrinsics"]);
    }
    let class = ["-cp".into(), built.folder.into_os_string(), "Worker".into()];
    Ok(Launch {
        start: Duration::from_millis(150),
        // GCM decryption gathers the pieces of a message in a buffer that doubles.
        footprint: Footprint { idle_bytes: 250 << 20, buffers: 4 },
        warmup_calls: 300_000,
        temporary: built.temporary,
        ..Launch::new(java.words().chain(flags.into_iter().map(OsString::from)).chain(class))
    })
}

fn python(command: Option<&[String]>, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Python",
        program: "python3",
        oldest: &[3, 9],
        install: "`apt install python3-cryptography` or `brew install python cryptography`",
    };
    let mut python = Program::new(wanted, command);
    let script = "import sys; print('version %d.%d.%d\\npath %s' \
                  % (sys.version_info[:3] + (sys.executable,)))";
    let report = python.ask(&mut python.command(["-c", script]))?;
    let said = |label| report.lines().find_map(|line| line.strip_prefix(label));
    let version = python.accept(said("version "))?;
    // A version manager's shim can take longer to start than Python does.
    if let (None, Some(path)) = (command, said("path ")) {
        python = Program::new(wanted, Some(&[path.to_owned()]));
    }

    let built = cache::built("python", version, "__main__.py", |work| {
        work.copy_sources()?;
        // Or every start, and so every `process` call, would compile the worker.
        python.build(python.command(["-m", "compileall", "-q"]).arg(&work.output))
    })?;
    let launch = Launch {
        start: Duration::from_millis(70),
        // Before `encrypt_into`, the last output lives until the next one is made.
        footprint: Footprint { idle_bytes: 35 << 20, buffers: 3 },
        temporary: built.temporary,
        ..Launch::new(python.words().chain([built.folder.into()]))
    };
    on_openssl(launch, "python", no_aes)
}

fn dotnet(command: Option<&[String]>, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "the .NET SDK",
        program: "dotnet",
        oldest: &[8],
        install: "`conda install -c conda-forge dotnet-sdk` or `brew install dotnet`",
    };
    if no_aes && !cfg!(target_os = "linux") {
        return Err(no_switch("dotnet"));
    }
    let dotnet = Program::new(wanted, command);
    // Unlike `--version`, this does not start the SDK. The newest, which builds, comes last.
    let report = dotnet.ask(&mut dotnet.command(["--list-sdks"]))?;
    let version = dotnet.accept(report.lines().rfind(|line| line.ends_with(']')))?;

    let built = cache::built("dotnet", version, "Worker.dll", |work| {
        let mut build = dotnet.command(["build", "-c", "Release", "--disable-build-servers"]);
        // Settings in the folders above the cache are not meant for the worker.
        build.args(["-noAutoResponse", "-p:ImportDirectoryBuildProps=false"]);
        build.args([
            "-p:ImportDirectoryBuildTargets=false",
            "-p:ImportDirectoryPackagesProps=false",
        ]);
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
        temporary: built.temporary,
        ..Launch::new(dotnet.words().chain([built.folder.join("Worker.dll").into()]))
    };
    on_openssl(launch, "dotnet", no_aes)
}

fn go(command: Option<&[String]>, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Go",
        program: "go",
        oldest: &[1, 22],
        install: "`apt install golang-go` or `brew install go`",
    };
    // This toolchain, for this machine, with nothing downloaded.
    const LOCAL: [(&str, &str); 6] = [
        ("GOTOOLCHAIN", "local"),
        ("GOPROXY", "off"),
        ("GOWORK", "off"),
        ("CGO_ENABLED", "0"),
        ("GOOS", ""),
        ("GOARCH", ""),
    ];
    let go = Program::new(wanted, command);
    // The settings that choose the library's code belong to the build as its version does.
    let settings =
        ["env", "GOVERSION", "GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "GOFLAGS"];
    let report = go.ask(go.command(settings).envs(LOCAL))?;
    go.accept(report.lines().find_map(|line| Some(line.split_once("go")?.1)))?;

    let file = format!("worker{}", env::consts::EXE_SUFFIX);
    let built = cache::built("go", &report, &file, |work| {
        let mut build = go.command(["build", "-C"]);
        build.arg(&work.source).args(["-buildvcs=false", "-o"]).arg(work.output.join(&file));
        if host::cache_dir().is_none() {
            build.env("GOCACHE", &work.spare);
        }
        go.build(build.envs(LOCAL))
    })?;
    let launch = Launch { temporary: built.temporary, ..Launch::new([built.folder.join(file)]) };
    if !no_aes {
        return Ok(launch);
    }
    let users = env::var("GODEBUG").unwrap_or_default();
    Ok(launch.with_env(("GODEBUG", format!("{users},cpu.aes=off"))))
}

fn node(command: Option<&[String]>, no_aes: bool) -> Result<Launch, String> {
    let wanted = Wanted {
        title: "Node",
        program: "node",
        oldest: &[18],
        install: "`apt install nodejs` or `brew install node`",
    };
    let node = Program::new(wanted, command);
    let report = node.ask(&mut node.command(["--version"]))?;
    let version = node.accept(report.lines().find_map(|line| line.strip_prefix('v')))?;

    let built = cache::built("node", version, "worker.cjs", cache::Work::copy_sources)?;
    let script = ["--openssl-legacy-provider".into(), built.folder.join("worker.cjs").into()];
    let launch = Launch {
        start: Duration::from_millis(60),
        // Each call returns a new buffer, and old ones wait for the collector.
        footprint: Footprint { idle_bytes: 150 << 20, buffers: 5 },
        warmup_calls: 30_000,
        temporary: built.temporary,
        ..Launch::new(node.words().chain(script))
    };
    on_openssl(launch, "node", no_aes)
}

fn on_openssl(launch: Launch, name: &str, no_aes: bool) -> Result<Launch, String> {
    match no_aes {
        false => Ok(launch),
        true if cfg!(target_arch = "x86_64") => Ok(launch.with_env(OPENSSL_WITHOUT_AES)),
        true => Err(no_switch(name)),
    }
}

fn no_switch(name: &str) -> String {
    format!("{name} has no switch for the AES instructions on this system")
}
