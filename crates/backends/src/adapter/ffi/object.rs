//! Pointers that come from the C library: its objects, and its strings.

use std::ffi::{CStr, c_char, c_void};

/// Any of the library's objects, all of which are opaque.
pub(crate) type Pointer = *mut c_void;
pub(crate) type Free = unsafe extern "C" fn(Pointer);

/// An object of the library's, which is freed when this is dropped.
pub(crate) struct Object {
    pointer: Pointer,
    free: Option<Free>,
}

// SAFETY: both libraries let an object pass between threads, as long as one uses it at a time.
unsafe impl Send for Object {}

impl Object {
    /// # Safety
    /// `pointer` is null, or stays valid until `free` is called on it, or for good without one.
    pub(crate) unsafe fn new(pointer: Pointer, free: Option<Free>) -> Option<Self> {
        (!pointer.is_null()).then(|| Self { pointer, free })
    }

    #[inline]
    pub(crate) fn get(&self) -> Pointer {
        self.pointer
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if let Some(free) = self.free {
            // SAFETY: `new` was promised that this frees the object, and nothing uses it after.
            unsafe { free(self.pointer) }
        }
    }
}

/// # Safety
/// `pointer` is null, or a C string.
pub(crate) unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        return "no reason given".into();
    }
    // SAFETY: the caller promises a C string.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}
