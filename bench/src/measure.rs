use std::time::Instant;

use anyhow::Result;

/// The seconds that `work` takes, and what it gives.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let output = work()?;
    Ok((start.elapsed().as_secs_f64(), output))
}

/// The median of each of several figures. Each round takes them all, so that a busy spell of the
/// machine falls on all sides of a ratio alike.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let samples = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| percentile(samples.iter().map(|sample| sample[figure]).collect(), 0.5)))
}

pub fn percentile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}

/// Seconds, in the unit that suits them.
pub fn time(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]
        .into_iter()
        .find(|&(scale, _)| seconds >= scale)
        .unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.digits$} {unit}", digits = if value < 10.0 { 2 } else { 0 })
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
