//! Reads a PNG, JPEG or BMP file.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail, ensure};
use image::codecs::{bmp::BmpDecoder, png::PngDecoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

const MAX_PIXELS: u64 = 100_000_000;

/// The picture as it is stored, and the turn that sets it upright.
pub(super) fn read(path: &Path) -> Result<(DynamicImage, Orientation)> {
    let mut file = BufReader::new(File::open(path)?);
    // The format comes from the contents alone, since pictures are often misnamed.
    match file.fill_buf()? {
        [0x89, b'P', b'N', b'G', ..] => decode(PngDecoder::new(file)),
        [b'B', b'M', ..] => decode(BmpDecoder::new(file)),
        [0xff, 0xd8, 0xff, ..] => decode_jpeg(file),
        _ => bail!("it is not a PNG, JPEG or BMP file; save it as one of those"),
    }
}

fn decode(decoder: Result<impl ImageDecoder, ImageError>) -> Result<(DynamicImage, Orientation)> {
    let plain = |error| match error {
        ImageError::Unsupported(_) => {
            anyhow!("its kind cannot be read; save it again as a PNG file")
        }
        why => damaged(why),
    };
    let mut decoder = decoder.map_err(plain)?;
    require_usable(decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(plain)?;
    Ok((DynamicImage::from_decoder(decoder).map_err(plain)?, orientation))
}

/// `image` would fill the missing pixels of a short file with grey.
fn decode_jpeg(file: BufReader<File>) -> Result<(DynamicImage, Orientation)> {
    let lenient = DecoderOptions::default().set_strict_mode(false);
    let lenient = lenient.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(file, lenient);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().map_or((0, 0), |(x, y)| (x as u32, y as u32));
    require_usable((width, height))?;
    // Cameras leave spare bytes between the headers, so only the pixels are held strictly.
    decoder.set_options(lenient.set_strict_mode(true));
    let picture = RgbImage::from_raw(width, height, decoder.decode().map_err(damaged)?);
    let turn = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let picture = picture.ok_or_else(|| damaged("pixels are missing"))?;
    Ok((picture.into(), turn.unwrap_or(Orientation::NoTransforms)))
}

fn require_usable((width, height): (u32, u32)) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels <= MAX_PIXELS, "it is past the limit of 100 megapixels; scale it down first");
    ensure!(pixels > 0, "it has no pixels");
    Ok(())
}

fn damaged(why: impl ToString) -> Error {
    anyhow!("it is damaged or cut short ({}); save it again", why.to_string().trim())
}
