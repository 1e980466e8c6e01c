//! Java's worker on a provider from a jar: Bouncy Castle, or any that the user names.

use std::ffi::OsString;
use std::time::Duration;

use itertools::Itertools;
use results::last_part;

use super::jars::{self, Jars};
use super::java::{Java, class_path};
use super::search::Search;
use crate::worker::Launch;

const BOUNCY_CASTLE_PROVIDER: &str = "org.bouncycastle.jce.provider.BouncyCastleProvider";
const BOUNCY_CASTLE_LIBRARY: &str = "-Dcipherbench.library=cipherbench.bouncycastle.BouncyCastle";
const PROVIDER_SEARCH: &str = "cipherbench.jca.ProviderSearch";

pub(super) fn launch_named(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let jars = Jars::parse(search.command.unwrap_or_default());
    if jars.files.is_empty() {
        return Err("name a provider's jar, as in `--backend jca:conscrypt-openjdk.jar`".into());
    }
    check("jca", &jars, no_aes)?;
    let search = with_command(search, &jars);
    let java = Java::find(&search)?;
    let class_path = class_path(java.build(None)?, &jars.files)?;
    let class = match &jars.class {
        Some(class) => class.clone(),
        None => provider_in(&java, &jars, &class_path)?,
    };
    Ok(java.launch(flags(&search, &class), class_path))
}

pub(super) fn launch_bouncy_castle(search: &Search, no_aes: bool) -> Result<Launch, String> {
    let mut jars = Jars::parse(search.command.unwrap_or_default());
    if jars.files.is_empty() {
        jars.files.push(jars::bouncy_castle().ok_or(
            "Bouncy Castle's jar was not found; get it with `mvn dependency:get \
             -Dartifact=org.bouncycastle:bcprov-jdk18on:1.87`, or name it: `bouncycastle:FILE.jar`",
        )?);
    }
    check("bouncycastle", &jars, no_aes)?;
    let search = with_command(search, &jars);
    let java = Java::find(&search)?;
    let worker = java.build(Some(&jars.files[0])).map_err(|reason| {
        let jar = last_part(&jars.files[0]);
        format!("{reason}; {jar} must be Bouncy Castle 1.80 or later, and `jca:FILE.jar` takes any")
    })?;
    let provider = flags(&search, jars.class.as_deref().unwrap_or(BOUNCY_CASTLE_PROVIDER));
    let flags = provider.into_iter().chain([BOUNCY_CASTLE_LIBRARY.into()]);
    let launch = java.launch(flags, class_path(worker, &jars.files)?);
    // The JVM checks the jar's signature, and the provider lists some thousand algorithms.
    Ok(Launch { start: Duration::from_secs(1), ..launch })
}

fn check(backend: &str, jars: &Jars, no_aes: bool) -> Result<(), String> {
    match jars.files.iter().find(|file| !file.is_file()) {
        Some(missing) => Err(format!("the jar {} was not found", last_part(missing))),
        None if no_aes => Err(format!("{backend} has no switch for the AES instructions")),
        None => Ok(()),
    }
}

fn with_command<'s>(search: &Search<'s>, jars: &'s Jars) -> Search<'s> {
    Search { command: Some(&jars.command[..]).filter(|words| !words.is_empty()), ..*search }
}

fn flags(search: &Search, provider: &str) -> [OsString; 3] {
    // A provider unpacks its native library there, and Java does not read TMPDIR.
    let mut temporary = OsString::from("-Djava.io.tmpdir=");
    temporary.push(search.scratch.path());
    let provider = format!("-Dcipherbench.provider={provider}");
    [provider.into(), temporary, "--enable-native-access=ALL-UNNAMED".into()]
}

/// The class of the one provider in the first jar.
fn provider_in(java: &Java, jars: &Jars, class_path: &OsString) -> Result<String, String> {
    let mut command = java.program.command(["-cp"]);
    let report =
        java.program.ask(command.arg(class_path).arg(PROVIDER_SEARCH).arg(&jars.files[0]))?;
    let said = |label| report.lines().filter_map(move |line| line.strip_prefix(label));
    let jar = last_part(&jars.files[0]);
    match (said("unreadable ").next(), &said("provider ").collect_vec()[..]) {
        (Some(cause), _) => Err(format!("{jar} is not a jar: {cause}")),
        (_, [class]) => Ok((*class).into()),
        (_, []) => {
            Err(format!("no provider was found in {jar}; name its class: `jca:{jar}#CLASS`"))
        }
        (_, all) => Err(format!("choose a provider with `jca:{jar}#CLASS`: {}", all.join(", "))),
    }
}
