//! What a command has to say, in no format yet.
//!
//! People read a document's `sections`, and scripts read its `data`. All text in it is plain: each
//! renderer escapes it, so it may hold anything that a user or a worker wrote.

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::{Plot, Table, styles};

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Heads a page. The terminal does without it.
    pub title: String,
    pub sections: Vec<Section>,
    /// The tables that `--table` names. CSV gives the first unless told otherwise.
    pub data: Vec<(&'static str, Table)>,
}

/// A heading and what stands under it. One without blocks is left out.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// May be empty.
    pub heading: String,
    pub blocks: Vec<Block>,
    pub shown: Shown,
    /// The data table that this section presents to people. `--table` with that name shows the
    /// section wherever it is otherwise shown; a data table with no such section is shown as it is.
    pub view_of: Option<&'static str>,
    /// Detail that most readers can do without: folded in HTML, and in LaTeX's appendix.
    pub is_detail: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    Everywhere,
    /// A short form of what pages say in full.
    InTerminal,
    /// In HTML, Markdown and LaTeX, and with `--details`.
    OnPages,
}

#[derive(Clone, Debug)]
pub enum Block {
    Paragraph(String),
    /// A key or a remark, in small print.
    Note(String),
    /// What a reader must not miss. It also goes to stderr, whatever the format.
    Warning(String),
    /// Why a gate does not pass, or why there is no choice. It looks like a warning, but the command
    /// itself gives it on stderr, since it may be an error.
    Objection(String),
    List(Vec<String>),
    /// Titles, with addresses from the catalogue.
    Links(Vec<(String, &'static str)>),
    Table(Table),
    /// Lines that keep their spacing, in a fixed-width font: a command, or a drawing in characters.
    Verbatim(String),
    /// Shown in HTML and LaTeX, and written by `--plots`.
    Plot(Plot),
    /// A claim, what came of it, and the plot that shows it.
    Finding {
        claim: String,
        text: String,
        plot: Option<Plot>,
    },
    /// Shown side by side, in HTML alone.
    Pictures(Vec<Picture>),
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub caption: String,
    pub png: Vec<u8>,
}

impl Section {
    pub fn new(heading: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = blocks.into_iter().filter(|block| !block.is_empty()).collect();
        Self { heading: heading.into(), blocks, ..Self::default() }
    }

    /// With a note at its end, if there is anything for the note to explain.
    pub fn keyed(
        heading: impl Into<String>,
        blocks: impl IntoIterator<Item = Block>,
        key: impl Into<String>,
    ) -> Self {
        let mut section = Self::new(heading, blocks);
        let key = Block::Note(key.into());
        if !section.blocks.is_empty() && !key.is_empty() {
            section.blocks.push(key);
        }
        section
    }

    pub fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    pub fn on_pages(self) -> Self {
        self.shown(Shown::OnPages)
    }

    pub fn view_of(self, table: &'static str) -> Self {
        Self { view_of: Some(table), ..self }
    }

    pub fn into_detail(self) -> Self {
        Self { is_detail: true, ..self }
    }

    /// Whether a format without plots and pictures has anything to put under the heading.
    pub(crate) fn has_text(&self) -> bool {
        self.blocks.iter().any(|block| !matches!(block, Block::Plot(_) | Block::Pictures(_)))
    }
}

impl Block {
    fn is_empty(&self) -> bool {
        match self {
            Self::Paragraph(text) | Self::Note(text) | Self::Warning(text) => text.is_empty(),
            Self::Objection(text) | Self::Verbatim(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Links(links) => links.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::Plot(plot) => plot.is_empty(),
            Self::Finding { .. } => false,
            Self::Pictures(pictures) => pictures.is_empty(),
        }
    }
}

impl Document {
    /// The data table of this name, or else the first.
    pub fn table(&self, name: Option<&str>) -> Result<&Table> {
        let found = self.data.iter().find(|(own, _)| name.is_none_or(|name| name == *own));
        found.map(|(_, table)| table).with_context(|| {
            let names = self.data.iter().map(|(name, _)| name).join(", ");
            format!("there is no table {:?}; the tables are {names}", name.unwrap_or_default())
        })
    }

    /// Those of every section, wherever it is shown.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().flat_map(|section| &section.blocks).filter_map(|block| match block {
            Block::Warning(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// For a reader who sees stderr too.
    pub fn without_warnings(&self) -> Self {
        let mut document = self.clone();
        for section in &mut document.sections {
            section
                .blocks
                .retain(|block| !matches!(block, Block::Warning(_) | Block::Objection(_)));
        }
        document
    }

    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        self.sections.iter().flat_map(|section| &section.blocks).filter_map(|block| match block {
            Block::Plot(plot) | Block::Finding { plot: Some(plot), .. } => Some(plot),
            _ => None,
        })
    }

    /// With one colour and marker for each series, in whichever plots it is.
    pub(crate) fn styled(mut self) -> Self {
        let blocks = self.sections.iter_mut().flat_map(|section| &mut section.blocks);
        let plots = blocks.filter_map(|block| match block {
            Block::Plot(plot) | Block::Finding { plot: Some(plot), .. } => Some(plot),
            _ => None,
        });
        styles::assign(plots.collect());
        self
    }

    /// What people see when they ask for one table.
    pub(crate) fn only(&self, name: &str) -> Result<Self> {
        let views = self.sections.iter().filter(|section| section.view_of == Some(name));
        let mut sections = views
            .map(|view| Section { is_detail: false, ..view.clone().shown(Shown::Everywhere) })
            .collect_vec();
        if sections.iter().all(|section| section.blocks.is_empty()) {
            let block = match self.table(Some(name))? {
                table if table.rows.is_empty() => Block::Note("This table has no rows.".into()),
                table => Block::Table(table.clone().without_empty_columns()),
            };
            sections = vec![Section::new(name, [block])];
        }
        Ok(Self { title: self.title.clone(), sections, data: Vec::new() })
    }

    /// What the terminal shows unless details are asked for. No warning is ever left out.
    pub(crate) fn answer(&self) -> Vec<Section> {
        let shown = |section: &Section| match section.shown {
            Shown::OnPages => {
                let warnings = section.blocks.iter().filter(|own| matches!(own, Block::Warning(_)));
                Section::new("", warnings.cloned())
            }
            _ => section.clone(),
        };
        self.sections.iter().map(shown).collect()
    }

    /// The sections that have something to show in one kind of place.
    pub(crate) fn sections_for(&self, place: Shown) -> impl Iterator<Item = &Section> {
        (self.sections.iter())
            .filter(move |section| [Shown::Everywhere, place].contains(&section.shown))
            .filter(|section| !section.blocks.is_empty())
    }
}
