//! Finds nginx, and reads what it says of its build.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use protocol::Greeting;

use crate::adapter::installed::words_of;
use crate::adapter::refusal::{Result, unsupported};

/// Where packages and nginx's own build put it. Most users have none of these on their PATH.
const USUAL_FOLDERS: [&str; 3] = ["/usr/sbin", "/usr/local/sbin", "/usr/local/nginx/sbin"];
const HOW_TO_GET: &str = "install nginx 1.19.5 or later, or name it as `nginx:COMMAND`";

pub(crate) struct Nginx {
    program: PathBuf,
    arguments: Vec<String>,
    build: OnceCell<Result<String>>,
}

impl Nginx {
    pub(crate) fn new(command: Option<&str>) -> anyhow::Result<Self> {
        let (program, arguments) = match command {
            None => {
                (host::find_program("nginx", &USUAL_FOLDERS).unwrap_or("nginx".into()), Vec::new())
            }
            Some(command) => {
                let mut words = words_of(command)?;
                (words.remove(0).into(), words)
            }
        };
        Ok(Self { program, arguments, build: OnceCell::new() })
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Or it opens the system's log, before it has read any configuration.
        command.args(&self.arguments).args(["-e", "stderr"]);
        command
    }

    /// What `nginx -V` prints.
    pub(super) fn build(&self) -> Result<&str> {
        let ask = || match self.command().arg("-V").stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => {
                Ok(String::from_utf8_lossy(&output.stderr).into_owned())
            }
            Ok(output) => unsupported(format!("it ended with {}; {HOW_TO_GET}", output.status)),
            Err(error) => unsupported(format!(
                "cannot start `{}`: {error}; {HOW_TO_GET}",
                self.program.display()
            )),
        };
        self.build.get_or_init(ask).as_deref().map_err(Clone::clone)
    }

    pub(super) fn describe(&self) -> Result<Greeting> {
        if host::cpu_clock(std::process::id()).is_none() {
            return unsupported("nginx's CPU time is read only on Linux and macOS");
        }
        let build = self.build()?;
        let Some((name, version)) = after(build, "version: ").and_then(|it| it.split_once('/'))
        else {
            return unsupported(format!("it is not nginx; {HOW_TO_GET}"));
        };
        // It names the library that it loaded only where that is not the one that it was built with.
        let library = after(build, "(running with ").or(after(build, "built with "));
        // The others send their tickets later or never, and a ticket is our sign of a handshake's end.
        let release = library.and_then(|it| it.strip_prefix("OpenSSL "));
        let Some(release) = release.filter(|_| build.contains("--with-http_ssl_module")) else {
            return unsupported("this nginx is not built with http_ssl_module on OpenSSL");
        };
        Ok(Greeting {
            library: name.into(),
            version: first_word(version).into(),
            provider: format!("OpenSSL {}", first_word(release)),
            ..Greeting::default()
        })
    }
}

/// The rest of the line.
fn after<'t>(text: &'t str, mark: &str) -> Option<&'t str> {
    text.split_once(mark)?.1.lines().next()
}

fn first_word(text: &str) -> &str {
    text.split([' ', ')']).next().unwrap_or_default()
}
