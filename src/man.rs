//! `cipherbench man`

use anyhow::{Context, Result};

use crate::exit::{self, Exit};

/// Print the manual page of the program, or of one command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench man run | man -l -
  cipherbench man > ~/.local/share/man/man1/cipherbench.1")]
pub(crate) struct Args {
    command: Option<String>,
}

pub(crate) fn run(args: &Args, program: clap::Command) -> Result<Exit> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let command = match &args.command {
        Some(name) => program.find_subcommand(name).with_context(|| {
            format!("unknown command {name:?}\n  `cipherbench --help` lists the commands")
        })?,
        None => &program,
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    exit::print(&page)?;
    Ok(Exit::Done)
}
