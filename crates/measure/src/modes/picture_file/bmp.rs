//! Reads a BMP file: with a palette, run lengths, masks or plain colours.

use std::io::Read;

use anyhow::{Result, bail, ensure};

use super::raster::{Raster, Rgba, damaged, require_usable};

/// The file's header, the longest header of a picture, and a palette of 256 colours.
const HEADER_BYTES: u64 = 14 + 124 + 1024;
/// The first header, of OS/2, has narrower fields.
const OLDEST_HEADER_BYTES: usize = 12;
const BLACK: Rgba = [0, 0, 0, 255];

/// How the pixels are stored.
const PLAIN: usize = 0;
const RUNS_OF_8_BITS: usize = 1;
const RUNS_OF_4_BITS: usize = 2;
const MASKS: usize = 3;

pub(super) fn read(mut reader: impl Read) -> Result<Raster> {
    let mut file = Vec::new();
    reader.by_ref().take(HEADER_BYTES).read_to_end(&mut file)?;
    let header = Header::read(&file)?;
    let Header { width, height, bits, start, .. } = header;
    require_usable(width, height)?;
    let stride = (width * bits).div_ceil(32) * 4;
    // No pixel of a run takes more than two bytes, nor does the end of a row.
    let has_runs = matches!(header.storage, RUNS_OF_8_BITS | RUNS_OF_4_BITS);
    let most = if has_runs { 2 * (width + 2) * height } else { stride * height };
    reader.take(start as u64 + most as u64).read_to_end(&mut file)?;
    file.drain(..start.min(file.len()));
    let (rows, stride, bits) = match has_runs {
        true => (expand_runs(&file, &header).ok_or_else(cut_short)?, width, 8),
        false => (file, stride, bits),
    };
    ensure!(rows.len() >= stride * (height - 1) + (width * bits).div_ceil(8), cut_short());
    let pixel = move |x, y| {
        let row = &rows[stride * if header.is_top_down { y } else { height - 1 - y }..];
        let at: usize = x * bits;
        if bits > 8 {
            return header.unmasked(little_endian(&row[at / 8..][..bits / 8]));
        }
        let index = row[at / 8] << (at % 8) >> (8 - bits);
        header.palette.get(usize::from(index)).copied().unwrap_or(BLACK)
    };
    Ok(Raster { width, height, pixel: Box::new(pixel) })
}

struct Header {
    width: usize,
    height: usize,
    is_top_down: bool,
    bits: usize,
    storage: usize,
    /// Where the pixels start in the file.
    start: usize,
    palette: Vec<Rgba>,
    masks: [usize; 4],
}

impl Header {
    fn read(file: &[u8]) -> Result<Self> {
        let number =
            |at: usize, bytes| file.get(at..at + bytes).map(little_endian).ok_or_else(cut_short);
        let header_bytes = number(14, 4)?;
        let (width, height, bits, storage) = match header_bytes {
            OLDEST_HEADER_BYTES => (number(18, 2)?, number(20, 2)? as i32, number(24, 2)?, PLAIN),
            40..=124 => (number(18, 4)?, number(22, 4)? as i32, number(28, 2)?, number(30, 4)?),
            _ => return Err(damaged("its header has an unknown length")),
        };
        let masks = match (storage, bits) {
            (PLAIN, 1 | 2 | 4 | 8) | (RUNS_OF_8_BITS, 8) | (RUNS_OF_4_BITS, 4) => [0; 4],
            (PLAIN, 16) => [0x7c00, 0x03e0, 0x001f, 0],
            (PLAIN, 24 | 32) => [0xff_0000, 0xff00, 0xff, 0],
            (MASKS, 16 | 32) => {
                let opacity = if header_bytes >= 56 { number(66, 4)? } else { 0 };
                [number(54, 4)?, number(58, 4)?, number(62, 4)?, opacity]
            }
            _ => bail!("this kind of BMP file cannot be read; save it again as a PNG file"),
        };
        let start = number(10, 4)?;
        let colours = file.get(14 + header_bytes..start.min(file.len())).unwrap_or_default();
        let colours = colours.chunks_exact(if header_bytes == OLDEST_HEADER_BYTES { 3 } else { 4 });
        let palette = colours.map(|colour| [colour[2], colour[1], colour[0], 255]).collect();
        let (is_top_down, height) = (height < 0, height.unsigned_abs() as usize);
        Ok(Self { width, height, is_top_down, bits, storage, start, palette, masks })
    }

    fn unmasked(&self, value: usize) -> Rgba {
        std::array::from_fn(|channel| match self.masks[channel] as u64 {
            0 => BLACK[channel],
            mask => (((value as u64 & mask) * 255 + mask / 2) / mask) as u8,
        })
    }
}

/// A byte for each pixel. It is `None` if the runs end before the picture does.
fn expand_runs(mut runs: &[u8], header: &Header) -> Option<Vec<u8>> {
    let &Header { width, height, bits, .. } = header;
    let (mut indices, mut x, mut y) = (vec![0; width * height], 0, 0);
    let mut take = |count: usize| runs.split_off(..count);
    while y < height {
        let (count, source): (u8, &[u8]) = match take(2)? {
            [0, 0] => {
                (x, y) = (0, y + 1);
                continue;
            }
            [0, 1] => break,
            [0, 2] => {
                let step = take(2)?;
                (x, y) = (x + usize::from(step[0]), y + usize::from(step[1]));
                continue;
            }
            // Pixels as they are, padded to an even number of bytes.
            &[0, count] => (count, take((usize::from(count) * bits).div_ceil(16) * 2)?),
            repeated => (repeated[0], &repeated[1..]),
        };
        for at in (0..usize::from(count)).map(|pixel| pixel * bits) {
            if x < width {
                indices[y * width + x] = source[at / 8 % source.len()] << (at % 8) >> (8 - bits);
            }
            x += 1;
        }
    }
    Some(indices)
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn cut_short() -> anyhow::Error {
    damaged("it ends too soon")
}
