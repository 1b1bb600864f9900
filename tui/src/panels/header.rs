//! The top of the screen: what is shown, and the headline.

use aggro_core::Flow;
use aggro_replayer::compare::Verdict;
use aggro_replayer::describe::{Clock, SwitchSentence, counted};
use aggro_replayer::diagnose::Death;
use aggro_replayer::survey::Incident;
use ratatui::style::Style;

use super::absence;
use crate::keys::Way;
use crate::paint::theme::{ACCENT, BAD, FAINT, GOOD, INVERSE, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells, shorten};
use crate::scale::stamp;
use crate::scene::Scene;
use crate::view::View;

const GAP: usize = 2;

pub(super) fn draw(view: &View, row: &mut Sheet) {
    let (rate, last) = (view.rate, view.shown.timeline.last_tick());
    let title = match view.other {
        Some(other) => format!("{} vs {}", view.shown.title, other.title),
        None => view.shown.title.clone(),
    };
    // Each with how much it matters: when there is no room, the least go first.
    let mut items = vec![
        (9, Some(playback(view))),
        (9, Some((stamp(rate, view.cursor), STRONG))),
        (2, Some((format!("of {}", Clock(rate.time_of(last))), FAINT))),
        (3, Some((format!("tick {}", view.cursor), FAINT))),
        (6, flow(view)),
        (4, findings(view)),
        (5, verdict(view)),
    ];
    items.retain(|(_, item)| item.is_some());
    let name = row.put(1, 0, "aggro", ACCENT.patch(STRONG)) + GAP;
    let room = row.width().saturating_sub(name + cells(&title).min(row.width() / 4));
    while items.iter().flat_map(|(_, item)| item).map(|(text, _)| cells(text) + GAP).sum::<usize>() >= room
        && let Some(least) = (0..items.len()).min_by_key(|&place| items[place].0).filter(|_| items.len() > 1)
    {
        items.remove(least);
    }
    let mut end = row.width() - 1;
    for (text, style) in items.into_iter().rev().filter_map(|(_, item)| item) {
        end = row.put_before(end, 0, &text, style).saturating_sub(GAP);
    }
    row.cut(name, end.saturating_sub(name)).put(0, 0, &title, PLAIN);
}

fn playback(view: &View) -> (String, Style) {
    let speed = view.speed;
    match view.playing {
        Some(Way::Forward) => (format!("► {speed}x"), GOOD.patch(STRONG)),
        Some(Way::Back) => (format!("◄ {speed}x"), GOOD.patch(STRONG)),
        None if view.is_live && view.shown.timeline.is_closed() => ("ENDED".to_owned(), PLAIN),
        None if view.is_live => ("LIVE".to_owned(), BAD.patch(STRONG)),
        None => (format!("PAUSED {speed}x"), PLAIN),
    }
}

fn flow(view: &View) -> Option<(String, Style)> {
    let flow = view.scene.as_ref().ok()?.world.flow();
    (flow != Flow::Battle).then(|| (format!("flow: {flow}"), NOTICE))
}

fn findings(view: &View) -> Option<(String, Style)> {
    let count = view.shown.findings.len();
    (count > 0).then(|| (format!("! {}", counted(count as u64, "finding")), NOTICE.patch(STRONG)))
}

fn verdict(view: &View) -> Option<(String, Style)> {
    let recording = view.shown;
    let (text, style) = match (view.difference, &view.comparison.result, &recording.replay.result) {
        _ if view.failure.is_some() => ("last good run", BAD),
        _ if view.is_rerunning => ("running…", FAINT),
        (Some((tick, _)), ..) => {
            let what = if view.other.is_some() { "≠ from" } else { "replay differs at" };
            return Some((format!("{what} {}", Clock(view.rate.time_of(tick))), NOTICE.patch(STRONG)));
        }
        (_, Some(report), _) if report.verdict() == Verdict::Same => ("no difference", GOOD),
        _ if view.comparison.is_running() => ("comparing…", FAINT),
        _ if !recording.gaps.is_empty() => ("damaged", BAD),
        _ if !recording.timeline.is_closed() && view.follow => return None,
        _ if !recording.timeline.is_closed() => ("cut or unfinished", NOTICE),
        (_, Some(_), _) => ("cannot tell", NOTICE),
        _ if recording.is_trace() => ("imported trace", FAINT),
        (_, _, Some(report)) if report.verdict() == Verdict::Same => ("replay matches", GOOD),
        (_, _, None) if recording.timeline.obstacle().is_none() => ("replaying…", FAINT),
        _ => ("cannot replay", NOTICE),
    };
    Some((text.to_owned(), style))
}

/// A bar that says what the watched actor does, and below it a line that says why.
pub(super) fn draw_headline(view: &View, sheet: &mut Sheet) {
    let (what, why) = match view.scene {
        Ok(scene) => headline(view, scene),
        Err(error) => ("Nothing is known of this moment".to_owned(), error.to_string()),
    };
    let mut bar = sheet.row(0);
    bar.restyle(INVERSE);
    let end = bar.put(1, 0, &what, STRONG);
    let count = view.history.filter(|_| !view.shown.survey.is_thinned()).map(|history| {
        let so_far = history.incidents.until(view.cursor).iter();
        (so_far.filter(|(_, incident)| *incident == Incident::Switch).count(), history.switch_count())
    });
    if let Some((number, total)) = count.filter(|&(number, _)| number > 0 && view.shown.is_surveyed()) {
        let after =
            if view.scene.as_ref().is_ok_and(|scene| scene.switch().is_some()) { "" } else { "after " };
        let text = format!("{after}switch {number} of {total}");
        if end + cells(&text) + 2 * GAP < bar.width() {
            bar.put_before(bar.width() - 1, 0, &text, PLAIN);
        }
    }
    let why = shorten(&why, sheet.width().saturating_sub(3));
    match view.scene {
        Ok(scene) => sheet.sentence(3, 1, &why, PLAIN, &scene.palette),
        Err(_) => sheet.put(3, 1, &why, PLAIN),
    };
}

/// The watched actor's death, while it is dead.
pub(super) fn death<'v>(view: &View<'v>, scene: &Scene) -> Option<&'v Death> {
    let dead = scene.actor().filter(|actor| actor.is_dead())?;
    view.shown.overview.death(dead.name(), dead.life_changed())
}

/// What the bar says, and what the line below it says.
pub(super) fn headline(view: &View, scene: &Scene) -> (String, String) {
    let Some(explanation) = &scene.explanation else {
        return (format!("  {}", absence(view)), String::new());
    };
    let Some(switch) = scene.switch() else {
        let message = death(view, scene).map_or(&explanation.message, |death| &death.message);
        return (format!("  {message}"), explanation.gist.clone());
    };
    let sentence = SwitchSentence::new(switch, &scene.world);
    let link = if switch.cause.is_some() { "because" } else { "but" };
    (format!("► {}", sentence.change()), format!("{link} {}.", sentence.reason()))
}
