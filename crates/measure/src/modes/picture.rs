//! A picture as a message: its pixels are encrypted, and shown as pixels again.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
    Rgba, RgbaImage, imageops,
};
use results::ModePictures;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::cipher::Cipher;
use super::effects::SEED;
use crate::Fault;
use crate::inputs::Message;

const MAX_PIXELS: u64 = 100_000_000;
/// Four channels of 16 bits.
const MAX_BYTES_PER_PIXEL: u64 = 8;
/// Every picture is fitted into a square of this side. Its rows are then whole blocks, and it is
/// small enough for one damaged block to be seen.
const SIDE: u32 = 160;
/// Grey, so that neither a white nor a black drawing on a clear ground is lost.
const GROUND: Rgba<u8> = Rgba([200, 200, 200, 255]);
const FLIPS: usize = 60;

/// Four bytes a pixel, so that all blocks of one flat colour are equal.
pub struct Picture(RgbaImage);

impl Picture {
    /// A padlock, in the flat colours that make equal blocks.
    pub fn generated() -> Self {
        let colour = |x: u32, y: u32| {
            let (x, y) = (f64::from(x) / f64::from(SIDE) - 0.5, f64::from(y) / f64::from(SIDE));
            let keyhole =
                x.hypot(y - 0.62) < 0.09 || (x.abs() < 0.045 && (0.62..0.82).contains(&y));
            let body = x.abs() < 0.36 && (0.46..0.92).contains(&y);
            let shackle = y < 0.5 && (0.15..0.27).contains(&x.hypot((0.34 - y).max(0.0)));
            Rgba(match (keyhole, body, shackle) {
                (true, ..) => [30, 30, 30, 255],
                (_, true, _) => [230, 159, 0, 255],
                (.., true) => [70, 80, 95, 255],
                _ => [235, 240, 245, 255],
            })
        };
        Self(RgbaImage::from_fn(SIDE, SIDE, colour))
    }

    pub fn read(path: &Path) -> Result<Self> {
        // Refuses folders and pipes, as for any other message.
        Message::from_file(path)?;
        let picture = decode(path).with_context(|| format!("cannot read the picture {path:?}"))?;
        let mut square = RgbaImage::from_pixel(SIDE, SIDE, GROUND);
        let margin = |length: u32| i64::from((SIDE - length) / 2);
        imageops::overlay(&mut square, &picture, margin(picture.width()), margin(picture.height()));
        Ok(Self(square))
    }

    pub(super) fn under(&self, cipher: &Cipher) -> Result<ModePictures, Fault> {
        let pixels = self.0.as_raw();
        // A colour's highest bit, which the eye sees, and none in the last rows: damaged padding
        // would be refused, and pass for a check of the whole message.
        let hit =
            fastrand::Rng::with_seed(SEED).choose_multiple(0..(SIDE * (SIDE - 4)) as usize, FLIPS);
        let bits: Vec<_> = hit.iter().map(|pixel| (pixel * 4 + pixel % 3) * 8).collect();
        Ok(ModePictures {
            original: png(pixels),
            encrypted: png(&cipher.encrypt(pixels)?[..pixels.len()]),
            damaged: cipher.damage(pixels, &bits)?.as_deref().map(png),
            flips: FLIPS,
        })
    }
}

/// The picture the right way up, fitted to the square.
fn decode(path: &Path) -> Result<RgbaImage> {
    // The format comes from the contents alone, since pictures are often misnamed.
    let open = || File::open(path).map(BufReader::new);
    let mut reader = ImageReader::new(open()?).with_guessed_format()?;
    let format = reader.format();
    ensure!(
        format.is_some_and(|format| format.reading_enabled()),
        "it is not a PNG, JPEG or BMP file; save it as one of those"
    );
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * MAX_BYTES_PER_PIXEL);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(plain)?;
    let (width, height) = decoder.dimensions();
    ensure!(u64::from(width) * u64::from(height) <= MAX_PIXELS, too_large());
    ensure!(width.min(height) > 0, "it has no pixels");
    if format == Some(ImageFormat::Jpeg) {
        // `image` fills what is missing from a JPEG file with grey, and has no switch for that.
        let lenient = DecoderOptions::default().set_strict_mode(false);
        let lenient = lenient.set_max_width(width as usize).set_max_height(height as usize);
        let mut trial = JpegDecoder::new_with_options(open()?, lenient);
        // Cameras leave spare bytes between the headers, so only the pixels are held strictly.
        trial.decode_headers().map_err(damaged)?;
        trial.set_options(lenient.set_strict_mode(true));
        trial.decode().map_err(damaged)?;
    }
    let orientation = decoder.orientation().map_err(plain)?;
    let whole = DynamicImage::from_decoder(decoder).map_err(plain)?;
    let mut fitted = DynamicImage::from(fit(&whole));
    fitted.apply_orientation(orientation);
    Ok(fitted.into_rgba8())
}

/// Picks pixels, since blending them would blur the flat areas that the experiment is about.
/// `image`'s own resizing takes 16 bytes for each pixel of a row, however long that is.
fn fit(whole: &DynamicImage) -> RgbaImage {
    let (width, height) = whole.dimensions();
    let scale = f64::from(SIDE) / f64::from(width.max(height));
    let [across, down] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0));
    let pick = |at: u32, of: f64, side: u32| ((f64::from(at) + 0.5) / of * f64::from(side)) as u32;
    RgbaImage::from_fn(across as u32, down as u32, |x, y| {
        whole.get_pixel(pick(x, across, width), pick(y, down, height))
    })
}

fn plain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::Limits(_) => anyhow!(too_large()),
        ImageError::Unsupported(why) => anyhow!("{why}; save it again as a PNG file"),
        why => damaged(why),
    }
}

fn damaged(why: impl ToString) -> anyhow::Error {
    anyhow!("it is damaged or cut short ({}); save it again", why.to_string().trim())
}

fn too_large() -> &'static str {
    "it is past the limit of 100 megapixels; scale it down first"
}

/// The fourth byte of each pixel is not shown.
fn png(pixels: &[u8]) -> Vec<u8> {
    let picture = RgbaImage::from_raw(SIDE, SIDE, pixels.into()).expect("they fill the square");
    let mut file = Cursor::new(Vec::new());
    let picture = DynamicImage::from(picture).into_rgb8();
    picture.write_to(&mut file, ImageFormat::Png).expect("it is written to memory");
    file.into_inner()
}
