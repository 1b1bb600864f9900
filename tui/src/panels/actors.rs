//! Who is in the fight, with health, state and target.

use std::cmp::Reverse;

use aggro_core::world::Presence;
use aggro_core::{Actor, Milli};
use aggro_replayer::describe::Figure;

use super::{List, Panel, Pick, differs};
use crate::paint::theme::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, share, widest};
use crate::scene::Scene;
use crate::view::View;

pub(super) const ABOUT: &str = "Health, activity, target and auras of each actor; ► is the watched one, and ? is what a trace does not tell. \
    In a crowd, those in a fight come first and the dead last. Select one to watch it.";

/// Up to this many actors are all of interest, and keep their order so that rows do not jump.
pub(super) const FEW: usize = 12;
/// From this width, a row has the team and the exact hit points too.
const WIDE: usize = 72;

fn cast<'s>(view: &View, scene: &'s Scene) -> Vec<&'s Actor> {
    let is_shown =
        |actor: &&Actor| actor.presence() != Presence::Despawned || view.watched == Some(actor.name());
    let mut cast: Vec<_> = scene.world.actors().iter().filter(is_shown).collect();
    if cast.len() > FEW {
        let mut is_targeted = vec![false; scene.world.actors().len()];
        cast.iter().filter_map(|actor| actor.target()).for_each(|target| is_targeted[target.index()] = true);
        let is_fought =
            |actor: &Actor| is_targeted[actor.id().index()] || !scene.world.listed_by(actor.id()).is_empty();
        let newest = |actor: &Actor| Reverse(actor.life_changed());
        cast.sort_by_key(|actor| {
            (!actor.is_active(), actor.target().is_none(), !is_fought(actor), newest(actor))
        });
    }
    cast
}

pub(super) fn list(view: &View, scene: &Scene) -> List {
    let cast = cast(view, scene);
    let current = cast.iter().position(|actor| view.watched == Some(actor.name())).unwrap_or(0);
    List { picks: cast.into_iter().map(|actor| Pick::Actor(actor.name().clone())).collect(), current }
}

/// Only the dead have 0%, and only the unhurt 100%.
fn percent(health: Option<f64>) -> String {
    match health {
        Some(health) if health > 0.0 => format!("{}%", health.floor().max(1.0)),
        Some(_) => "0%".to_owned(),
        None => "?".to_owned(),
    }
}

fn health(scene: &Scene, actor: &Actor) -> Option<f64> {
    scene.situation(actor).health().map(Milli::to_f64)
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let (cast, list) = (cast(view, scene), list(view, scene));
    let shown = &cast[list.window(sheet.height())];
    let names = widest(shown.iter().map(|actor| actor.name().as_str())).min(sheet.width() * 2 / 5);
    let has_health = shown.iter().any(|actor| health(scene, actor).is_some());
    let is_wide = sheet.width() >= if has_health { WIDE } else { WIDE / 3 * 2 };
    let has_auras = shown.iter().any(|actor| !actor.auras().is_empty());
    let room = sheet.width().saturating_sub(names + if has_auras { 44 } else { 26 });
    let bar = if has_health { room.min(20) } else { 0 };
    let hit_points = |actor: &Actor| actor.hp().map_or_else(String::new, |hp| Figure::whole(hp).to_string());
    let team = |actor: &Actor| actor.spec().team.as_deref().unwrap_or("?").to_owned();
    let (points, teams) = (
        widest(shown.iter().map(|actor| hit_points(actor))),
        widest(shown.iter().map(|actor| team(actor))).min(12),
    );
    list.draw(view, Some(Panel::Actors), sheet, 1, |index, row| {
        let actor = cast[index];
        let weight = if !actor.is_active() {
            FAINT
        } else if index == list.current {
            STRONG
        } else {
            PLAIN
        };
        row.put(0, 0, if view.watched == Some(actor.name()) { "►" } else { "" }, STRONG);
        row.put(1, 0, if differs(view, scene, actor.name()) { "≠" } else { "" }, NOTICE.patch(STRONG));
        row.cut(2, names).name(0, 0, actor.name(), view.colour(actor.id()).patch(weight));
        let mut x = 2 + names + 1;
        if is_wide {
            row.cut(x + 1, teams).put(0, 0, &team(actor), FAINT);
            x += teams + points + 4;
            row.put_before(x - 1, 0, &hit_points(actor), PLAIN);
        }
        if let Some(health) = health(scene, actor) {
            row.run(x, 0, bar, "░", FAINT);
            row.run(x, 0, share(health, 100.0, bar), "█", if health < 30.0 { BAD } else { GOOD });
        }
        x += if has_health { bar + 5 } else { 4 };
        row.put_before(
            x,
            0,
            &if has_health { percent(health(scene, actor)) } else { "hp ?".to_owned() },
            if has_health { PLAIN } else { FAINT },
        );
        let situation = scene.situation(actor);
        let state = situation.activity().unwrap_or_default();
        x = row.put(x + 1, 0, state, FAINT);
        if let Some(target) = situation.target().filter(|_| actor.is_active()) {
            x = row.put(x, 0, if state.is_empty() { "→" } else { "" }, FAINT);
            x = row.name(x + 1, 0, target.name(), view.colour(target.id()));
        }
        row.put(x + 1, 0, &situation.auras_in_brief(), ACCENT);
    });
}

/// The health of the watched actor and those it fights, in one line.
pub(super) fn draw_strip(view: &View, scene: &Scene, row: &mut Sheet) {
    let mut x = row.put(3, 0, "Health", FAINT);
    let party = if scene.world.actors().len() <= FEW { cast(view, scene) } else { scene.party() };
    for (place, actor) in party.iter().enumerate() {
        let health = if actor.is_active() {
            percent(health(scene, actor))
        } else {
            scene.situation(actor).activity().unwrap_or_default().to_owned()
        };
        let (name, more) = (cells(actor.name()), format!("+{}", party.len() - place));
        if x + name + cells(&health) + cells(&more) + 6 > row.width() {
            row.put(x + 2, 0, &more, FAINT);
            break;
        }
        row.cut(x + 2, name).offer(Spot::Row(Pick::Actor(actor.name().clone())));
        x = row.put(x + 2, 0, actor.name(), view.colour(actor.id()));
        x = row.put(x + 1, 0, &health, PLAIN);
    }
}
