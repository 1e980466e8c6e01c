//! Finds, in a results file, the handshakes and records that price some settings.

use catalogue::{Algorithm, Offer};
use itertools::Itertools;
use results::{Backend, Basis, Case, Measurement, Record, Results, Workload};
use selection::BackendSpec;

use super::need::TlsNeed;
use super::setup::{TlsSettings, TlsSetup};
use crate::advice::drawback::{Drawback, Tier};
use crate::advice::evidence::sound_rows;
use crate::advice::recommendation::Recommendation;
use crate::advice::software_aes::runs_in_software;

pub(super) struct Figures<'a> {
    tls: &'a TlsNeed,
    results: &'a Results,
    /// The suites' ciphers on the libraries.
    pub ciphers: Recommendation<'a>,
    pub basis: Basis,
}

pub(super) struct Suite<'a> {
    pub algorithm: &'static Algorithm,
    pub tier: Tier,
    record: Workload<'a>,
}

impl<'a> Figures<'a> {
    pub(super) fn new(tls: &'a TlsNeed, results: &'a Results) -> Self {
        let ciphers = Recommendation::new(&tls.records, results);
        let figures = Self { tls, results, ciphers, basis: Basis::Typical };
        Self { basis: figures.shared_basis(), ..figures }
    }

    /// A library's share is the cost of its code, which neighbours must not move from run to run. A
    /// whole server is priced with them, though never by a stall.
    fn shared_basis(&self) -> Basis {
        let rows =
            self.handshakes().filter_map(|row| Some((row, row.measurement()?))).collect_vec();
        if rows.iter().any(|(row, _)| self.is_server(&row.case.backend)) {
            return Basis::Typical;
        }
        let of_handshakes = Measurement::shared_basis(rows.iter().map(|&(_, own)| own));
        let of_records = self.ciphers.ranked.iter().map(|row| row.ratio.basis);
        of_records.fold(of_handshakes, Basis::max).min(Basis::Typical)
    }

    /// `None` if a part of the work has no figure.
    pub(super) fn price(&self, settings: TlsSettings<'a>) -> Option<TlsSetup<'a>> {
        let TlsSettings { backend, group, certificate, suite, resumed_share } = settings;
        let kinds = [(Some(certificate), 1.0 - resumed_share), (None, resumed_share)];
        let (mut parts, mut sent) = (Vec::new(), None);
        for (certificate, share) in kinds.into_iter().filter(|&(_, share)| share > 0.0) {
            let row = self.handshake(backend, group, certificate)?;
            parts.push(Workload::of(row).map(|call| call.times(share)));
            sent = row.measurement()?.sent_bytes.filter(|_| share == 1.0);
        }
        let suite = self.suites(backend).into_iter().find(|own| own.algorithm.id == suite.id)?;
        Some(TlsSetup {
            settings,
            is_whole_server: self.is_server(backend),
            basis: self.basis,
            handshake: Workload::sum(parts)?,
            record: suite.record,
            sent,
        })
    }

    /// Without a certificate, a resumed one.
    pub(super) fn handshake(
        &self,
        backend: &str,
        group: &Offer,
        certificate: Option<&Offer>,
    ) -> Option<&'a Record> {
        self.handshakes().find(|row| {
            let word = |name| row.case.parameters.word(name);
            row.case.backend == backend
                && row.measurement().is_some()
                && word("group") == group.word
                && (word("resumed") == "true") == certificate.is_none()
                && certificate.is_none_or(|offer| word("certificate") == offer.word)
        })
    }

    /// Those of the side that is asked for.
    pub(super) fn handshakes(&self) -> impl Iterator<Item = &'a Record> {
        let all = self.rows_of(&self.tls.choices.algorithm);
        all.filter(|row| row.case.operation == self.tls.side())
    }

    fn rows_of(&self, algorithm: &'a str) -> impl Iterator<Item = &'a Record> + use<'a> {
        sound_rows(self.results).filter(move |row| row.case.algorithm == algorithm)
    }

    /// The best first.
    pub(super) fn suites(&self, backend: &str) -> Vec<Suite<'a>> {
        let suites = match self.is_server(backend) {
            true => self.suites_of_server(backend),
            false => self.suites_of_library(backend),
        };
        suites.into_iter().sorted_by_key(|suite| suite.tier).collect()
    }

    fn suites_of_library(&self, backend: &str) -> Vec<Suite<'a>> {
        let encrypts = self.backend(backend).and_then(|own| {
            let name = BackendSpec::named(&own.name).entry()?.records_on.as_ref()?;
            self.results.backends.iter().find(|it| it.name == *name && it.no_aes == own.no_aes)
        });
        let label = encrypts.map_or(backend, |own| &own.label);
        let own = self.ciphers.ranked.iter().filter(|row| row.backend == label);
        own.map(|row| Suite {
            algorithm: row.algorithm,
            tier: row.tier(),
            record: row.workload.clone(),
        })
        .collect()
    }

    fn suites_of_server(&self, backend: &str) -> Vec<Suite<'a>> {
        let suite = |algorithm: &'static Algorithm| {
            let is_software = runs_in_software(algorithm, backend, self.results);
            let drawback = is_software.then_some(Drawback::SoftwareAes);
            let tier = Tier::of(drawback.or(self.tls.need.drawback(algorithm)));
            Some(Suite { algorithm, tier, record: self.record_of_server(backend, algorithm)? })
        };
        let suites = self.tls.records.shortlist().kept.into_iter().filter_map(suite);
        let time = |suite: &Suite| suite.record.series(self.basis).value();
        suites.sorted_by(|a, b| time(a).total_cmp(&time(b))).collect()
    }

    /// Its part of the longest download, for each size by its share.
    fn record_of_server(&self, backend: &str, suite: &Algorithm) -> Option<Workload<'a>> {
        let record = |&(bytes, share): &(u64, f64)| {
            let rows = self.rows_of(&self.tls.choices.download).filter(|row| {
                let Case { chunk_bytes, parameters, .. } = &row.case;
                row.case.backend == backend
                    && parameters.word("suite") == suite.id
                    && *chunk_bytes == Some(bytes)
                    && row.case.bytes >= bytes
            });
            let row = rows.max_by_key(|row| row.case.bytes)?;
            Some(Workload::of(row)?.times(share * bytes as f64 / row.case.bytes as f64))
        };
        Workload::sum(self.tls.need.mix().0.iter().map(record))
    }

    pub(super) fn cut_downloads(&self) -> impl Iterator<Item = &'a Record> {
        self.rows_of(&self.tls.choices.download).filter(|row| row.outcome.is_cut())
    }

    pub(super) fn is_server(&self, label: &str) -> bool {
        self.backend(label).is_some_and(|own| BackendSpec::named(&own.name).server_on().is_some())
    }

    /// The backend that is the very release of the library which this web server runs on.
    pub(super) fn library_of(&self, server: &str) -> Option<&'a Backend> {
        let server = self.backend(server)?;
        let name = BackendSpec::named(&server.name).server_on()?;
        self.results.backends.iter().find(|own| {
            (own.name.as_str(), own.no_aes) == (name, server.no_aes)
                && format!("{} {}", own.library, own.version) == server.provider
        })
    }

    fn backend(&self, label: &str) -> Option<&'a Backend> {
        self.results.backends.iter().find(|own| own.label == label)
    }
}
