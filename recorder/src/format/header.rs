//! The first frame: who made the recording, and the setup of its fight.

use std::collections::BTreeMap;

use aggro_core::{Feature, Name, RULES_VERSION, Rules, Setup, Tick, UsesFeatures};
use chrono::{DateTime, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use super::error::Fault;
use super::pack::{Packer, Unpacker};
use super::rows::{self, RowKind};
use super::{FORMAT_VERSION, ReadError};

/// What a recording says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The format that it was written in.
    pub format_version: u32,
    /// The oldest format whose readers can open it.
    pub oldest_reader: u32,
    /// The rules that its setup needs: [`RULES_VERSION`] for the base rules, or 2 for those and `needs`.
    pub rules_version: u32,
    /// The names of the opt-in rules that its setup uses. A command may use further ones.
    pub needs: Vec<Name>,
    /// The build that made it, such as `aggro 0.1.0 (x86_64 windows)`.
    pub build: String,
    /// The recording began at this time.
    pub recorded_at: DateTime<Utc>,
    /// Users' own notes.
    pub tags: BTreeMap<String, String>,
    /// Users' own selectors and leaves that the fight ran with.
    pub extensions: Vec<Name>,
    /// The first tick that it holds: 0, unless a size cap dropped the start or it began mid-fight.
    pub first_tick: Tick,
    /// Whether it was made from a cut or damaged recording.
    pub recovered: bool,
    /// What the fight started from.
    pub setup: Setup,
    /// What the stored setup holds that only a newer build knows, if anything. `setup` then lacks that,
    /// and may have no more than its name, seed and rules.
    pub unknown_setup: Option<String>,
    /// Every kind of row that its writer knew, by tag.
    kinds: BTreeMap<u32, RowKind>,
}

#[derive(Serialize, Deserialize)]
struct Stored<S> {
    format_version: u32,
    oldest_reader: u32,
    rules_version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    needs: Vec<Name>,
    build: String,
    recorded_at: DateTime<Utc>,
    tags: BTreeMap<String, String>,
    extensions: Vec<Name>,
    recovered: bool,
    kinds: Vec<RowKind>,
    setup: S,
}

/// The one field that every format's header has.
#[derive(Deserialize)]
struct Compatibility {
    oldest_reader: u32,
}

/// As much of a setup as looking at a recording needs.
#[derive(Deserialize)]
struct BareSetup {
    name: String,
    seed: u64,
    rules: Rules,
}

impl Header {
    /// The header of a recording that this build starts now.
    #[doc(hidden)]
    pub fn new(setup: Setup) -> Self {
        use std::env::consts::{ARCH, OS};
        let needs: Vec<Name> = setup.features().iter().map(|feature| feature.as_str().into()).collect();
        Self {
            format_version: FORMAT_VERSION,
            oldest_reader: 1,
            rules_version: rules_version(&needs),
            needs,
            build: format!("aggro {} ({ARCH} {OS})", env!("CARGO_PKG_VERSION")),
            recorded_at: Utc::now().trunc_subsecs(3),
            tags: BTreeMap::new(),
            extensions: Vec::new(),
            first_tick: Tick(0),
            recovered: false,
            setup,
            unknown_setup: None,
            kinds: rows::kinds().map(|kind| (kind.tag, kind)).collect(),
        }
    }

    /// Whether its base rules are this build's.
    #[doc(hidden)]
    pub fn has_our_rules(&self) -> bool {
        self.rules_version == rules_version(&self.needs)
    }

    /// What the writer called the rows that have this tag.
    pub(super) fn row_name(&self, tag: u32) -> Option<&str> {
        self.kinds.get(&tag).map(|kind| kind.name.as_str())
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>, Fault> {
        let mut packer = Packer::default();
        packer.named(&Stored {
            format_version: self.format_version,
            oldest_reader: self.oldest_reader,
            rules_version: self.rules_version,
            needs: self.needs.clone(),
            build: self.build.clone(),
            recorded_at: self.recorded_at,
            tags: self.tags.clone(),
            extensions: self.extensions.clone(),
            recovered: self.recovered,
            kinds: self.kinds.values().cloned().collect(),
            setup: &self.setup,
        })?;
        Ok(std::mem::take(packer.bytes()))
    }

    /// The header in `raw`, the body of the frame at `offset`.
    pub(super) fn decode(raw: &[u8], first_tick: Tick, offset: u64) -> Result<Self, ReadError> {
        let malformed = |fault: Fault| fault.in_frame_at(offset);
        let Compatibility { oldest_reader } = Unpacker(raw).named().map_err(malformed)?;
        if oldest_reader > FORMAT_VERSION {
            return Err(ReadError::TooNew { oldest_reader });
        }
        let unknown = match Unpacker(raw).named_with_unknown_keys::<Stored<Setup>>() {
            Ok((stored, unknown_keys)) => {
                let needs =
                    stored.needs.iter().map(Name::as_str).filter(|word| Feature::from_word(word).is_none());
                let mut unknown =
                    needs.chain(unknown_keys.iter().filter_map(|key| key.strip_prefix("setup.")));
                let unknown_setup = unknown.next().map(|what| format!("it uses `{}`", what.escape_debug()));
                return Ok(Self { unknown_setup, ..stored.into_header(first_tick, |setup| setup) });
            }
            Err(fault) => fault.into_reason(),
        };
        let stored: Stored<BareSetup> = Unpacker(raw).named().map_err(malformed)?;
        let header = stored.into_header(first_tick, |bare| {
            let mut setup = Setup::default();
            (setup.name, setup.seed, setup.rules) = (bare.name, bare.seed, bare.rules);
            setup
        });
        Ok(Self { unknown_setup: Some(unknown), ..header })
    }
}

/// Release 1 does not read `needs`. It refuses to re-execute any version but its own, which has the same effect.
fn rules_version(needs: &[Name]) -> u32 {
    if needs.is_empty() { RULES_VERSION } else { 2 }
}

impl<S> Stored<S> {
    fn into_header(self, first_tick: Tick, setup: impl FnOnce(S) -> Setup) -> Header {
        Header {
            format_version: self.format_version,
            oldest_reader: self.oldest_reader,
            rules_version: self.rules_version,
            needs: self.needs,
            build: self.build,
            recorded_at: self.recorded_at,
            tags: self.tags,
            extensions: self.extensions,
            first_tick,
            recovered: self.recovered,
            setup: setup(self.setup),
            unknown_setup: None,
            kinds: self.kinds.into_iter().map(|kind| (kind.tag, kind)).collect(),
        }
    }
}

/// `raw` with its `recovered` set, and all else as it was: a newer writer's fields too.
pub(super) fn mark_recovered(mut raw: Vec<u8>) -> Result<Vec<u8>, Fault> {
    let mut values = Unpacker(&raw);
    for _ in 0..rmp::decode::read_map_len(&mut values.0).map_err(Fault::new)? {
        if values.str()? == "recovered" {
            let place = raw.len() - values.0.len();
            values.bool()?;
            raw[place] = rmp::Marker::True.to_u8();
            break;
        }
        values.skip(1)?;
    }
    Ok(raw)
}
