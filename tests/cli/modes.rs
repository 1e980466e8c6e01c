//! `cipherbench modes`, through the built-in workers.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage, Rgba, RgbaImage};
use itertools::Itertools;
use results::{Leak, ModeEffects, Results};

use crate::harness::*;

fn effects<const N: usize>(ids: [&str; N]) -> [ModeEffects; N] {
    let json = Sandbox::new().out(&format!("modes {} --format json", ids.join(",")));
    let modes = Results::from_json(&json).unwrap().modes;
    modes.iter().map(|row| row.effects().unwrap().clone()).collect_array().unwrap()
}

/// The pictures of a page, in order.
fn pictures(html: &str) -> Vec<RgbImage> {
    let decode = |rest: &str| {
        let png = BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap();
        image::load_from_memory(&png).unwrap().into_rgb8()
    };
    html.split("data:image/png;base64,").skip(1).map(decode).collect()
}

/// What the page shows as the original of this file.
fn as_shown(file: &[u8]) -> RgbImage {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("picture.png"), file).unwrap();
    pictures(&sandbox.out("modes aes-128-ctr --image picture.png --format html")).remove(0)
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Black on the left and white on the right.
fn halves() -> DynamicImage {
    RgbImage::from_fn(64, 64, |x, _| Rgb([if x < 32 { 0 } else { 255 }; 3])).into()
}

/// A BMP file of one bit a pixel, with a palette of black and white, and rows of `halves`.
fn bmp_with_palette(side: u32) -> Vec<u8> {
    let words = [0, 0, 62, 40, side, side, 0x0001_0001, 0, 0, 0, 0, 2, 0, 0, 0x00ff_ffff];
    let rows = [0, 0, 0, 0, 255, 255, 255, 255].repeat(64);
    [b"BM".to_vec(), words.iter().flat_map(|word| word.to_le_bytes()).collect(), rows].concat()
}

#[test]
fn damage_spreads_as_appendix_d_of_sp_800_38a_says_for_both_block_sizes() {
    #[derive(Debug, PartialEq)]
    enum Errors {
        None,
        Specific,
        Random,
    }
    use Errors::*;
    // Table D.2: the errors in the block with the flipped bit, and in the next.
    let table = [
        ("ecb", [Random, None]),
        ("cbc", [Random, Specific]),
        ("cfb", [Specific, Random]),
        ("ofb", [Specific, None]),
        ("ctr", [Specific, None]),
    ];
    for (cipher, block_bits) in [("aes-128", 128), ("des-ede3", 64)] {
        let ids = table.each_ref().map(|(mode, _)| format!("{cipher}-{mode}"));
        for ((mode, expected), seen) in table.iter().zip(effects(ids.each_ref().map(|id| &**id))) {
            let class = |bits: &Vec<u32>| match bits.len() {
                0 => None,
                1 if bits[0] == seen.flip_bit => Specific,
                count if (block_bits / 4..=block_bits * 3 / 4).contains(&count) => Random,
                _ => panic!("{cipher}-{mode} changed {bits:?}"),
            };
            let mut errors = seen.flip_changes.iter().map(class).collect_vec();
            let at = seen.flip_block as usize;
            assert_eq!(errors.drain(at..at + 2).as_slice(), expected, "{cipher}-{mode}");
            assert!(errors.iter().all(|errors| *errors == None), "{cipher}-{mode}");
            assert!(!seen.flip_detected);
        }
    }
}

#[test]
fn only_ecb_shows_repeats_and_only_gcm_detects_damage() {
    let rows = rows(&Sandbox::new().out("modes --format csv"));
    let column = |name: &str| rows.iter().map(|row| &row[name]).join(" ");
    assert_eq!(column("algorithm").replace("aes-128-", ""), "ecb cbc cfb ofb ctr xts gcm");
    assert_eq!(column("repeats_visible"), "true false false false false false false");
    assert_eq!(column("flip_detected"), "false false false false false false true");
    assert_eq!(column("flip_blocks_changed"), "1 2 2 1 1 1 ");
    assert_eq!(column("overhead_bytes"), "16 32 16 16 16 0 28");
    assert!(rows.iter().all(|row| ![&row["backend"], "vectors"].contains(&&*row["checked_by"])));
}

#[test]
fn a_key_bit_changes_half_a_block_and_an_input_bit_does_so_only_through_the_cipher() {
    let [cbc, ctr] = effects(["aes-128-cbc", "aes-128-ctr"]);
    for share in [cbc.avalanche_key, cbc.avalanche_input, ctr.avalanche_key] {
        assert!((share - 0.5).abs() < 0.02, "{share}");
    }
    assert_eq!(ctr.avalanche_input, 1.0 / 128.0);
}

#[test]
fn a_repeated_nonce_gives_away_the_xor_in_gcm_a_prefix_in_cbc_and_nothing_in_gcm_siv() {
    let leaks = effects(["aes-128-gcm", "aes-128-cbc", "aes-128-cfb", "aes-128-gcm-siv"])
        .map(|seen| seen.reuse_leaks.into_iter().dedup_with_count().collect_vec());
    use Leak::*;
    assert_eq!(leaks[0], [(10, Equality), (20, Xor), (10, Equality)]);
    assert_eq!(leaks[1], [(10, Equality), (30, Nothing)]);
    assert_eq!(leaks[2], [(10, Equality), (1, Xor), (29, Nothing)]);
    assert_eq!(leaks[3], [(40, Nothing)]);
}

#[test]
fn a_stored_experiment_gives_the_same_report_and_holds_no_picture() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("p.png"), encoded(halves(), ImageFormat::Png)).unwrap();
    let text = sandbox.out("modes aes-128-cbc chacha20-poly1305 --image p.png -o m.json -o m.html");
    assert_line(&text, "aes-128-cbc ....................#1..................");
    assert!(text.lines().all(|line| line.chars().count() <= 100));
    assert_eq!(sandbox.out("report m.json"), text);
    assert_eq!(rows(&sandbox.out("report m.json --format csv"))[1]["flip_detected"], "true");
    assert!(pictures(&sandbox.out("report m.json --format html")).is_empty());
    assert!(sandbox.read("m.json").len() < 8000);
}

#[test]
fn the_picture_shows_through_ecb_alone_and_gcm_gives_none_after_damage() {
    let html = Sandbox::new().out("modes aes-128-ecb,aes-128-ctr,aes-128-gcm --format html");
    let [original, ecb, ctr, _gcm, _, _, damaged_ctr] = pictures(&html).try_into().unwrap();
    let colours = |picture: &RgbImage| picture.pixels().unique().count();
    assert!(colours(&ecb) < 500 && colours(&ctr) > 20_000);
    assert_eq!(original.pixels().zip(damaged_ctr.pixels()).filter(|(a, b)| a != b).count(), 60);
}

#[test]
fn grey_deep_palette_and_misnamed_pictures_look_like_the_plain_one() {
    let files = [
        encoded(halves().into_luma8(), ImageFormat::Png),
        encoded(halves().into_luma_alpha16(), ImageFormat::Png),
        encoded(halves().into_rgb16(), ImageFormat::Png),
        encoded(halves(), ImageFormat::Bmp),
        bmp_with_palette(64),
    ];
    let expected = RgbImage::from_fn(160, 160, |x, _| Rgb([if x < 80 { 0 } else { 255 }; 3]));
    for (number, file) in files.iter().enumerate() {
        assert!(as_shown(file) == expected, "file {number}");
    }
}

/// A BMP file of 5 by 5 pixels. `extra` is what follows the first 40 bytes of its header.
fn bmp(
    header_bytes: u32,
    height: i32,
    bits: u32,
    storage: u32,
    extra: &[u8],
    pixels: &[u8],
) -> Vec<u8> {
    let start = 54 + extra.len() as u32;
    let words =
        [0, 0, start, header_bytes, 5, height as u32, 1 | bits << 16, storage, 0, 0, 0, 0, 0];
    [b"BM", &*words.map(u32::to_le_bytes).concat(), extra, pixels].concat()
}

#[test]
fn every_kind_of_bmp_and_every_orientation_looks_as_the_image_crate_reads_it() {
    let noise: Vec<u8> =
        (0..1024_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let palette = |bits: u32| &noise[..4 << bits];
    let masks = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect_vec();
    let with_opacity = [masks(&[0xff, 0xff00, 0xff_0000, 0xff00_0000]), vec![0; 52]].concat();
    // A repeat, pixels as they are, and the end of a row.
    let runs = |literal: &[u8]| {
        [[&[2, 0x4a, 0, 3], literal, &[0, 0]].concat().repeat(5), vec![0, 1]].concat()
    };
    let oldest = [b"BM", &*masks(&[0, 0, 74, 12, 0x5_0005, 0x4_0001]), &noise[..68]].concat();
    let mut files = vec![
        oldest,
        bmp(40, 5, 8, 1, palette(8), &runs(&[7, 8, 9, 0])),
        bmp(40, 5, 4, 2, palette(4), &runs(&[0x78, 0x90])),
        bmp(40, 5, 16, 3, &masks(&[0xf800, 0x7e0, 0x1f]), &noise),
        bmp(108, 5, 32, 3, &with_opacity, &noise),
        bmp(40, -5, 24, 0, &[], &noise),
    ];
    files.extend([1, 2, 4, 8].map(|bits| bmp(40, 5, bits, 0, palette(bits), &noise)));
    files.extend([16, 24, 32].map(|bits| bmp(40, 5, bits, 0, &[], &noise)));
    let photo = encoded(RgbImage::from_raw(10, 5, noise[..150].into()).unwrap(), ImageFormat::Jpeg);
    files.push(encoded(halves().into_luma8(), ImageFormat::Jpeg));
    for turn in 1..=8 {
        let exif = b"\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0";
        files.push([&photo[..2], exif, &[turn, 0, 0, 0, 0, 0, 0, 0], &photo[2..]].concat());
    }
    for (number, file) in files.iter().enumerate() {
        let reader = ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap();
        let mut decoder = reader.into_decoder().unwrap();
        let orientation = decoder.orientation().unwrap();
        let mut picture = DynamicImage::from_decoder(decoder).unwrap();
        picture.apply_orientation(orientation);
        let (ours, theirs) = (as_shown(file), as_shown(&encoded(picture, ImageFormat::Png)));
        // Five bits can be widened to eight in more than one way.
        assert!(ours.iter().zip(&*theirs).all(|(a, b)| a.abs_diff(*b) <= 1), "file {number}");
    }
}

#[test]
fn a_black_drawing_on_a_clear_ground_stays_visible() {
    let drawing = RgbaImage::from_fn(2, 2, |x, _| Rgba([0, 0, 0, if x == 0 { 255 } else { 0 }]));
    let shown = as_shown(&encoded(drawing, ImageFormat::Png));
    assert!(shown[(10, 80)][0] == 0 && shown[(150, 80)][0] > 128);
}

#[test]
fn a_phone_picture_is_turned_upright() {
    // Exif orientation 6 asks for a quarter turn clockwise, which takes the left to the top.
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = encoded(halves(), ImageFormat::Jpeg);
    let shown = as_shown(&[&jpeg[..2], exif, &jpeg[2..]].concat());
    assert!(shown[(150, 10)][0] < 30 && shown[(10, 150)][0] > 220);
}

#[test]
fn spare_bytes_around_a_jpegs_headers_or_after_its_end_do_no_harm() {
    let jpeg = encoded(halves(), ImageFormat::Jpeg);
    let marker = |code| jpeg.windows(2).position(|pair| pair == [0xff, code]).unwrap();
    // Before the quantisation tables, the Huffman tables and the scan.
    for at in [marker(0xdb), marker(0xc4), marker(0xda), jpeg.len()] {
        let padded = [&jpeg[..at], b"\0\0spare", &jpeg[at..]].concat();
        assert!(as_shown(&padded) == as_shown(&jpeg), "at {at}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_very_wide_picture_takes_memory_in_proportion_to_its_pixels() {
    let sandbox = Sandbox::new();
    let line = image::GrayImage::new(20_000_000, 1);
    std::fs::write(sandbox.path("p.png"), encoded(line, ImageFormat::Png)).unwrap();
    let ran =
        sandbox.run_after("ulimit -d 250000", "modes aes-128-ctr --image p.png --format html");
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert_eq!(pictures(&ran.stdout)[0][(80, 79)], Rgb([0; 3]));
}

#[test]
fn a_picture_that_cannot_be_used_gets_a_plain_message_and_nothing_is_written() {
    let png = encoded(halves(), ImageFormat::Png);
    let jpeg = encoded(halves().resize(640, 640, image::imageops::Nearest), ImageFormat::Jpeg);
    let sandbox = Sandbox::new();
    for (file, message) in [
        (&jpeg[..jpeg.len() / 2], "damaged or cut short"),
        (&png[..png.len() / 2], "damaged or cut short"),
        (&bmp_with_palette(64)[..500], "damaged or cut short"),
        (&bmp_with_palette(64)[..20], "damaged or cut short"),
        (&bmp(40, 5, 8, 1, &[], &[5, 1, 0, 0]), "damaged or cut short"),
        (&bmp(40, 5, 0, 4, &[], &jpeg), "save it again as a PNG file"),
        (&bmp(40, 0, 24, 0, &[], &[]), "save it again as a PNG file"),
        (b"GIF89a\x01\0\x01\0", "not a PNG, JPEG or BMP"),
        (b"", "not a PNG, JPEG or BMP"),
        (&bmp_with_palette(10_001), "limit of 100 megapixels"),
    ] {
        std::fs::write(sandbox.path("p.png"), file).unwrap();
        let ran = sandbox.run("modes --image p.png -o m.html");
        ran.assert_refused(message);
        assert!(!sandbox.path("m.html").exists());
    }
}

#[test]
fn what_has_no_mode_is_refused_and_what_a_backend_lacks_is_shown_as_missing() {
    let sandbox = Sandbox::new();
    let hash = sandbox.run("modes sha256");
    assert!(hash.code == Some(2) && hash.stderr.contains("no symmetric cipher"));
    let lacking = sandbox.run("modes aes-128-cbc --backend ring --format csv");
    let row = &rows(&lacking.stdout)[0];
    assert_eq!(
        (lacking.code, &*row["status"], &*row["flip_detected"]),
        (Some(1), "unsupported", "")
    );
}

#[test]
fn two_libraries_that_disagree_give_no_figure() {
    // It passes the known answers, and errs only on something as long as the picture.
    let line = format!("modes aes-128-ctr -o m.html {}", fake("wrong-large", "aes"));
    let sandbox = Sandbox::new();
    let row = &sandbox.csv(&line).rows(1)[0];
    assert_eq!(row["status"], "wrong");
    assert!(row["reason"].starts_with("fake and ") && row["reason"].contains("differently"));
    let filled = row.iter().filter(|(_, cell)| !cell.is_empty()).map(|(name, _)| name);
    assert_eq!(filled.sorted().join(" "), "algorithm backend reason status");
    assert!(pictures(&sandbox.read("m.html")).is_empty());
}
