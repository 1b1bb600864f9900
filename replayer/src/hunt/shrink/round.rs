//! Rounder numbers. Each function gives only values that are rounder than its argument, the roundest
//! first, so shrinking always ends.

use aggro_core::{Milli, Position, Seconds};

/// A blow of 100 outlasts decay and reads well. One of 1 does neither.
const AMOUNTS: [i64; 4] = [100, 10, 1000, 1];
const COORDINATES: [i64; 3] = [0, 1, 10];
const WHOLE_SECONDS: [u64; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 20, 30, 60];
const SECOND: u64 = 1_000_000_000;

pub(super) fn amounts(amount: Milli) -> Vec<Milli> {
    numbers(amount, &AMOUNTS)
}

pub(super) fn hit_points(points: i64) -> impl Iterator<Item = i64> {
    let rounder = amounts(Milli::whole(points)).into_iter().map(Milli::thousandths);
    rounder.filter(|thousandths| thousandths % 1000 == 0).map(|thousandths| thousandths / 1000)
}

/// Each differs in one coordinate.
pub(super) fn positions(position: Position) -> Vec<Position> {
    let along = |axis: usize| {
        numbers(position.coordinates()[axis], &COORDINATES).into_iter().filter_map(move |coordinate| {
            let mut coordinates = position.coordinates();
            coordinates[axis] = coordinate;
            Position::new(coordinates[0], coordinates[1], coordinates[2])
        })
    };
    (0..3).rev().flat_map(along).collect()
}

/// Fewer decimals come first, and then shorter times.
pub(super) fn times(time: Seconds) -> Vec<Seconds> {
    let nanos = time.nanos();
    let rank = |nanos: u64| {
        ((0..9).filter(|&power| !nanos.is_multiple_of(SECOND / 10_u64.pow(power))).count(), nanos)
    };
    let whole = WHOLE_SECONDS.map(|seconds| seconds * SECOND).into_iter().filter(|&whole| whole <= nanos);
    let near = [SECOND, SECOND / 2, SECOND / 10, SECOND / 100]
        .into_iter()
        .flat_map(|step| [nanos / step * step, nanos.div_ceil(step).saturating_mul(step)]);
    let shorter = [nanos / 2, nanos / 10 * 9].map(|shorter| shorter / SECOND * SECOND);
    rounder(nanos, whole.chain(near).chain(shorter), rank).into_iter().map(Seconds::from_nanos).collect()
}

/// The `favourites` come first, then fewer significant digits, and then smaller values.
fn numbers(number: Milli, favourites: &[i64]) -> Vec<Milli> {
    let (size, sign) = (number.thousandths().saturating_abs(), if number < Milli::ZERO { -1 } else { 1 });
    let rank = |size: i64| {
        let place = favourites.iter().position(|favourite| favourite * 1000 == size);
        (place.unwrap_or(favourites.len()), size.to_string().trim_end_matches('0').len(), size)
    };
    let top = size.checked_ilog10().unwrap_or(0);
    let near = (top.saturating_sub(2)..=top).map(|power| 10_i64.pow(power));
    let near = near.flat_map(|step| [size / step * step, (size / step * step).saturating_add(step)]);
    let sizes = rounder(size, favourites.iter().map(|favourite| favourite * 1000).chain(near), rank);
    sizes.into_iter().map(|size| Milli::from_thousandths(sign * size)).collect()
}

fn rounder<T: Copy + PartialEq, R: Ord>(
    value: T,
    others: impl Iterator<Item = T>,
    rank: impl Fn(T) -> R,
) -> Vec<T> {
    let mut rounder: Vec<_> = others.filter(|&other| rank(other) < rank(value)).collect();
    rounder.sort_by_key(|&other| rank(other));
    rounder.dedup();
    rounder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roundest_comes_first_and_has_nothing_rounder() {
        assert_eq!(hit_points(437).collect::<Vec<_>>(), [100, 10, 1000, 1, 400, 500, 430, 440]);
        assert_eq!(hit_points(100).count(), 0);
        assert_eq!(amounts(Milli::whole(-10)), [Milli::whole(-100)]);
        assert_eq!(
            times(Seconds::from_millis(1350)),
            [0, 1000, 2000, 1300, 1400, 1500].map(Seconds::from_millis)
        );
        assert_eq!(times(Seconds::ZERO), []);
    }
}
