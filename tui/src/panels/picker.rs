//! The list of actors to choose from, above its prompt.

use aggro_core::Seconds;
use aggro_replayer::describe::{Clock, Figure, counted};

use super::overlay;
use crate::paint::theme::{FAINT, SELECTED};
use crate::paint::{Sheet, widest};
use crate::view::{Prompt, View};

const ROWS: usize = 12;
const WIDTH: usize = 76;

pub(super) fn draw(view: &View, prompt: &Prompt, screen: &mut Sheet) {
    let (choices, rows) = (&prompt.choices, ROWS.min(screen.height().saturating_sub(3)));
    let title = counted(choices.len() as u64, "actor");
    let mut bottom = screen.part(0, screen.height() - rows - 3, WIDTH + 4, usize::MAX);
    let mut sheet = overlay(&mut bottom, &title, WIDTH, rows);
    let top = prompt.current.saturating_sub(rows / 2).min(choices.len().saturating_sub(rows));
    let names =
        widest(choices.iter().skip(top).take(rows).map(aggro_core::Name::as_str)).min(sheet.width() / 2);
    for (y, (place, name)) in choices.iter().enumerate().skip(top).take(rows).enumerate() {
        let mut row = sheet.row(y);
        row.cut(0, names).name(0, 0, name, view.colour_of(name));
        let history = view.shown.survey.history(name);
        let team = view.scene.as_ref().ok().and_then(|scene| scene.world.named(name)?.team());
        let team = team.or(history.and_then(|history| history.team.as_ref())).map(ToString::to_string);
        let fought = history.and_then(|history| {
            let since = Clock(Seconds::from_millis(
                u64::from(history.fought.as_ref()?.start().0 / view.rate.per_second()) * 1000,
            ));
            let (damage, switches) = history.importance();
            let switches =
                if switches > 0 { format!(", {}", counted(switches, "switch")) } else { String::new() };
            Some(format!("took {}{switches}, from {since}", Figure::count(damage)))
        });
        row.put(names + 2, 0, &team.into_iter().chain(fought).collect::<Vec<_>>().join(", "), FAINT);
        if place == prompt.current {
            row.restyle(SELECTED);
        }
    }
}
