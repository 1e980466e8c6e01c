//! A document as Markdown for GitHub.

use itertools::Itertools;

use crate::text::{harmless, with_code};
use crate::{Block, Cell, Document, Shown, Table, Tone};

pub(super) fn render(document: &Document) -> String {
    let mut parts = vec![format!("# {}", escape(&document.title))];
    for section in document.sections_for(Shown::OnPages).filter(|section| section.has_text()) {
        if !section.heading.is_empty() {
            parts.push(format!("## {}", escape(&section.heading)));
        }
        parts.extend(section.blocks.iter().filter_map(block));
    }
    parts.join("\n\n") + "\n"
}

fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Paragraph(text) | Block::Note(text) => paragraph(text),
        Block::Warning(text) | Block::Objection(text) => format!("> **Warning:** {}", prose(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}", paragraph(item))).join("\n"),
        Block::Verbatim(text) => {
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            format!("{fence}\n{}\n{fence}", text.lines().map(harmless).join("\n"))
        }
        Block::Links(links) => {
            links.iter().map(|(title, url)| format!("- [{}]({url})", escape(title))).join("\n")
        }
        Block::Table(rows) => table(rows),
        Block::Finding { claim, text, .. } => format!("**{}** {}", escape(claim), prose(text)),
        Block::Plot(_) | Block::Pictures(_) => return None,
    })
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |at| if table.is_numeric(at) { "--:" } else { ":--" }.to_owned();
    let cell = |cell: &Cell| match cell.tone {
        Tone::Good | Tone::Bad if !cell.text.is_empty() => {
            format!("**{}** {}", escape(&cell.text), escape(&cell.note)).trim_end().to_owned()
        }
        _ => escape(&cell.wording()),
    };
    let mut lines = vec![
        line(table.columns.iter().map(|column| escape(column)).collect()),
        line((0..table.columns.len()).map(rule).collect()),
    ];
    lines.extend(table.rows.iter().map(|row| line(row.iter().map(cell).collect())));
    match table.title.as_str() {
        "" => lines.join("\n"),
        title => format!("{}\n\n{}", paragraph(title), lines.join("\n")),
    }
}

/// At the start of a line, `-`, `+`, `=` and `1.` mean something too.
fn paragraph(text: &str) -> String {
    let mut text = prose(text);
    let first = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    if text[first..].starts_with(['-', '+', '=', '.', ')']) {
        text.insert(first, '\\');
    }
    text
}

fn prose(text: &str) -> String {
    with_code(harmless(text).trim(), escape_marks, |code| format!("`{code}`"))
}

fn escape(text: &str) -> String {
    escape_marks(harmless(text).trim())
}

fn escape_marks(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if r"\`*_[]<>|~&#$@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    // A bare address would become a link.
    escaped.replace("://", r"\://").replace("www.", r"www\.")
}
