//! Reads a PNG, JPEG or BMP file.
//!
//! The `image` crate would do this too, but adds half a minute to every user's build.

mod bmp;
mod exif;
mod raster;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use raster::{MAX_PIXELS, TOO_LARGE, damaged, require_usable};
pub(super) use raster::{Raster, Rgba};

/// Four channels of 16 bits.
const MAX_BYTES_PER_PIXEL: usize = 8;

/// The picture, the right way up.
pub(super) fn read(path: &Path) -> Result<Raster> {
    let mut file = BufReader::new(File::open(path)?);
    // The format comes from the contents alone, since pictures are often misnamed.
    match file.fill_buf()? {
        [0x89, b'P', b'N', b'G', ..] => read_png(file),
        [0xff, 0xd8, 0xff, ..] => read_jpeg(file),
        [b'B', b'M', ..] => bmp::read(file),
        _ => bail!("it is not a PNG, JPEG or BMP file; save it as one of those"),
    }
}

fn read_png(file: BufReader<File>) -> Result<Raster> {
    let plain = |error| match error {
        png::DecodingError::LimitsExceeded => anyhow!(TOO_LARGE),
        why => damaged(why),
    };
    let limits = png::Limits { bytes: MAX_PIXELS * MAX_BYTES_PER_PIXEL };
    let mut decoder = png::Decoder::new_with_limits(file, limits);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(plain)?.size();
    require_usable(width as usize, height as usize)?;
    let mut reader = decoder.read_info().map_err(plain)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or_else(|| anyhow!(TOO_LARGE))?];
    let frame = reader.next_frame(&mut samples).map_err(plain)?;
    samples.truncate(frame.buffer_size());
    let raster = Raster::of_samples(frame.width as usize, frame.height as usize, samples);
    Ok(raster.upright(reader.info().exif_metadata.as_deref().and_then(exif::orientation)))
}

fn read_jpeg(file: BufReader<File>) -> Result<Raster> {
    let lenient = DecoderOptions::default().set_strict_mode(false);
    let lenient = lenient.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(file, lenient);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    require_usable(width, height)?;
    // Cameras leave spare bytes between the headers, so only the pixels are held strictly.
    // Otherwise those that are missing would be filled with grey.
    decoder.set_options(lenient.set_strict_mode(true));
    let raster = Raster::of_samples(width, height, decoder.decode().map_err(damaged)?);
    Ok(raster.upright(decoder.exif().and_then(|exif| exif::orientation(exif))))
}
