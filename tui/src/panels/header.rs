//! The top of the screen: what is shown, and the headline.

use aggro_core::Flow;
use aggro_replayer::compare::Verdict;
use aggro_replayer::describe::{Clock, SwitchSentence, counted};
use ratatui::style::Style;

use super::absence;
use crate::app::App;
use crate::keys::Way;
use crate::paint::theme::{ACCENT, BAD, FAINT, GOOD, INVERSE, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells};
use crate::scale::stamp;
use crate::scene::Scene;
use crate::tuning::Tuning;

const GAP: usize = 2;

pub(super) fn draw(app: &App, row: &mut Sheet) {
    let (rate, last) = (app.rate(), app.shown.timeline.last_tick());
    let title = match &app.other {
        Some(other) => format!("{} vs {}", app.shown.title, other.title),
        None => app.shown.title.clone(),
    };
    // Each with how much it matters: when there is no room, the least go first.
    let mut items = vec![
        (9, Some(playback(app))),
        (9, Some((stamp(rate, app.cursor), STRONG))),
        (2, Some((format!("of {}", Clock(rate.time_of(last))), FAINT))),
        (3, Some((format!("tick {}", app.cursor), FAINT))),
        (6, flow(app)),
        (4, findings(app)),
        (5, verdict(app)),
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

fn playback(app: &App) -> (String, Style) {
    let speed = app.playback.speed();
    match app.playback.way {
        Some(Way::Forward) => (format!("► {speed}x"), GOOD.patch(STRONG)),
        Some(Way::Back) => (format!("◄ {speed}x"), GOOD.patch(STRONG)),
        None if app.is_live() && app.shown.timeline.is_closed() => ("ENDED".to_owned(), PLAIN),
        None if app.is_live() => ("LIVE".to_owned(), BAD.patch(STRONG)),
        None => (format!("PAUSED {speed}x"), PLAIN),
    }
}

fn flow(app: &App) -> Option<(String, Style)> {
    let flow = app.scene.as_ref().ok()?.world.flow();
    (flow != Flow::Battle).then(|| (format!("flow: {flow}"), NOTICE))
}

fn findings(app: &App) -> Option<(String, Style)> {
    let count = app.shown.survey.findings.len();
    (count > 0).then(|| (format!("! {}", counted(count as u64, "finding")), NOTICE.patch(STRONG)))
}

fn verdict(app: &App) -> Option<(String, Style)> {
    let recording = &app.shown;
    let (text, style) = match (app.difference(), &app.comparison.result, &recording.replay.result) {
        _ if app.failure.is_some() => ("last good run", BAD),
        _ if app.tuning.as_ref().is_some_and(Tuning::is_running) => ("running…", FAINT),
        (Some((tick, _)), ..) => {
            let what = if app.other.is_some() { "≠ from" } else { "replay differs at" };
            return Some((format!("{what} {}", Clock(app.rate().time_of(tick))), NOTICE.patch(STRONG)));
        }
        (_, Some(report), _) if report.verdict() == Verdict::Same => ("no difference", GOOD),
        _ if app.comparison.is_running() => ("comparing…", FAINT),
        _ if !recording.survey.gaps.is_empty() => ("damaged", BAD),
        _ if !recording.timeline.is_closed() && app.follow => return None,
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
pub(super) fn draw_headline(app: &App, sheet: &mut Sheet) {
    let (what, why) = match &app.scene {
        Ok(scene) => headline(app, scene),
        Err(error) => ("Nothing is known of this moment".to_owned(), error.to_string()),
    };
    let mut bar = sheet.row(0);
    bar.restyle(INVERSE);
    let end = bar.put(1, 0, &what, STRONG);
    let count = app.watched.as_ref().and_then(|watched| app.shown.survey.count_switches(watched, app.cursor));
    if let Some((number, total)) = count.filter(|&(number, _)| number > 0 && app.shown.is_surveyed()) {
        let after =
            if app.scene.as_ref().is_ok_and(|scene| scene.switch().is_some()) { "" } else { "after " };
        let text = format!("{after}switch {number} of {total}");
        if end + cells(&text) + 2 * GAP < bar.width() {
            bar.put_before(bar.width() - 1, 0, &text, PLAIN);
        }
    }
    match &app.scene {
        Ok(scene) => sheet.sentence(3, 1, &why, PLAIN, &scene.palette),
        Err(_) => sheet.put(3, 1, &why, PLAIN),
    };
}

fn headline(app: &App, scene: &Scene) -> (String, String) {
    let Some(explanation) = &scene.explanation else { return (format!("  {}", absence(app)), String::new()) };
    let Some(switch) = scene.switch() else {
        return (format!("  {}", explanation.message), explanation.gist.clone());
    };
    let sentence = SwitchSentence::new(switch, &scene.world);
    let link = if switch.cause.is_some() { "because" } else { "but" };
    (format!("► {}", sentence.change()), format!("{link} {}.", sentence.reason()))
}
