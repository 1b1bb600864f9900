//! All that the panels need of the tick under the cursor.

use std::collections::HashMap;
use std::sync::Arc;

use aggro_core::event::Switch;
use aggro_core::{Actor, Event, Measure, Name, Tick, Value, World};
use aggro_replayer::diagnose::{Explanation, Standing};
use aggro_replayer::rules::KnownRules;
use aggro_replayer::situation::Situation;
use aggro_replayer::timeline::SeekError;

use crate::paint::theme::{Colours, Palette};
use crate::recording::Recording;
use crate::scale::same_time;
use crate::scan::rates::Rates;

/// In a fight of up to this many actors every name is coloured, and else those of one table.
const SMALL_CAST: usize = 48;

pub(crate) struct Scene {
    pub(crate) world: Arc<World>,
    rules: Arc<KnownRules>,
    pub(crate) events: Vec<Event>,
    pub(crate) palette: Palette,
    /// None if the watched actor does not exist on this tick.
    pub(crate) explanation: Option<Explanation>,
    pub(crate) table: Option<Table>,
    /// The watched actor's blackboard on the tick before.
    pub(crate) keys_before: Option<HashMap<String, Option<Value>>>,
}

/// The watched actor's threat table, as logged or as estimated.
pub(crate) struct Table {
    pub(crate) standings: Vec<Standing>,
    /// The place of each source among them.
    places: HashMap<Name, usize>,
    pub(crate) measure: Option<Measure>,
    pub(crate) estimated: bool,
}

impl Scene {
    pub(crate) fn read(
        recording: &mut Recording,
        tick: Tick,
        watched: Option<&Name>,
    ) -> Result<Self, SeekError> {
        // The tick before may be lost, and then no key shows as changed.
        let before = tick.0.checked_sub(1).and_then(|before| recording.timeline.world_at(Tick(before)).ok());
        let keys_before = before.and_then(|world| {
            let keys = world.blackboard(world.named(watched?)?).iter();
            Some(keys.map(|(key, value)| (key.to_owned(), value)).collect())
        });
        let moment = recording.timeline.at(tick)?;
        let (world, events) = (Arc::new(moment.world.clone()), moment.events.to_vec());
        let actor = watched.and_then(|name| world.named(name));
        let rules = recording.overview.rules.clone();
        let explanation = actor.map(|actor| Explanation::in_situation(&Situation::of(&world, actor, &rules)));
        let table = actor.zip(explanation.as_ref()).and_then(|(actor, explanation)| {
            match &mut recording.estimate.result {
                None => Some(Table::of(explanation, false)),
                Some(estimate) => {
                    let then = same_time(tick, world.rules().tick_rate, estimate.timeline.tick_rate());
                    let world = estimate.timeline.world_at(then.min(estimate.timeline.last_tick())).ok()?;
                    let situation = Situation::declared(world, world.named(actor.name())?);
                    let mut estimated =
                        Explanation::in_situation(&situation).with_rates(&situation, &mut estimate.earlier);
                    // The game's target comes first, however the estimate ranks it.
                    estimated
                        .contenders
                        .sort_by_key(|standing| Some(&standing.source) != explanation.target.as_ref());
                    Some(Table::of(&estimated, true))
                }
            }
        });
        let palette = palette(&world, actor, table.as_ref(), &recording.overview.colours);
        Ok(Self { world, rules, events, palette, explanation, table, keys_before })
    }

    /// Gives the table its threat per second. Until that of this tick is read, that of a tick close by will do.
    pub(crate) fn show_rates(&mut self, rates: &Rates) {
        let is_close = rates.tick.0.abs_diff(self.world.tick().0) < self.world.rules().tick_rate.per_second();
        if let Some(table) = self.table.as_mut().filter(|table| is_close && !table.estimated) {
            for standing in &mut table.standings {
                standing.per_second = rates.per_second.get(&standing.source).copied();
            }
        }
    }

    /// The watched actor.
    pub(crate) fn actor(&self) -> Option<&Actor> {
        self.world.named(&self.explanation.as_ref()?.actor)
    }

    pub(crate) fn situation<'s>(&'s self, actor: &'s Actor) -> Situation<'s> {
        Situation::of(&self.world, actor, &self.rules)
    }

    /// The watched actor's switch on this very tick.
    pub(crate) fn switch(&self) -> Option<&Switch> {
        self.actor()?.last_switch().filter(|last| last.tick == self.world.tick()).map(|last| &last.switch)
    }

    /// The watched actor, its target and those on its table.
    pub(crate) fn party(&self) -> Vec<&Actor> {
        let mut party = party(&self.world, self.actor(), self.table.as_ref());
        party.sort_by_key(|actor| (Some(actor.id()) != self.actor().map(Actor::id), actor.id()));
        party.dedup_by_key(|actor| actor.id());
        party
    }
}

impl Table {
    fn of(explanation: &Explanation, estimated: bool) -> Self {
        let standings = explanation.contenders.clone();
        let places = standings.iter().map(|standing| standing.source.clone()).zip(0..).collect();
        Self { standings, places, measure: explanation.measure, estimated }
    }

    pub(crate) fn standing(&self, name: &Name) -> Option<&Standing> {
        self.places.get(name).map(|&place| &self.standings[place])
    }
}

fn party<'w>(world: &'w World, watched: Option<&'w Actor>, table: Option<&Table>) -> Vec<&'w Actor> {
    let target = watched.and_then(Actor::target).map(|id| world.actor(id));
    let sources = table
        .into_iter()
        .flat_map(|table| &table.standings)
        .filter_map(|standing| world.named(&standing.source));
    watched.into_iter().chain(target).chain(sources).collect()
}

fn palette(world: &World, watched: Option<&Actor>, table: Option<&Table>, colours: &Colours) -> Palette {
    let cast = if world.actors().len() <= SMALL_CAST {
        world.actors().iter().collect()
    } else {
        party(world, watched, table)
    };
    let mut cast: Vec<_> = cast
        .into_iter()
        .take(SMALL_CAST)
        .map(|actor| (actor.name().clone(), colours.get(actor.id())))
        .collect();
    // `Wolf 2` is painted over `Wolf`.
    cast.sort_by_key(|(name, _)| name.len());
    Palette(cast)
}
