//! A document in each format. Every renderer escapes all text itself.

mod data;
mod html;
mod latex;
mod markdown;
mod terminal;

use anyhow::Result;
use strum::{Display, EnumString, VariantArray};

use crate::Document;
pub use terminal::Terminal;

/// Named as `--format` and file extensions name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Table,
    Csv,
    Json,
    Md,
    Tex,
    Html,
}

impl Document {
    /// The whole document, or the one table that is named.
    pub fn render(
        &self,
        format: Format,
        table: Option<&str>,
        terminal: Terminal,
    ) -> Result<String> {
        let for_people = |render: &dyn Fn(&Self) -> String| match table {
            Some(name) => Ok(render(&self.only(name)?)),
            None => Ok(render(self)),
        };
        match format {
            Format::Csv => data::csv(self.table(table)?),
            Format::Json => data::json(self.table(table)?),
            Format::Md => for_people(&markdown::render),
            Format::Tex => for_people(&latex::render),
            Format::Html => for_people(&html::render),
            Format::Table => for_people(&|document| terminal::render(document, terminal)),
        }
    }
}
