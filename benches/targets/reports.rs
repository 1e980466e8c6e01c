//! The cost of a report on many cases.

use results::{Case, Record};

use crate::rig::{self, Rig, row};

pub(crate) fn measure(rig: &Rig) {
    let real = rig.run("aes-128-gcm aes-256-gcm chacha20-poly1305 sha256 sha512 --size 1KiB");
    // The real cases again, under as many sizes as it takes.
    let cost = |count: usize| {
        let copy = |step: u64, row: &Record| {
            Record::new(Case { bytes: 64 * step, ..row.case.clone() }, row.outcome.clone())
        };
        let mut many = real.clone();
        let copies = (1..).flat_map(|step| real.cases.iter().map(move |row| copy(step, row)));
        many.cases = copies.take(count).collect();
        std::fs::write(rig.path("many.json"), many.to_json()).unwrap();
        // The fastest of several, since a neighbour can slow either side by half.
        let turns =
            (0..5).map(|_| rig.cost(&format!("{} report many.json -o many.html", rig::program())));
        turns.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    };
    let ((few, _), (seconds, bytes)) = (cost(1000), cost(10_000));
    row(
        "An HTML report on 10,000 cases",
        "5 s, 500 MB, 12 times the time of 1,000",
        format!("{seconds:.1} s, {:.0} MB, {:.1} times", bytes / 1e6, seconds / few),
        seconds < 5.0 && bytes < 500e6 && seconds / few <= 12.0,
    );
}
