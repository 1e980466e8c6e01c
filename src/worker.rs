//! `cipherbench worker`

use anyhow::Result;

use crate::exit::Exit;

/// Serve a built-in backend over the worker protocol
#[derive(clap::Args)]
pub(crate) struct Args {
    name: String,
    /// The library to load, or the command to run
    what: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    backends::serve(&args.name, args.what.as_deref())?;
    Ok(Exit::Done)
}
