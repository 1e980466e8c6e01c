//! `catalogue/tour.toml`: the algorithms that are measured when the user names none.

use protocol::Operation;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    pub algorithms: Vec<String>,
    pub operations: Vec<Operation>,
}

#[derive(Deserialize)]
struct File {
    stop: Vec<Stop>,
    modes: Vec<String>,
}

pub fn tour() -> Vec<Stop> {
    file().stop
}

pub fn tour_of_modes() -> Vec<String> {
    file().modes
}

fn file() -> File {
    crate::parse(include_str!("../../../catalogue/tour.toml"))
}
