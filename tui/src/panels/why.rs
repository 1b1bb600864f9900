//! The explanation of the watched actor's target and tree, with its findings and its differences.

use aggro_replayer::compare::{Change, actor_changes};
use aggro_replayer::describe::Clock;
use aggro_replayer::diagnose::Footing;
use ratatui::style::Style;

use super::{List, Pick, absence, header};
use crate::paint::theme::{FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells, wrap};
use crate::scene::Scene;
use crate::view::View;

pub(super) const ABOUT: &str = "What `aggro why` says of the watched actor at the cursor, after any finding (!) \
    of `aggro check` and any difference (≠). Enter goes to the event that tipped its last switch.";

/// How many of a dead actor's last blows are shown.
const RECAP_ROWS: usize = 6;

struct Line {
    bullet: &'static str,
    text: String,
    style: Style,
}

/// Each line that can be at the top.
pub(super) fn list(view: &View, scene: &Scene, width: usize, height: usize) -> List {
    scrolling(view, lines(view, scene, width).len(), height)
}

fn scrolling(view: &View, lines: usize, height: usize) -> List {
    List::new(view, (0..=lines.saturating_sub(height)).map(Pick::Line).collect(), 0)
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let lines = lines(view, scene, sheet.width());
    let top = scrolling(view, lines.len(), sheet.height()).current;
    for (y, line) in lines.iter().skip(top).take(sheet.height()).enumerate() {
        sheet.put(0, y, line.bullet, if line.style == PLAIN { FAINT } else { line.style.patch(STRONG) });
        if line.style == PLAIN {
            sheet.sentence(2, y, &line.text, PLAIN, &scene.palette);
        } else {
            sheet.put(2, y, &line.text, line.style);
        }
    }
    if top + sheet.height() < lines.len() {
        sheet.put_before(sheet.width(), sheet.height().saturating_sub(1), "▼", FAINT);
    }
}

/// Whether `text` fits on a line below the headline.
fn fits(view: &View, text: &str) -> bool {
    cells(text) + 3 <= view.size.width.into()
}

fn lines(view: &View, scene: &Scene, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut say = |bullet, text: &str, style| {
        let bullets = std::iter::once(bullet).chain(std::iter::repeat(""));
        lines.extend(
            wrap(text, width.saturating_sub(3)).into_iter().zip(bullets).map(|(text, bullet)| Line {
                bullet,
                text,
                style,
            }),
        );
    };
    if let Some((_, difference)) = view.difference.filter(|&(tick, _)| tick == view.cursor) {
        let found = view.compared.map_or("a replay", |[_, found]| &found.title);
        // Where a setting was changed, that and its outcome say more than the first number that differs.
        let text = match view.comparison.result.as_ref().filter(|report| !report.settings().is_empty()) {
            Some(report) => format!("In {found}, {} The first difference is on this tick.", report.gist()),
            None => format!("First difference, in {found}: {difference}."),
        };
        say("≠", &text, NOTICE);
    }
    let Some(explanation) = &scene.explanation else {
        say("", &absence(view), FAINT);
        return lines;
    };
    let findings = view.shown.findings.iter();
    let findings = findings.filter(|found| {
        (found.tick..=found.end_tick).contains(&view.cursor) && found.actor == explanation.actor
    });
    let findings: Vec<_> = findings.collect();
    for finding in &findings {
        say("!", &format!("{}: {}", finding.code, finding.message), NOTICE);
    }
    if let Some(recording) = view.other
        && let Some(other) = view.other_scene.and_then(|scene| scene.explanation.as_ref())
        && other.target != explanation.target
    {
        say("≠", &format!("In {}: {}", recording.title, other.message), NOTICE);
    }
    // What the headline has said is not said again, unless the headline had no room for it.
    let (bar, said) = header::headline(view, scene);
    if let Some(death) = header::death(view, scene) {
        let message =
            Some(&death.message).filter(|message| !(bar.ends_with(*message) && fits(view, message)));
        message.into_iter().chain(&death.reason).for_each(|text| say("·", text, PLAIN));
        death.last_blows(RECAP_ROWS).iter().for_each(|blow| say("", blow, FAINT));
    }
    view.lost_cast.iter().for_each(|lost| say("·", &lost.message, PLAIN));
    let said = said.split_once(' ').map(|(_, rest)| rest).filter(|_| fits(view, &said));
    let news = explanation.reasons.iter().filter(|reason| said.is_none_or(|said| !reason.ends_with(said)));
    news.for_each(|reason| say("·", reason, PLAIN));
    let choices = explanation.scores.iter().filter(|choice| choice.message != explanation.gist);
    choices.for_each(|choice| say("·", &choice.message, PLAIN));
    for actor in
        scene.actor().into_iter().flat_map(|actor| [Some(actor), scene.situation(actor).target()]).flatten()
    {
        let auras = scene.situation(actor).auras_in_brief();
        if !auras.is_empty() {
            say("·", &format!("{} has {auras}.", actor.name()), PLAIN);
        }
    }
    let estimate = scene.table.iter().filter(|table| table.estimated).flat_map(|table| &table.standings);
    for expected in estimate.filter(|standing| standing.status == Footing::Target) {
        let agreement = if Some(&expected.source) == explanation.target.as_ref() { " too" } else { "" };
        say("·", &format!("By aggro's rules, the estimate expects {}{agreement}.", expected.source), PLAIN);
    }
    explanation.pick.iter().for_each(|pick| say("·", &pick.message, PLAIN));
    if let Some(tree) = &explanation.tree {
        say("·", &tree.message, PLAIN);
        tree.turned_away.iter().for_each(|branch| say("", &branch.to_string(), FAINT));
    }
    for standing in &explanation.contenders {
        standing
            .auras
            .iter()
            .for_each(|sentence| say("·", &format!("{}: {sentence}", standing.source), PLAIN));
    }
    // The line below the headline has the rules, unless it had no room.
    let rules =
        Some(&view.shown.overview.rules).filter(|rules| !rules.are_all_declared()).map(ToString::to_string);
    rules.iter().filter(|rules| !fits(view, rules)).for_each(|rules| say("·", rules, FAINT));
    findings.iter().for_each(|finding| say("!", &finding.remedy, NOTICE));
    if let Some(other) = view.other_scene {
        let changes = actor_changes(&other.world, &scene.world, &explanation.actor);
        // The tree's panel marks each node.
        for Change { field, expected, found, .. } in changes.iter().filter(|change| change.field != "nodes") {
            say("≠", &format!("{field} is {found} here, and {expected} there."), NOTICE);
        }
    } else if let Some(other) = view.other {
        say("≠", &format!("{} has no {}.", other.title, Clock(explanation.time)), NOTICE);
    }
    lines
}
