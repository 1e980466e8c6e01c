//! Sends a message through the device in pieces, so that copies and kernels overlap.

use std::collections::HashMap;
use std::ptr::{null, null_mut};
use std::time::Duration;

use super::api::{self, check, created};
use super::choice::Choice;
use super::context::{Context, Pinned};
use super::tables::round_table;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::Result;

/// One piece can be on its way in, one in the kernel and one on its way out.
const LANES: usize = 3;
/// The first copy in and the last copy out overlap nothing, so a message has many pieces. But each
/// costs three commands, so they are not small.
const PIECES: usize = 16;
const SMALLEST_PIECE: usize = 256 << 10;
const LARGEST_PIECE: usize = 8 << 20;
const MOST_ITEMS: usize = 256;
/// Several, so that a group has work to set against filling its table.
const BLOCKS_PER_ITEM: usize = 4;

pub(super) struct Pipeline {
    pub(super) context: Context,
    pub(super) table_space: &'static str,
    lanes: Vec<Lane>,
    /// By the options that each was compiled with.
    kernels: HashMap<String, Kernel>,
    /// The events of the kernels that have run since their time was last taken.
    launches: Vec<Object>,
}

/// Its commands run in order, and beside those of the other lanes.
struct Lane {
    queue: Object,
    input: Object,
    output: Object,
}

struct Kernel {
    kernel: Object,
    items: usize,
    table: Object,
}

/// What the kernel does to each piece.
pub(super) struct Work<'w> {
    /// What `compile` gave.
    pub(super) kernel: &'w str,
    pub(super) keys: &'w Object,
    /// The kernel's `first`, for the piece at an offset.
    pub(super) first: &'w dyn Fn(usize) -> [u8; 16],
}

impl Pipeline {
    pub(super) fn open(choice: &Choice) -> Result<Self> {
        let context = Context::open(choice)?;
        let lane = |_| {
            let (input, output) = (context.buffer(LARGEST_PIECE)?, context.buffer(LARGEST_PIECE)?);
            Ok(Lane { queue: context.queue()?, input, output })
        };
        let lanes = (0..LANES).map(lane).collect::<Result<_>>()?;
        let (kernels, launches) = Default::default();
        Ok(Self { context, table_space: choice.table_space, lanes, kernels, launches })
    }

    pub(super) fn pinned(&self, bytes: u64) -> Result<Pinned> {
        self.context.pinned(&self.lanes[0].queue, bytes)
    }

    /// Gives the name of a kernel, which is compiled only the first time.
    pub(super) fn compile(
        &mut self,
        mode: &str,
        rounds: usize,
        is_inverse: bool,
    ) -> Result<String> {
        let name =
            format!("-D {mode} -D ROUNDS={rounds}{}", if is_inverse { " -D INVERSE" } else { "" });
        if !self.kernels.contains_key(&name) {
            let table = match self.table_space {
                // A copy takes 1 KiB, and there is one for each bank if they leave room to spare.
                "local" => {
                    let has_room = self.context.limit(api::DEVICE_LOCAL_MEM_SIZE)? > 32 << 10;
                    format!("-D TABLE_SPACE=__global -D COPIES={}", if has_room { 32 } else { 16 })
                }
                space => format!("-D TABLE_SPACE=__{space}"),
            };
            let options = format!("{name} {table} -D BLOCKS_PER_ITEM={BLOCKS_PER_ITEM}");
            let (kernel, most_items) = self.context.compile(&options)?;
            let table = self.context.constants(&round_table(is_inverse))?;
            self.kernels
                .insert(name.clone(), Kernel { kernel, items: most_items.min(MOST_ITEMS), table });
        }
        Ok(name)
    }

    /// Fills the start of `output` from the parts, in their order. Without work it only copies them
    /// there and back.
    pub(super) fn pass(
        &mut self,
        parts: &[&[u8]],
        output: &mut [u8],
        work: Option<&Work>,
    ) -> Result<()> {
        let bytes: usize = parts.iter().map(|part| part.len()).sum();
        let piece_bytes = bytes.div_ceil(PIECES).next_multiple_of(SMALLEST_PIECE);
        let pieces = parts
            .iter()
            .flat_map(|part| part.chunks(piece_bytes.clamp(SMALLEST_PIECE, LARGEST_PIECE)));
        let (output, mut offset, mut lanes_used) = (output[..bytes].as_mut_ptr(), 0, 0);
        let queued = pieces.enumerate().try_for_each(|(number, piece)| {
            lanes_used = LANES.min(number + 1);
            // SAFETY: the pieces add up to `bytes`, and every lane is waited for below.
            unsafe {
                self.enqueue(number % LANES, piece, output.add(offset), work.zip(Some(offset)))?
            };
            offset += piece.len();
            Ok(())
        });
        let finished = self.lanes[..lanes_used].iter().map(|lane| self.context.finish(&lane.queue));
        finished.fold(queued, Result::and)
    }

    /// # Safety
    /// `output` has room for the piece, and both are left alone until the lane has finished.
    unsafe fn enqueue(
        &mut self,
        lane: usize,
        piece: &[u8],
        output: *mut u8,
        work: Option<(&Work, usize)>,
    ) -> Result<()> {
        let (api, lane, bytes) = (self.context.api, &self.lanes[lane], piece.len());
        let queue = lane.queue.get();
        // SAFETY: the caller's promise, and a lane's buffers hold the largest piece.
        unsafe {
            let (to, from) = (lane.input.get(), piece.as_ptr());
            let status =
                (api.EnqueueWriteBuffer)(queue, to, 0, 0, bytes, from, 0, null(), null_mut());
            check("copy to the device", status)?;
            if let Some((work, offset)) = work {
                self.launches.push(self.launch(lane, bytes, work, offset)?);
            }
            let from = if work.is_some() { &lane.output } else { &lane.input }.get();
            let status =
                (api.EnqueueReadBuffer)(queue, from, 0, 0, bytes, output, 0, null(), null_mut());
            check("copy from the device", status)?;
            check("start its work", (api.Flush)(queue))
        }
    }

    fn launch(&self, lane: &Lane, bytes: usize, work: &Work, offset: usize) -> Result<Object> {
        let (api, Kernel { kernel, items, table }) = (self.context.api, &self.kernels[work.kernel]);
        let blocks = bytes.div_ceil(16);
        let handle = |object: &Object| object.get().expose_provenance().to_ne_bytes();
        let arguments: [&[u8]; 6] = [
            &handle(&lane.input),
            &handle(&lane.output),
            &(blocks as u32).to_le_bytes(),
            &(work.first)(offset),
            &handle(work.keys),
            &handle(table),
        ];
        let (all_items, mut event) = (blocks.div_ceil(items * BLOCKS_PER_ITEM) * items, null_mut());
        // SAFETY: the arguments are those of `aes.cl`, and are copied at once.
        unsafe {
            for (place, value) in (0..).zip(arguments) {
                let status =
                    (api.SetKernelArg)(kernel.get(), place, value.len(), value.as_ptr().cast());
                check("set an argument", status)?;
            }
            created("run the kernel", Some(api.ReleaseEvent), |status| {
                *status = (api.EnqueueNDRangeKernel)(
                    lane.queue.get(),
                    kernel.get(),
                    1,
                    null(),
                    &all_items,
                    items,
                    0,
                    null(),
                    &mut event,
                );
                event
            })
        }
    }

    /// For how long a kernel was running since this was last asked, by the device's clock.
    pub(super) fn take_kernel_time(&mut self) -> Result<Duration> {
        let api = self.context.api;
        let span = |event: Object| {
            let time = |which| {
                // SAFETY: the event is of a finished kernel, and `number` gives the room that it names.
                api::number(|room, into| unsafe {
                    (api.GetEventProfilingInfo)(event.get(), which, room, into, null_mut())
                })
            };
            Ok((time(api::PROFILING_COMMAND_START)?, time(api::PROFILING_COMMAND_END)?))
        };
        let spans = self.launches.drain(..).map(span).collect::<Result<_>>()?;
        Ok(Duration::from_nanos(covered(spans)))
    }
}

/// The length of spans that may overlap, as the kernels of different lanes do.
fn covered(mut spans: Vec<(u64, u64)>) -> u64 {
    spans.sort_unstable();
    let add = |(length, reached): (u64, u64), (start, end): (u64, u64)| {
        (length + end.saturating_sub(start.max(reached)), reached.max(end))
    };
    spans.into_iter().fold((0, 0), add).0
}

#[cfg(test)]
mod tests {
    #[test]
    fn kernels_that_run_together_count_once_and_gaps_not_at_all() {
        assert_eq!(super::covered(vec![(100, 110), (10, 30), (20, 40), (22, 25)]), 40);
    }
}
