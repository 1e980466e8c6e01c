//! Splits one message over threads, in the modes whose pieces do not wait for each other.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::adapter::engine::{About, Built, Engine, Library};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::task::{Family, ValidatedTask};

/// Threads take pieces from a queue, so that a slow core holds up one piece and not its share.
const PIECE_BYTES: usize = 1 << 20;
const MAX_THREADS: usize = 1024;

/// Threads that wait for work. The caller works beside them, so there is one fewer than asked for.
#[derive(Clone)]
pub(crate) struct Pool(Arc<ThreadPool>);

impl Pool {
    pub(crate) fn for_task(task: &ValidatedTask) -> Result<Option<Self>> {
        let threads = task.threads.map_or(1, usize::from);
        if threads == 1 {
            return Ok(None);
        }
        if threads > MAX_THREADS {
            return unsupported(format!("a message is split over at most {MAX_THREADS} threads"));
        }
        if let Some(reason) = why_not(task) {
            return unsupported(reason);
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads - 1).build();
        let pool = pool.map_err(|error| failed(format!("cannot start threads: {error}")))?;
        Ok(Some(Self(Arc::new(pool))))
    }

    fn threads(&self) -> usize {
        self.0.current_num_threads() + 1
    }

    pub(crate) fn engine(&self, library: &dyn Library, task: &ValidatedTask) -> Built {
        let mut unpadded = task.clone();
        unpadded.given.no_padding = true;
        let engines = (0..self.threads()).map(|_| library.engine(&unpadded).map(Mutex::new));
        Ok(Box::new(Split {
            last: library.engine(task)?,
            engines: engines.collect::<Result<_>>()?,
            pool: self.clone(),
            counts: task.mode == "ctr",
        }))
    }

    pub(crate) fn copy(&self, input: &[u8], output: &mut [u8]) -> Result<()> {
        self.share(output, 64, &|_, offset, piece| {
            piece.copy_from_slice(&input[offset..offset + piece.len()]);
            Ok(())
        })
    }

    /// Cuts `output` at multiples of `unit`, and has the threads fill the pieces. `work` is given
    /// the thread's number, the piece's offset and the piece.
    fn share(&self, output: &mut [u8], unit: usize, work: &Work) -> Result<()> {
        let even_share = output.len().div_ceil(self.threads());
        let piece_bytes = even_share.clamp(1, PIECE_BYTES).next_multiple_of(unit);
        let queue = Mutex::new(output.chunks_mut(piece_bytes).enumerate());
        let outcome = Mutex::new(Ok(()));
        let take = || lock(&queue).next();
        let drain = |thread: usize| {
            while let Some((index, piece)) = take() {
                if let Err(refusal) = work(thread, index * piece_bytes, piece) {
                    *lock(&outcome) = Err(refusal);
                }
            }
        };
        self.0.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| drain(thread.index() + 1));
            drain(0);
        });
        lock(&outcome).clone()
    }
}

type Work<'a> = dyn Fn(usize, usize, &mut [u8]) -> Result<()> + Sync + 'a;

/// Ignores poisoning: a panic on any thread ends the whole worker.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn why_not(task: &ValidatedTask) -> Option<&'static str> {
    match (task.family, task.mode.as_str(), task.encrypts()) {
        _ if task.chunk_bytes.is_some() => {
            Some("a message is either fed in chunks or split over threads, not both")
        }
        (Family::Cipher, "ecb" | "ctr", _) => None,
        (Family::Cipher, "cbc" | "cfb" | "cfb8" | "icbc", false) => None,
        (Family::Cipher, "cbc" | "cfb" | "cfb8" | "icbc", true) => {
            Some("each block needs the ciphertext before it, so encryption has to go in order")
        }
        (Family::Cipher, "", _) if task.primitive == "adiantum" => {
            Some("each byte of the output depends on the whole message")
        }
        (Family::Cipher, "ofb" | "", _) if task.primitive != "chacha20" => {
            Some("each part of the key stream comes from the one before it, so it is made in order")
        }
        (Family::Cipher, ..) => Some("the library cannot start this mode in mid-message"),
        (Family::Aead, ..) => Some("one tag covers the whole message, and one call computes it"),
        _ => Some("the library computes this in one call, which cannot be shared out"),
    }
}

struct Split {
    pool: Pool,
    /// One for each thread, without padding.
    engines: Vec<Mutex<Box<dyn Engine>>>,
    /// For the end of the message, which may be ragged or padded.
    last: Box<dyn Engine>,
    counts: bool,
}

impl Engine for Split {
    fn about(&self) -> About {
        About { streams: false, ..self.last.about() }
    }

    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        // Whole blocks of any cipher, and enough ciphertext before each cut to serve as an IV.
        let unit = iv.len().max(1).next_multiple_of(16);
        let body = input.len().saturating_sub(1) / unit * unit;
        let (engines, counts) = (&self.engines, self.counts);
        let resume = |engine: &mut dyn Engine, offset: usize, end: usize, output: &mut [u8]| {
            let piece = &input[offset..end];
            if offset == 0 {
                engine.whole(iv, piece, output)
            } else if counts {
                let counter = counter_at(iv, offset);
                engine.whole(&counter[counter.len() - iv.len()..], piece, output)
            } else {
                engine.whole(&input[offset - iv.len()..offset], piece, output)
            }
        };
        let (head, tail) = output.split_at_mut(body);
        self.pool.share(head, unit, &|thread, offset, piece| {
            resume(&mut **lock(&engines[thread]), offset, offset + piece.len(), piece).map(drop)
        })?;
        Ok(body + resume(&mut *self.last, body, input.len(), tail)?)
    }
}

/// The counter block for the byte at `offset`, at the end of 16 bytes. A shorter block wraps by
/// carrying into the bytes that are not used.
fn counter_at(first: &[u8], offset: usize) -> [u8; 16] {
    let counter = first.iter().fold(0, |counter, &byte| counter << 8 | u128::from(byte));
    counter.wrapping_add((offset / first.len()) as u128).to_be_bytes()
}
