//! A section of plots, and the captions that say what did not fit.

use crate::unit::grouped;
use crate::{Block, Plot, Section, Shown};

const MOST_PLOTS: usize = 12;

pub(crate) fn section(heading: &str, mut plots: Vec<Plot>) -> Section {
    plots.retain(|plot| !plot.is_empty());
    let all = plots.len();
    plots.truncate(MOST_PLOTS);
    if let Some(last) = plots.last_mut().filter(|_| all > MOST_PLOTS) {
        last.caption += &format!(" {} more such plots are left out.", all - MOST_PLOTS);
    }
    Section::new(heading, plots.into_iter().map(Block::Plot)).shown(Shown::OnPages)
}

/// `The fastest 8 of 40 are shown.`, or nothing.
pub(crate) fn left_out(shown: usize, all: usize, which: &str) -> String {
    match shown < all {
        true => format!("The {which} {shown} of {} are shown.", grouped(all as u64)),
        false => String::new(),
    }
}
