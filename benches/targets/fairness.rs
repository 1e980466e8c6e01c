//! Holds each worker's rate against a stand-alone loop on the same library.

use std::hint::black_box;
use std::time::{Duration, Instant};

use aes_gcm::aead::inout::InOutBuf;
use aes_gcm::{AeadInOut, KeyInit};
use results::Record;
use ring::aead;

use crate::rig::{Rig, loops, measured, near_a_bare_loop, ns, row};

const SIZES: [(usize, &str); 2] = [(64, "64 B"), (16384, "16 KiB")];

/// The loops give their fastest batch, so ours is taken too.
pub(crate) fn fastest_batch_ns(row: &Record) -> f64 {
    let batches = measured(row).samples.iter().flat_map(|sample| {
        sample.observed_ns.iter().chain(&sample.quiet_ns).map(|&ns| ns as f64 / sample.calls as f64)
    });
    batches.fold(f64::MAX, f64::min)
}

fn hold(rig: &Rig, backend: &str, target: f64, turns: usize, bare_ns: impl Fn(usize) -> f64) {
    hold_on(rig, "aes-128-gcm", backend, target, turns, bare_ns);
}

/// The best of each side over several turns, since a busy spell can last a whole turn.
pub(crate) fn hold_on(
    rig: &Rig,
    gcm: &str,
    backend: &str,
    target: f64,
    turns: usize,
    bare_ns: impl Fn(usize) -> f64,
) {
    let mut best = [(f64::MAX, f64::MAX); 2];
    for _ in 0..turns {
        let run = rig.run(&format!("{gcm} --op encrypt --size 64,16KiB --backend {backend}"));
        for ((ours, bare), (row, (size, _))) in best.iter_mut().zip(run.cases.iter().zip(SIZES)) {
            (*ours, *bare) = (ours.min(fastest_batch_ns(row)), bare.min(bare_ns(size)));
        }
    }
    let rates = best.map(|(ours, bare)| bare / ours);
    let name = backend.split(':').next().unwrap();
    let what = format!("`{name}` over a bare loop: GCM at {}; {}", SIZES[0].1, SIZES[1].1);
    near_a_bare_loop(&what, target, &rates);
}

/// Whole pages, since a copy between buffers that are badly placed can be three times slower.
#[repr(align(4096))]
struct Pages([u8; 5 * 4096]);

fn bare_loop(size: usize, mut seal: impl FnMut([u8; 12], &[u8], &mut [u8]) -> [u8; 16]) -> f64 {
    let (message, mut sealed) = (Box::new(Pages([7; _])), Box::new(Pages([0; _])));
    let (message, (sealed, tag)) = (&message.0[..size], sealed.0[..size + 16].split_at_mut(size));
    let (started, mut best, mut nonce) = (Instant::now(), 1e9_f64, [0; 12]);
    while started.elapsed() < Duration::from_millis(500) {
        let (calls, start) = (1 + (1e5 / best) as u32, Instant::now());
        for call in 0..calls {
            nonce[8..].copy_from_slice(&call.to_be_bytes());
            let made = seal(nonce, black_box(message), black_box(sealed));
            black_box(&mut *tag).copy_from_slice(&made);
        }
        best = best.min(start.elapsed().as_nanos() as f64 / f64::from(calls));
    }
    best
}

#[expect(unsafe_code, reason = "AWS-LC is called through its C interface, as the backend calls it")]
fn aws_lc_loop(size: usize) -> f64 {
    use aws_lc_sys::*;
    // SAFETY: the key has 16 bytes, each buffer comes with its length, and the context is freed last.
    unsafe {
        CRYPTO_library_init();
        let key = EVP_AEAD_CTX_new(EVP_aead_aes_128_gcm(), [1; 16].as_ptr(), 16, 16);
        assert!(!key.is_null());
        let ns = bare_loop(size, |nonce, message, sealed| {
            let (mut tag, mut tag_bytes, none) = ([0; 16], 0, std::ptr::null());
            #[rustfmt::skip]
            let status = EVP_AEAD_CTX_seal_scatter(
                key, sealed.as_mut_ptr(), tag.as_mut_ptr(), &mut tag_bytes, 16,
                nonce.as_ptr(), 12, message.as_ptr(), message.len(), none, 0, none, 0,
            );
            assert_eq!(status, 1);
            tag
        });
        EVP_AEAD_CTX_free(key);
        ns
    }
}

pub(crate) fn libraries(rig: &Rig) {
    let program = rig.libcrypto_loop();
    hold(rig, "openssl", 0.97, 4, |size| {
        rig.stdout(&program, &size.to_string()).trim().parse().unwrap()
    });

    hold(rig, "aws-lc", 0.97, 4, aws_lc_loop);

    let key = aead::LessSafeKey::new(aead::UnboundKey::new(&aead::AES_128_GCM, &[1; 16]).unwrap());
    hold(rig, "ring", 0.97, 4, |size| {
        bare_loop(size, |nonce, message, sealed| {
            // ring seals in place, and a call must leave its input whole.
            sealed.copy_from_slice(message);
            let nonce = aead::Nonce::assume_unique_for_key(nonce);
            let tag = key.seal_in_place_separate_tag(nonce, aead::Aad::empty(), sealed).unwrap();
            tag.as_ref().try_into().unwrap()
        })
    });

    let key = aes_gcm::Aes128Gcm::new(&[1; 16].into());
    hold(rig, "rustcrypto", 0.97, 4, |size| {
        bare_loop(size, |nonce, message, sealed| {
            let buffers = InOutBuf::new(message, sealed).unwrap();
            key.encrypt_inout_detached(&nonce.into(), &[], buffers).unwrap().into()
        })
    });
}

pub(crate) fn public_key(rig: &Rig) {
    for (ours, theirs) in [
        ("rsa-2048-pkcs1-sha256 --op sign", "rsa2048"),
        ("ecdsa-p256-sha256 --op sign", "ecdsap256"),
        ("x25519 --op derive", "ecdhx25519"),
    ] {
        // The best of each again: a neighbour slows these by half, and for seconds at a time.
        let (mut our_rate, mut their_rate) = (0_f64, 0_f64);
        for _ in 0..7 {
            our_rate =
                our_rate.max(1e9 / ns(&rig.run(&format!("{ours} --backend openssl")).cases[0]));
            their_rate = their_rate.max(rig.openssl_speed(theirs, 0));
        }
        let ratio = our_rate / their_rate;
        // Its figure is a mean, neighbours and all, so ours may be further ahead than of a bare loop.
        let what = format!("`{ours}` over `openssl speed -elapsed`");
        row(&what, "0.95 to 1.25", format!("{ratio:.2}"), (0.95..=1.25).contains(&ratio));
    }
}

pub(crate) fn runtimes(rig: &Rig) {
    rig.stdout(loops().join("build"), "loops");
    for name in ["java", "python", "dotnet", "go", "node"] {
        let program = rig.path("loops").join(name);
        hold(rig, name, 0.9, 3, |size| {
            rig.stdout(&program, &size.to_string()).trim().parse().unwrap()
        });
    }
}

/// Both are found as the backends find them after `. .tools/env`.
pub(crate) fn runtime_libraries(rig: &Rig) {
    let quoted =
        |file| shlex::try_quote(loops().join(file).to_str().unwrap()).unwrap().into_owned();
    let bare = |program, line: String| rig.stdout(program, &line).trim().parse().unwrap();
    let python = quoted("python/pycryptodome_loop.py");
    hold(rig, "pycryptodome", 0.9, 3, |size| bare("python3", format!("{python} {size}")));

    let java = quoted("java/Loop.java");
    let provider = "org.bouncycastle.jce.provider.BouncyCastleProvider";
    hold(rig, "bouncycastle", 0.9, 2, |size| bare("java", format!("{java} {size} {provider}")));
}

pub(crate) fn all_backends(rig: &Rig) {
    let all = "aes-128-gcm aes-128-cbc sha256 --size 64,16KiB,10MB --backend all";
    let (together, seconds) = rig.timed_run(all);
    row(
        "Three algorithms at three sizes on all backends",
        "120 s",
        format!("{seconds:.0} s"),
        seconds <= 120.0,
    );

    let alone = rig.run("aes-128-gcm --op encrypt --size 16KiB --scope call,cold --backend java");
    let among = together.cases.iter().find(|row| row.case == alone.cases[0].case).unwrap();
    let difference = 100.0 * (ns(among) / ns(&alone.cases[0]) - 1.0);
    let (warm, cold) = (ns(&alone.cases[0]) / 1e3, ns(&alone.cases[1]) / 1e6);
    let measured = format!("{difference:+.1}% ({warm:.1} µs; its first call takes {cold:.0} ms)");
    row(
        "Java's GCM at 16 KiB among those, against alone",
        "within 10%",
        measured,
        difference.abs() <= 10.0,
    );
}
