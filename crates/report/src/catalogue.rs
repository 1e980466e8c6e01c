//! The catalogue as a document: each algorithm's sizes, strength, status and names.

use analysis::group_by;
use catalogue::{Algorithm, Kind, Source, Status, vocabularies};
use itertools::Itertools;

use crate::text::listed;
use crate::{Block, Cell, Document, Section, Shown, Table, Tone};

pub fn of_catalogue(all: &[&Algorithm]) -> Document {
    let families = all.iter().copied().into_group_map_by(|row| family(row.kind));
    let families = families.into_iter().sorted_by_key(|f| f.0);
    let mut sections = families.map(|((_, name), rows)| table(name, &rows)).collect_vec();
    let key = "Key, block and strength are in bits. Strength is against classical attacks, and for \
        a hash against collisions; it is empty where none is left or known. Quantum: whether it is \
        thought to resist a quantum computer.";
    let key = Section::new("", [Block::Note(key.into())]);
    sections.extend([key, parameters(all), names(all), origins(all), reasons(all)]);
    let pointer = "`--format csv` has every fact in each row, and `cipherbench run` the speeds.";
    sections.push(Section::new("", [Block::Note(pointer.into())]).shown(Shown::InTerminal));
    Document { title: "Algorithms".into(), sections, data: vec![("list", data(all))] }
}

fn family(kind: Kind) -> (u8, &'static str) {
    match kind {
        Kind::Aead => (0, "Authenticated encryption"),
        Kind::Cipher => (1, "Ciphers without integrity"),
        Kind::Hash | Kind::Mac => (2, "Hashes and MACs"),
        Kind::Password | Kind::Kdf => (3, "Password hashes and key derivation"),
        Kind::Handshake | Kind::Download => (5, "TLS"),
        _ => (4, "Public keys"),
    }
}

fn table(heading: &str, rows: &[&Algorithm]) -> Section {
    let row = |row: &&Algorithm| {
        let tone = match row.status {
            Status::Recommended => Tone::Good,
            Status::Acceptable => Tone::Plain,
            Status::Legacy => Tone::Caution,
            Status::Broken => Tone::Bad,
        };
        let status = Cell::text(row.status).toned(tone);
        [
            Cell::text(&row.id),
            Cell::text(row.kind),
            bits(row.key_bytes),
            bits(row.block_bytes),
            row.rounds.into(),
            row.strength_bits.into(),
            row.quantum_resistant.into(),
            if row.unmeasurable.is_some() { status.noted("(not measurable)") } else { status },
            Cell::size_if_any(row.public_key_bytes),
            Cell::size_if_any(row.output_bytes),
        ]
    };
    let columns = "id,kind,key,block,rounds,strength,quantum,status,public key,output";
    let mut table = Table::new(columns.split(',')).with_rows(rows.iter().map(row));
    if rows.iter().all(|row| row.kind.has_key_pair()) {
        table = table.without("block");
    }
    Section::new(heading, [Block::Table(table.without_empty_columns())])
}

fn parameters(all: &[&Algorithm]) -> Section {
    let mut table =
        Table::new(["algorithm", "parameter", "default", "least", "most", "others"]).keyed(2);
    for row in all {
        for own in &row.parameters {
            let name =
                Cell::text(&own.name).noted(if own.power_of_two { "(a power of 2)" } else { "" });
            let [default, least, most] = [own.default, own.min, own.max].map(Cell::from);
            table.push([Cell::text(&row.id), name, default, least, most, Cell::default()]);
        }
        for own in &row.word_parameters {
            let cells = [&row.id, &own.name, &own.words[0], "", "", &own.words[1..].join(", ")];
            table.push(cells.map(Cell::text));
        }
    }
    let key = "`--param` sets them. The defaults of password hashes are OWASP's minimums.";
    Section::keyed("Parameters", [Block::Table(table.without_empty_columns())], key)
}

/// Every name where some algorithms were picked, and otherwise each vocabulary's usual one.
fn names(all: &[&Algorithm]) -> Section {
    let is_whole = all.len() == catalogue::algorithms().len();
    let mut table = Table::new(["id", "in", "names"]);
    for row in all {
        let lists = vocabularies().iter().map(|vocabulary| {
            (&vocabulary.title, vocabulary.names_of(row).map(|other| &other.name).collect_vec())
        });
        let lists = lists.filter(|(_, names)| !names.is_empty());
        if is_whole {
            let usual =
                lists.map(|(_, names)| names[0]).filter(|name| !name.eq_ignore_ascii_case(&row.id));
            let usual = row.aliases.iter().take(1).chain(usual).unique().join(" ");
            table.push([Cell::text(&row.id), Cell::default(), usual.into()]);
            continue;
        }
        let own = (!row.aliases.is_empty()).then(|| ("cipherbench", row.aliases.join(" ")));
        let others = lists.map(|(title, names)| (title.as_str(), names.iter().unique().join(" ")));
        for (title, names) in own.into_iter().chain(others) {
            table.push([row.id.as_str(), title, &names].map(Cell::text));
        }
    }
    table.rows.retain(|cells| !cells[2].text.is_empty());
    let more = "`cipherbench list algorithms PATTERN` gives every name, and where it is used.";
    let more = is_whole.then(|| Block::Note(more.into()));
    let table = Block::Table(table.without_empty_columns());
    Section::new("Other names", [table].into_iter().chain(more))
}

fn origins(all: &[&Algorithm]) -> Section {
    let row = |rows: Vec<&Algorithm>| {
        let names = rows.iter().map(|row| if rows.len() == 1 { &row.id } else { &row.primitive });
        [listed(names, 4).into(), Cell::text(&rows[0].origin)]
    };
    let rows = group_by(all.iter().copied(), |row| row.origin.clone()).into_iter().map(row);
    Section::new("Origins", [Block::Table(Table::new(["algorithms", "origin"]).with_rows(rows))])
}

fn reasons(all: &[&Algorithm]) -> Section {
    let row = |rows: Vec<&Algorithm>| {
        let ids = listed(rows.iter().map(|row| &row.id), 2);
        let cited = source(rows[0]).map(|source| format!("[{source}]")).unwrap_or_default();
        [ids.into(), Cell::text(&rows[0].reason).noted(cited)]
    };
    let alike = group_by(all.iter().copied(), |row| (&row.reason, &row.source));
    let table =
        Table::new(["algorithms", "reason and source"]).with_rows(alike.into_iter().map(row));
    Section::new("Why each has its status", [Block::Table(table)])
}

fn data(all: &[&Algorithm]) -> Table {
    let columns = "id kind status key_bits block_bits iv_bytes tag_bytes output_bytes \
        public_key_bytes rounds strength_bits quantum_resistant measurable standards origin reason \
        source parameters names";
    let row = |row: &Algorithm| {
        [
            Cell::text(&row.id),
            Cell::text(row.kind),
            Cell::text(row.status),
            bits(row.key_bytes),
            bits(row.block_bytes),
            Cell::size_if_any(row.iv_bytes),
            Cell::size_if_any(row.tag_bytes),
            Cell::size_if_any(row.output_bytes),
            Cell::size_if_any(row.public_key_bytes),
            row.rounds.into(),
            row.strength_bits.into(),
            row.quantum_resistant.into(),
            row.unmeasurable.is_none().into(),
            row.standards.join(" ").into(),
            Cell::text(&row.origin),
            Cell::text(&row.reason),
            source(row).map(Source::to_string).into(),
            row.default_parameters().to_string().into(),
            other_names(row).into(),
        ]
    };
    Table::new(columns.split(' ')).with_rows(all.iter().copied().map(row))
}

fn other_names(row: &Algorithm) -> String {
    let others = vocabularies().iter().flat_map(|vocabulary| vocabulary.names_of(row));
    let names = row.aliases.iter().chain(others.map(|other| &other.name));
    names.filter(|name| **name != row.id).unique().join(" ")
}

fn source(row: &Algorithm) -> Option<&'static Source> {
    Source::find(row.source.as_deref()?)
}

fn bits(bytes: usize) -> Cell {
    (bytes > 0).then_some(bytes * 8).into()
}
