//! The two clocks, and seconds.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::number::{ParseNumberError, deserialize_decimal, parse_decimal, serialize_decimal, write_decimal};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A tick of the fight. It always counts, in a pause too. Tick 0 is at time 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tick(pub u32);

/// A tick of the battle clock, which stops outside the `battle` flow. Timers and decay run on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BattleTick(pub u32);

macro_rules! clock_arithmetic {
    ($($clock:ident),+) => {$(
        impl $clock {
            /// The tick that comes `ticks` later, or the last there is.
            #[must_use]
            pub const fn after(self, ticks: u32) -> Self {
                Self(self.0.saturating_add(ticks))
            }

            /// How many ticks have passed since `earlier`, or 0 if it is later.
            pub const fn since(self, earlier: Self) -> u32 {
                self.0.saturating_sub(earlier.0)
            }
        }

        impl fmt::Display for $clock {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}
clock_arithmetic!(Tick, BattleTick);

/// A stretch of the battle clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Its first tick.
    pub from: BattleTick,
    /// The first tick on which it is over.
    pub until: BattleTick,
}

impl Span {
    /// Whether it is running at `tick`.
    pub fn contains(self, tick: BattleTick) -> bool {
        self.from <= tick && tick < self.until
    }

    /// Its length in ticks.
    pub const fn ticks(self) -> u32 {
        self.until.since(self.from)
    }
}

/// Ticks a second, from 1 to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(u32);

impl TickRate {
    /// A tick a millisecond.
    pub const MAX: Self = Self(1000);

    /// The rate, if it is from 1 to 1000.
    pub const fn new(per_second: u32) -> Option<Self> {
        if per_second >= 1 && per_second <= Self::MAX.0 { Some(Self(per_second)) } else { None }
    }

    /// Ticks a second.
    pub const fn per_second(self) -> u32 {
        self.0
    }

    /// How many ticks `duration` lasts. One between two ticks rounds up.
    pub fn ticks_in(self, duration: Seconds) -> u32 {
        let rate = u64::from(self.0);
        let (whole, nanos) = (duration.0 / NANOS_PER_SECOND, duration.0 % NANOS_PER_SECOND);
        (whole * rate + (nanos * rate).div_ceil(NANOS_PER_SECOND)).try_into().unwrap_or(u32::MAX)
    }

    /// The first tick at or after `time`.
    pub fn tick_at(self, time: Seconds) -> Tick {
        Tick(self.ticks_in(time))
    }

    /// How long `ticks` last, rounded down so that [`ticks_in`](Self::ticks_in) gives them back.
    pub fn duration_of(self, ticks: u32) -> Seconds {
        Seconds(u64::from(ticks) * NANOS_PER_SECOND / u64::from(self.0))
    }

    /// The time of `tick`.
    pub fn time_of(self, tick: Tick) -> Seconds {
        self.duration_of(tick.0)
    }
}

/// 20 ticks a second.
impl Default for TickRate {
    fn default() -> Self {
        Self(20)
    }
}

impl TryFrom<u32> for TickRate {
    type Error = &'static str;

    fn try_from(per_second: u32) -> Result<Self, Self::Error> {
        Self::new(per_second).ok_or("a tick rate is from 1 to 1000")
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> Self {
        rate.0
    }
}

/// A time or a duration, exact to a nanosecond.
///
/// It serializes as a decimal in text formats and as whole nanoseconds in binary ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds(u64);

impl Seconds {
    /// Reads a time as people write it: `12.4`, `12.4s`, `1:02.5` or `1:00:02`.
    #[doc(hidden)]
    pub fn from_clock(text: &str) -> Option<Self> {
        let mut fields = text.trim().trim_end_matches(['s', 'S']).trim_end().rsplit([':', '：']);
        let mut nanos = fields.next()?.parse::<Self>().ok()?.nanos();
        for (unit, field) in [60_000_000_000_u64, 3_600_000_000_000].into_iter().zip(fields.by_ref()) {
            (nanos < unit).then_some(())?;
            nanos = nanos.checked_add(field.parse::<u64>().ok()?.checked_mul(unit)?)?;
        }
        fields.next().is_none().then_some(Self(nanos))
    }

    /// This is no time at all.
    pub const ZERO: Self = Self(0);

    /// Makes a time from milliseconds.
    pub const fn from_millis(millis: u64) -> Self {
        Self::from_nanos(millis.saturating_mul(1_000_000))
    }

    /// Makes a time from nanoseconds, up to 292 years.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(if nanos > i64::MAX as u64 { i64::MAX as u64 } else { nanos })
    }

    /// Returns the time in nanoseconds.
    pub const fn nanos(self) -> u64 {
        self.0
    }
}

impl From<Duration> for Seconds {
    fn from(duration: Duration) -> Self {
        Self::from_nanos(duration.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

impl From<Seconds> for Duration {
    fn from(seconds: Seconds) -> Self {
        Self::from_nanos(seconds.0)
    }
}

/// Reads a decimal such as `0.07`.
impl FromStr for Seconds {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, ParseNumberError> {
        parse_decimal(text, 9)?.try_into().map(Self).map_err(|_| ParseNumberError::Negative)
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_decimal(f, self.0 as i64, 9)
    }
}

impl fmt::Debug for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}s")
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_decimal(serializer, self.0 as i64, 9)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let nanos = deserialize_decimal(deserializer, 9)?;
        nanos.try_into().map(Self).map_err(|_| serde::de::Error::custom("a negative time"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_between_two_ticks_rounds_up() {
        let rate = TickRate(100);
        assert_eq!(rate.tick_at("0.07".parse().unwrap()), Tick(7));
        assert_eq!(rate.tick_at("0.0700001".parse().unwrap()), Tick(8));
        assert_eq!(rate.tick_at("9e9".parse().unwrap()), Tick(u32::MAX));
    }

    #[test]
    fn the_printed_time_of_a_tick_names_that_tick() {
        for rate in [1, 7, 60, 240, 999].map(TickRate) {
            for tick in (0..500).chain([u32::MAX - 1]).map(Tick) {
                assert_eq!(rate.tick_at(rate.time_of(tick).to_string().parse().unwrap()), tick);
            }
        }
    }
}
