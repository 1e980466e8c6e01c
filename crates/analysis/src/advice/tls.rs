//! Advice for TLS: a group, a certificate, a suite and a library, and what each other would cost.

use catalogue::{Algorithm, HandshakeChoices, Offer};
use itertools::Itertools;
use results::{
    Basis, Case, Estimate, Operation, Ratio, Record, Results, Rule, SentBytes, Workload,
};
use selection::{BackendSpec, ParameterChoice, Selection};

use super::drawback::Tier;
use super::evidence::is_wanted;
use super::load::Rate;
use super::need::Need;
use super::ranking::Candidate;
use super::recommendation::Recommendation;

/// The shares of resumed sessions that are shown. The cost of any other lies on their line.
const RESUMED_SHARES: [f64; 2] = [0.5, 1.0];

/// A server meets other programs' interference, but no single stall may set a price.
pub const TLS_BASIS: Basis = Basis::Typical;

pub struct TlsNeed {
    /// Its rate counts handshakes, and its size is that of a record.
    pub need: Need,
    pub traffic_bytes_per_second: Option<f64>,
    /// The same on the backends that encrypt the records.
    records: Need,
    pub choices: &'static HandshakeChoices,
}

/// One way to run TLS.
#[derive(Clone)]
pub struct TlsSetup<'a> {
    pub backend: &'a str,
    pub group: &'static Offer,
    pub certificate: &'static Offer,
    pub suite: &'static Algorithm,
    pub resumed_share: f64,
    handshake: Workload<'a>,
    record: Workload<'a>,
    /// In a full handshake, or in a resumed one where all are.
    pub sent: Option<SentBytes>,
}

impl TlsSetup<'_> {
    pub fn handshake_ns(&self) -> Estimate {
        self.handshake.series(TLS_BASIS).figure()
    }

    pub fn record_ns(&self) -> f64 {
        self.record.series(TLS_BASIS).value()
    }
}

pub struct TlsAdvice<'a> {
    pub tls: &'a TlsNeed,
    pub results: &'a Results,
    pub suites: Recommendation<'a>,
    /// The choice, then that with one thing changed, and then the best of each other library.
    pub setups: Vec<TlsSetup<'a>>,
    /// The cut handshakes and suites that could have won. While there are any, there is no setup.
    pub cut_rivals: Vec<Case>,
}

impl TlsNeed {
    /// `None` for a purpose that has no handshake.
    pub fn new(need: &Need, traffic_bytes_per_second: Option<f64>) -> Option<Self> {
        let for_records =
            |spec: &BackendSpec| match spec.entry().and_then(|row| row.records_on.as_ref()) {
                Some(name) => BackendSpec { no_aes: spec.no_aes, ..BackendSpec::named(name) },
                None => spec.clone(),
            };
        let backends = need.backends.iter().map(for_records).unique().collect();
        let records = Need { backends, operation: None, rate: None, ..need.clone() };
        let choices = need.purpose.handshake.as_ref()?;
        Some(Self { need: need.clone(), traffic_bytes_per_second, records, choices })
    }

    pub fn side(&self) -> Operation {
        self.need.operation.unwrap_or(Operation::Server)
    }

    /// What the choice is made among, and then what is only priced: each group with each
    /// certificate, and each group resumed.
    pub fn selections(&self) -> Vec<Selection> {
        let choice = |name: &str, values| ParameterChoice { name: name.into(), values };
        let with = |groups, other, tier: Tier| Selection {
            algorithms: vec![self.choices.algorithm.clone()],
            operations: vec![self.side()],
            parameters: vec![choice("group", groups), other],
            backends: self.need.backends.clone(),
            precedence: tier as u8,
            ..Selection::default()
        };
        let HandshakeChoices { groups, certificates, .. } = self.choices;
        let handshakes = [
            with(
                words(self.groups()),
                choice("certificate", words(self.certificates())),
                Tier::Advised,
            ),
            with(words(groups), choice("certificate", words(certificates)), Tier::PassedOver),
            with(words(groups), choice("resumed", vec!["true".into()]), Tier::PassedOver),
        ];
        let suites = self.records.selections();
        if suites.is_empty() { suites } else { handshakes.into_iter().chain(suites).collect() }
    }

    /// Those that the policies allow, the best first.
    pub fn groups(&self) -> impl Iterator<Item = &'static Offer> {
        self.choices.groups.iter().filter(|offer| {
            let group = offer.algorithm();
            self.need.allows(group) || self.need.policies.iter().all(|policy| policy.allows(group))
        })
    }

    /// Those that may be chosen.
    fn certificates(&self) -> impl Iterator<Item = &'static Offer> {
        self.choices.certificates.iter().filter(|offer| self.may_be_chosen(offer))
    }

    pub fn may_be_chosen(&self, certificate: &Offer) -> bool {
        self.need.drawback(certificate.algorithm()).is_none()
    }

    /// A second of handshakes and one of records, as far as the load was given.
    fn load<'a>(&self, setup: &TlsSetup<'a>) -> [Option<Workload<'a>>; 2] {
        let handshakes = match self.need.rate {
            Some(Rate::CallsPerSecond(count)) => Some(count),
            _ => None,
        };
        let records = self.traffic_bytes_per_second.map(|bytes| bytes / self.record_bytes());
        [
            handshakes.map(|count| setup.handshake.clone().times(count)),
            records.map(|count| setup.record.clone().times(count)),
        ]
    }

    /// For handshakes and for records.
    pub fn cores(&self, setup: &TlsSetup) -> [Option<f64>; 2] {
        self.load(setup).map(|load| Some(load?.series(TLS_BASIS).value() / 1e9))
    }

    pub fn total_cores(&self, setup: &TlsSetup) -> Option<f64> {
        self.cores(setup).into_iter().flatten().reduce(|a, b| a + b)
    }

    /// The whole load, or without one a handshake.
    fn work<'a>(&self, setup: &TlsSetup<'a>) -> Workload<'a> {
        let load = self.load(setup).into_iter().filter(Option::is_some);
        Workload::sum(load).unwrap_or_else(|| setup.handshake.clone())
    }

    fn cost(&self, setup: &TlsSetup) -> f64 {
        self.work(setup).series(TLS_BASIS).value()
    }

    /// Its speed at that work over the other's.
    pub fn ratio<'a>(&self, setup: &TlsSetup<'a>, other: &TlsSetup<'a>) -> Ratio {
        Rule::WITHIN_RUN.ratio_on(TLS_BASIS, &self.work(setup), &self.work(other))
    }

    pub fn record_bytes(&self) -> f64 {
        self.need.mix().mean_bytes()
    }
}

fn words<'o>(offers: impl IntoIterator<Item = &'o Offer>) -> Vec<String> {
    offers.into_iter().map(|offer| offer.word.clone()).collect()
}

impl<'a> TlsAdvice<'a> {
    pub fn new(tls: &'a TlsNeed, results: &'a Results) -> Self {
        let suites = Recommendation::new(&tls.records, results);
        let mut advice = Self { tls, results, suites, setups: Vec::new(), cut_rivals: Vec::new() };
        let labels = advice.handshakes().map(|row| row.case.backend.as_str()).unique();
        let place = |setup: &TlsSetup| {
            let suite = advice.suites_on(setup.backend).next().map(Candidate::tier);
            (tls.groups().position(|group| group == setup.group), suite)
        };
        let best = labels.filter_map(|label| advice.best_on(label));
        let mut best = best
            .sorted_by(|a, b| place(a).cmp(&place(b)).then(tls.cost(a).total_cmp(&tls.cost(b))));
        let choice = best.next();
        advice.cut_rivals =
            [advice.cut_handshakes(choice.as_ref()), advice.suites.cut_rivals.clone()].concat();
        if let Some(choice) = choice.filter(|_| advice.cut_rivals.is_empty()) {
            let variations = advice.variations(&choice);
            advice.setups = [choice].into_iter().chain(variations).chain(best).collect();
        }
        advice
    }

    /// The full ones with a certificate that may be chosen, and a group no worse than the leader's.
    fn cut_handshakes(&self, leader: Option<&TlsSetup>) -> Vec<Case> {
        let is_leading = |group: &&Offer| leader.is_some_and(|setup| setup.group == *group);
        let groups = self.tls.groups().take_while_inclusive(|it| !is_leading(it)).collect_vec();
        let could_win = |case: &&Case| {
            let word = |name| case.parameters.word(name);
            word("resumed") != "true"
                && groups.iter().any(|group| group.word == word("group"))
                && self.tls.certificates().any(|offer| offer.word == word("certificate"))
        };
        let cut = self.handshakes().filter(|row| row.outcome.is_cut());
        cut.map(|row| &row.case).filter(could_win).cloned().collect()
    }

    /// The measured and the cut ones, of the libraries that were never wrong in one.
    fn handshakes(&self) -> impl Iterator<Item = &'a Record> {
        let all = self
            .results
            .cases
            .iter()
            .filter(|row| row.case.algorithm == self.tls.choices.algorithm);
        let faulty = all
            .clone()
            .filter(|row| row.outcome.is_fault())
            .map(|row| &row.case.backend)
            .collect_vec();
        all.filter(move |row| {
            row.case.operation == self.tls.side()
                && (row.measurement().is_some() || row.outcome.is_cut())
                && !faulty.contains(&&row.case.backend)
                && is_wanted(&self.tls.need.backends, self.results, &row.case.backend)
        })
    }

    /// Without a certificate, a resumed one.
    fn handshake(
        &self,
        backend: &str,
        group: &Offer,
        certificate: Option<&Offer>,
    ) -> Option<(Workload<'a>, Option<SentBytes>)> {
        let is_it = |row: &&Record| {
            let word = |name| row.case.parameters.word(name);
            row.case.backend == backend
                && word("group") == group.word
                && (word("resumed") == "true") == certificate.is_none()
                && certificate.is_none_or(|offer| word("certificate") == offer.word)
        };
        let row = self.handshakes().filter(is_it).find(|row| row.measurement().is_some())?;
        Some((Workload::of(row)?, row.measurement()?.sent_bytes))
    }

    /// The best first.
    fn suites_on(&self, backend: &str) -> impl Iterator<Item = &Candidate<'a>> {
        let all = &self.results.backends;
        let label = all.iter().find(|own| own.label == backend).and_then(|own| {
            let name = BackendSpec::named(&own.name).entry()?.records_on.as_ref()?;
            Some(&all.iter().find(|other| other.name == *name && other.no_aes == own.no_aes)?.label)
        });
        let label = label.map_or(backend, String::as_str);
        let own = self.suites.ranked.iter().filter(|suite| suite.backend == label);
        own.sorted_by_key(|suite| suite.tier())
    }

    fn best_on(&self, backend: &'a str) -> Option<TlsSetup<'a>> {
        let suite = self.suites_on(backend).next()?;
        self.tls.groups().find_map(|group| {
            let setups = self.tls.certificates().filter_map(|certificate| {
                let (handshake, sent) = self.handshake(backend, group, Some(certificate))?;
                let (suite, record) = (suite.algorithm, suite.workload.clone());
                let resumed_share = 0.0;
                Some(TlsSetup {
                    backend,
                    group,
                    certificate,
                    suite,
                    resumed_share,
                    handshake,
                    record,
                    sent,
                })
            });
            setups.min_by(|a, b| a.handshake_ns().value.total_cmp(&b.handshake_ns().value))
        })
    }

    fn variations(&self, choice: &TlsSetup<'a>) -> Vec<TlsSetup<'a>> {
        let TlsSetup { backend, group, certificate, .. } = *choice;
        let HandshakeChoices { groups, certificates, .. } = self.tls.choices;
        let pairs = groups
            .iter()
            .map(|own| (own, certificate))
            .chain(certificates.iter().map(|own| (group, own)));
        let others = pairs.filter(|&pair| pair != (group, certificate)).filter_map(
            |(group, certificate)| {
                let (handshake, sent) = self.handshake(backend, group, Some(certificate))?;
                Some(TlsSetup { group, certificate, handshake, sent, ..choice.clone() })
            },
        );
        let resumed = RESUMED_SHARES.into_iter().filter_map(|resumed_share| {
            let (resumed, sent) = self.handshake(backend, group, None)?;
            let full = choice.handshake.clone().times(1.0 - resumed_share);
            let handshake = resumed.times(resumed_share).and(&full);
            let sent = sent.filter(|_| resumed_share == 1.0);
            Some(TlsSetup { resumed_share, handshake, sent, ..choice.clone() })
        });
        let suites = self.suites_on(backend).skip(1).map(|suite| TlsSetup {
            suite: suite.algorithm,
            record: suite.workload.clone(),
            ..choice.clone()
        });
        others.chain(resumed).chain(suites).collect()
    }
}
