//! A lane of the timeline: whom one owner targeted when.
//!
//! Each **spell** with one target is a block with its name. Spells too short to name run together
//! into a **blur**, which says among whom the owner switched and how often.

use std::ops::Range;

use aggro_core::{Name, Tick};
use aggro_replayer::survey::History;
use aggro_replayer::survey::Who;

use crate::paint::theme::{INVERSE, STRONG};
use crate::paint::{Sheet, cells, initial};
use crate::recording::Recording;
use crate::scale::{Scale, same_time};
use crate::view::View;

/// A spell of fewer columns joins a blur that it touches.
const SHORT: usize = 4;
/// This many short spells in a row are a blur, even if each has room for an initial.
const MANY: usize = 3;
/// A blur with more targets names none.
const MOST_NAMED: usize = 3;

struct Spell<'a> {
    columns: Range<usize>,
    target: Option<&'a Who>,
    /// Whether its columns each hide more than one choice.
    is_mixed: bool,
}

impl Spell<'_> {
    fn is_short(&self) -> bool {
        self.target.is_some() && (self.is_mixed || self.columns.len() < SHORT)
    }

    fn is_legible(&self) -> bool {
        !self.is_mixed && self.target.is_none_or(|who| cells(&initial(&who.name)) < self.columns.len())
    }
}

struct Lane<'a> {
    recording: &'a Recording,
    history: &'a History,
    /// The recording's latest tick in each column.
    ticks: Vec<Tick>,
}

pub(super) fn draw(view: &View, recording: &Recording, owner: Option<&Name>, scale: Scale, row: &mut Sheet) {
    let Some(history) = owner.and_then(|owner| recording.survey.history(owner)) else { return };
    let tick_at = |column| same_time(scale.tick_at(column), view.rate, recording.timeline.tick_rate());
    let lane = Lane { recording, history, ticks: (0..scale.columns).map(tick_at).collect() };
    let mut spells = lane.spells();
    // The lane's end, and not a switch, is what makes the last one short.
    spells.pop_if(|last| !last.is_mixed).iter().for_each(|last| draw_spell(view, last, row));
    for group in spells.chunk_by(|one, next| one.is_short() && next.is_short()) {
        if group.len() < MANY && group.iter().all(Spell::is_legible) {
            group.iter().for_each(|spell| draw_spell(view, spell, row));
        } else {
            lane.draw_blur(view, group, row);
        }
    }
}

fn draw_spell(view: &View, spell: &Spell<'_>, row: &mut Sheet) {
    let (Some(who), width) = (spell.target, spell.columns.len()) else { return };
    let (mut block, style) = (row.cut(spell.columns.start, width), view.colour_of(&who.name).patch(INVERSE));
    let label = if width > cells(&who.name).min(7) { who.name.to_string() } else { initial(&who.name) };
    block.restyle(style);
    block.put(0, 0, "[", style);
    block.name(1, 0, &label, style);
}

impl<'a> Lane<'a> {
    fn chosen_in(&self, columns: Range<usize>) -> impl DoubleEndedIterator<Item = &'a Who> + use<'a> {
        self.history.chosen_between(self.ticks[columns.start.saturating_sub(1)], self.ticks[columns.end - 1])
    }

    /// The target at its end, or else the last that was chosen within it.
    fn target_in(&self, column: usize) -> Option<&'a Who> {
        let tick = self.ticks[column];
        let is_lost = self.recording.gaps.iter().any(|gap| (gap.first..=gap.last).contains(&tick));
        let target = self.history.target_at(tick).or_else(|| self.chosen_in(column..column + 1).next_back());
        target.filter(|_| Some(tick) <= self.recording.surveyed_to && !is_lost)
    }

    fn spells(&self) -> Vec<Spell<'a>> {
        let mut spells: Vec<Spell<'a>> = Vec::new();
        for x in 0..self.ticks.len() {
            let target = self.target_in(x);
            let is_mixed = target.is_some() && self.chosen_in(x..x + 1).nth(1).is_some();
            match spells.last_mut() {
                Some(last) if (last.target, last.is_mixed) == (target, is_mixed) => last.columns.end += 1,
                _ => spells.push(Spell { columns: x..x + 1, target, is_mixed }),
            }
        }
        spells
    }

    fn draw_blur(&self, view: &View, spells: &[Spell<'_>], row: &mut Sheet) {
        for (columns, who) in spells.iter().filter_map(|spell| Some((&spell.columns, spell.target?))) {
            row.run(columns.start, 0, columns.len(), "▓", view.colour_of(&who.name));
        }
        let columns = spells[0].columns.start..spells[spells.len() - 1].columns.end;
        let labels = self.labels(columns.clone());
        if let Some(label) = labels.iter().find(|label| cells(label) + 2 <= columns.len()) {
            row.put(columns.start + (columns.len() - cells(label)) / 2, 0, label, STRONG);
        }
    }

    /// What could be said of a blur, the fullest first.
    fn labels(&self, columns: Range<usize>) -> Vec<String> {
        let (mut targets, mut choices) = (Vec::new(), 0);
        for who in self.chosen_in(columns) {
            choices += 1;
            if targets.len() <= MOST_NAMED && !targets.contains(&who.name.as_str()) {
                targets.push(who.name.as_str());
            }
        }
        let count = format!("×{choices}{}", if self.recording.survey.is_thinned() { "+" } else { "" });
        let initials: Vec<_> = targets.iter().map(|name| initial(name)).collect();
        let named = [targets.join("/"), initials.join("/")].map(|names| format!(" {names} {count} "));
        let named = named.into_iter().filter(|_| targets.len() <= MOST_NAMED);
        named.chain([format!(" {count} "), count.clone()]).collect()
    }
}
