//! Where a command's document goes: stdout, files and a folder of plots.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ::report::{Document, Format, PlotFormat, SpeedUnit, Terminal};
use anyhow::{Context, Result, bail, ensure};
use results::Results;
use same_file::Handle;

use crate::flags::one_of;
use crate::output_file::{
    self, check_folder, check_not_input, free_name_beside, has_contents, write,
};
use crate::{command_line, exit};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// The format of stdout
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of::<Format>())]
    format: Format,
    /// Also write this file, in the format of its extension; .json is the results file [repeatable]
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Give one of this command's tables alone; a wrong name lists them
    #[arg(long, value_name = "NAME", value_parser = |name: &str| anyhow::Ok(name.to_lowercase()))]
    table: Option<String>,
    /// Print all that a page would say, and not only the answer
    #[arg(long)]
    details: bool,
    /// Write each plot into this folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// The format of the files under --plots
    #[arg(long, default_value = "svg", requires = "plots", value_name = "FORMAT")]
    #[arg(ignore_case = true, value_parser = one_of::<PlotFormat>())]
    plot_format: PlotFormat,
    /// Kept from `check`, since the names of the plots are only known afterwards.
    #[arg(skip)]
    inputs: OnceLock<Vec<PathBuf>>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Speeds {
    /// The unit of speeds, except in CSV and JSON
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<SpeedUnit>())]
    pub unit: SpeedUnit,
}

impl Output {
    /// Refuses, before any work is done, what would fail or do harm afterwards.
    pub(crate) fn check(&self, tables: &[&str], inputs: &[PathBuf]) -> Result<()> {
        if let Some(name) = self.table.as_deref().filter(|name| !tables.contains(name)) {
            let hint = catalogue::closest(name, tables.iter().copied())
                .map_or_else(String::new, |name| format!("did you mean `{name}`? "));
            bail!("unknown table {name:?}\n  {hint}The tables are {}", tables.join(", "));
        }
        for path in &self.outputs {
            output_file::check(path, inputs)
                .and_then(|()| format_of(path))
                .with_context(|| format!("cannot write {path:?}"))?;
        }
        if let Some(folder) = &self.plots {
            check_folder(folder).with_context(|| format!("cannot write plots into {folder:?}"))?;
        }
        self.inputs.get_or_init(|| inputs.to_vec());
        Ok(())
    }

    /// Whether there is any HTML to write, which alone shows pictures.
    pub(crate) fn has_page(&self) -> bool {
        let is_page = |path: &PathBuf| matches!(format_of(path), Ok(Format::Html));
        self.format == Format::Html || self.outputs.iter().any(is_page)
    }

    /// Gives a document, or one table of it, on stdout alone.
    pub(crate) fn print(&self, document: &Document, table: Option<&str>) -> Result<()> {
        let text = match self.format == Format::Table && is_stdout_beside_stderr() {
            true => document.without_warnings().render(self.format, table, self.terminal())?,
            false => document.render(self.format, table, self.terminal())?,
        };
        exit::print(text.as_bytes()).context("cannot write to stdout")
    }

    /// The arguments that repeat the command, without the folders of its inputs and outputs.
    pub(crate) fn command_line(&self) -> Vec<String> {
        let paths = self.inputs.get().into_iter().flatten().chain(&self.outputs).chain(&self.plots);
        command_line::shareable(&paths.collect::<Vec<_>>())
    }

    /// Writes the files, stdout, and the warnings on stderr. One that fails does not cost the others.
    pub(crate) fn emit(&self, document: &Document, results: Option<&Results>) -> Result<()> {
        self.emit_to(&self.outputs, document, document, results)
    }

    /// As `emit`, for what was just measured. Only the terminal's table keeps this machine's
    /// folders, and a run that found nothing replaces no file.
    pub(crate) fn emit_run(
        &self,
        results: &Results,
        describe: impl Fn(&Results) -> Document,
    ) -> Result<()> {
        let place = |path: &PathBuf| match results.has_findings() || !has_contents(path) {
            true => Some(sparing(path)),
            false => {
                exit::warn(&format!("nothing was measured, so {path:?} is left as it was"));
                None
            }
        };
        let files: Vec<_> = self.outputs.iter().filter_map(place).collect();
        let stored = results.shareable();
        let document = describe(&stored);
        let in_full =
            (self.format == Format::Table && stored != *results).then(|| describe(results));
        self.emit_to(&files, &document, in_full.as_ref().unwrap_or(&document), Some(&stored))
    }

    fn emit_to(
        &self,
        files: &[PathBuf],
        document: &Document,
        for_stdout: &Document,
        results: Option<&Results>,
    ) -> Result<()> {
        let table = self.table.as_deref();
        let save = |path: &Path| match (format_of(path)?, results) {
            (Format::Json, Some(results)) => write(path, results.to_json().as_bytes()),
            (format, _) => {
                let text = Terminal { details: self.details, ..Terminal::default() };
                write(path, document.render(format, table, text)?.as_bytes())
            }
        };
        let print = || match (self.format, results, table) {
            (Format::Json, Some(results), None) => {
                exit::print(results.to_json().as_bytes()).context("cannot write to stdout")
            }
            _ => self.print(for_stdout, table),
        };
        let mut outcomes = Vec::new();
        for path in files {
            outcomes.push(save(path).with_context(|| format!("cannot write {path:?}")));
        }
        outcomes.extend(self.plots.as_ref().map(|folder| self.save_plots(document, folder)));
        outcomes.push(print());
        for_stdout.warnings().for_each(exit::warn);
        let errors: Vec<_> =
            outcomes.into_iter().filter_map(Result::err).map(|e| format!("{e:#}")).collect();
        ensure!(errors.is_empty(), errors.join("\nerror: "));
        Ok(())
    }

    /// `COLUMNS` wins, so that a pager or a CI log can be given a width too.
    fn terminal(&self) -> Terminal {
        let named = std::env::var("COLUMNS").ok().and_then(|text| text.parse::<u16>().ok());
        let seen = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
        let columns = named.or_else(seen).map_or(Terminal::default().columns, usize::from);
        Terminal { colour: wants_colour(), columns, details: self.details }
    }

    fn save_plots(&self, document: &Document, folder: &Path) -> Result<()> {
        let plots = document.plot_files(self.plot_format);
        if plots.is_empty() {
            exit::warn("there is nothing to plot; that takes several cases or sizes");
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot make {folder:?}"))?;
        for (name, plot) in plots {
            let path = folder.join(name);
            check_not_input(&path, self.inputs.get().map_or(&[], Vec::as_slice))
                .and_then(|()| write(&sparing(&path), &plot.draw(self.plot_format)?))
                .with_context(|| format!("cannot write {path:?}"))?;
        }
        Ok(())
    }
}

/// Whether both lead to one screen, pipe or file, where a report's warnings would show twice.
fn is_stdout_beside_stderr() -> bool {
    (io::stdout().is_terminal() && io::stderr().is_terminal())
        || matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(err)) if out == err)
}

/// Where to write what is meant for `path`. Part of a run must not replace the whole of another.
fn sparing(path: &Path) -> PathBuf {
    if !measure::interrupted() || !has_contents(path) {
        return path.into();
    }
    let beside = free_name_beside(path, "interrupted");
    exit::tell(&format!(
        "note: the run was interrupted, so {path:?} is left as it was, and this one goes to {beside:?}"
    ));
    beside
}

fn wants_colour() -> bool {
    io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

fn format_of(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "txt" => Ok(Format::Table),
        other => (other.parse().ok().filter(|format| *format != Format::Table))
            .context("its extension names no format\n  use .json, .csv, .html, .md, .tex or .txt"),
    }
}
