//! A trace's clock, and the ticks that it becomes.

use std::fmt;
use std::str::FromStr;

use aggro_core::{ParseNumberError, Seconds, Tick, TickRate};
use chrono::{DateTime, NaiveDateTime, NaiveTime, SecondsFormat, Timelike};
use serde::{Serialize, Serializer};

use super::fields::Read;
use super::lines::Line;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// A trace that starts by this time keeps its clock.
const NEAR_ZERO: i64 = 60 * NANOS_PER_SECOND;
/// A time this little past a tick is on it: `0.3` as a 32-bit float is `0.30000001`.
const NOISE_NANOS: i128 = 500_000;

/// A time as a trace writes it: seconds from any start, a time of day, or a date.
///
/// ```
/// use aggro_recorder::import::TraceTime;
///
/// let time: TraceTime = "2024-05-01 20:00:00.25+08:00".parse()?;
/// assert_eq!(time.to_string(), "2024-05-01T12:00:00.250Z");
/// # Ok::<(), aggro_recorder::import::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TraceTime {
    /// From 0, or for a date from the start of 1970.
    nanos: i64,
    is_date: bool,
}

/// Why text is not a [`TraceTime`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseTimeError {
    /// It is in no form that is known.
    #[error("expected seconds, such as 12.5, or a date, such as 2024-05-01T20:00:12.5Z")]
    Unknown,
    /// It is over 292 years from 0, or from 1970.
    #[error("expected seconds, and this is centuries; divide milliseconds by 1000, or give --time-unit ms")]
    TooLarge,
}

impl TraceTime {
    pub(super) fn is_date(self) -> bool {
        self.is_date
    }

    /// Nanoseconds since `earlier`, which may be later.
    #[doc(hidden)]
    pub fn since(self, earlier: Self) -> i128 {
        i128::from(self.nanos) - i128::from(earlier.nanos)
    }

    /// This first time of a trace, unless the trace's clock can be kept.
    pub(super) fn as_start(self) -> Option<Self> {
        (self.is_date || !(0..=NEAR_ZERO).contains(&self.nanos)).then_some(self)
    }

    fn from_calendar(text: &str) -> Result<Self, ParseTimeError> {
        if let Ok(time) = NaiveTime::from_str(text) {
            let nanos =
                i64::from(time.num_seconds_from_midnight()) * NANOS_PER_SECOND + i64::from(time.nanosecond());
            // With one colon it could as well be minutes and seconds.
            let is_clear = text.matches(':').count() == 2;
            return is_clear.then_some(Self { nanos, is_date: false }).ok_or(ParseTimeError::Unknown);
        }
        // Only dates that start with the year: 01/02/2024 has two meanings.
        let has_year_first = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
        let text = text.replace('/', "-").replacen(' ', "T", 1);
        let zoned = DateTime::from_str(&text).map(|date: DateTime<chrono::FixedOffset>| date.naive_utc());
        let date = zoned.or_else(|_| NaiveDateTime::from_str(&text)).ok().filter(|_| has_year_first);
        let nanos = date.ok_or(ParseTimeError::Unknown)?.and_utc().timestamp_nanos_opt();
        Ok(Self { nanos: nanos.ok_or(ParseTimeError::TooLarge)?, is_date: true })
    }
}

/// A date with no time zone is read as UTC.
impl FromStr for TraceTime {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        let text = text.trim();
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        match digits.parse::<Seconds>() {
            Ok(seconds) => Ok(Self { nanos: sign * seconds.nanos().cast_signed(), is_date: false }),
            Err(ParseNumberError::TooLarge) => Err(ParseTimeError::TooLarge),
            Err(_) => Self::from_calendar(text),
        }
    }
}

impl fmt::Display for TraceTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_date {
            f.write_str(
                &DateTime::from_timestamp_nanos(self.nanos).to_rfc3339_opts(SecondsFormat::AutoSi, true),
            )
        } else {
            let sign = if self.nanos < 0 { "-" } else { "" };
            write!(f, "{sign}{}", Seconds::from_nanos(self.nanos.unsigned_abs()))
        }
    }
}

/// As the text that it displays.
impl Serialize for TraceTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Puts times on ticks.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) start: TraceTime,
    pub(super) rate: TickRate,
}

impl Clock {
    pub(super) fn tick_at(self, time: TraceTime) -> Read<Tick> {
        let (elapsed, start) = (time.since(self.start), self.start);
        if elapsed < -NOISE_NANOS {
            return Err(format!("`time` is {time}, before the start at {start}; give an earlier --start"));
        }
        let elapsed = Seconds::from_nanos((elapsed - NOISE_NANOS).max(0).try_into().unwrap_or(u64::MAX));
        let tick = self.rate.tick_at(elapsed);
        if tick == Tick(u32::MAX) {
            let days = u32::MAX / self.rate.per_second() / (24 * 3600);
            return Err(format!(
                "`time` is {time}, past the limit of {days} days from the start at {start}; times are in seconds, \
                 unless --time-unit says otherwise"
            ));
        }
        Ok(tick)
    }
}

/// The tick rate at which every one of `lines` has the `tick` of its `time`, as in aggro's own export.
pub(super) fn own_tick_rate(lines: &[Line]) -> Option<TickRate> {
    let last = lines.last().filter(|line| !line.time.is_date && line.time.nanos > 0)?;
    let nanos = i128::from(last.time.nanos);
    let rate = (i128::from(last.tick()?.0) * i128::from(NANOS_PER_SECOND) + nanos / 2) / nanos;
    let rate = TickRate::new(rate.try_into().ok()?)?;
    let fits = |line: &Line| {
        let off_by = |tick| (i128::from(rate.time_of(tick).nanos()) - i128::from(line.time.nanos)).abs();
        line.tick().is_some_and(|tick| off_by(tick) < NOISE_NANOS)
    };
    lines.iter().all(fits).then_some(rate)
}

/// Watches whether times that were read as seconds look like milliseconds.
#[derive(Default)]
pub(super) struct Pace {
    span: Option<(TraceTime, TraceTime)>,
    /// How often the time moved on.
    steps: i128,
    has_fraction: bool,
}

impl Pace {
    /// `time` is no earlier than any before it.
    pub(super) fn note(&mut self, time: TraceTime) {
        let (_, last) = self.span.get_or_insert((time, time));
        self.steps += i128::from(std::mem::replace(last, time) != time);
        self.has_fraction |= time.nanos % NANOS_PER_SECOND != 0;
    }

    pub(super) fn warning(&self) -> Option<String> {
        /// No game's frames are this many seconds apart, and few are under this many milliseconds.
        const SLOW_STEP: i128 = 8;

        let (first, last) = self.span.filter(|(first, _)| !first.is_date)?;
        let seconds = last.since(first) / i128::from(NANOS_PER_SECOND);
        let is_sparse = seconds >= 300 && seconds >= SLOW_STEP * self.steps;
        let is_long_and_whole = seconds >= 3 * 3600 && !self.has_fraction;
        (is_sparse || is_long_and_whole).then(|| {
            format!(
                "`time` runs from {first} to {last}, and was read as seconds; if it is in milliseconds, give \
                 --time-unit ms, and if not, --time-unit s"
            )
        })
    }
}
