//! Feeds mutated recordings to the reader, and keeps each one that makes it panic or stall.
//!
//! ```sh
//! cargo run --release --manifest-path fuzz/Cargo.toml -- SECONDS SEED RECORDING...
//! ```
//!
//! One case in four has its stored bytes damaged. The rest have values changed inside their frames,
//! and are given true checksums again, so that the decoder is reached. Findings go to `fuzz/findings`.

mod frames;
mod mutate;
mod read;

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use fastrand::Rng;

/// A seed is read in milliseconds, so a case that takes this long has found a way to stall.
const PATIENCE: Duration = Duration::from_secs(10);

/// Where the last panic was.
static PANICKED_AT: Mutex<String> = Mutex::new(String::new());

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [seconds, seed, paths @ ..] = &arguments[..] else {
        return Err("usage: SECONDS SEED RECORDING...".into());
    };
    let (duration, mut rng) = (Duration::from_secs(seconds.parse()?), Rng::with_seed(seed.parse()?));
    let seeds = paths.iter().map(|path| frames::split(&fs::read(path)?)).collect::<Result<Vec<_>, _>>()?;
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("findings");
    fs::create_dir_all(&findings)?;
    panic::set_hook(Box::new(|info| {
        if let (Ok(mut place), Some(location)) = (PANICKED_AT.lock(), info.location()) {
            *place = location.to_string();
        }
    }));

    let (start, mut places) = (Instant::now(), HashSet::new());
    let (mut cases, mut refused) = (0_u64, 0_u64);
    while start.elapsed() < duration {
        let bytes = mutate::mutate(rng.choice(&seeds).ok_or("name at least one recording")?, &mut rng)?;
        let case_start = Instant::now();
        let finding = match panic::catch_unwind(|| read::read(&bytes)) {
            Err(_) => Some(format!("a panic at {}", PANICKED_AT.lock()?)),
            Ok(_) if case_start.elapsed() > PATIENCE => {
                Some(format!("a stall of {:.0?}", case_start.elapsed()))
            }
            Ok(outcome) => {
                refused += u64::from(outcome.is_err());
                None
            }
        };
        if let Some(finding) = finding.filter(|finding| places.insert(finding.clone())) {
            let path = findings.join(format!("{seed}-{cases}.aggro"));
            fs::write(&path, bytes)?;
            println!("{}: {finding}", path.display());
        }
        cases += 1;
    }
    println!("{cases} cases, {refused} refused, {} findings", places.len());
    Ok(if places.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
