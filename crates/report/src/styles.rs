//! Gives each series one colour and marker in all of a document's plots.

use std::collections::HashMap;

use itertools::Itertools;

use crate::Plot;

/// The styles after these are black and grey.
const COLOURFUL: usize = 6;

/// Sets each plot's `styles`. Series with equal labels are the same series, and those that meet in
/// any plot never share a style. One that meets too many others for that takes what each plot has
/// left.
pub(crate) fn assign(mut plots: Vec<&mut Plot>) {
    let labels = plots.iter().map(|plot| plot.chart.labels()).collect_vec();
    let mut styles: HashMap<&str, usize> = HashMap::new();
    for label in labels.iter().flatten().filter(|label| !label.is_empty()).unique() {
        let met = labels.iter().filter(|others| others.contains(label)).flatten();
        let taken = met.filter_map(|other| styles.get(other.as_str())).collect_vec();
        let free = (0..Plot::MAX_SERIES).filter(|style| !taken.contains(&style));
        let least_used = free.min_by_key(|style| {
            (*style >= COLOURFUL, styles.values().filter(|s| *s == style).count())
        });
        styles.extend(least_used.map(|style| (label.as_str(), style)));
    }
    for (plot, labels) in plots.iter_mut().zip(&labels) {
        let own = labels.iter().map(|label| styles.get(label.as_str()).copied()).collect_vec();
        let mut spare = (0..).filter(|style| !own.contains(&Some(*style)));
        plot.styles = own.iter().filter_map(|style| style.or_else(|| spare.next())).collect();
    }
}
