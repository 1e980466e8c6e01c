//! A GPU, or any other device of the system's OpenCL, with an AES kernel of our own.

#![allow(unsafe_code)]

mod api;
mod choice;
mod cipher;
mod context;
mod pipeline;
mod tables;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use protocol::Greeting;

use crate::adapter::engine::{Built, Device, Library};
use crate::adapter::engines::split::lock;
use crate::adapter::message::buffer::Buffer;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;
use choice::Choice;
use pipeline::Pipeline;

/// The device is opened at the first request that needs it.
pub(crate) struct OpenCl {
    what: String,
    pipeline: OnceLock<Result<&'static Mutex<Pipeline>>>,
}

impl OpenCl {
    pub(crate) fn new(what: Option<&str>) -> Self {
        Self { what: what.unwrap_or_default().into(), pipeline: OnceLock::new() }
    }

    fn pipeline(&self) -> Result<&'static Mutex<Pipeline>> {
        let open =
            || Ok(&*Box::leak(Box::new(Mutex::new(Pipeline::open(&Choice::read(&self.what)?)?))));
        self.pipeline.get_or_init(open).clone()
    }
}

impl Library for OpenCl {
    fn greeting(&self) -> Result<Greeting> {
        let Pipeline { context, table_space, .. } = &*lock(self.pipeline()?);
        Ok(Greeting {
            library: "OpenCL".into(),
            version: context.driver_version()?,
            provider: format!("our kernel with its table in {table_space} memory"),
            runtime: context.label.clone(),
            ..Greeting::default()
        })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        cipher::engine(self.pipeline()?, task)
    }

    fn device(&self) -> Option<&dyn Device> {
        Some(self)
    }
}

impl Device for OpenCl {
    fn buffer(&self, bytes: u64) -> Result<Buffer> {
        Ok(Buffer::Lent(Box::new(lock(self.pipeline()?).pinned(bytes)?)))
    }

    fn copy(&self, input: &[u8], output: &mut [u8]) -> Result<()> {
        lock(self.pipeline()?).pass(&[input], output, None)
    }

    fn take_kernel_time(&self) -> Result<Duration> {
        // Before a `cold` call the device must stay unopened.
        match self.pipeline.get() {
            Some(Ok(pipeline)) => lock(pipeline).take_kernel_time(),
            _ => Ok(Duration::ZERO),
        }
    }
}
