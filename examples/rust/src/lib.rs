//! A Rust hash as a library for cipherbench.
//!
//! ```sh
//! cargo build --release
//! cipherbench run sha256 --backend openssl --backend mine=library:target/release/libmine.so
//! ```

use std::ffi::c_int;
use std::slice;

use sha2::{Digest, Sha256};

/// # Safety
/// `input` holds `length` bytes, and `output` has room for 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crypto_hash(output: *mut u8, input: *const u8, length: u64) -> c_int {
    // SAFETY: the caller vouches for both buffers.
    unsafe {
        let digest = Sha256::digest(slice::from_raw_parts(input, length as usize));
        output.copy_from(digest.as_ptr(), digest.len());
    }
    0
}
