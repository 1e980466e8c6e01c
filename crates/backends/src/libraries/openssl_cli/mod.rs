//! The `openssl` command: each call starts it and waits for it, whatever the scope.

mod program;
mod public_key;
mod script;
mod symmetric;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use protocol::{Batch, Fields, Greeting, Input, Reply, Task};
use tempfile::TempDir;

pub(crate) use program::Program;
use program::Usage;
use script::{Script, Workspace};

use crate::adapter::installed::InstalledProgram;
use crate::adapter::message::files;
use crate::adapter::prepared::{NewCase, Prepared, call_numbers};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::task::{Family, ValidatedTask};

struct Case {
    script: Script,
    output: PathBuf,
    /// Whether the coordinator reads the output from its file.
    output_stays: bool,
    _folder: TempDir,
}

impl InstalledProgram for Program {
    fn greeting(&self) -> Result<Greeting> {
        self.describe()
    }

    fn prepare(&self, task: Task) -> NewCase {
        let bytes = files::length(&task.input)?;
        let task = ValidatedTask::new(task, bytes)?;
        if task.chunk_bytes.is_some() {
            return unsupported("the openssl command chooses its own pieces");
        }
        if task.threads.is_some_and(|threads| threads.get() > 1) {
            return unsupported("the openssl command works on one thread");
        }
        let folder = tempfile::Builder::new().prefix("cipherbench-").tempdir();
        let folder = folder.map_err(|error| failed(format!("cannot make a folder: {error}")))?;
        let input = match &task.input {
            // The command would take a relative name such as `-` for something else.
            Input::Path(path) => std::path::absolute(path)?,
            Input::Bytes(bytes) => {
                let path = folder.path().join("input");
                files::write(&path, bytes).map(|()| path)?
            }
        };
        let sink = files::written_by_each_call(&task)?;
        let output_stays = sink.is_some();
        let output = std::path::absolute(sink.unwrap_or_else(|| folder.path().join("output")))?;
        let workspace =
            Workspace { program: self, folder: folder.path(), input: &input, output: &output };
        let script = match task.family {
            Family::Cipher => symmetric::cipher(&workspace, &task)?,
            Family::Aead => return unsupported("`openssl enc` refuses ciphers that make a tag"),
            Family::Mac if task.mode != "hmac" => symmetric::mac(&workspace, &task)?,
            Family::Hash | Family::Mac => symmetric::digest(&workspace, &task)?,
            Family::Derivation(_) => {
                return unsupported("keys are derived on the `openssl` backend");
            }
            Family::PublicKey(scheme) => public_key::script(&workspace, scheme, &task)?,
        };
        let reply = Fields::default().with("api", &script.api);
        Ok((Box::new(Case { script, output, output_stays, _folder: folder }), reply))
    }
}

impl Case {
    fn calls(&self, count: u32) -> Result<Usage> {
        let mut usage = Usage::default();
        let outcome = (0..count).try_for_each(|_| (self.script.call)(&mut usage));
        // A command that fails may leave a file behind.
        if outcome.is_err() {
            files::remove(&self.output)?;
        }
        outcome.map(|()| usage)
    }
}

impl Prepared for Case {
    fn run(&mut self, batch: Batch) -> Reply {
        call_numbers(batch)?;
        if batch.copy {
            return unsupported("the openssl command has no buffers of ours to copy between");
        }
        self.calls(batch.untimed)?;
        files::remove(&self.output)?;
        let start = Instant::now();
        let usage = self.calls(batch.timed)?;
        Ok(usage.add_to(Fields::default().with("wall_ns", start.elapsed().as_nanos())))
    }

    fn finish(self: Box<Self>, output_path: Option<PathBuf>) -> Reply {
        let mut reply = Fields::default();
        if !self.output.is_file() {
            return files::hand_over(&[], output_path, reply);
        }
        if let Some(translate) = &self.script.translate {
            let output;
            (output, reply) = translate(&fs::read(&self.output)?)?;
            files::write(&self.output, &output)?;
        }
        match output_path {
            _ if self.output_stays => Ok(reply),
            Some(path) => Ok(fs::copy(&self.output, path).map(|_| reply)?),
            None => files::hand_over(&fs::read(&self.output)?, None, reply),
        }
    }
}
