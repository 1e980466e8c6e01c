//! Where a command's document goes: stdout, files and a folder of plots.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ::report::{Document, Format, PlotFormat, RESULT_TABLES, SpeedUnit, Terminal};
use anyhow::{Context, Result, bail, ensure};
use results::Results;
use tempfile::NamedTempFile;

use crate::exit;
use crate::flags::one_of;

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
    pub(crate) fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.check_for(&RESULT_TABLES, inputs)
    }

    /// As `check`, for a command whose document has other tables than a run's.
    pub(crate) fn check_for(&self, tables: &[&str], inputs: &[PathBuf]) -> Result<()> {
        if let Some(name) = self.table.as_deref().filter(|name| !tables.contains(name)) {
            let hint = catalogue::closest(name, tables.iter().copied())
                .map_or_else(String::new, |name| format!("did you mean `{name}`? "));
            bail!("unknown table {name:?}\n  {hint}The tables are {}", tables.join(", "));
        }
        for path in &self.outputs {
            check_file(path, inputs).with_context(|| format!("cannot write {path:?}"))?;
        }
        if let Some(folder) = &self.plots {
            check_folder(folder).with_context(|| format!("cannot write plots into {folder:?}"))?;
        }
        self.inputs.get_or_init(|| inputs.to_vec());
        Ok(())
    }

    /// Whether stdout will carry the document's own warnings.
    pub(crate) fn prints_whole_document(&self) -> bool {
        self.table.is_none() && !matches!(self.format, Format::Csv | Format::Json)
    }

    /// Whether there is any HTML to write, which alone shows pictures.
    pub(crate) fn has_page(&self) -> bool {
        let is_page = |path: &PathBuf| matches!(format_of(path), Ok(Format::Html));
        self.format == Format::Html || self.outputs.iter().any(is_page)
    }

    /// Gives a document, or one table of it, on stdout alone.
    pub(crate) fn print(&self, document: &Document, table: Option<&str>) -> Result<()> {
        let text = document.render(self.format, table, terminal())?;
        exit::print(text.as_bytes()).context("cannot write to stdout")
    }

    /// Writes the files and then stdout. One that fails does not cost the others.
    pub(crate) fn emit(&self, document: &Document, results: Option<&Results>) -> Result<()> {
        let table = self.table.as_deref();
        let save = |path: &Path| match (format_of(path)?, results) {
            (Format::Json, Some(results)) => write(path, results.to_json().as_bytes()),
            (format, _) => {
                write(path, document.render(format, table, Terminal::default())?.as_bytes())
            }
        };
        let print = || match (self.format, results, table) {
            (Format::Json, Some(results), None) => {
                exit::print(results.to_json().as_bytes()).context("cannot write to stdout")
            }
            _ => self.print(document, self.table.as_deref()),
        };
        let mut outcomes = Vec::new();
        for path in &self.outputs {
            outcomes.push(save(path).with_context(|| format!("cannot write {path:?}")));
        }
        outcomes.extend(self.plots.as_ref().map(|folder| self.save_plots(document, folder)));
        outcomes.push(print());
        let errors: Vec<_> =
            outcomes.into_iter().filter_map(Result::err).map(|e| format!("{e:#}")).collect();
        ensure!(errors.is_empty(), errors.join("\nerror: "));
        Ok(())
    }

    fn save_plots(&self, document: &Document, folder: &Path) -> Result<()> {
        let plots = document.plot_files(self.plot_format);
        if plots.is_empty() {
            exit::tell("warning: there is nothing to plot; that takes several cases or sizes");
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot make {folder:?}"))?;
        for (name, plot) in plots {
            let path = folder.join(name);
            check_not_input(&path, self.inputs.get().map_or(&[], Vec::as_slice))
                .and_then(|()| write(&path, &plot.draw(self.plot_format)?))
                .with_context(|| format!("cannot write {path:?}"))?;
        }
        Ok(())
    }
}

/// `COLUMNS` wins, so that a pager or a CI log can be given a width too.
fn terminal() -> Terminal {
    let named = std::env::var("COLUMNS").ok().and_then(|text| text.parse::<u16>().ok());
    let seen = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    let columns = named.or_else(seen).map_or(Terminal::default().columns, usize::from);
    Terminal { colour: wants_colour(), columns }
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

fn check_file(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !names_folder, "it is a directory; name a file in it");
    format_of(path)?;
    check_not_input(path, inputs)?;
    if path.is_file() {
        File::options().write(true).open(path)?;
    }
    if is_replaceable(path)? {
        temporary_beside(path)?;
    } else {
        path.metadata().context("it is a link to nothing")?;
    }
    Ok(())
}

fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Only regular files are compared, since opening a pipe would wait for its other end.
    let is_same = |input: &PathBuf| {
        path.is_file() && input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
    };
    ensure!(!inputs.iter().any(is_same), "it is one of the inputs; choose another name");
    Ok(())
}

/// The folder need not exist yet, if it can be made.
fn check_folder(folder: &Path) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let nearest =
        folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&folder);
    ensure!(nearest.is_dir(), "{nearest:?} is not a directory");
    temporary_beside(&nearest.join("plot"))?;
    Ok(())
}

/// A link, a pipe or a device is written through, since renaming would put a file in its place.
fn is_replaceable(path: &Path) -> io::Result<bool> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        found => Ok(found?.is_file()),
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if !is_replaceable(path)? {
        return Ok(fs::write(path, bytes)?);
    }
    let mut file = temporary_beside(path)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Made as any new file is, since a temporary file's usual permissions are private.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".cipherbench").make_in(folder, |path| File::create_new(path))
}
