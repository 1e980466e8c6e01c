//! A document as one page that needs no network. The template escapes all text but prose,
//! which is escaped here.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use minijinja::{Environment, Value, context};

use crate::text::{harmless, with_code};
use crate::{Block, Cell, Document, Section, Shown, Table};

/// A cell with more characters than this is prose. The template lets those wrap.
const LONGEST_NAME: usize = 32;

pub(super) fn render(document: &Document) -> Result<String> {
    let page = context! {
        title => harmless(&document.title),
        sections => document.sections_for(Shown::OnPages).map(section).collect_vec(),
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(include_str!("page.js").into()),
    };
    Ok(Environment::new().render_named_str("page.html", include_str!("page.html"), page)? + "\n")
}

fn section(section: &Section) -> Value {
    let blocks = section.blocks.iter().map(block).collect_vec();
    context! { heading => harmless(&section.heading), is_detail => section.is_detail && !section.heading.is_empty(), blocks }
}

fn block(block: &Block) -> Value {
    match block {
        Block::Paragraph(text) => context! { kind => "paragraph", text => prose(text) },
        Block::Note(text) => context! { kind => "note", text => prose(text) },
        Block::Warning(text) => context! { kind => "warning", text => prose(text) },
        Block::List(items) => {
            context! { kind => "list", items => items.iter().map(|i| prose(i)).collect_vec() }
        }
        Block::Verbatim(text) => {
            context! { kind => "verbatim", text => text.lines().map(harmless).join("\n") }
        }
        Block::Table(rows) => table(rows),
        Block::Plot(plot) => context! {
            kind => "plot",
            title => harmless(&plot.title),
            caption => harmless(plot.caption.trim()),
            svg => Value::from_safe_string(plot.inline_svg()),
        },
        Block::Finding { claim, text, plot } => context! {
            kind => "finding",
            title => harmless(claim),
            text => prose(text),
            caption => plot.as_ref().map(|plot| harmless(&plot.caption)),
            svg => plot.as_ref().map(|plot| Value::from_safe_string(plot.inline_svg())),
        },
        Block::Pictures(pictures) => {
            let pictures = pictures.iter().map(|picture| {
                let png = Value::from_safe_string(BASE64_STANDARD.encode(&picture.png));
                context! { caption => harmless(&picture.caption), png }
            });
            context! { kind => "pictures", pictures => pictures.collect_vec() }
        }
    }
}

/// With what stands between backticks set as code.
fn prose(text: &str) -> Value {
    Value::from_safe_string(with_code(&harmless(text), escape, |code| {
        format!("<code>{}</code>", escape(code))
    }))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn table(table: &Table) -> Value {
    let column = |(at, name): (usize, &String)| {
        let notes = table.column(at).map(|cell| cell.note.chars().count()).max().unwrap_or(0);
        context! { name => harmless(name), is_numeric => table.is_numeric(at), notes }
    };
    // A list for each cell, since a map would take several times the memory.
    let cell = |cell: &Cell| {
        let order = match cell.value {
            crate::Value::Count(count) => count.to_string(),
            crate::Value::Number(number) => format!("{number:.5e}"),
            _ => String::new(),
        };
        let is_prose = cell.text.chars().count() > LONGEST_NAME;
        let text = if is_prose { prose(&cell.text) } else { harmless(&cell.text).into() };
        Value::from(vec![
            text,
            harmless(&cell.note).into(),
            cell.tone.to_string().into(),
            order.into(),
        ])
    };
    let rows = table.rows.iter().map(|row| Value::from(row.iter().map(cell).collect_vec()));
    context! {
        kind => "table",
        title => harmless(&table.title),
        columns => table.columns.iter().enumerate().map(column).collect_vec(),
        rows => rows.collect_vec(),
    }
}
