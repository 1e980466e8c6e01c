//! `cipherbench completions`

use anyhow::Result;
use clap_complete::Shell;

use crate::exit::{self, Exit};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(cipherbench completions bash)
  cipherbench completions fish > ~/.config/fish/completions/cipherbench.fish")]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut program: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "cipherbench", &mut script);
    exit::print(&script)?;
    Ok(Exit::Done)
}
