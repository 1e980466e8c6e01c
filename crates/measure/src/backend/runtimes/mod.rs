//! The language runtimes. Each file finds one, builds its worker, and says how to start that.

mod cache;
mod checksums;
mod dotnet;
mod go;
mod go_vendor;
mod jars;
mod java;
mod jca;
mod node;
mod program;
mod python;
mod search;
mod version;

pub(super) use search::Search;

use selection::BackendSpec;

use crate::worker::Launch;

/// How to start a runtime's worker, or one line on why it cannot be.
pub(super) fn launch(spec: &BackendSpec, search: &Search) -> Result<Launch, String> {
    let name = spec.name.as_str();
    let launch = match name {
        "python" if spec.plain_calls => python::launch_plain,
        _ if spec.plain_calls => return Err(format!("{name} has no `+plain`; only python has")),
        "java" => java::launch,
        "bouncycastle" => jca::launch_bouncy_castle,
        "jca" => jca::launch_named,
        "python" => python::launch,
        "pycryptodome" => python::launch_pycryptodome,
        "dotnet" => dotnet::launch,
        "go" => go::launch,
        "node" => node::launch,
        _ => return Err(format!("the runtime {name} has no worker")),
    };
    launch(search, spec.no_aes)
}
