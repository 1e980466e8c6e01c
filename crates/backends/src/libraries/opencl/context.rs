//! An open device: its queues, its memory and its compiler.

use std::ffi::CString;
use std::ops::{Deref, DerefMut};
use std::ptr::{null, null_mut};
use std::slice;

use super::api::{self, Api, check, created};
use super::choice::Choice;
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::refusal::{Result, failed, unsupported};

const SOURCE: &str = include_str!("aes.cl");

pub(super) struct Context {
    pub(super) api: &'static Api,
    pub(super) label: String,
    device: Object,
    context: Object,
}

/// Host memory that the driver has pinned, so that the device copies it without the CPU's help.
pub(super) struct Pinned {
    api: &'static Api,
    queue: Pointer,
    buffer: Object,
    start: *mut u8,
    bytes: usize,
}

impl Context {
    pub(super) fn open(choice: &Choice) -> Result<Self> {
        let api = Api::of_system()?;
        let found = choice.find(api)?;
        // SAFETY: the device was just listed, and both last as long as the process.
        unsafe {
            let device = created("find its device", None, |_| found.id)?;
            let context = created("open the device", None, |status| {
                (api.CreateContext)(null(), 1, &found.id, null_mut(), null_mut(), status)
            })?;
            Ok(Self { api, label: found.label(), device, context })
        }
    }

    pub(super) fn driver_version(&self) -> Result<String> {
        // SAFETY: `text` gives the room that it names.
        api::text(|room, into, length| unsafe {
            (self.api.GetDeviceInfo)(self.device.get(), api::DRIVER_VERSION, room, into, length)
        })
    }

    /// One of the device's limits in bytes.
    pub(super) fn limit(&self, which: u32) -> Result<u64> {
        // SAFETY: `number` gives the room that it names.
        api::number(|room, into| unsafe {
            (self.api.GetDeviceInfo)(self.device.get(), which, room, into, null_mut())
        })
    }

    /// It is never released.
    pub(super) fn queue(&self) -> Result<Object> {
        let (context, device) = (self.context.get(), self.device.get());
        // SAFETY: the device is the context's.
        unsafe {
            created("make a queue", None, |status| {
                (self.api.CreateCommandQueue)(context, device, api::QUEUE_PROFILING_ENABLE, status)
            })
        }
    }

    pub(super) fn buffer(&self, bytes: usize) -> Result<Object> {
        // SAFETY: these flags read no host memory.
        unsafe { self.memory(api::MEM_READ_WRITE, bytes, null()) }
    }

    pub(super) fn constants(&self, words: &[u32]) -> Result<Object> {
        let flags = api::MEM_READ_ONLY | api::MEM_COPY_HOST_PTR;
        // SAFETY: the words are copied before the call returns.
        unsafe { self.memory(flags, size_of_val(words), words.as_ptr()) }
    }

    /// # Safety
    /// `from` has this many bytes, if the flags ask for a copy.
    unsafe fn memory(&self, flags: u64, bytes: usize, from: *const u32) -> Result<Object> {
        // SAFETY: the caller's promise, and that call releases a buffer.
        unsafe {
            created("get memory", Some(self.api.ReleaseMemObject), |status| {
                (self.api.CreateBuffer)(self.context.get(), flags, bytes, from.cast(), status)
            })
        }
    }

    /// `queue` is one that this context made.
    pub(super) fn pinned(&self, queue: &Object, bytes: u64) -> Result<Pinned> {
        let most = self.limit(api::DEVICE_MAX_MEM_ALLOC_SIZE)?;
        if bytes > most {
            return unsupported(format!("{} takes buffers of up to {most} bytes", self.label));
        }
        let (api, queue, bytes) = (self.api, queue.get(), bytes as usize);
        let (room, access) = (bytes.max(1), api::MAP_READ_AND_WRITE);
        // SAFETY: no host memory is read. The map blocks, and is filled before anyone reads it.
        unsafe {
            let buffer =
                self.memory(api::MEM_READ_WRITE | api::MEM_ALLOC_HOST_PTR, room, null())?;
            let map = |status| {
                (api.EnqueueMapBuffer)(
                    queue,
                    buffer.get(),
                    1,
                    access,
                    0,
                    room,
                    0,
                    null(),
                    null_mut(),
                    status,
                )
            };
            let start = created("pin memory", None, map)?.get().cast::<u8>();
            start.write_bytes(0, room);
            Ok(Pinned { api, queue, buffer, start, bytes })
        }
    }

    /// The kernel, which is never released, and the most work items that a group of it may have.
    pub(super) fn compile(&self, options: &str) -> Result<(Object, usize)> {
        let (api, device) = (self.api, self.device.get());
        let options = CString::new(options).map_err(failed)?;
        // SAFETY: the source comes with its length, and each object is of the kind expected.
        unsafe {
            let (source, length) = (SOURCE.as_ptr().cast(), SOURCE.len());
            let program = created("read the kernel", None, |status| {
                (api.CreateProgramWithSource)(self.context.get(), 1, &source, &length, status)
            })?
            .get();
            let status =
                (api.BuildProgram)(program, 1, &device, options.as_ptr(), null_mut(), null_mut());
            if status != 0 {
                let ask = api.GetProgramBuildInfo;
                let log = api::text(|room, into, length| {
                    ask(program, device, api::PROGRAM_BUILD_LOG, room, into, length)
                })?;
                return Err(failed(format!("OpenCL cannot compile the kernel: {log}")));
            }
            let kernel = created("make the kernel", None, |status| {
                (api.CreateKernel)(program, c"aes".as_ptr(), status)
            })?;
            let ask = api.GetKernelWorkGroupInfo;
            let most_items = api::number(|room, into| {
                ask(kernel.get(), device, api::KERNEL_WORK_GROUP_SIZE, room, into, null_mut())
            })?;
            Ok((kernel, most_items))
        }
    }

    pub(super) fn finish(&self, queue: &Object) -> Result<()> {
        // SAFETY: the queue is never released.
        check("finish its work", unsafe { (self.api.Finish)(queue.get()) })
    }
}

impl Deref for Pinned {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: these bytes are filled, and stay mapped until the drop.
        unsafe { slice::from_raw_parts(self.start, self.bytes) }
    }
}

impl DerefMut for Pinned {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { slice::from_raw_parts_mut(self.start, self.bytes) }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let (queue, buffer, start) = (self.queue, self.buffer.get(), self.start.cast());
        // SAFETY: this is the buffer's one map, and the queue is never released.
        unsafe {
            (self.api.EnqueueUnmapMemObject)(queue, buffer, start, 0, null(), null_mut());
            (self.api.Finish)(queue);
        }
    }
}
