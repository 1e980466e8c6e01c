//! What the user asks advice for, and which algorithms could serve before any is timed.

use catalogue::{Algorithm, KeyLimit, Kind, Policy, Purpose, Status};
use itertools::Itertools;
use results::Operation;
use selection::{BackendSpec, Selection};

use super::drawback::{Drawback, Tier};
use super::key_usage::KeyUsage;
use super::load::{Mix, Rate};

#[derive(Clone)]
pub struct Need {
    pub purpose: &'static Purpose,
    pub policies: Vec<&'static Policy>,
    /// `None` for the purpose's own size.
    pub mix: Option<Mix>,
    /// The one operation that counts, in place of the purpose's own blend.
    pub operation: Option<Operation>,
    pub rate: Option<Rate>,
    pub backends: Vec<BackendSpec>,
    pub key_usage: KeyUsage,
    /// Those that the user admits, whatever the rules say of them.
    pub allowed: Vec<&'static Algorithm>,
    /// The one kind that is ranked, where the purpose keeps kinds apart.
    pub kind: Option<Kind>,
}

/// The algorithms that are still in the running, and what each condition took out.
pub struct Shortlist {
    pub kept: Vec<&'static Algorithm>,
    pub removed: Vec<(Condition, Vec<&'static Algorithm>)>,
    /// Those that were kept only because the user allowed them.
    pub admitted: Vec<(Condition, &'static Algorithm)>,
}

/// What a candidate must meet.
#[derive(Clone)]
pub enum Condition {
    /// It is neither legacy nor broken.
    Status,
    Integrity,
    StrengthBits(u32),
    /// One that the catalogue states for some algorithms by name.
    Stated(&'static str),
    Policy(&'static Policy),
    KeyLimit(&'static KeyLimit),
    /// It has the operation that is to be judged.
    Operation(Operation),
    /// It takes a message of this size.
    Bytes(u64),
    /// It has a correct figure for all of the work. These are the sizes that anything has.
    Measured {
        sizes: Vec<u64>,
    },
}

impl Need {
    pub fn new(purpose: &'static Purpose) -> Self {
        let (policies, mix, operation, rate, backends, key_usage, allowed, kind) =
            Default::default();
        Self { purpose, policies, mix, operation, rate, backends, key_usage, allowed, kind }
    }

    pub fn allows(&self, algorithm: &Algorithm) -> bool {
        self.allowed.iter().any(|row| row.id == algorithm.id)
    }

    /// What speaks against it on any backend, unless the user has allowed it.
    pub(super) fn drawback(&self, algorithm: &Algorithm) -> Option<Drawback> {
        // What keeps a plain cipher from being recommended is its lack of a MAC.
        let has_mac = self.purpose.pairs_with_mac && algorithm.kind == Kind::Cipher;
        let is_lesser = algorithm.status != Status::Recommended && !has_mac;
        let status = is_lesser.then_some(Drawback::Status);
        let stated = self.stated_drawback(algorithm).map(Drawback::Stated);
        let no_safer = &catalogue::advice().without_aes_instructions.no_safer;
        let tables = no_safer.contains(&algorithm.primitive).then_some(Drawback::Tables);
        tables.or(stated).or(status).filter(|_| !self.allows(algorithm))
    }

    /// What the purpose has against it.
    pub(super) fn stated_drawback(&self, algorithm: &Algorithm) -> Option<&'static str> {
        let found =
            self.purpose.drawbacks.iter().find(|(pattern, _)| algorithm.is_selected_by(pattern));
        found.map(|(_, reason)| reason.as_str())
    }

    /// One for each group of candidates that is ranked apart.
    pub fn parts(&self) -> Vec<Self> {
        let kinds = self.purpose.apart.iter().map(|&(kind, _)| kind);
        let kinds = kinds.filter(|&kind| !self.work_of(kind).is_empty());
        let parts = kinds.map(|kind| Self { kind: Some(kind), ..self.clone() }).collect_vec();
        if parts.is_empty() { vec![self.clone()] } else { parts }
    }

    /// Whether the answer is a password hash's settings, and not the fastest algorithm.
    pub fn is_for_passwords(&self) -> bool {
        self.purpose.work.contains_key(&Kind::Password)
    }

    /// What must be measured; nothing if no algorithm qualifies.
    pub fn selections(&self) -> Vec<Selection> {
        let select = |algorithm: &Algorithm, operation| Selection {
            algorithms: vec![algorithm.id.clone()],
            operations: vec![operation],
            scopes: vec![self.purpose.scope_of(operation)],
            sizes: self.mix().sizes().collect(),
            backends: self.backends.clone(),
            precedence: Tier::of(self.drawback(algorithm)) as u8,
            ..Selection::default()
        };
        let steps = |algorithm| {
            self.work(algorithm).into_iter().map(move |(operation, _)| select(algorithm, operation))
        };
        self.shortlist().kept.into_iter().flat_map(steps).collect()
    }

    pub fn mix(&self) -> Mix {
        self.mix.clone().unwrap_or_else(|| Mix::only(self.purpose.bytes.unwrap_or(0)))
    }

    pub(super) fn work(&self, algorithm: &Algorithm) -> Vec<(Operation, f64)> {
        self.work_of(algorithm.kind)
    }

    /// Empty for a kind that lacks the operation.
    fn work_of(&self, kind: Kind) -> Vec<(Operation, f64)> {
        match self.operation {
            Some(operation) if kind.operations().contains(&operation) => vec![(operation, 1.0)],
            // A tag is checked by making it again.
            Some(operation) if kind != Kind::Mac || !operation.takes_message() => Vec::new(),
            _ => self.purpose.work[&kind].clone().into_iter().collect(),
        }
    }

    pub(super) fn shortlist(&self) -> Shortlist {
        let mut list = self.by_the_rules();
        for (condition, removed) in &mut list.removed {
            let admitted = removed.extract_if(.., |row| self.allows(row));
            list.admitted.extend(admitted.map(|row| (condition.clone(), row)));
        }
        list.removed.retain(|(_, removed)| !removed.is_empty());
        list.kept.extend(list.admitted.iter().map(|&(_, row)| row));
        if let Some(operation) = self.operation {
            list.require(Condition::Operation(operation), |row| !self.work(row).is_empty());
        }
        for bytes in self.mix().sizes() {
            list.require(Condition::Bytes(bytes), |row| row.refuses(bytes).is_none());
        }
        list
    }

    fn by_the_rules(&self) -> Shortlist {
        let floor = &catalogue::advice().floor;
        let able = catalogue::algorithms().iter().filter(|row| {
            self.purpose.is_served_by(row) && self.kind.is_none_or(|kind| kind == row.kind)
        });
        let mut list =
            Shortlist { kept: able.collect(), removed: Vec::new(), admitted: Vec::new() };
        list.require(Condition::Status, |row| row.status <= floor.status);
        list.require(Condition::Integrity, |row| row.has_integrity() || !self.purpose.integrity);
        for (pattern, condition) in &floor.lacking {
            list.require(Condition::Stated(condition), |row| !row.is_selected_by(pattern));
        }
        list.require(Condition::StrengthBits(floor.strength_bits), |row| {
            // A password hash is only as strong as the password, so it has no figure.
            row.strength_bits >= Some(floor.strength_bits) || row.kind == Kind::Password
        });
        for policy in &self.policies {
            list.require(Condition::Policy(policy), |row| policy.allows(row));
        }
        for limit in catalogue::key_limits() {
            if self.key_usage.passes(limit, &self.mix()) {
                list.require(Condition::KeyLimit(limit), |row| !limit.is_of(row));
            }
        }
        list
    }
}

impl Shortlist {
    /// Those that qualified, but have no figure.
    pub fn unmeasured(&self) -> impl Iterator<Item = &'static Algorithm> {
        let own = self.removed.iter().filter(|(why, _)| matches!(why, Condition::Measured { .. }));
        own.flat_map(|(_, rows)| rows).copied()
    }

    pub(super) fn require(&mut self, condition: Condition, holds: impl Fn(&Algorithm) -> bool) {
        let removed = self.kept.extract_if(.., |row| !holds(row)).collect_vec();
        if !removed.is_empty() {
            self.removed.push((condition, removed));
        }
    }
}
