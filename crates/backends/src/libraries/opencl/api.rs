//! The functions and constants of OpenCL 1.2's `cl.h`. Success is 0.

use std::ffi::{c_char, c_void};
use std::path::Path;

use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::ffi::{Free, Object, Pointer};
use crate::adapter::refusal::{Result, failed, unsupported};

/// The loader, which finds the drivers that are installed.
const LOADER: &str = if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else if cfg!(windows) {
    "OpenCL.dll"
} else {
    "libOpenCL.so.1"
};
pub(super) const HOW_TO_GET: &str =
    "install your GPU's OpenCL driver, or for a trial on the CPU pocl-opencl-icd (Debian)";

pub(super) const DEVICE_TYPE_CPU: u64 = 1 << 1;
pub(super) const DEVICE_TYPE_GPU: u64 = 1 << 2;
pub(super) const DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
pub(super) const DEVICE_TYPE: u32 = 0x1000;
pub(super) const DEVICE_MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
pub(super) const DEVICE_LOCAL_MEM_SIZE: u32 = 0x1023;
pub(super) const DEVICE_NAME: u32 = 0x102b;
pub(super) const DRIVER_VERSION: u32 = 0x102d;
pub(super) const PROGRAM_BUILD_LOG: u32 = 0x1183;
pub(super) const KERNEL_WORK_GROUP_SIZE: u32 = 0x11b0;
pub(super) const PROFILING_COMMAND_START: u32 = 0x1282;
pub(super) const PROFILING_COMMAND_END: u32 = 0x1283;
pub(super) const QUEUE_PROFILING_ENABLE: u64 = 1 << 1;
pub(super) const MEM_READ_WRITE: u64 = 1 << 0;
pub(super) const MEM_READ_ONLY: u64 = 1 << 2;
pub(super) const MEM_ALLOC_HOST_PTR: u64 = 1 << 4;
pub(super) const MEM_COPY_HOST_PTR: u64 = 1 << 5;
pub(super) const MAP_READ_AND_WRITE: u64 = 0b11;

type Status = *mut i32;
type Events = *const Pointer;
type Out = *mut Pointer;
type Length = *mut usize;
type Sizes = *const usize;

// The status of a release only tells of a bad handle, and is left out. No callback is ever given.
functions! {
    #[allow(non_snake_case)]
    Api {
        GetPlatformIDs(u32, Out, *mut u32) -> i32;
        GetDeviceIDs(Pointer, u64, u32, Out, *mut u32) -> i32;
        GetDeviceInfo(Pointer, u32, usize, Pointer, Length) -> i32;
        CreateContext(*const isize, u32, *const Pointer, Pointer, Pointer, Status) -> Pointer;
        CreateCommandQueue(Pointer, Pointer, u64, Status) -> Pointer;
        CreateBuffer(Pointer, u64, usize, *const c_void, Status) -> Pointer;
        ReleaseMemObject(Pointer);

        CreateProgramWithSource(Pointer, u32, *const *const c_char, Sizes, Status) -> Pointer;
        BuildProgram(Pointer, u32, *const Pointer, *const c_char, Pointer, Pointer) -> i32;
        GetProgramBuildInfo(Pointer, Pointer, u32, usize, Pointer, Length) -> i32;
        CreateKernel(Pointer, *const c_char, Status) -> Pointer;
        GetKernelWorkGroupInfo(Pointer, Pointer, u32, usize, Pointer, Length) -> i32;
        SetKernelArg(Pointer, u32, usize, *const c_void) -> i32;

        EnqueueMapBuffer(Pointer, Pointer, u32, u64, usize, usize, u32, Events, Out, Status) -> Pointer;
        EnqueueUnmapMemObject(Pointer, Pointer, Pointer, u32, Events, Out) -> i32;
        EnqueueWriteBuffer(Pointer, Pointer, u32, usize, usize, *const u8, u32, Events, Out) -> i32;
        EnqueueReadBuffer(Pointer, Pointer, u32, usize, usize, *mut u8, u32, Events, Out) -> i32;
        EnqueueNDRangeKernel(Pointer, Pointer, u32, Sizes, Sizes, Sizes, u32, Events, Out) -> i32;
        Flush(Pointer) -> i32;
        Finish(Pointer) -> i32;
        GetEventProfilingInfo(Pointer, u32, usize, Pointer, Length) -> i32;
        ReleaseEvent(Pointer);
    }
}

impl Api {
    pub(super) fn of_system() -> Result<&'static Self> {
        let loader = SharedLibrary::open(Path::new(LOADER)).ok();
        match loader.and_then(|loader| Self::load(&loader, "cl")) {
            Some(api) => Ok(Box::leak(Box::new(api))),
            None => unsupported(format!("found no OpenCL; {HOW_TO_GET}")),
        }
    }
}

/// `what` completes "OpenCL cannot".
pub(super) fn check(what: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(failed(format!("OpenCL cannot {what} (error {status})"))) }
}

/// # Safety
/// `create` gives null or an object that `free` releases, or that lasts for good.
pub(super) unsafe fn created(
    what: &str,
    free: Option<Free>,
    create: impl FnOnce(Status) -> Pointer,
) -> Result<Object> {
    let mut status = 0;
    // SAFETY: the caller's promise.
    let object = unsafe { Object::new(create(&mut status), free) };
    check(what, status)?;
    object.ok_or_else(|| failed(format!("OpenCL cannot {what}")))
}

/// The answer of a `Get…Info`, which is given the room in bytes and where to write.
pub(super) fn number<T: Default>(ask: impl FnOnce(usize, Pointer) -> i32) -> Result<T> {
    let mut value = T::default();
    check("answer a query", ask(size_of::<T>(), (&raw mut value).cast()))?;
    Ok(value)
}

/// The same for a text, whose length is asked first.
pub(super) fn text(ask: impl Fn(usize, Pointer, Length) -> i32) -> Result<String> {
    let mut length = 0;
    check("answer a query", ask(0, std::ptr::null_mut(), &mut length))?;
    let mut bytes = vec![0_u8; length];
    check("answer a query", ask(length, bytes.as_mut_ptr().cast(), &mut length))?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().into())
}
