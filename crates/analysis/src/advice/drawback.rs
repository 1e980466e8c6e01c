//! What speaks against a candidate, and how much.

/// Why a candidate is chosen only where nothing of a better tier is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drawback {
    SoftwareAes,
    /// Libraries look it up in tables, so it is no safer than AES in software.
    Tables,
    /// One that the purpose states.
    Stated(&'static str),
    /// It is only `acceptable`.
    Status,
}

/// Speed decides only within a tier. The best is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Advised,
    PassedOver,
    /// Its timing can give the key away.
    MayLeak,
}

impl Tier {
    pub(super) fn of(drawback: Option<Drawback>) -> Self {
        match drawback {
            None => Self::Advised,
            Some(Drawback::Stated(_) | Drawback::Status) => Self::PassedOver,
            Some(Drawback::SoftwareAes | Drawback::Tables) => Self::MayLeak,
        }
    }
}
