//! Telling a different spelling from a different word.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

/// Whether two words differ only in letter case, spaces, `_` and `-`, as `DecayPerSecond` and
/// `decay_per_second` do.
pub fn same_spelling(one: &str, other: &str) -> bool {
    one == other || (Outline::of(one) == Outline::of(other) && letters(one).eq(letters(other)))
}

/// A word's first, second and last letter. All its spellings share them, and they tell most words apart at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Outline(u32);

impl Outline {
    #[inline]
    pub(crate) fn of(word: &str) -> Self {
        let ([first, second, .., last] | [first, second @ last]) = *word.as_bytes() else {
            return Self::of_any(word);
        };
        if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() && last.is_ascii_alphabetic() {
            // This bit makes a letter lower case.
            Self(u32::from_le_bytes([first, second, last, 0]) | 0x0020_2020)
        } else {
            Self::of_any(word)
        }
    }

    #[cold]
    fn of_any(word: &str) -> Self {
        let outline = [letters(word).next(), letters(word).nth(1), letters(word).last(), None];
        Self(u32::from_le_bytes(outline.map(|letter| letter.unwrap_or_default() as u8)))
    }
}

/// What all spellings of a word have in common.
pub(crate) fn folded(word: &str) -> String {
    letters(word).collect()
}

/// What names that a reader would take for one another have in common. Unlike a key's spelling, this
/// keeps `-`: Unity's ids can be negative.
pub(crate) fn look(name: &str) -> String {
    caseless(&plainly_typed(name))
}

/// What tells apart two names with the same [`look`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Difference {
    CaseOrSpaces,
    Typing,
}

impl Difference {
    pub(crate) fn between(one: &str, other: &str) -> Self {
        if caseless(one) == caseless(other) { Self::CaseOrSpaces } else { Self::Typing }
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::CaseOrSpaces => "letter case or spaces",
            Self::Typing => "full-width letters or in how accents are stored",
        }
    }
}

/// Text with a Chinese keyboard's full-width letters made narrow, and each accent joined to its letter.
pub(crate) fn plainly_typed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfkc().collect() }
}

fn caseless(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect()
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, '_' | '-' | '\u{200b}' | '\u{feff}');
    word.chars().filter(move |&c| !is_filler(c)).flat_map(char::to_lowercase)
}

/// The candidate that `word` is most likely a slip for, if any is near. The first wins a tie.
///
/// ```
/// use aggro_recorder::source::did_you_mean;
///
/// assert_eq!(did_you_mean("Tnak", ["Rogue", "Tank"]), Some("Tank"));
/// assert_eq!(did_you_mean("decay", ["damage_factor", "decay_per_second"]), Some("decay_per_second"));
/// assert_eq!(did_you_mean("Healer", ["Rogue", "Tank"]), None);
/// ```
pub fn did_you_mean<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    /// Comparing is quadratic, and nobody mistypes a word this long.
    const LONGEST: usize = 64;

    let plain: String = letters(word).take(LONGEST).collect();
    let length = plain.chars().count();
    let distance = |written: &str| {
        let candidate: String = letters(written).take(LONGEST).collect();
        let candidate_length = candidate.chars().count();
        let edits = strsim::osa_distance(&plain, &candidate);
        let is_slip = edits <= (length.max(candidate_length) / 3).max(1) && edits < length;
        let is_part =
            length.min(candidate_length) >= 3 && (candidate.contains(&plain) || plain.contains(&candidate));
        (is_slip || is_part).then_some((!is_slip, edits, word.chars().next() != written.chars().next()))
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// The candidate that `word` is almost surely a slip for. This is for words that may be right as they
/// are, so it is stricter than [`did_you_mean`]: `team_a` and `team_b`, or `wave1` and `wave2`, are no slips.
pub(crate) fn slip_for<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    /// Shorter words often differ by one letter, and nobody mistypes a longer one.
    const LENGTHS: std::ops::RangeInclusive<usize> = 4..=64;

    let ends_in_a_label = |word: &str| {
        let mut last = word.chars().rev();
        matches!((last.next(), last.next()), (Some(last), Some(before))
            if !before.is_alphanumeric() || (last.is_uppercase() && !before.is_uppercase()))
    };
    let digits = |word: &str| word.matches(char::is_numeric).collect::<String>();
    let plain = folded(word);
    candidates.into_iter().filter(|&candidate| candidate != word).find(|candidate| {
        let other = folded(candidate);
        let length = plain.chars().count().max(other.chars().count());
        let is_near = || {
            plain.chars().next() == other.chars().next()
                && strsim::osa_distance(&plain, &other) <= 1 + length / 12
                && digits(word) == digits(candidate)
                && !(ends_in_a_label(word) || ends_in_a_label(candidate))
        };
        plain == other || (LENGTHS.contains(&length) && is_near())
    })
}

/// The way out of an unknown word: the nearest candidate, or else the first few.
pub fn suggestion<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str> + Clone) -> String {
    const LISTED: usize = 30;

    if let Some(nearest) = did_you_mean(word, candidates.clone()) {
        return format!("did you mean `{nearest}`?");
    }
    let mut seen = FxHashSet::default();
    let mut candidates = candidates.into_iter().filter(|&candidate| seen.insert(candidate));
    let listed: Vec<_> = candidates.by_ref().take(LISTED).collect();
    match (listed.is_empty(), candidates.count()) {
        (true, _) => "none is defined".to_owned(),
        (false, 0) => format!("expected one of: {}", listed.join(", ")),
        (false, more) => format!("expected one of: {}, and {more} more", listed.join(", ")),
    }
}
