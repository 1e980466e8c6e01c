//! Memory for a message: aligned to a page, and touched before any clock starts.

use std::ops::{Deref, DerefMut};

use protocol::Refusal;

use crate::adapter::refusal::Result;

const PAGE_BYTES: usize = 4096;
/// Not zero, because zeroed memory may come from the system untouched.
const FILLER: u8 = 0xa5;

pub(crate) enum Buffer {
    Own {
        memory: Vec<u8>,
        start: usize,
    },
    /// A device driver's.
    Lent(Box<dyn DerefMut<Target = [u8]>>),
}

impl Default for Buffer {
    fn default() -> Self {
        Self::Own { memory: Vec::new(), start: 0 }
    }
}

impl Buffer {
    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let exhausted = || Refusal::Error(format!("out of memory for a buffer of {bytes} bytes"));
        let length = usize::try_from(bytes).map_err(|_| exhausted())?;
        let mut memory = Vec::<u8>::new();
        memory.try_reserve_exact(length.saturating_add(PAGE_BYTES)).map_err(|_| exhausted())?;
        let start = memory.as_ptr().addr().wrapping_neg() % PAGE_BYTES;
        memory.resize(start + length, FILLER);
        Ok(Self::Own { memory, start })
    }

    /// Overwrites the first bytes of each page.
    pub(crate) fn spoil(&mut self) {
        for page in self.chunks_mut(PAGE_BYTES) {
            page.iter_mut().take(8).for_each(|byte| *byte = FILLER);
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Own { memory, start } => &memory[*start..],
            Self::Lent(memory) => memory,
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Own { memory, start } => &mut memory[*start..],
            Self::Lent(memory) => memory,
        }
    }
}
