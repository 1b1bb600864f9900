//! Single values: numbers, times, text and positions.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use aggro_core::{Amount, Milli, Name, ParseNumberError, Position, Seconds};

use super::fields::Field;
use crate::source::document::{DECIMAL_COMMA, Node, Value, is_number_with_comma};
use crate::source::limits::{MAX_AMOUNT, MAX_DURATION, MAX_NUMBER, MAX_TEXT_BYTES, MIN_EVERY};
use crate::source::report::Fault;
use crate::source::spelling::{same_spelling, suggestion};

impl<'d> Field<'d> {
    /// Any text, even none.
    pub(in crate::source) fn text(self) -> Result<&'d str, Fault> {
        match self.node.spelled() {
            Some(text) if text.len() <= MAX_TEXT_BYTES => Ok(text),
            Some(_) => Err(self.fault(format_args!("is longer than the limit of {MAX_TEXT_BYTES} bytes"))),
            None => Err(self.expected("text in quotes")),
        }
    }

    pub(in crate::source) fn name(self) -> Result<&'d str, Fault> {
        let text = self.text()?;
        if text.trim().is_empty() { Err(self.fault("is empty; expected a name")) } else { Ok(text) }
    }

    /// Whether it says "nobody" or "nothing".
    pub(super) fn is_none(self) -> bool {
        self.node.is_null() || self.node.spelled() == Some("")
    }

    /// The one of `all` that it spells.
    pub(in crate::source) fn word<T: Copy>(
        self,
        all: &[T],
        word_of: impl Fn(T) -> &'static str,
    ) -> Result<T, Fault> {
        let text = self.text()?;
        let exact = all.iter().copied().find(|&one| word_of(one) == text);
        exact.or_else(|| all.iter().copied().find(|&one| same_spelling(word_of(one), text))).ok_or_else(
            || {
                let words: Vec<_> = all.iter().copied().map(word_of).collect();
                self.fault(format_args!("cannot be `{text}`")).help(suggestion(text, words))
            },
        )
    }

    /// The fault of a value that is not the number that it should be, with the cause if that shows.
    pub(super) fn bad_number(self, expected: impl std::fmt::Display) -> Fault {
        let text = self.node.spelled().unwrap_or_default().trim();
        let cause = match text.parse::<f64>() {
            Ok(number) if number.is_nan() => ", which is not a number",
            Ok(_) if text.to_ascii_lowercase().contains("inf") => ", which is infinite",
            Ok(number) if number.abs() > MAX_NUMBER as f64 && number == number.trunc() => {
                ", which is too large"
            }
            Ok(number) if number < 0.0 => ", which is negative",
            _ => "",
        };
        let fault = self.fault(format_args!("is {}{cause}; expected {expected}", self.node.described()));
        if is_number_with_comma(text) { fault.help(DECIMAL_COMMA) } else { fault }
    }

    /// The number that it spells. Unity writes the float 0.05 as 0.05000000074505806, which as a
    /// time would round up to a whole tick more; such digits are read as the float that they are.
    pub(super) fn digits(self) -> Option<Cow<'d, str>> {
        const DECIMALS_OF_A_NANOSECOND: usize = 9;

        let text = self.node.spelled()?.trim();
        let is_long =
            text.split_once('.').is_some_and(|(_, decimals)| decimals.len() > DECIMALS_OF_A_NANOSECOND);
        let wide = is_long.then(|| text.parse::<f64>().ok()).flatten();
        let narrow = wide
            .map(|wide| wide as f32)
            .filter(|&narrow| Some(f64::from(narrow)) == wide && narrow.fract() != 0.0);
        Some(narrow.map_or(text.into(), |narrow| narrow.to_string().into()))
    }

    fn parsed<T: std::str::FromStr<Err = ParseNumberError>>(self) -> Option<T> {
        self.digits()?.parse().ok()
    }

    pub(in crate::source) fn number_in(self, range: RangeInclusive<i64>) -> Result<Milli, Fault> {
        let (least, most) = range.into_inner();
        let number =
            self.parsed().filter(|number| (Milli::whole(least)..=Milli::whole(most)).contains(number));
        number.ok_or_else(|| self.bad_number(format_args!("a number from {least} to {most}")))
    }

    /// A factor, a distance or a speed.
    pub(in crate::source) fn number(self) -> Result<Milli, Fault> {
        self.number_in(0..=MAX_NUMBER)
    }

    pub(in crate::source) fn signed_number(self) -> Result<Milli, Fault> {
        self.number_in(-MAX_AMOUNT..=MAX_AMOUNT)
    }

    pub(in crate::source) fn whole_in(self, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let thousandths = self.parsed().map(Milli::thousandths).filter(|thousandths| thousandths % 1000 == 0);
        let whole = thousandths.map(|thousandths| thousandths / 1000).filter(|whole| range.contains(whole));
        whole.ok_or_else(|| {
            self.bad_number(format_args!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub(in crate::source) fn hit_points(self) -> Result<i64, Fault> {
        self.whole_in(0..=MAX_AMOUNT)
    }

    /// How often something happens.
    pub(super) fn count(self) -> Result<Milli, Fault> {
        self.whole_in(0..=MAX_AMOUNT).map(Milli::whole)
    }

    pub(super) fn seed(self) -> Result<u64, Fault> {
        let exact = self.node.spelled().and_then(|text| text.trim().parse().ok());
        let seed = exact.or_else(|| self.hit_points().ok()?.try_into().ok());
        seed.ok_or_else(|| self.bad_number(format_args!("a whole number from 0 to {}", u64::MAX)))
    }

    fn any_time(self) -> Option<Seconds> {
        Seconds::from_clock(&self.digits()?)
    }

    /// A length of time. It may be longer than any fight, to mean "for good".
    pub(in crate::source) fn seconds(self) -> Result<Seconds, Fault> {
        self.any_time()
            .ok_or_else(|| self.bad_number(r#"a number of seconds, 0 or more, or a time such as "1:30""#))
    }

    /// A moment that a fight can reach.
    pub(super) fn time(self) -> Result<Seconds, Fault> {
        let time = self.any_time().filter(|&time| time <= MAX_DURATION);
        time.ok_or_else(|| {
            self.bad_number(format_args!("seconds from 0 to the limit of {MAX_DURATION} (a week)"))
        })
    }

    pub(super) fn every(self) -> Result<Seconds, Fault> {
        let every = self.seconds()?;
        if every >= MIN_EVERY {
            return Ok(every);
        }
        Err(self
            .expected(format_args!("at least {MIN_EVERY} seconds"))
            .help("leave `every` out to do it once"))
    }

    pub(in crate::source) fn amount(self) -> Result<Amount, Fault> {
        self.rolled(Self::hit_points).map(|(low, high)| Amount { low, high: high.unwrap_or(low) })
    }

    /// One value, or `[low, high]`. It gives the high end only if that is above the low one.
    pub(super) fn rolled<T: PartialOrd + std::fmt::Display>(
        self,
        read: impl Fn(Self) -> Result<T, Fault>,
    ) -> Result<(T, Option<T>), Fault> {
        let Value::List(ends) = &self.node.value else { return Ok((read(self)?, None)) };
        let [low, high] = &ends[..] else { return Err(self.expected("a number, or [low, high]")) };
        let (low, high) = (read(self.with(low))?, read(self.with(high))?);
        if low > high {
            return Err(self.fault("has its high end first").help(format!("write [{high}, {low}]")));
        }
        let high = Some(high).filter(|high| *high > low);
        Ok((low, high))
    }

    /// A chance or a share. People often write one as a percentage.
    pub(in crate::source) fn share(self) -> Result<Milli, Fault> {
        self.number_in(0..=1).map_err(|fault| match self.number_in(2..=100) {
            Ok(percent) => {
                fault.help(format!("for {percent}%, write {}", percent.times(Milli::from_thousandths(10))))
            }
            Err(_) => fault,
        })
    }

    pub(super) fn coordinates(self) -> Result<Vec<Milli>, Fault> {
        let limit = Position::LIMIT.thousandths() / 1000;
        match &self.node.value {
            Value::List(axes) if matches!(axes.len(), 2 | 3) => {
                axes.iter().map(|axis| self.with(axis).number_in(-limit..=limit)).collect()
            }
            _ => Err(self.expected("[x, y] or [x, y, height]")),
        }
    }

    pub(in crate::source) fn position(self) -> Result<Position, Fault> {
        let axes = self.coordinates()?;
        let height = axes.get(2).copied().unwrap_or_default();
        Position::new(axes[0], axes[1], height).ok_or_else(|| self.fault("is too far from the origin"))
    }

    pub(in crate::source) fn flag(self) -> Result<bool, Fault> {
        match &self.node.value {
            Value::Bool(value) => Some(*value),
            _ => self.node.spelled().and_then(|text| text.trim().to_ascii_lowercase().parse().ok()),
        }
        .ok_or_else(|| self.expected("true or false"))
    }

    /// What a blackboard key holds. Here quotes matter: `"1"` is text.
    pub(in crate::source) fn scalar(self) -> Result<Option<aggro_core::Value>, Fault> {
        Ok(Some(match &self.node.value {
            _ if self.node.is_null() => return Ok(None),
            Value::Bool(value) => aggro_core::Value::Bool(*value),
            Value::Number(_) => aggro_core::Value::Number(self.signed_number()?),
            Value::Text(_) => aggro_core::Value::Text(Name::from(self.text()?)),
            _ => return Err(self.expected("true, false, a number or text")),
        }))
    }

    fn with(self, node: &'d Node<'d>) -> Self {
        Self { node, ..self }
    }
}
