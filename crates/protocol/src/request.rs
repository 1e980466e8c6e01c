//! What the coordinator asks.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{Fields, Frame, Handshake, Operation, Refusal, Scope, VERSION};

/// The fields that set the cost of a password hash.
const PARAMETERS: [&str; 7] = ["memory_kib", "iterations", "lanes", "n", "r", "p", "cost"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Hello,
    Prepare {
        case: u32,
        task: Box<Task>,
    },
    Run {
        case: u32,
        batch: Batch,
    },
    /// Gives one end of a handshake what its peer sent, in a new connection or the last.
    Step {
        case: u32,
        is_new: bool,
        input: Vec<u8>,
    },
    Finish {
        case: u32,
        output_path: Option<PathBuf>,
    },
}

/// Everything that one call needs. Bytes that a task does not use are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Task {
    pub primitive: String,
    pub mode: String,
    /// The library's own name for the algorithm. A worker gets it only if its greeting asks.
    pub native_name: String,
    pub operation: Operation,
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    pub aad: Vec<u8>,
    pub private_key: Vec<u8>,
    pub seed: Vec<u8>,
    pub public_key: Vec<u8>,
    pub peer_key: Vec<u8>,
    pub signature: Vec<u8>,
    pub salt: Vec<u8>,
    pub info: Vec<u8>,
    /// How many bytes to derive.
    pub output_bytes: Option<usize>,
    /// The cost of a password hash. Each travels as a field of its own.
    pub parameters: BTreeMap<String, u64>,
    pub handshake: Option<Handshake>,
    pub input: Input,
    pub scope: Scope,
    pub output_path: Option<PathBuf>,
    /// 16 where it is `None`.
    pub tag_bytes: Option<usize>,
    pub no_padding: bool,
    pub chunk_bytes: Option<NonZeroUsize>,
    /// 1 where it is `None`.
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Bytes(Vec<u8>),
    Path(PathBuf),
}

impl Default for Input {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub first_call: u32,
    pub untimed: u32,
    pub timed: u32,
    /// Copy the input to the output in place of each call.
    pub copy: bool,
}

impl Batch {
    /// One timed call with this number.
    pub fn once(number: u32) -> Self {
        Self { first_call: number, timed: 1, ..Self::default() }
    }
}

impl From<Request> for Frame {
    fn from(request: Request) -> Self {
        let fields = Fields::default();
        match request {
            Request::Hello => Self::new("hello", fields.with("protocol", VERSION)),
            Request::Prepare { case, task } => {
                Self::new("prepare", task.into_fields().with("case", case))
            }
            Request::Run { case, batch } => Self::new(
                "run",
                fields
                    .with("case", case)
                    .with("first_call", batch.first_call)
                    .with("untimed", batch.untimed)
                    .with("timed", batch.timed)
                    .with_some("copy", batch.copy.then_some(true)),
            ),
            Request::Step { case, is_new, input } => Self::new(
                "step",
                fields
                    .with("case", case)
                    .with_some("new", is_new.then_some(true))
                    .with_bytes("input", input),
            ),
            Request::Finish { case, output_path } => Self::new(
                "finish",
                fields
                    .with("case", case)
                    .with_some("output_path", output_path.as_ref().map(|path| path.display())),
            ),
        }
    }
}

impl TryFrom<Frame> for Request {
    type Error = Refusal;

    fn try_from(Frame { verb, mut fields }: Frame) -> Result<Self, Refusal> {
        let request = match verb.as_str() {
            "hello" => fields.required::<u32>("protocol").map(|_| Self::Hello)?,
            "prepare" => Self::Prepare {
                case: fields.required("case")?,
                task: Box::new(Task::take_from(&mut fields)?),
            },
            "run" => Self::Run {
                case: fields.required("case")?,
                batch: Batch {
                    first_call: fields.required("first_call")?,
                    untimed: fields.required("untimed")?,
                    timed: fields.required("timed")?,
                    copy: fields.optional("copy")?.unwrap_or(false),
                },
            },
            "step" => Self::Step {
                case: fields.required("case")?,
                is_new: fields.optional("new")?.unwrap_or(false),
                input: fields.bytes("input"),
            },
            "finish" => Self::Finish {
                case: fields.required("case")?,
                output_path: fields.optional("output_path")?,
            },
            _ => return Err(Refusal::Unsupported(format!("unknown request `{verb}`"))),
        };
        fields.refuse_leftovers()?;
        Ok(request)
    }
}

impl Task {
    fn into_fields(self) -> Fields {
        let fields = match self.input {
            Input::Bytes(bytes) => Fields::default().with_bytes("input", bytes),
            Input::Path(path) => Fields::default().with("input_path", path.display()),
        };
        let fields = self.handshake.unwrap_or_default().add_to(fields);
        let with_parameter = |fields: Fields, (name, value): (&String, _)| fields.with(name, value);
        self.parameters
            .iter()
            .fold(fields, with_parameter)
            .with("primitive", self.primitive)
            .with("mode", self.mode)
            .with("native_name", self.native_name)
            .with("operation", self.operation)
            .with_bytes("key", self.key)
            .with_bytes("iv", self.iv)
            .with_bytes("aad", self.aad)
            .with_bytes("private_key", self.private_key)
            .with_bytes("seed", self.seed)
            .with_bytes("public_key", self.public_key)
            .with_bytes("peer_key", self.peer_key)
            .with_bytes("signature", self.signature)
            .with_bytes("salt", self.salt)
            .with_bytes("info", self.info)
            .with_some("output_bytes", self.output_bytes)
            .with_some("scope", (self.scope != Scope::Call).then_some(self.scope))
            .with_some("output_path", self.output_path.as_ref().map(|path| path.display()))
            .with_some("tag_bytes", self.tag_bytes)
            .with_some("padding", self.no_padding.then_some("none"))
            .with_some("chunk_bytes", self.chunk_bytes)
            .with_some("threads", self.threads)
    }

    fn take_from(fields: &mut Fields) -> Result<Self, Refusal> {
        let mut parameters = BTreeMap::new();
        for name in PARAMETERS {
            parameters.extend(fields.optional::<u64>(name)?.map(|value| (name.to_owned(), value)));
        }
        Ok(Self {
            primitive: fields.required("primitive")?,
            mode: fields.text("mode"),
            native_name: fields.text("native_name"),
            operation: fields.required("operation")?,
            key: fields.bytes("key"),
            iv: fields.bytes("iv"),
            aad: fields.bytes("aad"),
            private_key: fields.bytes("private_key"),
            seed: fields.bytes("seed"),
            public_key: fields.bytes("public_key"),
            peer_key: fields.bytes("peer_key"),
            signature: fields.bytes("signature"),
            salt: fields.bytes("salt"),
            info: fields.bytes("info"),
            output_bytes: fields.optional("output_bytes")?,
            parameters,
            handshake: Handshake::take_from(fields)?,
            input: match fields.optional("input_path")? {
                Some(path) => Input::Path(path),
                None => Input::Bytes(fields.bytes("input")),
            },
            scope: fields.optional("scope")?.unwrap_or_default(),
            output_path: fields.optional("output_path")?,
            tag_bytes: fields.optional("tag_bytes")?,
            no_padding: match fields.text("padding").as_str() {
                "" => false,
                "none" => true,
                other => return Err(Refusal::Unsupported(format!("unknown padding {other:?}"))),
            },
            chunk_bytes: fields.optional("chunk_bytes")?,
            threads: fields.optional("threads")?,
        })
    }
}
