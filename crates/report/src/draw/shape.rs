//! What a finished drawing is made of. Lengths are points, measured from the top left.

use std::fmt;

pub(super) const FONT_SIZE: f64 = 11.0;

pub(super) type Spot = (f64, f64);

pub(super) struct Drawing {
    pub width: f64,
    pub height: f64,
    /// From the back to the front.
    pub shapes: Vec<Shape>,
}

pub(super) enum Shape {
    Path(Path),
    Text(Text),
}

/// Straight lines from corner to corner. A path that is filled is also closed.
pub(super) struct Path {
    pub corners: Vec<Spot>,
    pub fill: Option<Colour>,
    /// With its width.
    pub stroke: Option<(Colour, f64)>,
}

pub(super) struct Text {
    /// On the baseline.
    pub at: Spot,
    pub words: String,
    pub align: Align,
    pub weight: Weight,
    pub colour: Colour,
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    Regular,
    Bold,
}

/// `0xRRGGBB`
#[derive(Clone, Copy)]
pub(super) struct Colour(pub u32);

impl Colour {
    pub(super) const WHITE: Self = Self(0xffffff);

    pub(super) fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}
