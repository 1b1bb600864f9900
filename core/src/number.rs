//! Exact decimal numbers.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{SmallVec, smallvec};

/// A number that is exact to one thousandth: threat, metres or a factor.
///
/// Sums saturate and never wrap. It serializes as a decimal in text formats and as whole
/// thousandths in binary ones.
///
/// ```
/// use aggro_core::Milli;
///
/// let threat: Milli = "99.5".parse()?;
/// assert_eq!(threat.times("1.1".parse()?).to_string(), "109.45");
/// # Ok::<(), aggro_core::ParseNumberError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Milli(i64);

impl Milli {
    /// This is the number 0.
    pub const ZERO: Self = Self(0);
    /// This is the number 1.
    pub const ONE: Self = Self(1000);
    /// Sums saturate at this value.
    pub const MAX: Self = Self(i64::MAX);

    /// A whole number.
    pub const fn whole(value: i64) -> Self {
        Self(value.saturating_mul(1000))
    }

    /// The number `thousandths / 1000`.
    pub const fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    /// The number times 1000.
    pub const fn thousandths(self) -> i64 {
        self.0
    }

    /// The nearest thousandth, or `None` for NaN, an infinity or a number too large to hold.
    #[expect(clippy::float_arithmetic, reason = "a game's floats are converted here")]
    pub fn from_f64(value: f64) -> Option<Self> {
        let thousandths = (value * 1000.0).round();
        (thousandths.abs() < i64::MAX as f64).then_some(Self(thousandths as i64))
    }

    /// The nearest float, for drawing.
    #[expect(clippy::float_arithmetic, reason = "floats for drawing are made here")]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// The product, rounded toward zero.
    #[inline]
    #[must_use]
    pub fn times(self, factor: Self) -> Self {
        Self(mul_div(self.0, factor.0, 1000))
    }

    /// One of `shares` even shares of the product, worked out in full and rounded toward zero once.
    #[inline]
    pub(crate) fn share_of_product(self, factors: &[Self], shares: usize) -> Self {
        let mut factors = factors.iter().filter(|&&factor| factor != Self::ONE).peekable();
        if shares == 1 && factors.peek().is_none() {
            return self;
        }
        let (mut product, mut divisor) = (i128::from(self.0), shares as i128);
        for factor in factors {
            product = product.saturating_mul(factor.0.into());
            divisor *= 1000;
        }
        Self(saturate(product / divisor))
    }
}

/// `a × b / divisor` in full, rounded toward zero.
#[inline]
pub(crate) fn mul_div(a: i64, b: i64, divisor: i64) -> i64 {
    match a.checked_mul(b) {
        Some(product) => product / divisor,
        None => wide_mul_div(a, b, divisor),
    }
}

#[cold]
fn wide_mul_div(a: i64, b: i64, divisor: i64) -> i64 {
    saturate(i128::from(a) * i128::from(b) / i128::from(divisor))
}

/// The same as [`u64::isqrt`], and several times quicker.
///
/// The float is only a guess, which is off by one at most. So the result is the same on every machine.
#[inline]
pub(crate) fn square_root(square: u64) -> u64 {
    let guess = ((square as f64).sqrt() as u64).min(u32::MAX.into());
    match square.checked_sub(guess * guess) {
        None => guess - 1,
        Some(rest) => guess + u64::from(rest > 2 * guess),
    }
}

/// One of `shares` even shares of `amount` times any number of factors, rounded down once.
///
/// What is negative counts as 0. The product of a dozen factors passes 128 bits, so it is held in
/// base 1000, where dividing by 1000 for each factor is dropping a digit.
pub(crate) fn exact_product(amount: i64, factors: impl Iterator<Item = Milli>, shares: usize) -> i64 {
    let (mut digits, mut decimals): (SmallVec<[u16; 32]>, _) = (smallvec![1], 0);
    let mut multiply = |by: i64| {
        let (mut carry, mut place) = (0, 0);
        while place < digits.len() || carry > 0 {
            digits.resize(digits.len().max(place + 1), 0);
            carry += u128::from(digits[place]) * by.max(0) as u128;
            (digits[place], carry, place) = ((carry % 1000) as u16, carry / 1000, place + 1);
        }
    };
    multiply(amount);
    for factor in factors.filter(|&factor| factor != Milli::ONE) {
        multiply(factor.0);
        decimals += 1;
    }
    let whole = digits.iter().skip(decimals).rev();
    saturate(
        whole.fold(0_i128, |sum, &digit| sum.saturating_mul(1000).saturating_add(digit.into()))
            / shares as i128,
    )
}

fn saturate(wide: i128) -> i64 {
    wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Add for Milli {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Milli {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Milli {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Milli {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Milli {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

/// Reads a decimal such as `-12.5` or `1e3`, to the nearest thousandth.
impl FromStr for Milli {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, ParseNumberError> {
        parse_decimal(text, 3).map(Self)
    }
}

impl fmt::Display for Milli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_decimal(f, self.0, 3)
    }
}

impl fmt::Debug for Milli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Milli {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_decimal(serializer, self.0, 3)
    }
}

impl<'de> Deserialize<'de> for Milli {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_decimal(deserializer, 3).map(Self)
    }
}

/// Why text is not a number that can be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseNumberError {
    /// It is not digits with an optional sign, point and exponent.
    #[error("not a number")]
    NotANumber,
    /// It is out of range.
    #[error("too large")]
    TooLarge,
    /// It is a time or a duration below zero.
    #[error("negative")]
    Negative,
}

/// The decimal that `text` spells, times 10^`places`, with halves rounded away from zero.
pub(crate) fn parse_decimal(text: &str, places: u32) -> Result<i64, ParseNumberError> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let value =
        parse_plain_decimal(unsigned, places).map_or_else(|| parse_any_decimal(unsigned, places), Ok)?;
    Ok(if text.starts_with('-') { -value } else { value })
}

/// The usual number, in one pass: a few digits, with no exponent and nothing to round.
#[inline]
fn parse_plain_decimal(text: &str, places: u32) -> Option<i64> {
    let (mut value, mut point) = (0_i64, None);
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => value = value.checked_mul(10)?.checked_add((byte - b'0').into())?,
            b'.' if point.is_none() && place > 0 => point = Some(place),
            _ => return None,
        }
    }
    let last = text.len().checked_sub(1)?;
    let zeros = (places as usize).checked_sub(last - point.unwrap_or(last))?;
    value.checked_mul(10_i64.pow(zeros as u32))
}

fn parse_any_decimal(unsigned: &str, places: u32) -> Result<i64, ParseNumberError> {
    let (mantissa, exponent) = match split_at_byte(unsigned, b'e') {
        Some((mantissa, exponent)) => {
            (mantissa, exponent.parse::<i16>().map_err(|_| ParseNumberError::NotANumber)?)
        }
        None => (unsigned, 0),
    };
    let (whole, fraction) = split_at_byte(mantissa, b'.').unwrap_or((mantissa, ""));
    let mut digits = whole.bytes().chain(fraction.bytes());
    if whole.len() + fraction.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return Err(ParseNumberError::NotANumber);
    }
    let kept_digits = whole.len() as i64 + i64::from(exponent) + i64::from(places);
    let mut value = 0_i64;
    // Twenty zeros past the digits overflow anything but 0, so a huge exponent costs nothing.
    for _ in 0..kept_digits.min(mantissa.len() as i64 + 20) {
        let digit = i64::from(digits.next().unwrap_or(b'0') - b'0');
        value = value
            .checked_mul(10)
            .and_then(|tens| tens.checked_add(digit))
            .ok_or(ParseNumberError::TooLarge)?;
    }
    if kept_digits >= 0 && digits.next().is_some_and(|digit| digit >= b'5') {
        value = value.checked_add(1).ok_or(ParseNumberError::TooLarge)?;
    }
    Ok(value)
}

/// `split_once` in either letter case, and without its cost of starting up: a number is a few bytes long.
fn split_at_byte(text: &str, ascii: u8) -> Option<(&str, &str)> {
    let place = text.bytes().position(|byte| byte.to_ascii_lowercase() == ascii)?;
    Some((&text[..place], &text[place + 1..]))
}

/// Writes `scaled / 10^places` with no trailing zeros.
pub(crate) fn write_decimal(f: &mut fmt::Formatter<'_>, scaled: i64, places: u32) -> fmt::Result {
    let unit = 10_u64.pow(places);
    let (whole, fraction) = (scaled.unsigned_abs() / unit, scaled.unsigned_abs() % unit);
    let digits = format!("{whole}.{fraction:0width$}", width = places as usize);
    f.pad_integral(scaled >= 0, "", digits.trim_end_matches('0').trim_end_matches('.'))
}

#[expect(clippy::float_arithmetic, reason = "serde has no decimals; the nearest float prints as this one")]
pub(crate) fn serialize_decimal<S: Serializer>(
    serializer: S,
    scaled: i64,
    places: u32,
) -> Result<S::Ok, S::Error> {
    let unit = 10_i64.pow(places);
    if !serializer.is_human_readable() {
        serializer.serialize_i64(scaled)
    } else if scaled % unit == 0 {
        serializer.serialize_i64(scaled / unit)
    } else {
        serializer.serialize_f64(scaled as f64 / unit as f64)
    }
}

pub(crate) fn deserialize_decimal<'de, D: Deserializer<'de>>(
    deserializer: D,
    places: u32,
) -> Result<i64, D::Error> {
    if deserializer.is_human_readable() {
        parse_decimal(&f64::deserialize(deserializer)?.to_string(), places).map_err(serde::de::Error::custom)
    } else {
        i64::deserialize(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn thousandths(text: &str) -> Result<i64, ParseNumberError> {
        text.parse().map(Milli::thousandths)
    }

    #[test]
    fn reads_the_decimal_that_is_spelled() {
        let cases = [
            ("0.07", 70),
            ("-.5", -500),
            ("+3.", 3000),
            ("1.5e2", 150_000),
            ("5e-4", 1),
            ("5e-5", 0),
            ("0e32767", 0),
            ("0.2999999", 300),
        ];
        for (text, expected) in cases {
            assert_eq!(thousandths(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_number_or_too_large() {
        for text in ["", ".", "-", "1,5", "nan", "inf", "1e", "--1", "1.2.3", "１"] {
            assert_eq!(thousandths(text), Err(ParseNumberError::NotANumber), "{text}");
        }
        for text in ["1e16", "0.001e32767"] {
            assert_eq!(thousandths(text), Err(ParseNumberError::TooLarge), "{text}");
        }
    }

    #[test]
    fn a_product_of_many_factors_is_exact() {
        let product = |amount, factors: &[i64], times| {
            exact_product(amount, factors.repeat(times).into_iter().map(Milli::from_thousandths), 1)
        };
        assert_eq!(product(999, &[500, 2000], 200), 999);
        assert_eq!(product(100_000, &[1430, 700], 1), 100_100);
        assert_eq!(product(1, &[1500], 40), 11_057_332);
        assert_eq!((product(7, &[1_000_000], 40), product(7, &[1], 40)), (i64::MAX, 0));
    }

    #[test]
    fn a_product_is_rounded_once() {
        let factors = [Milli(333), Milli(333), Milli(9000)];
        assert_eq!(Milli::ONE.share_of_product(&factors, 1), Milli(998));
        assert_eq!(Milli::whole(-200).share_of_product(&[], 3), Milli(-66_666));
        assert_eq!(Milli::MAX.times(Milli::whole(2)) + Milli::ONE, Milli::MAX);
    }

    #[test]
    fn floats_round_to_the_nearest_thousandth() {
        assert_eq!(Milli::from_f64(f64::from(0.3_f32)), Some(Milli(300)));
        assert_eq!(Milli::from_f64(f64::NAN), None);
        assert_eq!(Milli::from_f64(1e300), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_printed_reads_back(value in -i64::MAX..=i64::MAX) {
            prop_assert_eq!(thousandths(&Milli(value).to_string()), Ok(value));
        }

        #[test]
        fn the_short_way_reads_a_decimal_as_the_long_way_does(text in "[0-9.]{0,6}|[0-9]{14,20}", places in 0..=9_u32) {
            if let Some(value) = parse_plain_decimal(&text, places) {
                prop_assert_eq!(parse_any_decimal(&text, places), Ok(value));
            }
        }

        #[test]
        fn a_square_root_is_exact_on_both_sides_of_a_square(bits in any::<u32>(), shift in 0..32_u32) {
            let square = u64::from(bits >> shift).pow(2);
            for number in [square.saturating_sub(1), square, square + 1, !square] {
                prop_assert_eq!(square_root(number), number.isqrt());
            }
        }
    }
}
