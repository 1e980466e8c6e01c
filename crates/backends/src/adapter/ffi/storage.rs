//! Memory for a C structure that the caller must provide, and whose fields are the library's.

use std::cell::UnsafeCell;

use crate::adapter::ffi::{Free, Pointer};

/// No library aligns a structure more strictly than this.
#[repr(C, align(64))]
struct Line([u8; 64]);

pub(crate) struct Storage {
    lines: Box<[UnsafeCell<Line>]>,
    release: Option<Free>,
}

impl Storage {
    pub(crate) fn zeroed(bytes: usize) -> Self {
        let lines = (0..bytes.div_ceil(size_of::<Line>())).map(|_| UnsafeCell::new(Line([0; _])));
        Self { lines: lines.collect(), release: None }
    }

    /// # Safety
    /// `release` takes a structure that fits, and that is all zeros or in use.
    pub(crate) unsafe fn released_by(release: Free, bytes: usize) -> Self {
        let mut storage = Self::zeroed(bytes);
        storage.release = Some(release);
        storage
    }

    #[inline]
    pub(crate) fn get(&self) -> Pointer {
        UnsafeCell::raw_get(self.lines.as_ptr()).cast()
    }

    /// Ends whatever is in progress in the structure.
    #[inline]
    pub(crate) fn release(&self) {
        if let Some(release) = self.release {
            // SAFETY: `released_by` was promised that this function takes the structure.
            unsafe { release(self.get()) }
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.release();
    }
}
