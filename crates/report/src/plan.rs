//! What a dry run shows.

use results::Case;

use crate::run::cases::of_cases;
use crate::{Block, Document, Section};

/// Each case comes with the reason why it will get no number, if it will not.
pub fn of_plan<'a>(
    cases: impl Iterator<Item = (&'a Case, Option<String>)>,
    outlook: String,
) -> Document {
    let table = of_cases("reason", cases.map(|(case, reason)| (case, [reason.into()])));
    let blocks = [Block::Table(table.clone().without_empty_columns()), Block::Paragraph(outlook)];
    let sections = vec![Section::new("", blocks)];
    Document { title: "cipherbench plan".into(), sections, data: vec![("cases", table)] }
}
