//! A section of plots, and the captions that say what did not fit.

use crate::unit::grouped;
use crate::{Block, Plot, Section};

const MOST_PLOTS: usize = 12;
const LEADING_PLOTS: usize = 3;

pub(crate) fn section(heading: &str, mut plots: Vec<Plot>) -> Section {
    plots.retain(|plot| !plot.is_empty());
    let all = plots.len();
    plots.truncate(MOST_PLOTS);
    if let Some(last) = plots.last_mut().filter(|_| all > MOST_PLOTS) {
        last.caption += &format!(" {} more such plots are left out.", all - MOST_PLOTS);
    }
    Section::new(heading, plots.into_iter().map(Block::Plot)).on_pages()
}

/// Opens with the first plots of the first galleries, and folds what is left of each.
pub(super) fn led_by_first_plots(mut galleries: Vec<(&str, Vec<Plot>)>) -> Vec<Section> {
    galleries.iter_mut().for_each(|(_, plots)| plots.retain(|plot| !plot.is_empty()));
    let mut leading = Vec::new();
    for _ in 0..LEADING_PLOTS {
        for (at, (_, plots)) in galleries.iter_mut().enumerate() {
            if leading.len() < LEADING_PLOTS && !plots.is_empty() {
                leading.push((at, plots.remove(0)));
            }
        }
    }
    // Plots of a kind are about as tall, so they go side by side.
    leading.sort_by_key(|&(at, _)| at);
    let leading = leading.into_iter().map(|(_, plot)| plot).collect();
    let rest = galleries.into_iter().map(|(heading, plots)| section(heading, plots).into_detail());
    [section("", leading)].into_iter().chain(rest).collect()
}

/// `The fastest 8 of 40 are shown.`, or nothing.
pub(crate) fn left_out(shown: usize, all: usize, which: &str) -> String {
    match shown < all {
        true => format!("The {which} {shown} of {} are shown.", grouped(all as u64)),
        false => String::new(),
    }
}
