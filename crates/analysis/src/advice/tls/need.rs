//! What the user says of a TLS job: what must be measured for it, and what its load costs.

use catalogue::{HandshakeChoices, Offer};
use itertools::Itertools;
use results::{Estimate, Operation, Ratio, Rule, Workload};
use selection::{BackendSpec, ParameterChoice, Selection};

use super::setup::TlsSetup;
use crate::advice::drawback::Tier;
use crate::advice::load::Rate;
use crate::advice::need::Need;

/// Enough that the request which starts a download hardly counts.
const RECORDS_IN_A_DOWNLOAD: u64 = 256;

/// What the user cannot change. Whatever is `None` is chosen, or left out of the load.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TlsJob {
    pub traffic_bytes_per_second: Option<f64>,
    pub group: Option<&'static Offer>,
    pub certificate: Option<&'static Offer>,
    pub resumed_share: Option<f64>,
}

pub struct TlsNeed {
    /// Its rate counts handshakes, and its size is that of a record.
    pub need: Need,
    pub job: TlsJob,
    /// The same on the libraries that encrypt the records.
    pub(super) records: Need,
    pub choices: &'static HandshakeChoices,
}

impl TlsNeed {
    /// `None` for a purpose that has no handshake.
    pub fn new(need: &Need, job: TlsJob) -> Option<Self> {
        let choices = need.purpose.handshake.as_ref()?;
        let for_records =
            |spec: BackendSpec| match spec.entry().and_then(|it| it.records_on.as_ref()) {
                Some(name) => BackendSpec { no_aes: spec.no_aes, ..BackendSpec::named(name) },
                None => spec,
            };
        let backends = libraries(&need.backends).map(for_records).unique().collect();
        // With the size spelt out, no other size in a file is taken for it.
        let mix = Some(need.mix());
        let records = Need { backends, mix, operation: None, rate: None, ..need.clone() };
        Some(Self { need: need.clone(), job, records, choices })
    }

    pub fn side(&self) -> Operation {
        self.need.operation.unwrap_or(Operation::Server)
    }

    /// Nothing if no suite qualifies.
    pub fn selections(&self) -> Vec<Selection> {
        match self.records.selections() {
            none if none.is_empty() => none,
            suites => [self.handshakes(), self.downloads(), suites].concat(),
        }
    }

    /// What the choice is made among, and then what is only priced: each group with each
    /// certificate, and each group resumed.
    fn handshakes(&self) -> Vec<Selection> {
        let backends = &self.need.backends;
        let with = |groups: &[&Offer], other: &ParameterChoice, tier: Tier| Selection {
            algorithms: vec![self.choices.algorithm.clone()],
            operations: vec![self.side()],
            parameters: vec![words("group", groups), other.clone()],
            backends: backends.iter().cloned().chain(libraries(backends)).unique().collect(),
            precedence: tier as u8,
            ..Selection::default()
        };
        let (groups, priced_groups) = (self.groups().collect_vec(), self.priced_groups());
        let certificates = words("certificate", &self.certificates().collect_vec());
        let resumed = ParameterChoice { name: "resumed".into(), values: vec!["true".into()] };
        let mut all = vec![with(&groups, &certificates, Tier::Advised)];
        if self.job.resumed_share > Some(0.0) {
            all.push(with(&groups, &resumed, Tier::Advised));
        }
        all.push(with(&priced_groups, &certificates, Tier::PassedOver));
        // Only one thing is changed at a time, and nearly every library has one of the best two.
        let likeliest = &groups[..groups.len().min(2)];
        let certificates = words("certificate", &self.priced_certificates());
        all.push(with(likeliest, &certificates, Tier::PassedOver));
        match self.job.resumed_share {
            None => all.push(with(likeliest, &resumed, Tier::PassedOver)),
            Some(0.0) => {}
            Some(_) => all.push(with(&priced_groups, &resumed, Tier::PassedOver)),
        }
        all
    }

    /// A web server's records, with each suite and of each size.
    fn downloads(&self) -> Vec<Selection> {
        let servers = self.need.backends.iter().filter(|spec| spec.server_on().is_some());
        let suites = self.records.shortlist().kept.into_iter().map(|row| row.id.clone());
        let suites = ParameterChoice { name: "suite".into(), values: suites.collect() };
        let download = |(server, bytes): (&BackendSpec, u64)| Selection {
            algorithms: vec![self.choices.download.clone()],
            sizes: vec![RECORDS_IN_A_DOWNLOAD * bytes],
            chunk_bytes: Some(bytes),
            parameters: vec![suites.clone()],
            backends: vec![server.clone()],
            ..Selection::default()
        };
        servers.cartesian_product(self.need.mix().sizes().collect_vec()).map(download).collect()
    }

    /// Those that may be chosen, the best first.
    pub fn groups(&self) -> impl Iterator<Item = &'static Offer> {
        self.priced_groups().into_iter().filter(|offer| {
            let group = offer.algorithm();
            self.need.allows(group) || self.need.policies.iter().all(|policy| policy.allows(group))
        })
    }

    /// Those that may be chosen.
    pub(super) fn certificates(&self) -> impl Iterator<Item = &'static Offer> {
        self.priced_certificates().into_iter().filter(|offer| self.may_be_chosen(offer))
    }

    pub fn may_be_chosen(&self, certificate: &Offer) -> bool {
        self.job.certificate == Some(certificate)
            || self.need.drawback(certificate.algorithm()).is_none()
    }

    pub(super) fn priced_groups(&self) -> Vec<&'static Offer> {
        self.job.group.map_or(self.choices.groups.iter().collect(), |given| vec![given])
    }

    pub(super) fn priced_certificates(&self) -> Vec<&'static Offer> {
        self.job.certificate.map_or(self.choices.certificates.iter().collect(), |given| vec![given])
    }

    /// A second of handshakes and one of records, as far as the load was given.
    fn load<'a>(&self, setup: &TlsSetup<'a>) -> [Option<Workload<'a>>; 2] {
        let handshakes = match self.need.rate {
            Some(Rate::CallsPerSecond(count)) => Some(count),
            _ => None,
        };
        let records = self.job.traffic_bytes_per_second.map(|bytes| bytes / self.record_bytes());
        [
            handshakes.map(|count| setup.handshake.clone().times(count)),
            records.map(|count| setup.record.clone().times(count)),
        ]
    }

    /// For handshakes and for records.
    pub fn cores(&self, setup: &TlsSetup) -> [Option<f64>; 2] {
        self.load(setup).map(|load| Some(load?.series(setup.basis).value() / 1e9))
    }

    /// The sum of those two, as uncertain as the whole load's time is.
    pub fn total_cores(&self, setup: &TlsSetup) -> Option<Estimate> {
        let sum = self.cores(setup).into_iter().flatten().reduce(|a, b| a + b)?;
        let whole = self.work(setup).series(setup.basis).figure();
        Some(whole.times(sum / whole.value))
    }

    /// The whole load, or without one a handshake.
    fn work<'a>(&self, setup: &TlsSetup<'a>) -> Workload<'a> {
        let load = self.load(setup).into_iter().filter(Option::is_some);
        Workload::sum(load).unwrap_or_else(|| setup.handshake.clone())
    }

    pub(super) fn cost(&self, setup: &TlsSetup) -> f64 {
        self.work(setup).series(setup.basis).value()
    }

    /// Its speed at that work over the other's.
    pub fn ratio<'a>(&self, setup: &TlsSetup<'a>, other: &TlsSetup<'a>) -> Ratio {
        Rule::WITHIN_RUN.ratio_on(setup.basis, &self.work(setup), &self.work(other))
    }

    pub fn record_bytes(&self) -> f64 {
        self.need.mix().mean_bytes()
    }
}

/// The backends with each web server's library in its place, unless the user has named that too.
fn libraries(backends: &[BackendSpec]) -> impl Iterator<Item = BackendSpec> {
    backends.iter().filter_map(|spec| match spec.server_on() {
        None => Some(spec.clone()),
        Some(name) if backends.iter().any(|other| other.name == name) => None,
        Some(name) => Some(BackendSpec { no_aes: spec.no_aes, ..BackendSpec::named(name) }),
    })
}

fn words(name: &str, offers: &[&Offer]) -> ParameterChoice {
    let values = offers.iter().map(|offer| offer.word.clone()).collect();
    ParameterChoice { name: name.into(), values }
}
