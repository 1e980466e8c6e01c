//! Reads what `recommend`'s flags say of a TLS job, and refuses what no server could run.

use analysis::advice::{Need, TlsJob, TlsNeed};
use anyhow::{Context, Result, bail, ensure};
use catalogue::{HandshakeChoices, Offer};
use itertools::Itertools;
use results::units::size;
use results::{MAX_RECORD_BYTES, Operation};

use crate::flags::parse_percent;
use crate::need::parse_traffic;

#[derive(clap::Args)]
#[command(next_help_heading = "For TLS")]
pub(crate) struct TlsFlags {
    /// The data that is encrypted and decrypted: 10Gbit/s or 500MB/s
    #[arg(long, value_name = "RATE", value_parser = parse_traffic)]
    traffic: Option<f64>,
    /// The type of your certificate, such as rsa-2048 or ecdsa-p384 [default: the best]
    #[arg(long, value_name = "TYPE")]
    #[arg(value_parser = |typed: &str| offer("certificate", &choices().certificates, typed))]
    certificate: Option<&'static Offer>,
    /// The key exchange that your clients use, such as x25519 [default: the best]
    #[arg(long, value_parser = |typed: &str| offer("group", &choices().groups, typed))]
    group: Option<&'static Offer>,
    /// The share of handshakes that resume a session, such as 60% [default: none]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share, allow_hyphen_values = true)]
    resumed: Option<f64>,
}

impl TlsFlags {
    /// `None` for any other purpose.
    pub(crate) fn need(&self, need: &Need) -> Result<Option<TlsNeed>> {
        let Self { traffic, certificate, group, resumed: resumed_share } = *self;
        let job = TlsJob { traffic_bytes_per_second: traffic, group, certificate, resumed_share };
        let Some(tls) = TlsNeed::new(need, job) else {
            ensure!(traffic.is_none(), "--traffic is only for `recommend tls`; use --rate");
            ensure!(
                job == TlsJob::default(),
                "--certificate, --group and --resumed are only for `recommend tls`"
            );
            return Ok(None);
        };
        check(&tls)?;
        Ok(Some(tls))
    }
}

fn check(tls: &TlsNeed) -> Result<()> {
    let fits = |bytes: &u64| (1..=MAX_RECORD_BYTES as u64).contains(bytes);
    if let Some(bytes) = tls.need.mix().sizes().find(|bytes| !fits(bytes)) {
        bail!(
            "for tls, --size is that of a record, which holds from 1 byte to 16 KiB, not {}\n  \
             a longer response is sent in full records: leave out --size",
            size(bytes)
        );
    }
    if let Some(group) = tls.job.group.filter(|_| tls.groups().next().is_none()) {
        let against = tls.need.policies.iter().filter(|policy| !policy.allows(group.algorithm()));
        bail!(
            "--group {} is outside --policy {}\n  leave one of them out",
            group.word,
            against.map(|policy| &policy.id).join(" and ")
        );
    }
    let server = tls.need.backends.iter().find(|spec| spec.server_on().is_some());
    if let Some(server) = server.filter(|_| tls.side() == Operation::Client) {
        bail!("{} is measured only as a server; leave out --op client", server.name);
    }
    Ok(())
}

fn choices() -> &'static HandshakeChoices {
    let mut purposes = catalogue::advice().purposes.iter();
    purposes.find_map(|purpose| purpose.handshake.as_ref()).expect("one purpose is TLS")
}

/// Takes each spelling that `run --param` does.
fn offer(parameter: &str, offers: &'static [Offer], typed: &str) -> Result<&'static Offer> {
    let handshake = catalogue::find(&choices().algorithm).expect("it is in the catalogue");
    let mut own = handshake.word_parameters.iter().filter(|own| own.name == parameter);
    let word = own.find_map(|own| own.word_for(typed));
    let found = offers.iter().find(|offer| Some(&offer.word) == word);
    found.with_context(|| format!("choose one of {}", offers.iter().map(|it| &it.word).join(", ")))
}

fn parse_share(text: &str) -> Result<f64> {
    let share = parse_percent(text).ok().filter(|&share| share <= 1.0);
    share.context("write a share from 0% to 100% with its sign, like 60%")
}
