//! Shapes and text, laid down from the top.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

pub(super) use super::shape::Align;
use super::shape::{Colour, Drawing, FONT_SIZE, Path, Shape, Spot, Text, Weight};
use crate::text::harmless;

pub(super) const WIDTH: f64 = 440.0;
pub(super) const MARGIN: f64 = 8.0;
pub(super) const LINE: f64 = 15.0;
/// A little more than the mean width of a character in the widest font that may be used.
const CHARACTER: f64 = 6.4;

// The page's style sheet knows these three by value, and turns them for a dark screen.
pub(super) const INK: Colour = Colour(0x222222);
pub(super) const FAINT: Colour = Colour(0x666666);
pub(super) const GRID: Colour = Colour(0xdddddd);
pub(super) const GAIN: Colour = COLOURS[2];
pub(super) const LOSS: Colour = COLOURS[3];
/// Okabe and Ito's colours for the colour-blind, with grey in place of their pale yellow.
const COLOURS: [Colour; 8] = [
    Colour(0x0072b2),
    Colour(0xe69f00),
    Colour(0x009e73),
    Colour(0xd55e00),
    Colour(0xcc79a7),
    Colour(0x56b4e9),
    INK,
    Colour(0x999999),
];

pub(super) struct Canvas {
    shapes: Vec<Shape>,
    styles: Vec<usize>,
    /// Where the next thing goes.
    pub top: f64,
}

pub(super) fn width_of(text: &str) -> f64 {
    text.width() as f64 * CHARACTER
}

/// The lines that `text` takes up across the whole canvas.
pub(super) fn wrapped(text: &str, indent: f64) -> Vec<String> {
    let columns = ((WIDTH - 2.0 * MARGIN - indent) / CHARACTER) as usize;
    let options =
        textwrap::Options::new(columns).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = harmless(text);
    textwrap::wrap(text.trim(), options).into_iter().filter(|l| !l.is_empty()).map_into().collect()
}

impl Canvas {
    /// `styles` has the number of each series' colour and marker.
    pub(super) fn new(styles: &[usize]) -> Self {
        Self { shapes: Vec::new(), styles: styles.into(), top: MARGIN }
    }

    fn style(&self, series: usize) -> usize {
        self.styles.get(series).unwrap_or(&series) % COLOURS.len()
    }

    pub(super) fn colour(&self, series: usize) -> Colour {
        COLOURS[self.style(series)]
    }

    pub(super) fn heading(&mut self, text: &str) {
        // Bold letters are wider.
        for line in wrapped(text, WIDTH / 8.0) {
            self.write((MARGIN, self.top + LINE / 2.0), &line, Align::Left, INK, Weight::Bold);
            self.top += LINE;
        }
        self.top += MARGIN;
    }

    pub(super) fn small_print(&mut self, text: &str) {
        self.paragraph(MARGIN, text, FAINT);
    }

    pub(super) fn paragraph(&mut self, left: f64, text: &str, colour: Colour) {
        for line in wrapped(text, left - MARGIN) {
            self.text((left, self.top + LINE / 2.0), &line, Align::Left, colour);
            self.top += LINE;
        }
    }

    /// Names each series beside its marker, as many to a line as fit.
    pub(super) fn legend<'a>(
        &mut self,
        labels: impl Iterator<Item = &'a str> + Clone,
        is_bar: bool,
    ) {
        let widest = labels.clone().map(width_of).fold(0.0, f64::max) + 26.0;
        let across = (((WIDTH - 2.0 * MARGIN) / widest) as usize).max(1);
        let labels = labels.enumerate().filter(|(_, label)| !label.is_empty()).collect_vec();
        for line in labels.chunks(across) {
            let top = self.top;
            for (place, &(series, label)) in line.iter().enumerate() {
                let (left, colour) = (MARGIN + place as f64 * widest, self.colour(series));
                match is_bar {
                    true => self.block((left, top + 2.5), (left + 10.0, top + 12.5), colour),
                    false => self.marker((left + 5.0, top + LINE / 2.0), series),
                }
                self.top = top;
                self.paragraph(left + 15.0, label, INK);
            }
        }
    }

    /// One line, whose middle is at the spot's height.
    pub(super) fn text(&mut self, at: Spot, text: &str, align: Align, colour: Colour) {
        self.write(at, text, align, colour, Weight::Regular);
    }

    fn write(&mut self, (x, y): Spot, text: &str, align: Align, colour: Colour, weight: Weight) {
        let (at, words) = ((x, y + 0.36 * FONT_SIZE), harmless(text));
        self.shapes.push(Shape::Text(Text { at, words, align, weight, colour }));
    }

    pub(super) fn line(&mut self, from: Spot, to: Spot, colour: Colour, width: f64) {
        let stroke = Some((colour, width));
        self.shapes.push(Shape::Path(Path { corners: vec![from, to], fill: None, stroke }));
    }

    /// An interval. An end has a tick across it, unless the interval goes on out of sight.
    pub(super) fn whisker(&mut self, ends: [Spot; 2], in_sight: [bool; 2], colour: Colour) {
        let (dx, dy) = if ends[0].1 == ends[1].1 { (0.0, 2.5) } else { (2.5, 0.0) };
        self.line(ends[0], ends[1], colour, 1.0);
        for ((x, y), _) in ends.into_iter().zip(in_sight).filter(|(_, in_sight)| *in_sight) {
            self.line((x - dx, y - dy), (x + dx, y + dy), colour, 1.0);
        }
    }

    pub(super) fn block(&mut self, (x, y): Spot, (right, bottom): Spot, colour: Colour) {
        let right = right.max(x + 0.5);
        let corners = vec![(x, y), (right, y), (right, bottom), (x, bottom)];
        self.shapes.push(Shape::Path(Path { corners, fill: Some(colour), stroke: None }));
    }

    /// Each series has a shape as well as a colour, for print in black and white.
    pub(super) fn marker(&mut self, (x, y): Spot, series: usize) {
        let (corners, turn, radius) =
            [(16, 0.0, 3.3), (4, 0.5, 4.2), (3, 0.0, 4.6), (4, 0.0, 4.4)][self.style(series) % 4];
        let corner = |number: i32| {
            let angle = std::f64::consts::TAU * (f64::from(number) + turn) / f64::from(corners);
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        let colour = self.colour(series);
        let (fill, edge) =
            if self.style(series) < 4 { (colour, 0.5) } else { (Colour::WHITE, 1.4) };
        let (corners, stroke) = ((0..corners).map(corner).collect(), Some((colour, edge)));
        self.shapes.push(Shape::Path(Path { corners, fill: Some(fill), stroke }));
    }

    pub(super) fn finish(self) -> Drawing {
        Drawing { width: WIDTH, height: (self.top + MARGIN).ceil(), shapes: self.shapes }
    }
}
