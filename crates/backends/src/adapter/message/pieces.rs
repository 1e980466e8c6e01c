//! Feeds one message to an engine piece by piece, between buffers or between files.

use std::fs::File;
use std::io::{Read, Write};

use crate::adapter::refusal::Result;

/// The most input that can wait for the next piece: the 32 blocks that Botan's Serpent takes at
/// once, and a tag.
pub(crate) const HELD_BACK_BYTES: u64 = 512 + 16;

pub(crate) struct Pieces<'a> {
    /// The whole message, or room for one piece where there is a `reader`.
    input: &'a mut [u8],
    /// Room for the whole output, or for that of one piece where there is a `writer`.
    output: &'a mut [u8],
    reader: Option<File>,
    writer: Option<File>,
    total: u64,
    chunk: u64,
    read: u64,
    written: usize,
}

impl<'a> Pieces<'a> {
    pub(crate) fn new(input: &'a mut [u8], output: &'a mut [u8], total: u64, chunk: u64) -> Self {
        Self { input, output, reader: None, writer: None, total, chunk, read: 0, written: 0 }
    }

    pub(crate) fn between(self, reader: Option<File>, writer: File) -> Self {
        Self { reader, writer: Some(writer), ..self }
    }

    /// How much of the output buffer has been filled.
    pub(crate) fn written(&self) -> usize {
        self.written
    }

    /// Passes all but the end of the message through `update`, which returns the length of its
    /// output. Each cut is moved back to a multiple of `unit`, for APIs that take whole blocks,
    /// and at least the last `keep` bytes are left for `end`.
    pub(crate) fn feed(
        &mut self,
        unit: usize,
        keep: usize,
        mut update: impl FnMut(&[u8], &mut [u8]) -> Result<usize>,
    ) -> Result<()> {
        let body = self.total.saturating_sub(keep as u64);
        let mut offered = 0;
        while offered < body {
            offered = body.min(offered.saturating_add(self.chunk));
            let cut = if unit == 1 { offered } else { offered - offered % unit as u64 };
            if cut > self.read {
                self.pass(cut, &mut update)?;
            }
        }
        Ok(())
    }

    /// Passes what `feed` left, which may be nothing, through `finish`.
    pub(crate) fn end(
        &mut self,
        finish: impl FnOnce(&[u8], &mut [u8]) -> Result<usize>,
    ) -> Result<()> {
        self.pass(self.total, finish)
    }

    #[inline]
    fn pass(
        &mut self,
        cut: u64,
        step: impl FnOnce(&[u8], &mut [u8]) -> Result<usize>,
    ) -> Result<()> {
        let piece = match &mut self.reader {
            Some(file) => {
                let piece = &mut self.input[..(cut - self.read) as usize];
                file.read_exact(piece)?;
                piece
            }
            None => &mut self.input[self.read as usize..cut as usize],
        };
        self.read = cut;
        let length = step(piece, &mut self.output[self.written..])?;
        match &mut self.writer {
            Some(file) => file.write_all(&self.output[..length])?,
            None => self.written += length,
        }
        Ok(())
    }
}
