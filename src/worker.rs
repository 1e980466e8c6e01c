//! `cipherbench worker`

use anyhow::Result;
use catalogue::NativeNames;
use protocol::Task;

use crate::exit::Exit;

/// Serve a built-in backend over the worker protocol
#[derive(clap::Args)]
pub(crate) struct Args {
    name: String,
    /// The library to load, or the command to run
    what: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let native_name = |task: &Task| {
        NativeNames::find(backends::NATIVE_NAMES).map(|names| names.of(task)).unwrap_or_default()
    };
    backends::serve(&args.name, args.what.as_deref(), native_name)?;
    Ok(Exit::Done)
}
