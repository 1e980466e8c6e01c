//! Experiments on modes of encryption, through the ordinary workers. Nothing here is timed.

mod cipher;
mod effects;
mod picture;
mod picture_file;

use std::time::{Instant, SystemTime};

use anyhow::{Result, ensure};
use catalogue::{Algorithm, Kind};
use itertools::Itertools;
use results::{ModeEffects, ModeExperiment, Outcome, Results, Settings, Stop};
use selection::BackendSpec;

pub use picture::Picture;

use crate::{Backend, BackendSet, DEFAULT_TIMEOUT, Fault, Options, interrupted};
use cipher::Cipher;

/// Results that have `modes` and no cases. Each algorithm runs on the first of the backends that
/// has it. Every error is the user's to mend.
pub fn mode_experiments(
    algorithms: &[String],
    backends: &[BackendSpec],
    picture: Option<&Picture>,
    options: &Options,
) -> Result<Results> {
    let started = Instant::now();
    let algorithms = ciphers(algorithms)?;
    let all_backends = BackendSet::new(backends, options.timeout.unwrap_or(DEFAULT_TIMEOUT))?;
    let chosen = all_backends.chosen(backends);
    ensure!(!chosen.is_empty(), "no backend was found; `cipherbench list backends` says why");
    let settings = Settings {
        command: options.command.clone(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        seed: effects::SEED,
        ..Settings::default()
    };
    let mut results = Results::new(host::describe(), settings);
    for algorithm in algorithms {
        let (backend, effects) = on_first_able(&all_backends, &chosen, algorithm, picture);
        results.modes.push(ModeExperiment {
            algorithm: algorithm.id.clone(),
            backend: backend.label.clone(),
            outcome: effects.map_or_else(Outcome::from, |found| Outcome::Measured(found.into())),
        });
    }
    let was_used = |backend: &&&Backend| results.modes.iter().any(|m| m.backend == backend.label);
    results.backends = chosen.iter().filter(was_used).map(|backend| backend.record()).collect();
    results.end(interrupted().then_some(Stop::Interrupt));
    results.settings.elapsed_ms = started.elapsed().as_millis() as u64;
    Ok(results)
}

fn ciphers(patterns: &[String]) -> Result<Vec<&'static Algorithm>> {
    let mut chosen = Vec::new();
    for pattern in patterns {
        let mut found = catalogue::select(pattern)?;
        found.retain(|row| matches!(row.kind, Kind::Cipher | Kind::Aead));
        ensure!(
            !found.is_empty(),
            "`{pattern}` is no symmetric cipher, so it has no mode to try\n  \
             `cipherbench list algorithms` shows the ciphers and the AEADs"
        );
        chosen.extend(found);
    }
    Ok(chosen.into_iter().unique_by(|row| &row.id).collect())
}

/// A backend that is wrong is reported, never passed over.
fn on_first_able<'l>(
    all_backends: &'l BackendSet,
    backends: &[&'l Backend],
    algorithm: &'static Algorithm,
    picture: Option<&Picture>,
) -> (&'l Backend, Result<ModeEffects, Fault>) {
    let observe = |backend| {
        let cipher = Cipher::proven(all_backends, backend, algorithm)?;
        let effects = effects::observe(&cipher)?;
        let pictures = picture.map(|picture| picture.under(&cipher)).transpose()?;
        Ok(ModeEffects { pictures, checked_by: cipher.checked_by(), ..effects })
    };
    (backends.iter().map(|&backend| (backend, observe(backend))))
        .find_or_first(|(_, effects)| !matches!(effects, Err(Fault::Unsupported(_))))
        .expect("there is a backend")
}
