//! The kernel's disk ciphers, as `cryptsetup benchmark` times them. It touches no device.

use std::path::PathBuf;
use std::process::Command;

use protocol::{Batch, Fields, Greeting, Operation, Refusal, Reply, Task};

use crate::adapter::installed::{InstalledProgram, locate, printed_by};
use crate::adapter::message::files;
use crate::adapter::prepared::{NewCase, Prepared};
use crate::adapter::refusal::{Result, unsupported};

const MEBIBYTE: f64 = 1_048_576.0;

pub(crate) struct Cryptsetup {
    pub(crate) file: Option<String>,
}

impl Cryptsetup {
    fn program(&self) -> Result<PathBuf> {
        locate("cryptsetup", self.file.as_deref(), "cryptsetup")
    }
}

impl InstalledProgram for Cryptsetup {
    fn greeting(&self) -> Result<Greeting> {
        let printed = printed_by(Command::new(self.program()?).arg("--version"))?;
        let ["cryptsetup", version, ..] = printed.split_whitespace().collect::<Vec<_>>()[..] else {
            return unsupported("it does not give its version as cryptsetup does");
        };
        Ok(Greeting {
            library: "cryptsetup".into(),
            version: version.into(),
            ..Greeting::default()
        })
    }

    fn prepare(&self, task: Task) -> NewCase {
        if task.primitive != "dm-crypt" {
            return unsupported("cryptsetup is measured by `recommend disk` alone");
        }
        let case = Benchmark {
            program: self.program()?,
            bytes: files::length(&task.input)?,
            key_bits: 8 * task.key.len(),
            cipher: task.mode,
            operation: task.operation,
        };
        Ok((Box::new(case), Fields::default().with("api", "cryptsetup benchmark")))
    }
}

struct Benchmark {
    program: PathBuf,
    cipher: String,
    key_bits: usize,
    operation: Operation,
    bytes: u64,
}

impl Benchmark {
    fn bytes_per_second(&self) -> Result<f64> {
        let mut command = Command::new(&self.program);
        command.args(["benchmark", "--cipher", &self.cipher]);
        command.args(["--key-size", &self.key_bits.to_string()]);
        // A kernel may lack the cipher, or the interface through which it is timed.
        let printed =
            printed_by(&mut command).map_err(|why| Refusal::Unsupported(why.to_string()))?;
        match printed.lines().find_map(|line| self.speed_in(line)) {
            Some(speed) => Ok(speed),
            None => unsupported(format!("`cryptsetup` gave no speed for {}", self.cipher)),
        }
    }

    /// From `aes-xts  512b  3408.2 MiB/s  3416.7 MiB/s`, which leaves out the end of the name.
    fn speed_in(&self, line: &str) -> Option<f64> {
        let words: Vec<_> = line.split_whitespace().collect();
        let [name, key, encryption, "MiB/s", decryption, "MiB/s"] = words[..] else { return None };
        let is_ours = self.cipher.starts_with(name) && key == format!("{}b", self.key_bits);
        let speed = if self.operation == Operation::Decrypt { decryption } else { encryption };
        let speed = speed.parse::<f64>().ok()? * MEBIBYTE;
        (is_ours && speed.is_finite() && speed > 0.0).then_some(speed)
    }
}

impl Prepared for Benchmark {
    fn run(&mut self, batch: Batch) -> Reply {
        let seconds = f64::from(batch.timed) * self.bytes as f64 / self.bytes_per_second()?;
        Ok(Fields::default().with("wall_ns", (seconds * 1e9).round() as u64))
    }

    fn finish(self: Box<Self>, _output_path: Option<PathBuf>) -> Reply {
        Ok(Fields::default())
    }
}
