//! Which core a thread runs on. Only the first group of 64 processors is used.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};

use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentProcessorNumber, GetCurrentThread, GetProcessAffinityMask,
    OpenProcess, PROCESS_SET_INFORMATION, SetProcessAffinityMask, SetThreadAffinityMask,
};

/// The cores that this process may use, twice: the probe sets the slower kind aside by itself.
pub fn fastest_cores() -> io::Result<(Vec<usize>, Vec<usize>)> {
    let (mut own, mut all) = (0, 0);
    // SAFETY: the handle is always valid, and both masks are ours to write.
    check(unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut own, &mut all) } != 0)?;
    let allowed: Vec<_> = (0..usize::BITS as usize).filter(|core| own >> core & 1 == 1).collect();
    Ok((allowed.clone(), allowed))
}

/// Confines a whole process to `cores`, since workers name no thread here. 0 is the calling thread.
pub fn pin(process: u32, cores: &[usize]) -> io::Result<()> {
    let mask = cores.iter().fold(0, |mask, core| mask | 1 << core);
    // SAFETY: the first handle is always valid, and the second is null or ours alone.
    unsafe {
        if process == 0 {
            return check(SetThreadAffinityMask(GetCurrentThread(), mask) != 0);
        }
        let opened =
            HandleOrNull::from_raw_handle(OpenProcess(PROCESS_SET_INFORMATION, 0, process));
        let opened = OwnedHandle::try_from(opened).map_err(|_| io::Error::last_os_error())?;
        check(SetProcessAffinityMask(opened.as_raw_handle(), mask) != 0)
    }
}

pub fn current_core() -> Option<usize> {
    // SAFETY: it takes nothing and touches no memory.
    Some(unsafe { GetCurrentProcessorNumber() } as usize)
}

fn check(has_succeeded: bool) -> io::Result<()> {
    if has_succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}
