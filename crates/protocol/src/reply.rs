//! What a worker answers.

use crate::{Fields, Frame, Refusal, VERSION};

/// The fields of an `ok`, or why there is none.
pub type Reply = Result<Fields, Refusal>;

impl From<Reply> for Frame {
    fn from(reply: Reply) -> Self {
        let (verb, reason) = match reply {
            Ok(fields) => return Self::new("ok", fields),
            Err(Refusal::Unsupported(reason)) => ("unsupported", reason),
            Err(Refusal::Rejected(reason)) => ("rejected", reason),
            Err(Refusal::Error(reason)) => ("error", reason),
        };
        Self::new(verb, Fields::default().with("reason", reason))
    }
}

impl Frame {
    /// The reply that this frame holds, or `None` if its verb is not one.
    pub fn into_reply(mut self) -> Option<Reply> {
        let refusal = match self.verb.as_str() {
            "ok" => return Some(Ok(self.fields)),
            "unsupported" => Refusal::Unsupported,
            "rejected" => Refusal::Rejected,
            "error" => Refusal::Error,
            _ => return None,
        };
        let reason = self.fields.text("reason");
        Some(Err(refusal(if reason.is_empty() { "no reason given".into() } else { reason })))
    }
}

/// The answer to `hello`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Greeting {
    pub library: String,
    pub version: String,
    pub provider: String,
    pub runtime: String,
    pub jit: bool,
    pub thread_id: Option<u32>,
    pub whole_process: bool,
    /// The catalogue's table from which the worker wants a `native_name` with each task.
    pub native_names: String,
    /// Whether it takes `forge`, to test the other end of a handshake.
    pub forges: bool,
    /// For SSH, the cipher that the client prefers, and the key exchanges that it has.
    pub default_cipher: String,
    pub key_exchanges: Vec<String>,
}

impl From<Greeting> for Fields {
    fn from(greeting: Greeting) -> Self {
        Self::default()
            .with("protocol", VERSION)
            .with("library", greeting.library)
            .with("version", greeting.version)
            .with("provider", greeting.provider)
            .with("runtime", greeting.runtime)
            .with("native_names", greeting.native_names)
            .with("default_cipher", greeting.default_cipher)
            .with("key_exchanges", greeting.key_exchanges.join(" "))
            .with_some("jit", greeting.jit.then_some(true))
            .with_some("thread_id", greeting.thread_id)
            .with_some("whole_process", greeting.whole_process.then_some(true))
            .with_some("forges", greeting.forges.then_some(true))
    }
}

impl TryFrom<Fields> for Greeting {
    type Error = Refusal;

    fn try_from(mut fields: Fields) -> Result<Self, Refusal> {
        let spoken: u32 = fields.required("protocol")?;
        if spoken != VERSION {
            return Err(Refusal::Error(format!("it speaks protocol {spoken}, not {VERSION}")));
        }
        let key_exchanges = fields.text("key_exchanges");
        Ok(Self {
            library: fields.text("library"),
            version: fields.text("version"),
            provider: fields.text("provider"),
            runtime: fields.text("runtime"),
            native_names: fields.text("native_names"),
            default_cipher: fields.text("default_cipher"),
            key_exchanges: key_exchanges.split_whitespace().map(Into::into).collect(),
            jit: fields.optional("jit")?.unwrap_or(false),
            thread_id: fields.optional("thread_id")?,
            whole_process: fields.optional("whole_process")?.unwrap_or(false),
            forges: fields.optional("forges")?.unwrap_or(false),
        })
    }
}
