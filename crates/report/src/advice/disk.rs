//! Advice on a LUKS disk: the cipher, whose speeds are shown, and the command.

use analysis::Run;
use analysis::advice::{AesInstructions, DiskAdvice, DiskSpeeds};
use catalogue::Algorithm;
use itertools::Itertools;
use results::units::size;
use results::{Estimate, Verdict};

use super::brief::{self, Brief};
use super::choice::rate;
use super::{exclusions, grounds, tables, usage};
use crate::run::marks;
use crate::text::{joined, listed};
use crate::{Block, Cell, Document, Section, SpeedUnit, Table, Unit};

const UNCHECKED: &str = "The speeds are cryptsetup's own, with no output that could be checked.";

pub fn of_disk_advice(advice: &DiskAdvice, unit: SpeedUnit) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let mut sections = vec![grounds::warnings(&runs), exclusions::no_choice(disk_refusal(advice))];
    let choice = advice.ciphers.first().copied();
    if let Some(choice) = choice {
        let name = advice.need.purpose.name_of(choice);
        let brief = Brief {
            heading: format!("Use {name} with a {}-bit key", key_bits(choice)),
            reasons: reasons(advice, choice),
            rules: usage::in_brief(advice.need, choice),
            ..Brief::default()
        };
        sections.extend(brief.sections());
        sections.push(brief::in_full(&brief.heading, brief.reasons, warnings(advice, choice)));
        sections.extend(advice.speeds.as_ref().map(|own| speeds(advice, own, unit)));
        sections.push(usage::rules(advice.need, choice).on_pages());
        sections.push(usage::sources_of([(advice.need, choice)]));
    }
    sections.extend(match is_of_kernel(advice) {
        true => grounds::sections_with_proof(&runs, UNCHECKED.into()),
        false => grounds::sections(&runs),
    });
    sections.extend(choice.map(|choice| command(advice, choice)));
    let data = vec![("recommend", data(advice))];
    Document { title: "What to use for disk".into(), sections, data }
}

/// Why there is no choice, if there is none.
pub fn disk_refusal(advice: &DiskAdvice) -> Option<String> {
    exclusions::refusal(advice.need, &advice.shortlist, "").filter(|_| advice.ciphers.is_empty())
}

fn key_bits(cipher: &Algorithm) -> usize {
    8 * cipher.key_bytes
}

fn is_of_kernel(advice: &DiskAdvice) -> bool {
    advice.speeds.as_ref().is_some_and(|speeds| speeds.is_kernel)
}

fn reasons(advice: &DiskAdvice, choice: &'static Algorithm) -> Vec<String> {
    let mut reasons = vec![why_chosen(advice, choice)];
    if !is_of_kernel(advice) {
        reasons.push(match advice.why_not_timed(choice) {
            Some(why) => format!("The kernel's code was not timed: {}.", why.trim_end_matches('.')),
            None => "The kernel's code was not timed. `--backend cryptsetup` does that.".into(),
        });
    }
    reasons.extend(advice.need.rate.map(|load| match advice.cores(choice) {
        Some(cores) => {
            format!("{} keeps at least {} cores busy.", rate(load), Unit::Plain.show(cores))
        }
        None => format!("Without the kernel's speed, there are no cores for {}.", rate(load)),
    }));
    reasons.extend(advice.need.policies.iter().map(|policy| policy.note.clone()));
    reasons
}

fn why_chosen(advice: &DiskAdvice, choice: &Algorithm) -> String {
    let caution = &catalogue::advice().without_aes_instructions.text;
    let is_called_for = choice.id == advice.aes.calls_for();
    match advice.aes {
        _ if !is_called_for && advice.need.allows(choice) => {
            "It is the fastest of those that --allow lets win.".into()
        }
        _ if !is_called_for => "It is cryptsetup's default, and all that qualifies.".into(),
        AesInstructions::Present => {
            "It is cryptsetup's default, and this processor has AES instructions.".into()
        }
        AesInstructions::Unknown => "It is cryptsetup's default. Whether this kind of processor \
                                     has AES instructions is not known; without them, take Adiantum."
            .into(),
        AesInstructions::Absent => format!("This processor has no AES instructions. {caution}"),
        AesInstructions::SwitchedOff => {
            format!("+noaes asks about a processor without AES instructions. {caution}")
        }
    }
}

fn warnings(advice: &DiskAdvice, choice: &'static Algorithm) -> Vec<String> {
    let caution = &catalogue::advice().without_aes_instructions;
    let may_leak = advice.aes.are_lacking() && caution.primitives.contains(&choice.primitive);
    let lacking = advice.why_not_timed(choice).filter(|_| is_of_kernel(advice));
    let lacking = lacking.map(|why| format!("This kernel may lack {}: {why}", choice.id));
    let caveats = advice.speeds.iter().flat_map(|speeds| &speeds.caveats);
    (may_leak.then(|| caution.text.clone()).into_iter())
        .chain(lacking)
        .chain(caveats.filter_map(exclusions::caveat))
        .chain(exclusions::admitted(&advice.shortlist))
        .chain(odd_size(advice))
        .collect()
}

fn odd_size(advice: &DiskAdvice) -> Option<String> {
    let usual = &advice.need.purpose.usual_bytes;
    let mix = advice.need.mix();
    let odd = mix.sizes().find(|bytes| !usual.contains(bytes))?;
    let usual = usual.iter().map(|&bytes| size(bytes)).join(", ");
    Some(format!("{} is no usual size for a sector; those are {usual}.", size(odd)))
}

fn speeds(advice: &DiskAdvice, speeds: &DiskSpeeds, unit: SpeedUnit) -> Section {
    let bytes = speeds.mix.mean_bytes();
    let in_unit = |speed: f64| {
        let time = Estimate::from(bytes * 1e9 / speed);
        match unit.convert(time, bytes, None) {
            Some((Estimate { value, .. }, unit)) => Cell::number(value, unit),
            None => Cell::number(speed, Unit::BytesPerSecond),
        }
    };
    let row = |&cipher: &&'static Algorithm| {
        let speed = speeds.of(cipher).map_or_else(|| Cell::default().worded("n/a"), in_unit);
        [advice.need.purpose.name_of(cipher).into(), key_bits(cipher).into(), speed]
    };
    let table = Table::new(["cipher", "key bits", "speed"]).keyed(2);
    let table = table.with_rows(advice.ciphers.iter().map(row));
    let sizes = listed(speeds.mix.sizes().map(size), 6);
    let heading = match speeds.is_kernel {
        true => "The kernel's speeds".into(),
        false => format!("Speeds of a stand-in: {}", speeds.backend.label),
    };
    let key = match speeds.is_kernel {
        true => format!(
            "From `cryptsetup benchmark`: one core, in memory, on {sizes} at a time. A disk's \
             sectors are smaller, and so slower."
        ),
        false => format!(
            "dm-crypt runs the kernel's code and never this library, so your disk's speeds will \
             differ. They are for one core and {sizes}. {}",
            marks::interference(speeds.basis())
        ),
    };
    Section::keyed(heading, [Block::Table(table)], key).view_of("recommend")
}

fn command(advice: &DiskAdvice, choice: &'static Algorithm) -> Section {
    let (name, bits) = (advice.need.purpose.name_of(choice), key_bits(choice));
    let line = format!("cryptsetup luksFormat --cipher {name} --key-size {bits} DEVICE");
    Section::new("For LUKS (this erases DEVICE)", [Block::Verbatim(line)])
}

fn data(advice: &DiskAdvice) -> Table {
    let stand_in = if is_of_kernel(advice) { "" } else { "Any speed is that of a stand-in." };
    tables::by_column(advice.ciphers.iter().copied().enumerate(), |&(at, cipher), column| {
        let speeds = advice.speeds.as_ref().filter(|speeds| speeds.of(cipher).is_some());
        let speed = speeds.and_then(|speeds| speeds.of(cipher));
        let calls = speeds.zip(speed).map(|(speeds, speed)| speed / speeds.mix.mean_bytes());
        let why = if at == 0 { why_chosen(advice, cipher) } else { String::new() };
        match column {
            "rank" => (at + 1).into(),
            "algorithm" => Cell::text(&cipher.id),
            "backend" => speeds.map(|speeds| speeds.backend.label.as_str()).into(),
            "bytes_per_second" => Cell::number(speed, Unit::BytesPerSecond),
            "calls_per_second" => Cell::number(calls, Unit::PerSecond),
            "ns_per_call" => Cell::number(calls.map(|calls| 1e9 / calls), Unit::Nanoseconds),
            "basis" => speeds.map(|speeds| Cell::text(speeds.basis())).into(),
            "verdict" if at == 0 => Cell::text(Verdict::Baseline),
            "cores_needed" => Cell::number(advice.cores(cipher), Unit::Plain),
            "reason" => joined([why.as_str(), &cipher.reason, stand_in], " ").into(),
            "name" => advice.need.purpose.name_of(cipher).into(),
            "kind" => Cell::text(cipher.kind),
            _ => Cell::default(),
        }
    })
}
