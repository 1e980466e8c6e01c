//! Where and with what a run was made.

use analysis::{Row, Run};
use catalogue::Kind;
use itertools::Itertools;
use results::{Backend, Results};

use crate::text::{counted, joined};
use crate::{Block, Cell, Section, Table, Unit};

/// What could make two runs differ, by name. What is not known is empty.
pub(crate) fn facts(results: &Results) -> Vec<(&'static str, String)> {
    let machine = &results.machine;
    let caches = machine.caches.iter().map(|c| format!("{} {}", c.name, binary_size(c.bytes)));
    let memory = (machine.memory_bytes > 0).then(|| Unit::Bytes.show(machine.memory_bytes as f64));
    vec![
        ("processor", machine.processor.clone()),
        ("architecture", machine.architecture.clone()),
        ("features", machine.features.join(" ")),
        ("cores", machine.cores.to_string()),
        ("caches", joined(caches, ", ")),
        ("memory", memory.unwrap_or_default()),
        ("system", machine.os.clone()),
        ("transparent huge pages", machine.huge_pages.clone().unwrap_or_default()),
        ("virtualised", Cell::from(machine.virtualised).text),
        ("CPU quota", machine.cpu_quota_cores.map(|it| format!("{it} cores")).unwrap_or_default()),
        ("busy share", Cell::number(machine.busy_share, Unit::Share).text),
        ("cipherbench", format!("{} ({} build)", results.tool.version, results.tool.profile)),
        ("build flags", results.tool.build_flags.clone()),
    ]
}

/// Caches are built in powers of two, even where the whole is `35.75 MiB`.
fn binary_size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes as f64 / 1024.0),
        _ => format!("{} MiB", bytes as f64 / 1_048_576.0),
    }
}

/// `OpenSSL 3.0.19, default provider`
pub(crate) fn version(backend: &Backend) -> String {
    let switch = if backend.no_aes { "AES instructions off" } else { "" };
    let library = joined([&backend.library, &backend.version], " ");
    let settings =
        joined(backend.environment.iter().map(|(name, value)| format!("{name}={value}")), ", ");
    joined([&library, &backend.provider, &backend.runtime, &backend.what, switch, &settings], ", ")
}

/// `cryptography 51.0 in Python 3.11`
pub(crate) fn library_and_runtime(backend: &Backend) -> String {
    let library = if backend.library.is_empty() { &backend.label } else { &backend.library };
    let switch = if backend.no_aes { "without AES instructions" } else { "" };
    joined([&joined([library, &backend.version, switch], " "), &backend.runtime], " in ")
}

/// For the terminal, with what bears on how the figures are read.
pub(super) fn in_a_line(run: &Run) -> String {
    let machine = &run.results.machine;
    let is_named = !machine.processor.starts_with(&run.label);
    let name = joined([if is_named { &run.label } else { "" }, &machine.processor], ", ");
    let unfiltered = (machine.missing.probe.as_ref())
        .map_or_else(String::new, |why| format!("interference cannot be filtered out: {why}"));
    let cores = counted(machine.cores as usize, "core");
    // They move a hash that fills memory by as much as a third.
    let fills_memory = |row: &Row| row.kind() == Some(Kind::Password);
    let pages = machine.huge_pages.as_ref().filter(|_| run.rows.iter().any(fills_memory));
    let pages = pages.map_or_else(String::new, |mode| format!("transparent huge pages: {mode}"));
    // A device is part of the machine, and may be no more than its CPU.
    let devices = run.results.backends.iter().filter(|own| own.name == "opencl");
    let devices = joined(devices.map(|own| joined([&own.label, &own.runtime], " on ")), ", ");
    joined([name, cores, devices, pages, unfiltered], ", ")
}

/// The machine and the libraries' versions.
pub(crate) fn in_brief(run: &Run) -> Vec<Block> {
    let backend = |backend: &Backend| {
        let is_plain = backend.library.eq_ignore_ascii_case(&backend.label);
        let library = if is_plain { "" } else { &backend.library };
        let switch = if backend.no_aes { "no AES instructions" } else { "" };
        let about =
            joined([&joined([library, &backend.version], " "), &backend.runtime, switch], ", ");
        joined([&backend.label, &about], ": ")
    };
    vec![
        Block::Paragraph(in_a_line(run)),
        Block::Note(run.results.backends.iter().map(backend).join("; ")),
    ]
}

/// The machines, the versions and the commands, for the end of a page.
pub(crate) fn in_full(runs: &[Run]) -> Vec<Section> {
    let columns = runs.iter().map(|run| {
        let settings = &run.results.settings;
        let took = Unit::Nanoseconds.show(settings.elapsed_ms as f64 * 1e6);
        let own = [("started", settings.started.clone()), ("took", took)];
        [facts(run.results), own.into(), vec![("seed", settings.seed.to_string())]].concat()
    });
    let columns = columns.collect_vec();
    let fact = |(at, (name, _)): (usize, &(&str, String))| {
        let values = columns.iter().map(move |column| Cell::text(&column[at].1));
        [Cell::text(name)].into_iter().chain(values).collect_vec()
    };
    let is_known = |(at, _): &(usize, _)| columns.iter().any(|column| !column[*at].1.is_empty());
    let machines = Table::new([""].into_iter().chain(runs.iter().map(|run| run.label.as_str())))
        .with_rows(columns.first().into_iter().flatten().enumerate().filter(is_known).map(fact));
    let backends = runs.iter().flat_map(|run| run.results.backends.iter().map(move |b| (run, b)));
    let versions = backends.map(|(run, backend)| {
        let machine = (runs.len() > 1).then_some(run.label.as_str());
        [machine.into(), Cell::text(&backend.label), version(backend).into()]
    });
    let versions = Table::new(["machine", "backend", "version"]).with_rows(versions);
    let commands = runs.iter().filter_map(|run| command(run.results)).unique();
    vec![
        Section::new(if runs.len() > 1 { "Machines" } else { "Machine" }, [Block::Table(machines)]),
        Section::new("Versions", [Block::Table(versions.without_empty_columns())]),
        Section::new("To repeat the run", commands.map(Block::Verbatim)),
    ]
}

fn command(results: &Results) -> Option<String> {
    let words = results.settings.command.iter().map(|word| crate::text::harmless(word));
    let words = words.skip_while(|word| word == "cipherbench").collect_vec();
    let arguments = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    (!words.is_empty()).then(|| format!("cipherbench {arguments}"))
}
