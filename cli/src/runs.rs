//! `--runs`: one fight under many seeds, on every core.

use aggro_replayer::compare::{Rates, Trial};
use aggro_replayer::decider::RunError;
use rayon::prelude::*;

pub(crate) fn parse_count() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=1_000_000)
}

/// A rate from 0 to 1, written as `95%` or `0.95`.
pub(crate) fn parse_rate(text: &str) -> Result<f64, &'static str> {
    // Dividing by 100 could miss the nearest float, and then 57 of 100 runs would not be 57%.
    let decimal = text
        .trim()
        .strip_suffix(['%', '％'])
        .map_or(text.trim().to_owned(), |percent| format!("{}e-2", percent.trim()));
    decimal
        .parse()
        .ok()
        .filter(|rate| (0.0..=1.0).contains(rate))
        .ok_or("expected a rate such as 95% or 0.95")
}

/// Runs `trial` with each of `runs` seeds, and calls `done` after each.
pub(crate) fn rates(trial: &Trial, runs: u32, done: impl Fn() + Sync) -> Result<Rates, RunError> {
    let each = (0..runs).into_par_iter().map(|run| Rates::of_run(trial, run).inspect(|_| done()));
    each.try_reduce(Rates::default, |one, other| Ok(one.merged(other)))
}
