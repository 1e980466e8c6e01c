//! The `randombytes` that a SUPERCOP library expects of its host. The program's `build.rs` exports it.

use std::ffi::{c_int, c_void};
use std::mem::{MaybeUninit, transmute};
use std::sync::OnceLock;

use super::file::File;

type RandomBytes = unsafe extern "C" fn(*mut u8, u64) -> c_int;

static LIBRARYS_OWN: OnceLock<RandomBytes> = OnceLock::new();

/// The loader prefers the program's function even to a library's own, which is part of what the
/// user wants timed.
pub(super) fn give_way_to(file: &File) {
    if let Some(address) = file.address("randombytes") {
        // SAFETY: that is the function's prototype, but for a result that only the library reads.
        LIBRARYS_OWN.get_or_init(|| unsafe { transmute::<*const c_void, RandomBytes>(address) });
    }
}

/// SUPERCOP's has no result, and that of NIST and PQClean is 0 for success.
///
/// # Safety
/// `buffer` has room for `bytes`.
#[unsafe(no_mangle)]
unsafe extern "C" fn randombytes(buffer: *mut u8, bytes: u64) -> c_int {
    if let Some(own) = LIBRARYS_OWN.get() {
        // SAFETY: the caller vouches for the room.
        return unsafe { own(buffer, bytes) };
    }
    if bytes > 0 {
        // SAFETY: the caller vouches for the room.
        let room: &mut [MaybeUninit<u8>] =
            unsafe { std::slice::from_raw_parts_mut(buffer.cast(), bytes as usize) };
        getrandom::fill_uninit(room).expect("the system gives random bytes");
    }
    0
}
