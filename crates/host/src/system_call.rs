//! The result of a Unix system call.

use std::io;

pub(crate) fn check(code: libc::c_int) -> io::Result<()> {
    if code == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
