//! A picture as a message: its pixels are encrypted, and shown as pixels again.

use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, GenericImageView, ImageEncoder, RgbaImage};
use results::ModePictures;

use super::cipher::Cipher;
use super::effects::SEED;
use super::picture_file;
use crate::Fault;
use crate::inputs::Message;

/// Every picture is fitted into a square of this side. Its rows are then whole blocks, and it is
/// small enough for one damaged block to be seen.
const SIDE: usize = 160;
/// Grey, so that neither a white nor a black drawing on a clear ground is lost.
const GROUND: u8 = 200;
const FLIPS: usize = 60;

type Rgba = [u8; 4];

/// Four bytes a pixel, so that all blocks of one flat colour are equal.
pub struct Picture(Vec<u8>);

impl Picture {
    /// A padlock, in the flat colours that make equal blocks.
    pub fn generated() -> Self {
        Self::painted(&|x, y| {
            let (x, y) = (x as f64 / SIDE as f64 - 0.5, y as f64 / SIDE as f64);
            let keyhole =
                x.hypot(y - 0.62) < 0.09 || (x.abs() < 0.045 && (0.62..0.82).contains(&y));
            let body = x.abs() < 0.36 && (0.46..0.92).contains(&y);
            let shackle = y < 0.5 && (0.15..0.27).contains(&x.hypot((0.34 - y).max(0.0)));
            match (keyhole, body, shackle) {
                (true, ..) => [30, 30, 30, 255],
                (_, true, _) => [230, 159, 0, 255],
                (.., true) => [70, 80, 95, 255],
                _ => [235, 240, 245, 255],
            }
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        // Refuses folders and pipes, as for any other message.
        Message::from_file(path)?;
        let picture = picture_file::read(path);
        let (picture, orientation) =
            picture.with_context(|| format!("cannot read the picture {path:?}"))?;
        let square = RgbaImage::from_raw(SIDE as u32, SIDE as u32, fitted(&picture).0);
        let mut square = DynamicImage::from(square.expect("they fill the square"));
        square.apply_orientation(orientation);
        Ok(Self(square.into_bytes()))
    }

    fn painted(colour: &dyn Fn(usize, usize) -> Rgba) -> Self {
        Self((0..SIDE * SIDE).flat_map(|place| colour(place % SIDE, place / SIDE)).collect())
    }

    pub(super) fn under(&self, cipher: &Cipher) -> Result<ModePictures, Fault> {
        let pixels = &self.0;
        // A colour's highest bit, which the eye sees, and none in the last rows: damaged padding
        // would be refused, and pass for a check of the whole message.
        let hit = fastrand::Rng::with_seed(SEED).choose_multiple(0..SIDE * (SIDE - 4), FLIPS);
        let bits: Vec<_> = hit.iter().map(|pixel| (pixel * 4 + pixel % 3) * 8).collect();
        Ok(ModePictures {
            original: png(pixels),
            encrypted: png(&cipher.encrypt(pixels)?[..pixels.len()]),
            damaged: cipher.damage(pixels, &bits)?.as_deref().map(png),
            flips: FLIPS,
        })
    }
}

/// Centres the picture on the ground. It picks pixels, since blending them would blur the flat
/// areas that the experiment is about.
fn fitted(picture: &DynamicImage) -> Picture {
    let (width, height) = picture.dimensions();
    let scale = SIDE as f64 / f64::from(width.max(height));
    let pick = |at: usize, side: u32| {
        let shown = ((side as f64 * scale).round() as usize).max(1);
        let at = at.checked_sub((SIDE - shown) / 2).filter(|&at| at < shown)?;
        Some(((at as f64 + 0.5) / shown as f64 * side as f64) as u32)
    };
    Picture::painted(&|x, y| match pick(x, width).zip(pick(y, height)) {
        Some((x, y)) => on_the_ground(picture.get_pixel(x, y).0),
        None => [GROUND, GROUND, GROUND, 255],
    })
}

fn on_the_ground([red, green, blue, opacity]: Rgba) -> Rgba {
    let (opacity, ground) = (u32::from(opacity), u32::from(GROUND));
    let mixed = |own: u8| ((u32::from(own) * opacity + ground * (255 - opacity)) / 255) as u8;
    [mixed(red), mixed(green), mixed(blue), 255]
}

/// The fourth byte of each pixel is not shown.
fn png(pixels: &[u8]) -> Vec<u8> {
    let colours: Vec<u8> = pixels.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let (mut file, side) = (Vec::new(), SIDE as u32);
    let written =
        PngEncoder::new(&mut file).write_image(&colours, side, side, ExtendedColorType::Rgb8);
    written.expect("they fill the square, and are written to memory");
    file
}
