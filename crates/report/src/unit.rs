//! Numbers as people read them: three digits, and decimal prefixes.

/// What a plain number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// The exact size of a message, shown as it was most likely typed: `16 KiB`.
    Size,
    /// A measured amount of bytes: `1.05 MB`.
    Bytes,
    BytesPerSecond,
    /// A speed that is already in the unit of this name.
    Fixed(&'static str),
    CyclesPerByte,
    PerSecond,
    Nanoseconds,
    Joules,
    Watts,
    Ratio,
    /// From 0 to 1, shown in per cent.
    Share,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Plain => digits(value),
            Self::Size => results::units::size(value as u64),
            Self::Bytes if value < 1000.0 => format!("{value:.0} B"),
            Self::Bytes => scaled(value, &["B", "KB", "MB", "GB", "TB"]),
            Self::BytesPerSecond => scaled(value, &["B/s", "KB/s", "MB/s", "GB/s", "TB/s"]),
            Self::Fixed(name) => format!("{} {name}", digits(value)),
            Self::CyclesPerByte => digits(value) + " cycles/B",
            Self::PerSecond => digits(value) + "/s",
            Self::Nanoseconds => scaled(value, &["ns", "µs", "ms", "s"]),
            Self::Joules => scaled(value * 1e9, &["nJ", "µJ", "mJ", "J", "kJ"]),
            Self::Watts => digits(value) + " W",
            Self::Ratio => digits(value) + "×",
            Self::Share if value.abs() < 0.0995 && value != 0.0 => format!("{:.1}%", value * 100.0),
            Self::Share => format!("{:.0}%", value * 100.0),
        }
    }

    /// What an axis of speeds in this unit shows.
    pub(crate) fn speed_words(self) -> &'static str {
        match self {
            Self::Nanoseconds => "time for one call; less is faster",
            Self::CyclesPerByte => "cycles a byte; less is faster",
            Self::PerSecond => "calls a second; more is faster",
            _ => "throughput; more is faster",
        }
    }
}

/// In the largest of `units`, each a thousand of the one before, that leaves 1 or more.
fn scaled(value: f64, units: &[&str]) -> String {
    let in_unit = |step: usize| value / 1000_f64.powi(step as i32);
    let last = units.len() - 1;
    let step = (0..last).find(|&step| in_unit(step).abs() < 999.5).unwrap_or(last);
    format!("{} {}", digits(in_unit(step)), units[step])
}

/// Three significant digits, or a whole number where that has more.
fn digits(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        999.5.. => {
            let sign = if value < 0.0 { "-" } else { "" };
            format!("{sign}{}", grouped(value.abs().round() as u64))
        }
        size => {
            let decimals = 2.0 - (size / 0.9995).log10().floor();
            format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize)
        }
    }
}

/// `1,048,576`
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::Unit::*;

    #[test]
    fn a_mebibyte_a_second_is_1_05_megabytes() {
        assert_eq!(BytesPerSecond.show(1_048_576.0), "1.05 MB/s");
    }

    #[test]
    fn rounding_up_moves_to_the_next_digit_or_unit() {
        assert_eq!(Nanoseconds.show(999.6), "1.00 µs");
        assert_eq!(Nanoseconds.show(99.96), "100 ns");
        assert_eq!(Ratio.show(9.996), "10.0×");
        assert_eq!(PerSecond.show(999.7), "1,000/s");
    }

    #[test]
    fn a_small_figure_is_never_shown_as_zero() {
        assert_eq!(Ratio.show(0.000_123_4), "0.000123×");
        assert_eq!(Joules.show(2.5e-7), "250 nJ");
    }
}
