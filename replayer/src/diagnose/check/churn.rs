//! Going back and forth, be it between targets or between leaves.

use std::collections::VecDeque;

use aggro_core::{Name, Tick};

use crate::describe::Plain;

/// Above any count that a limit can ask for.
const CHANGES_KEPT: usize = 256;
const PARTIES_NAMED: usize = 4;

/// A **return** is a change to something that was left within the window. Enough returns within
/// the window begin a **burst**, which lasts until a whole window passes without one.
#[derive(Clone, Debug, Default)]
pub(super) struct Churn {
    recent: VecDeque<Change>,
    burst: Option<Burst>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    pub(super) returns: u32,
    /// In ticks.
    pub(super) window: u32,
}

#[derive(Clone, Debug)]
struct Change {
    tick: Tick,
    left: Name,
    /// For a return: when what it went to was left.
    undoes: Option<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Burst {
    pub(super) began: Tick,
    pub(super) ended: Tick,
    pub(super) changes: u64,
    /// One more than are named, if there are more.
    parties: Vec<Name>,
}

impl Churn {
    /// Returns the burst that had ended before this change, if any.
    pub(super) fn change(
        &mut self,
        tick: Tick,
        from: &Name,
        to: &Name,
        tolerance: Tolerance,
    ) -> Option<Burst> {
        let is_past = |then: Tick| tick.since(then) > tolerance.window;
        let ended = self.burst.take_if(|burst| is_past(burst.ended));
        while self.recent.len() >= CHANGES_KEPT
            || self.recent.front().is_some_and(|change| is_past(change.tick))
        {
            self.recent.pop_front();
        }
        let undoes = self.recent.iter().rfind(|change| change.left == *to).map(|change| change.tick);
        self.recent.push_back(Change { tick, left: from.clone(), undoes });

        let returns = || self.recent.iter().filter_map(|change| change.undoes);
        match &mut self.burst {
            Some(burst) => burst.add(undoes.map_or(burst.ended, |_| tick), from),
            None if returns().count() >= tolerance.returns as usize => {
                let began = returns().min().unwrap_or(tick);
                // The change that the first return undid may have left the window.
                let dropped = u64::from(is_past(began));
                let mut burst = Burst { began, ended: tick, changes: dropped, parties: Vec::new() };
                self.recent
                    .iter()
                    .filter(|change| change.tick >= began)
                    .for_each(|change| burst.add(tick, &change.left));
                self.burst = Some(burst);
            }
            None => {}
        }
        ended
    }

    pub(super) fn is_bursting(&self) -> bool {
        self.burst.is_some()
    }

    pub(super) fn close(&mut self) -> Option<Burst> {
        self.burst.take()
    }
}

impl Burst {
    fn add(&mut self, ended: Tick, party: &Name) {
        (self.ended, self.changes) = (ended, self.changes + 1);
        if self.parties.len() <= PARTIES_NAMED && !self.parties.contains(party) {
            self.parties.push(party.clone());
        }
    }

    /// `Tank, Rogue and Mage`.
    pub(super) fn parties(&self) -> String {
        let mut names: Vec<_> =
            self.parties.iter().take(PARTIES_NAMED).map(|name| Plain(name).to_string()).collect();
        names.extend((self.parties.len() > PARTIES_NAMED).then(|| "others".to_owned()));
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }
}
