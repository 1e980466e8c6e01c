//! Switches the AES instructions off in OpenSSL, and so in whatever wraps it.

use crate::worker::Launch;

/// The first word clears AES-NI and PCLMULQDQ. The second clears VAES and VPCLMULQDQ, which newer
/// OpenSSL and AWS-LC test on their own. Each `:~0` keeps a later word, or SHA would slow too.
const OPENSSL_WITHOUT_AES: (&str, &str) =
    ("OPENSSL_ia32cap", "~0x200000200000000:~0x60000000000:~0:~0:~0");

pub(super) fn on_openssl(launch: Launch, name: &str, no_aes: bool) -> Result<Launch, String> {
    match no_aes {
        false => Ok(launch),
        true if cfg!(target_arch = "x86_64") => Ok(launch.with_env(OPENSSL_WITHOUT_AES)),
        true => Err(no_switch(name)),
    }
}

pub(super) fn no_switch(name: &str) -> String {
    format!("{name} has no switch for the AES instructions on this system")
}
