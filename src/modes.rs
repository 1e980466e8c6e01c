//! `cipherbench modes`

use std::path::PathBuf;

use anyhow::Result;
use measure::{Options, Picture};

use crate::exit::{self, Exit};
use crate::flags::{Backends, Timeout};
use crate::measuring::{self, stop_gently_on_signals};
use crate::output::Output;

/// Show, by experiment, what each mode does to errors and patterns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cipherbench modes
  cipherbench modes --image logo.png -o modes.html
  cipherbench modes 'des-ede3-*' chacha20-poly1305 --format csv")]
pub(crate) struct Args {
    /// Ciphers, as ids, globs or kinds [default: AES-128 in ECB, CBC, CFB, OFB, CTR, XTS and GCM]
    #[arg(value_name = "ALGORITHM", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// A PNG, JPEG or BMP file to show under each mode, in HTML output [default: a padlock]
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    #[command(flatten)]
    backends: Backends,
    #[command(flatten)]
    wait: Timeout,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.output.check(&["modes"], args.image.as_slice())?;
    let picture = args.image.as_deref().map_or_else(|| Ok(Picture::generated()), Picture::read)?;
    if args.image.is_some() && !args.output.has_page() {
        exit::warn("only HTML shows the picture; add `-o modes.html`");
    }
    let algorithms = match args.algorithms.as_slice() {
        [] => catalogue::tour().modes.clone(),
        named => crate::names::announced(named),
    };
    stop_gently_on_signals()?;
    let options = Options {
        timeout: args.wait.timeout,
        command: args.output.command_line(),
        ..Options::default()
    };
    let picture = args.output.has_page().then_some(&picture);
    let results =
        measure::mode_experiments(&algorithms, &args.backends.specs(), picture, &options)?;
    args.output.emit_run(&results, |results| {
        ::report::of_results(std::slice::from_ref(results), Default::default())
    })?;
    Ok(measuring::ending(&results))
}
