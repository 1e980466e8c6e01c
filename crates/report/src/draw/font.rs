//! DejaVu Sans, for the formats that cannot ask their viewer for a font.

use ttf_parser::{Face, GlyphId};

use super::shape::{Align, FONT_SIZE, Text, Weight};

pub(super) struct Font {
    pub name: &'static str,
    pub file: &'static [u8],
    pub face: Face<'static>,
}

impl Font {
    pub(super) fn new(weight: Weight) -> Self {
        let (name, file) = match weight {
            Weight::Regular => ("DejaVuSans", dejavu::sans::regular()),
            Weight::Bold => ("DejaVuSans-Bold", dejavu::sans::bold()),
        };
        Self { name, file, face: Face::parse(file, 0).expect("the font is built in") }
    }

    /// The glyph for each character, and the character that it shows: `�` if the font lacks it.
    pub(super) fn glyphs(&self, words: &str) -> impl Iterator<Item = (GlyphId, char)> {
        let find = |letter| Some((self.face.glyph_index(letter)?, letter));
        words.chars().filter_map(move |letter| find(letter).or_else(|| find('\u{fffd}')))
    }

    /// A length of the font's own, as a share of its size.
    pub(super) fn ems(&self, units: impl Into<f64>) -> f64 {
        units.into() / f64::from(self.face.units_per_em())
    }

    pub(super) fn advance_ems(&self, glyph: GlyphId) -> f64 {
        self.ems(self.face.glyph_hor_advance(glyph).unwrap_or(0))
    }

    pub(super) fn left_end(&self, text: &Text) -> f64 {
        let ems: f64 = self.glyphs(&text.words).map(|(glyph, _)| self.advance_ems(glyph)).sum();
        match text.align {
            Align::Left => text.at.0,
            Align::Centre => text.at.0 - ems * FONT_SIZE / 2.0,
            Align::Right => text.at.0 - ems * FONT_SIZE,
        }
    }
}
