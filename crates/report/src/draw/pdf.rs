//! A drawing as a PDF of one page, with text that can be searched and its fonts embedded.

use std::collections::BTreeMap;

use anyhow::Result;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::GlyphId;

use super::font::Font;
use super::shape::{Colour, Drawing, FONT_SIZE, Path, Shape, Text, Weight};

/// Text is written as glyph numbers, in no standard encoding.
const GLYPH_NUMBERS: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub(super) fn write(drawing: &Drawing) -> Result<Vec<u8>> {
    let (width, height) = (drawing.width as f32, drawing.height as f32);
    let mut fonts = [Weight::Regular, Weight::Bold].map(Subset::new);
    let mut content = Content::new();
    // A page's heights count upwards.
    content.transform([1.0, 0.0, 0.0, -1.0, 0.0, height]);
    set_fill(&mut content, Colour::WHITE).rect(0.0, 0.0, width, height).fill_nonzero();
    for shape in &drawing.shapes {
        match shape {
            Shape::Path(path) => draw_path(&mut content, path),
            Shape::Text(text) => fonts[text.weight as usize].draw(&mut content, text),
        }
    }

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    // The newest that older releases of pdfLaTeX take without a warning.
    pdf.set_version(1, 5);
    let [catalog, pages, page, stream] = [(); _].map(|()| next.bump());
    let mut embedded = Vec::new();
    for subset in &fonts {
        embedded.push((Name(subset.font.name.as_bytes()), subset.embed(&mut pdf, &mut next)?));
    }
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.stream(stream, &content.finish());
    let mut page = pdf.page(page);
    page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
    page.resources().fonts().pairs(embedded);
    page.finish();
    Ok(pdf.finish())
}

fn draw_path(content: &mut Content, path: &Path) {
    if let Some(colour) = path.fill {
        set_fill(content, colour);
    }
    if let Some((colour, width)) = path.stroke {
        let [red, green, blue] = shares(colour);
        content.set_stroke_rgb(red, green, blue).set_line_width(width as f32);
    }
    for (number, &(x, y)) in path.corners.iter().enumerate() {
        match number {
            0 => content.move_to(x as f32, y as f32),
            _ => content.line_to(x as f32, y as f32),
        };
    }
    match (path.fill, path.stroke) {
        (Some(_), Some(_)) => content.close_fill_nonzero_and_stroke(),
        (Some(_), None) => content.fill_nonzero(),
        (None, _) => content.stroke(),
    };
}

fn set_fill(content: &mut Content, colour: Colour) -> &mut Content {
    let [red, green, blue] = shares(colour);
    content.set_fill_rgb(red, green, blue)
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.rgb().map(|level| f32::from(level) / 255.0)
}

/// The glyphs of a font that the page uses, numbered afresh.
struct Subset {
    font: Font,
    numbers: GlyphRemapper,
    letters: BTreeMap<u16, char>,
}

impl Subset {
    fn new(weight: Weight) -> Self {
        Self { font: Font::new(weight), numbers: GlyphRemapper::new(), letters: BTreeMap::new() }
    }

    fn draw(&mut self, content: &mut Content, text: &Text) {
        let mut encoded = Vec::new();
        for (glyph, letter) in self.font.glyphs(&text.words) {
            let number = self.numbers.remap(glyph.0);
            self.letters.insert(number, letter);
            encoded.extend(number.to_be_bytes());
        }
        let (left, baseline) = (self.font.left_end(text) as f32, text.at.1 as f32);
        set_fill(content, text.colour)
            .begin_text()
            .set_font(Name(self.font.name.as_bytes()), FONT_SIZE as f32)
            .set_text_matrix([1.0, 0.0, 0.0, -1.0, left, baseline])
            .show(Str(&encoded))
            .end_text();
    }

    fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> Result<Ref> {
        let [font, glyphs, descriptor, file, letters] = [(); _].map(|()| next.bump());
        let name = format!("{}+{}", self.tag(), self.font.name);
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(letters);
        let width = |glyph| 1000.0 * self.font.advance_ems(GlyphId(glyph)) as f32;
        pdf.cid_font(glyphs)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(GLYPH_NUMBERS)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, self.numbers.remapped_gids().map(width));

        let (face, length) = (&self.font.face, |units: i16| 1000.0 * self.font.ems(units) as f32);
        let ttf_parser::Rect { x_min, y_min, x_max, y_max } = face.global_bounding_box();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(length(x_min), length(y_min), length(x_max), length(y_max)))
            .italic_angle(0.0)
            .ascent(length(face.ascender()))
            .descent(length(face.descender()))
            .cap_height(length(face.capital_height().unwrap_or(face.ascender())))
            // Required, but 0 may stand for unknown.
            .stem_v(0.0)
            .font_file2(file);
        let outlines = subsetter::subset(self.font.file, 0, &self.numbers)?;
        pdf.stream(file, &outlines).pair(Name(b"Length1"), outlines.len() as i32);

        let mut meanings = UnicodeCmap::new(Name(b"Letters"), GLYPH_NUMBERS);
        for (&number, &letter) in &self.letters {
            meanings.pair(number, letter);
        }
        pdf.cmap(letters, &meanings.finish());
        Ok(font)
    }

    /// Six capitals that tell this subset from those of the other plots in a paper.
    fn tag(&self) -> String {
        let mix = |sum: u32, glyph: u16| sum.wrapping_mul(31).wrapping_add(glyph.into());
        let sum = self.numbers.remapped_gids().fold(0, mix);
        (0..6).map(|place| char::from(b'A' + (sum / 26_u32.pow(place) % 26) as u8)).collect()
    }
}
