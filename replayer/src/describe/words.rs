//! How names, numbers and times are written, so that every report writes them alike.

use std::fmt::{self, Write};

use aggro_core::event::{Refusal, ThreatReason};
use aggro_core::{Measure, Milli, Name, Position, Seconds};
use unicode_width::UnicodeWidthStr;

/// Users' text, with whatever could steer a terminal or reorder a line shown as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steers =
            |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if !self.0.contains(steers) {
            return f.write_str(self.0);
        }
        self.0
            .chars()
            .try_for_each(|c| if steers(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) })
    }
}

/// A number with its thousands grouped: `12,400.5`. `{:+}` always shows the sign.
#[derive(Clone, Copy, Debug)]
pub struct Figure(pub Milli);

impl Figure {
    /// A whole number.
    pub fn whole(value: i64) -> Self {
        Self(Milli::whole(value))
    }

    /// How many there are of something. [`counted`] adds the noun.
    pub fn count(count: impl TryInto<i64>) -> Self {
        Self::whole(count.try_into().unwrap_or(i64::MAX))
    }

    /// Rounded for a sentence: whole from 1,000, to one decimal from 10, and else to two. Only 0 becomes 0.
    #[must_use]
    pub fn rounded(self) -> Self {
        let [rounded, _] = Self::compared([self.0, Milli::ZERO]);
        rounded
    }

    /// Numbers that a sentence compares. They are rounded only as far as different ones stay different.
    pub fn compared<const N: usize>(values: [Milli; N]) -> [Self; N] {
        let round = |value: Milli, finer: i64| {
            let step = match value.thousandths().unsigned_abs() {
                1_000_000.. => 1000,
                10_000.. => 100,
                _ => 10,
            };
            let (exact, step) = (value.thousandths(), (step / finer).max(1));
            Milli::from_thousandths(exact.saturating_add(exact.signum() * (step / 2)) / step * step)
        };
        let keeps_apart = |&finer: &i64| {
            values.iter().all(|&a| values.iter().all(|&b| a == b || round(a, finer) != round(b, finer)))
        };
        let finer = [1, 10, 100].into_iter().find(keeps_apart).unwrap_or(1000);
        values.map(|value| Self(round(value, finer)))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        let mut digits = text.trim_start_matches('-').to_owned();
        let whole = digits.find('.').unwrap_or(digits.len());
        (1..whole).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
        f.pad_integral(self.0 >= Milli::ZERO, "", &digits)
    }
}

/// A time or a duration to the millisecond, as `--at` takes it: `12.4s`, or `1:02.5` from a minute.
///
/// It is rounded down, so that it still names the tick that it came from.
#[derive(Clone, Copy, Debug)]
pub struct Clock(pub Seconds);

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = self.0.nanos() / 1_000_000;
        let (hours, minutes, seconds) =
            (millis / 3_600_000, millis / 60_000 % 60, Seconds::from_millis(millis % 60_000));
        let tens = if millis % 60_000 < 10_000 { "0" } else { "" };
        f.pad(&match (hours, minutes) {
            (0, 0) => format!("{seconds}s"),
            (0, _) => format!("{minutes}:{tens}{seconds}"),
            _ => format!("{hours}:{minutes:02}:{tens}{seconds}"),
        })
    }
}

/// Reads `12.4`, `12.4s`, `1:02.5` or `1:00:02`. The error says what is expected.
pub fn parse_time(text: &str) -> Result<Seconds, &'static str> {
    Seconds::from_clock(text).ok_or("expected a time such as 12.4, 12.4s or 1:02.5")
}

/// `1 switch`, `1,200 switches`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", Figure::count(count))
}

/// The nodes from a root down: `guard > attack > Attack`. It is not yet [`Plain`].
pub fn path_text<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    names.into_iter().map(Name::as_str).collect::<Vec<_>>().join(" > ")
}

/// What a selector compares, rounded and with its unit: `1,240`, `3.5 m`, `80 hp`.
pub(crate) fn score(measure: Option<Measure>, amount: Milli) -> String {
    let [text, _] = scores(measure, [amount, Milli::ZERO]);
    text
}

/// The same for several that a sentence compares.
pub(crate) fn scores<const N: usize>(measure: Option<Measure>, amounts: [Milli; N]) -> [String; N] {
    let unit = match measure {
        Some(Measure::Distance) => " m",
        Some(Measure::Hp) => " hp",
        _ => "",
    };
    Figure::compared(amounts).map(|figure| format!("{figure}{unit}"))
}

/// `(3, 4)`, with a height only off the ground.
pub(super) fn place(position: Position) -> String {
    match position.coordinates() {
        [x, y, Milli::ZERO] => format!("({x}, {y})"),
        [x, y, height] => format!("({x}, {y}, {height})"),
    }
}

/// `lead` and the value, or nothing.
pub(crate) fn clause(lead: &str, value: Option<impl fmt::Display>) -> String {
    value.map_or_else(String::new, |value| format!("{lead}{value}"))
}

/// Rows of text in columns that line up in a terminal, Chinese names included.
#[derive(Clone, Debug)]
pub struct Table {
    layout: &'static str,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// `layout` has a `<` or a `>` for each column; further columns are aligned left.
    pub fn new(layout: &'static str) -> Self {
        Self { layout, rows: Vec::new() }
    }

    /// Adds a row. Its cells are made [`Plain`].
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(cells.into_iter().map(|cell| Plain(cell.as_ref()).to_string()).collect());
    }
}

/// Each row ends with a newline. A width, as in `{:2}`, indents the rows.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
        };
        let widths: Vec<_> = (0..columns).filter_map(widest).collect();
        for row in &self.rows {
            let mut line = " ".repeat(f.width().unwrap_or(0));
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.width());
                match self.layout.as_bytes().get(column) {
                    Some(b'>') => write!(line, "{padding}{cell}  ")?,
                    _ => write!(line, "{cell}{padding}  ")?,
                }
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Why something was refused, as a clause: `the skill is not ready`.
pub fn refusal_phrase(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::UnknownActor => "no actor has that name",
        Refusal::Dead => "it is dead",
        Refusal::Left => "it has left",
        Refusal::NoTarget => "there is no such target",
        Refusal::TargetDead => "the target is dead",
        Refusal::TargetLeft => "the target has left",
        Refusal::Hidden => "it is hidden",
        Refusal::Cooldown => "the skill is not ready",
        Refusal::Range => "the target is out of range",
        Refusal::Casting => "it is casting something else",
        Refusal::UnknownSkill => "it has no such skill",
        Refusal::Hit => "it was hit",
        Refusal::Halted => "its tree moved on",
        Refusal::FightOver => "the fight is over",
        Refusal::NotAnAlly => "the target is no ally",
        Refusal::NoTable => "the target is no enemy with a threat table",
        Refusal::Immune => "the target is immune to taunts",
        Refusal::Leashed => "the target is on its way home",
        Refusal::Alive => "it is alive",
        Refusal::Present => "it has not left",
        Refusal::GameInCharge => "only the game moves actors",
        Refusal::BadActor => "the fight lacks a tree, a skill or a selector of the new actor's",
        Refusal::Limit => "a limit on actors, auras, effects or events is reached",
        Refusal::BadConfig => "the fight cannot run under that setup",
        Refusal::ReservedKey => "aggro fills that key itself",
        Refusal::Stunned => "it is stunned",
        Refusal::UnknownAura => "the fight has no such aura",
        Refusal::CannotFixate => "a fixate needs a caster that can choose a target, and a hostile target",
        Refusal::NobodyPicked => "the pick found nobody",
        other => other.as_str(),
    }
}

/// Why an entry changed, as a noun: `healing`, `end of taunt`.
pub fn threat_phrase(reason: ThreatReason) -> &'static str {
    match reason {
        ThreatReason::Heal => "healing",
        ThreatReason::Expired => "end of temporary threat",
        ThreatReason::TauntEnded => "end of taunt",
        ThreatReason::TauntBroken => "taunt cut short",
        ThreatReason::FixateEnded => "end of fixate",
        other => other.as_str(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_a_terminal() {
        assert_eq!(Plain("守卫\x1b[2J\n\u{202e}").to_string(), r"守卫\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn thousands_are_grouped() {
        let figure = |text: &str| format!("{:+}", Figure(text.parse().unwrap()));
        assert_eq!(
            ["0", "999.5", "-1000", "1234567.125"].map(figure),
            ["+0", "+999.5", "-1,000", "+1,234,567.125"]
        );
    }

    #[test]
    fn a_sentence_rounds_but_keeps_different_numbers_different() {
        let rounded = |text: &str| Figure(text.parse().unwrap()).rounded().to_string();
        assert_eq!(
            ["-1326.507", "146.449", "0.294", "0.004"].map(rounded),
            ["-1,327", "146.4", "0.29", "0.004"]
        );
        let compared = Figure::compared(["1125.04", "1100.26", "1125"].map(|text| text.parse().unwrap()));
        assert_eq!(compared.map(|figure| figure.to_string()), ["1,125.04", "1,100.26", "1,125"]);
    }

    #[test]
    fn a_count_agrees_with_its_noun() {
        assert_eq!(
            [0, 1, 1200].map(|count| counted(count, "switch")),
            ["0 switches", "1 switch", "1,200 switches"]
        );
    }

    #[test]
    fn times_read_as_they_print() {
        for text in ["0s", "12.4s", "1:02.5", "59:59.999", "2:00:10"] {
            assert_eq!(Clock(parse_time(text).unwrap()).to_string(), text);
        }
        assert_eq!(parse_time(" 62.5 s"), parse_time("1:02.5"));
        for text in ["", "-1", "1:60", "1:60:00", "1:1:1:1", "1,5", "soon", "1.5:00"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn columns_line_up_in_cells() {
        let mut table = Table::new("<>");
        table.row(["治疗者", "5"]);
        table.row(["Tank", "1,200", "target"]);
        assert_eq!(format!("{table:1}"), " 治疗者      5\n Tank    1,200  target\n");
    }
}
