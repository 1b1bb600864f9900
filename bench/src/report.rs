//! The two tables, as Markdown.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

#[derive(Default)]
pub struct Report {
    ratios: Vec<String>,
    figures: Vec<String>,
}

impl Report {
    pub fn ratio(&mut self, what: &str, ours: &str, against: &str, ratio: f64, target: Target) {
        let verdict = |met| if met { "met" } else { "**missed**" };
        let target = match target {
            Target::AtLeast(least) => format!("at least {least}: {}", verdict(ratio >= least)),
            Target::AtMost(most) => format!("at most {most}: {}", verdict(ratio <= most)),
            Target::None => String::new(),
        };
        self.ratios.push(format!("| {what} | {ours} | {against} | {ratio:.2} | {target} |"));
        eprintln!("measured: {what}");
    }

    pub fn figure(&mut self, what: &str, value: &str) {
        self.figures.push(format!("| {what} | {value} |"));
        eprintln!("measured: {what}");
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "| What | aggro | Against | Ratio | Target |\n|---|---|---|---|---|\n{}",
            self.ratios.join("\n")
        )?;
        write!(f, "\n| What | Measured |\n|---|---|\n{}", self.figures.join("\n"))
    }
}
