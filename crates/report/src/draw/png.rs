//! A drawing as PNG.

use anyhow::{Context, Result};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::OutlineBuilder;

use super::font::Font;
use super::shape::{Colour, Drawing, FONT_SIZE, Path, Shape, Text};

/// Sharp enough for print.
const PIXELS_PER_POINT: f32 = 4.0;

pub(super) fn write(drawing: &Drawing) -> Result<Vec<u8>> {
    let pixels = |points: f64| (points as f32 * PIXELS_PER_POINT) as u32;
    let mut picture = Pixmap::new(pixels(drawing.width), pixels(drawing.height))
        .context("the plot is too large for PNG; try `--plot-format svg`")?;
    picture.fill(Color::WHITE);
    for shape in &drawing.shapes {
        match shape {
            Shape::Path(path) => draw_path(&mut picture, path),
            Shape::Text(text) => draw_text(&mut picture, text),
        }
    }
    Ok(picture.encode_png()?)
}

fn draw_path(picture: &mut Pixmap, path: &Path) {
    let mut outline = PathBuilder::new();
    for &(x, y) in &path.corners {
        match outline.is_empty() {
            true => outline.move_to(x as f32, y as f32),
            false => outline.line_to(x as f32, y as f32),
        }
    }
    if path.fill.is_some() {
        outline.close();
    }
    let Some(outline) = outline.finish() else { return };
    if let Some(colour) = path.fill {
        picture.fill_path(&outline, &paint(colour), FillRule::Winding, to_pixels(), None);
    }
    if let Some((colour, width)) = path.stroke {
        let stroke = Stroke { width: width as f32, ..Stroke::default() };
        picture.stroke_path(&outline, &paint(colour), &stroke, to_pixels(), None);
    }
}

fn draw_text(picture: &mut Pixmap, text: &Text) {
    let font = Font::new(text.weight);
    let (mut left, unit) = (font.left_end(text), (font.ems(1) * FONT_SIZE) as f32);
    for (glyph, _) in font.glyphs(&text.words) {
        let mut outline = Outline(PathBuilder::new());
        font.face.outline_glyph(glyph, &mut outline);
        if let Some(outline) = outline.0.finish() {
            // A font's heights count upwards.
            let place =
                to_pixels().pre_translate(left as f32, text.at.1 as f32).pre_scale(unit, -unit);
            picture.fill_path(&outline, &paint(text.colour), FillRule::Winding, place, None);
        }
        left += font.advance_ems(glyph) * FONT_SIZE;
    }
}

fn to_pixels() -> Transform {
    Transform::from_scale(PIXELS_PER_POINT, PIXELS_PER_POINT)
}

fn paint(colour: Colour) -> Paint<'static> {
    let (mut paint, [red, green, blue]) = (Paint::default(), colour.rgb());
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

/// Hands a glyph from the library that reads it to the one that fills it.
struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
