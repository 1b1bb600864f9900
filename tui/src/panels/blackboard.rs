//! What the watched actor's tree can read.

use aggro_core::Value;

use super::{List, Panel, Pick, absence, with_other};
use crate::paint::theme::{FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells, widest};
use crate::scene::Scene;
use crate::view::View;

pub(super) const ABOUT: &str = "The keys that aggro fills, then those set by commands and leaves. * marks one that changed on this tick. \
    Enter goes to the selected key's last change.";

fn entries(scene: &Scene) -> Vec<(&str, Option<Value>)> {
    scene.actor().into_iter().flat_map(|actor| scene.situation(actor).blackboard()).collect()
}

/// What `key` held on the tick before, if that was something else.
fn old_value(scene: &Scene, key: &str, value: Option<&Value>) -> Option<String> {
    let old = scene.keys_before.as_ref()?.get(key).and_then(Option::as_ref);
    (old != value).then(|| text(old))
}

fn text(value: Option<&Value>) -> String {
    value.map_or_else(|| "none".to_owned(), Value::to_string)
}

pub(super) fn list(view: &View, scene: &Scene) -> List {
    let entries = entries(scene);
    let changed = entries.iter().position(|(key, value)| old_value(scene, key, value.as_ref()).is_some());
    List::new(
        view,
        entries.into_iter().map(|(key, _)| Pick::Key(key.to_owned())).collect(),
        changed.unwrap_or(0),
    )
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let entries = entries(scene);
    if entries.is_empty() {
        return sheet.explain(&absence(view));
    }
    let keys = widest(entries.iter().map(|&(key, _)| key)).min(sheet.width() / 2);
    let other = view.other_scene.and_then(|other| Some(other.world.blackboard(other.actor()?)));
    list(view, scene).draw(view, Some(Panel::Blackboard), sheet, 1, |index, row| {
        let (key, value) = &entries[index];
        row.cut(2, keys).put(0, 0, key, PLAIN);
        let (old, shown) = (old_value(scene, key, value.as_ref()), text(value.as_ref()));
        let other = other
            .map(|other| other.get(key))
            .filter(|other| other != value)
            .map(|other| text(other.as_ref()));
        let has_room = |other: &&str| keys + 6 + cells(&shown) + cells(other) <= row.width();
        let other = other.as_deref().map(|other| Some(other).filter(has_room).unwrap_or(""));
        let mut row = with_other(row, other);
        let style = if old.is_some() {
            STRONG
        } else if matches!(value, None | Some(Value::Bool(false))) {
            FAINT
        } else {
            PLAIN
        };
        let x = row.name(keys + 3, 0, &shown, style.patch(scene.palette.style(&shown)));
        if let Some(old) = old {
            row.put(0, 0, "*", NOTICE.patch(STRONG));
            let was = format!("  was {old}");
            if x + cells(&was) <= row.width() {
                row.put(x, 0, &was, FAINT);
            }
        }
    });
}
