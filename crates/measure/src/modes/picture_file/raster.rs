//! A picture of any format, as a function from a place to its colour.

use anyhow::{Error, Result, anyhow, ensure};

pub(super) const MAX_PIXELS: usize = 100_000_000;
pub(super) const TOO_LARGE: &str = "it is past the limit of 100 megapixels; scale it down first";

pub(in crate::modes) type Rgba = [u8; 4];

pub(in crate::modes) struct Raster {
    pub width: usize,
    pub height: usize,
    /// It takes the column, and the row from the top.
    pub pixel: Box<dyn Fn(usize, usize) -> Rgba>,
}

impl Raster {
    /// From rows of grey or of colour, with or without opacity, at a byte for each.
    pub(super) fn of_samples(width: usize, height: usize, samples: Vec<u8>) -> Self {
        let channels = samples.len() / (width * height);
        let pixel = move |x, y| match samples[(y * width + x) * channels..][..channels] {
            [red, green, blue, opacity, ..] => [red, green, blue, opacity],
            [red, green, blue] => [red, green, blue, 255],
            [grey, opacity] => [grey, grey, grey, opacity],
            [grey] => [grey, grey, grey, 255],
            [] => [0; 4],
        };
        Self { width, height, pixel: Box::new(pixel) }
    }

    /// Undoes the turn or the mirroring that one of Exif's eight orientations stands for.
    pub(super) fn upright(self, orientation: Option<u32>) -> Self {
        let Some(orientation @ 2..=8) = orientation else { return self };
        let Self { width, height, pixel } = self;
        let turned = move |x, y| if orientation >= 5 { (y, x) } else { (x, y) };
        let pixel = move |x, y| {
            let (x, y) = turned(x, y);
            let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
            pixel(x, if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y })
        };
        let (width, height) = turned(width, height);
        Self { width, height, pixel: Box::new(pixel) }
    }
}

pub(super) fn require_usable(width: usize, height: usize) -> Result<()> {
    ensure!(width.saturating_mul(height) <= MAX_PIXELS, TOO_LARGE);
    ensure!(width.min(height) > 0, "it has no pixels");
    Ok(())
}

pub(super) fn damaged(why: impl ToString) -> Error {
    anyhow!("it is damaged or cut short ({}); save it again", why.to_string().trim())
}
