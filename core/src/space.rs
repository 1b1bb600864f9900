use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Milli;
use crate::number::square_root;

/// A place: two coordinates on the ground and a height, in metres, each within [`Position::LIMIT`].
///
/// It serializes as `[x, y]`, or as `[x, y, height]` off the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position([i32; 3]);

impl Position {
    /// How far from 0 a coordinate can be: 1,000 km, so that a squared distance fits 64 bits.
    pub const LIMIT: Milli = Milli::whole(1_000_000);

    /// The position, unless a coordinate is past the limit.
    pub fn new(x: Milli, y: Milli, height: Milli) -> Option<Self> {
        let coordinates = [x, y, height];
        let within = coordinates.iter().all(|coordinate| (-Self::LIMIT..=Self::LIMIT).contains(coordinate));
        within.then(|| Self::from_millimetres(coordinates.map(Milli::thousandths)))
    }

    /// `[x, y, height]`.
    #[inline]
    pub fn coordinates(self) -> [Milli; 3] {
        self.millimetres().map(Milli::from_thousandths)
    }

    /// How far away `other` is, rounded down to a thousandth.
    pub fn distance(self, other: Self) -> Milli {
        self.squared_distance(other).root()
    }

    /// Whether `other` is exactly `limit` away, or nearer.
    pub fn is_within(self, limit: Milli, other: Self) -> bool {
        self.squared_distance(other) <= Squared::of(limit)
    }

    #[inline]
    pub(crate) fn squared_distance(self, other: Self) -> Squared {
        let square = |axis: usize| i64::from(self.0[axis] - other.0[axis]).pow(2) as u64;
        Squared(square(0) + square(1) + square(2))
    }

    /// The millimetres to `other` along the axes, which the distance never exceeds.
    #[inline]
    pub(crate) fn steps_to(self, other: Self) -> u64 {
        (0..3).map(|axis| u64::from((self.0[axis] - other.0[axis]).unsigned_abs())).sum()
    }

    /// The place `distance` farther from `other` along the ground; along x if they coincide.
    pub(crate) fn away_from(self, other: Self, distance: Milli) -> Self {
        let [x, y, height] = self.millimetres();
        let (dx, dy) = (x - other.millimetres()[0], y - other.millimetres()[1]);
        let length = (dx * dx + dy * dy).isqrt();
        let distance = distance.clamp(-Self::LIMIT, Self::LIMIT).thousandths();
        Self::from_millimetres(match length {
            0 => [x + distance, y, height],
            _ => [x + dx * distance / length, y + dy * distance / length, height],
        })
    }

    pub(crate) fn at_height_of(self, other: Self) -> Self {
        Self([self.0[0], self.0[1], other.0[2]])
    }

    #[inline]
    pub(crate) fn millimetres(self) -> [i64; 3] {
        self.0.map(i64::from)
    }

    /// A place that is known to be within the limit, because it lies between two positions.
    #[inline]
    pub(crate) fn between_positions(millimetres: [i64; 3]) -> Self {
        Self(millimetres.map(|coordinate| coordinate as i32))
    }

    /// The nearest position within the limit.
    pub(crate) fn from_millimetres(coordinates: [i64; 3]) -> Self {
        let limit = Self::LIMIT.thousandths();
        Self(coordinates.map(|coordinate| coordinate.clamp(-limit, limit) as i32))
    }
}

/// A distance in square millimetres, so that comparing two is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Squared(u64);

impl Squared {
    #[inline]
    pub(crate) fn of(distance: Milli) -> Self {
        Self((distance.thousandths().clamp(0, u32::MAX.into()) as u64).pow(2))
    }

    pub(crate) fn root(self) -> Milli {
        Milli::from_thousandths(square_root(self.0) as i64)
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let axes = if self.0[2] == 0 { 2 } else { 3 };
        self.coordinates()[..axes].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::deserialize(deserializer)?[..] {
            [x, y] => Self::new(x, y, Milli::ZERO),
            [x, y, height] => Self::new(x, y, height),
            _ => None,
        }
        .ok_or_else(|| serde::de::Error::custom("a position is two or three coordinates within 1,000 km"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_within_range() {
        let origin = Position::default();
        assert!(origin.is_within(Milli::whole(13), Position([3000, 4000, 12_000])));
        assert!(!origin.is_within(Milli::whole(13), Position([3000, 4000, 12_001])));
    }

    #[test]
    fn opposite_corners_of_the_world_do_not_overflow() {
        let (near, far) =
            (Position::from_millimetres([i64::MIN; 3]), Position::from_millimetres([i64::MAX; 3]));
        assert_eq!(near.distance(far).to_string(), "3464101.615");
        assert!(near.is_within(Milli::MAX, far));
        assert_eq!(far.away_from(near, Milli::MAX), far);
    }
}
