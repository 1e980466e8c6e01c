//! Chooses the settings that the user left open, and prices each change to them.

use catalogue::{Algorithm, Offer};
use itertools::Itertools;
use results::{Case, Record, Results, Workload};

use super::figures::Figures;
use super::need::TlsNeed;
use super::setup::{TlsSettings, TlsSetup};
use crate::advice::evidence::is_wanted;
use crate::advice::recommendation::Recommendation;

/// The shares of resumed sessions that are shown. The cost of any other lies on their line.
const RESUMED_SHARES: [f64; 2] = [0.5, 1.0];

pub struct TlsAdvice<'a> {
    pub tls: &'a TlsNeed,
    pub results: &'a Results,
    figures: Figures<'a>,
    /// The choice, then that with one thing changed, and then the best of each other backend.
    pub setups: Vec<TlsSetup<'a>>,
    /// The cut handshakes and suites that could have won. While there are any, there is no setup.
    pub cut_rivals: Vec<Case>,
}

impl<'a> TlsAdvice<'a> {
    pub fn new(tls: &'a TlsNeed, results: &'a Results) -> Self {
        let figures = Figures::new(tls, results);
        let mut advice = Self { tls, results, figures, setups: Vec::new(), cut_rivals: Vec::new() };
        let mut best = advice.best_of_each_backend().into_iter();
        let choice = best.next();
        advice.cut_rivals = advice.cut_rivals_of(choice.as_ref());
        if let Some(choice) = choice.filter(|_| advice.cut_rivals.is_empty()) {
            let changed = advice.variations(choice.settings);
            let library = advice.library_share_of(&choice);
            let others = library.into_iter().chain(best).unique_by(|own| own.settings.backend);
            advice.setups = [choice].into_iter().chain(changed).chain(others).collect();
        }
        advice
    }

    /// The suites' ciphers on the libraries.
    pub fn ciphers(&self) -> &Recommendation<'a> {
        &self.figures.ciphers
    }

    /// A web server's work on its TLS library alone.
    pub fn library_share_of(&self, setup: &TlsSetup<'a>) -> Option<TlsSetup<'a>> {
        let backend = &self.figures.library_of(setup.settings.backend)?.label;
        self.figures.price(TlsSettings { backend, ..setup.settings })
    }

    /// The best first.
    pub fn suites_on(&self, backend: &str) -> impl Iterator<Item = &'static Algorithm> {
        self.figures.suites(backend).into_iter().map(|suite| suite.algorithm)
    }

    /// Whether the group was seen to work in this web server, or else in the library of such servers.
    pub fn servers_have(&self, group: &Offer, choice: &TlsSetup) -> bool {
        let stands_for_them = |label: &str| match choice.is_whole_server {
            true => label == choice.settings.backend,
            false => (self.results.backends.iter())
                .any(|own| own.label == label && own.name == self.tls.choices.servers_library),
        };
        let measured = self.figures.handshakes().filter(|row| row.measurement().is_some());
        let mut own = measured.filter(|row| stands_for_them(&row.case.backend));
        own.any(|row| row.case.parameters.word("group") == group.word)
    }

    fn is_wanted(&self, row: &Record) -> bool {
        is_wanted(&self.tls.need.backends, self.results, &row.case.backend)
    }

    /// The best first. A web server leads, since a library's figure is only a part of one's.
    fn best_of_each_backend(&self) -> Vec<TlsSetup<'a>> {
        let wanted = self.figures.handshakes().filter(|row| self.is_wanted(row));
        let labels = wanted.map(|row| row.case.backend.as_str()).unique();
        let place = |setup: &TlsSetup| {
            let TlsSettings { backend, group, .. } = setup.settings;
            let tier = self.figures.suites(backend).first().map(|suite| suite.tier);
            (!setup.is_whole_server, self.tls.groups().position(|own| own == group), tier)
        };
        let cost = |setup: &TlsSetup| self.tls.cost(setup);
        let best = labels.filter_map(|label| self.best_on(label));
        best.sorted_by(|a, b| place(a).cmp(&place(b)).then(cost(a).total_cmp(&cost(b)))).collect()
    }

    fn best_on(&self, backend: &'a str) -> Option<TlsSetup<'a>> {
        let suite = self.suites_on(backend).next()?;
        let resumed_share = self.tls.job.resumed_share.unwrap_or(0.0);
        self.tls.groups().find_map(|group| {
            let certificate = self.quickest_certificate(backend, group)?;
            self.figures.price(TlsSettings { backend, group, certificate, suite, resumed_share })
        })
    }

    fn quickest_certificate(&self, backend: &str, group: &Offer) -> Option<&'static Offer> {
        let timed = self.tls.certificates().filter_map(|certificate| {
            let row = self.figures.handshake(backend, group, Some(certificate))?;
            Some((certificate, Workload::of(row)?.series(self.figures.basis).value()))
        });
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(certificate, _)| certificate)
    }

    /// A library's cut cases cannot change a web server's lead.
    fn cut_rivals_of(&self, leader: Option<&TlsSetup>) -> Vec<Case> {
        let server_leads = leader.is_some_and(|setup| setup.is_whole_server);
        let is_leading = |group: &&Offer| leader.is_some_and(|own| own.settings.group == *group);
        let groups = self.tls.groups().take_while_inclusive(|it| !is_leading(it)).collect_vec();
        let could_win = |row: &&Record| {
            let word = |name| row.case.parameters.word(name);
            let is_in_the_load = match word("resumed") {
                "true" => self.tls.job.resumed_share > Some(0.0),
                _ => self.tls.certificates().any(|offer| offer.word == word("certificate")),
            };
            row.outcome.is_cut()
                && is_in_the_load
                && groups.iter().any(|group| group.word == word("group"))
                && (!server_leads || self.figures.is_server(&row.case.backend))
        };
        let rows = self.figures.handshakes().filter(could_win).chain(self.figures.cut_downloads());
        let cases = rows.filter(|row| self.is_wanted(row)).map(|row| &row.case);
        let of_ciphers = self.ciphers().cut_rivals.iter().filter(|_| !server_leads);
        cases.chain(of_ciphers).cloned().collect()
    }

    /// The choice with each other value of each setting that the user left open.
    fn variations(&self, choice: TlsSettings<'a>) -> Vec<TlsSetup<'a>> {
        let mut changed = Vec::new();
        for group in self.tls.priced_groups() {
            changed.extend((group != choice.group).then_some(TlsSettings { group, ..choice }));
        }
        for certificate in self.tls.priced_certificates() {
            let settings = TlsSettings { certificate, ..choice };
            changed.extend((certificate != choice.certificate).then_some(settings));
        }
        if self.tls.job.resumed_share.is_none() {
            let resuming = |resumed_share| TlsSettings { resumed_share, ..choice };
            changed.extend(RESUMED_SHARES.map(resuming));
        }
        let suites = self.suites_on(choice.backend).skip(1);
        changed.extend(suites.map(|suite| TlsSettings { suite, ..choice }));
        changed.into_iter().filter_map(|settings| self.figures.price(settings)).collect()
    }
}
