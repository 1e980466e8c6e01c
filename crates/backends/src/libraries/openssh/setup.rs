//! The private folder with all that both ends read: throw-away keys, and the server's settings.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::installation::{HOST, Installation};
use crate::adapter::installed::output_of;
use crate::adapter::message::files;
use crate::adapter::refusal::Result;

/// The server's own SFTP starts no shell, which would read the user's start-up files.
const SERVER_SETTINGS: &str = "\
HostKey host_key
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
DisableForwarding yes
Subsystem sftp internal-sftp
ForceCommand internal-sftp
";

/// Both programs start in it, so its files go by their bare names.
pub(super) fn folder(installation: &Installation) -> Result<TempDir> {
    let made = host::private_folder("cipherbench-")?;
    let folder = made.path();
    for key in ["host_key", "user_key"] {
        let mut command = Command::new(&installation.key_maker);
        command.args(["-q", "-t", "ecdsa", "-N", "", "-C", "", "-f", key]);
        output_of(command.current_dir(folder))?;
    }
    let host_key = fs::read_to_string(folder.join("host_key.pub"))?;
    files::write(&folder.join("known_hosts"), format!("{HOST} {host_key}").as_bytes())?;
    let authorized = quoted(&folder.join("user_key.pub"));
    let settings = format!("{SERVER_SETTINGS}AuthorizedKeysFile {authorized}\n");
    files::write(&folder.join("sshd_config"), settings.as_bytes())?;
    for entry in fs::read_dir(folder)? {
        installation.user.give(&entry?.path())?;
    }
    installation.user.let_through(folder)?;
    Ok(made)
}

/// As one word of `sshd_config`, in which a `%` would start a token.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}
