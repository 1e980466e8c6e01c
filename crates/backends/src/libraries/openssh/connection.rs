//! One `ssh`, which starts its own `sshd` and talks to it through pipes. Nothing listens.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use protocol::Refusal;
use tempfile::NamedTempFile;

use super::installation::{HOST, Installation, NO_CONFIGURATION};
use super::sftp::Sftp;
use crate::adapter::refusal::{Result, failed};

const CLIENT_SETTINGS: [&str; 9] = [
    // A shell reads this line, so the server's path comes in a variable.
    "ProxyCommand=\"$CIPHERBENCH_SSHD\" -i -e -f sshd_config",
    "IdentityFile=user_key",
    "IdentitiesOnly=yes",
    "IdentityAgent=none",
    "UserKnownHostsFile=known_hosts",
    "GlobalKnownHostsFile=/dev/null",
    "UpdateHostKeys=no",
    "BatchMode=yes",
    // It is off the clock, and the default takes far longer.
    "KexAlgorithms=ecdh-sha2-nistp256",
];

pub(super) struct Connection {
    client: Child,
    pub(super) sftp: Sftp,
    /// What both programs write to standard error.
    log: NamedTempFile,
}

impl Connection {
    /// `mac` is empty for a cipher that needs none.
    pub(super) fn open(
        installation: &Installation,
        folder: &Path,
        cipher: &str,
        mac: &str,
    ) -> Result<Self> {
        let log = NamedTempFile::new_in(folder)?;
        let mut command = Command::new(&installation.client);
        command.args(NO_CONFIGURATION).args(["-v", "-c", cipher]);
        if !mac.is_empty() {
            command.args(["-m", mac]);
        }
        command.args(CLIENT_SETTINGS.iter().flat_map(|setting| ["-o", setting]));
        command.args(["-s", HOST, "sftp"]).current_dir(folder);
        command.env("SHELL", "/bin/sh").env("CIPHERBENCH_SSHD", &installation.server);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen()?);
        installation.user.start_as(&mut command);
        let mut client = command.spawn().map_err(|error| {
            failed(format!(
                "`ssh` did not start: {error}. Under root it runs as the user `daemon`, who must \
                 be able to reach it and TMPDIR"
            ))
        })?;
        let pipes = client.stdin.take().zip(client.stdout.take());
        let (requests, replies) = pipes.expect("both streams are piped");
        Ok(Self { client, sftp: Sftp::new(requests, replies), log })
    }

    pub(super) fn client_cpu_ns(&self) -> Result<u64> {
        let clock = host::cpu_clock(self.client.id());
        Ok(clock.ok_or_else(|| failed("the CPU time of `ssh` cannot be read"))?.total_ns)
    }

    /// Each different cipher that the client says was agreed, with its MAC.
    pub(super) fn agreed(&self) -> String {
        let mut agreed: Vec<_> = self.log().lines().filter_map(agreement_in).collect();
        agreed.dedup();
        agreed.join(", ")
    }

    /// Adds what the programs complained of.
    pub(super) fn failure(&self, error: io::Error) -> Refusal {
        let log = self.log();
        let is_complaint = |line: &&str| !line.starts_with("debug") && !line.starts_with("OpenSSH");
        let complaints = log.lines().filter(is_complaint).collect::<Vec<_>>().join(" ");
        failed(format!("the connection failed ({error}). {complaints}"))
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }
}

/// From `debug1: kex: client->server cipher: aes128-ctr MAC: hmac-sha2-256 compression: none`.
fn agreement_in(line: &str) -> Option<String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, "kex:", _, "cipher:", cipher, "MAC:", "<implicit>", ..] => Some(cipher.into()),
        [_, "kex:", _, "cipher:", cipher, "MAC:", mac, ..] => Some(format!("{cipher} {mac}")),
        _ => None,
    }
}

impl Drop for Connection {
    /// The server ends with its input.
    fn drop(&mut self) {
        let _it_may_have_ended = self.client.kill();
        let _nothing_more_can_be_done = self.client.wait();
    }
}
