//! What is on the screen. Each panel has a file, reads the [`View`], and changes nothing.

mod actors;
mod arena;
mod blackboard;
mod chart;
mod events;
mod footer;
mod header;
pub(crate) mod help;
mod layout;
mod overview;
mod picker;
mod plot;
mod scores;
mod targets;
mod threat;
mod timeline;
pub(crate) mod tree;
mod why;

use std::ops::Range;

use aggro_core::Name;
use aggro_replayer::compare::actor_changes;
use ratatui::layout::Size;

pub(crate) use self::layout::Layout;
use crate::focus::{Panel, Pick};
use crate::keys::Question;
use crate::paint::theme::{self, ACCENT, BAD, FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, shorten};
use crate::scene::Scene;
use crate::view::View;

/// A panel's rows, and which of them is selected.
#[derive(Default)]
pub(crate) struct List {
    pub(crate) picks: Vec<Pick>,
    pub(crate) current: usize,
}

impl List {
    /// The user's pick is selected if it is among `picks`, and else the one at `usual`.
    fn new(view: &View, picks: Vec<Pick>, usual: usize) -> Self {
        let current = picks.iter().position(|pick| Some(pick) == view.pick).unwrap_or(usual);
        Self { picks, current }
    }

    /// The rows that show in `room`, with the selected one in the middle.
    fn window(&self, room: usize) -> Range<usize> {
        let top = self.current.saturating_sub(room / 2).min(self.picks.len().saturating_sub(room));
        top..self.picks.len().min(top + room)
    }

    /// Has `draw_row` draw each row that shows, `pitch` lines apart, and marks the selection if `panel` has the focus.
    fn draw(
        &self,
        view: &View,
        panel: Option<Panel>,
        sheet: &mut Sheet,
        pitch: usize,
        mut draw_row: impl FnMut(usize, &mut Sheet),
    ) {
        let window = self.window(sheet.height() / pitch);
        for (line, index) in window.clone().enumerate() {
            let mut row = sheet.part(0, line * pitch, sheet.width().saturating_sub(1), pitch);
            draw_row(index, &mut row);
            row.offer(Spot::Row(self.picks[index].clone()));
            if index == self.current && Some(view.focus) == panel {
                row.row(0).restyle(theme::SELECTED);
            }
        }
        let (right, bottom) = (sheet.width().saturating_sub(1), sheet.height().saturating_sub(1));
        if window.start > 0 {
            sheet.put(right, 0, "▲", FAINT);
        }
        if window.end < self.picks.len() {
            sheet.put(right, bottom, "▼", FAINT);
        }
    }
}

impl Panel {
    fn title(self, view: &View) -> String {
        let scene = view.scene.as_ref().ok();
        let estimated = if view.shown.estimate.result.is_some() { "Estimated threat" } else { "Threat" };
        let scores = scene.and_then(|scene| scene.situation(scene.actor()?).main_scores());
        match self {
            Self::Threat if scene.and_then(threat::scored).is_some() => "Scores".to_owned(),
            Self::Chart if scores.is_some() && view.shown.estimate.result.is_none() => {
                "Scores over time".to_owned()
            }
            Self::Chart if !view.has_threat() || chart::has_only_health(view) => {
                "Health over time".to_owned()
            }
            Self::Overview => "Overview".to_owned(),
            Self::Threat => {
                view.watched.map_or_else(|| estimated.to_owned(), |name| format!("{estimated} on {name}"))
            }
            Self::Why => match scene.and_then(|scene| scene.explanation.as_ref()?.target.as_ref()) {
                Some(target) => format!("Why {target}?"),
                None => "Why".to_owned(),
            },
            Self::Chart => format!("{estimated} over time"),
            Self::Tree => "Behaviour tree".to_owned(),
            Self::Blackboard => "Blackboard".to_owned(),
            Self::Actors => "Actors".to_owned(),
            Self::Arena => "Arena".to_owned(),
            Self::Events => events::title(view),
            Self::Timeline => "Timeline".to_owned(),
        }
    }

    /// How to read it, for the help.
    fn about(self) -> &'static str {
        match self {
            Self::Threat => threat::ABOUT,
            Self::Why => why::ABOUT,
            Self::Chart => chart::ABOUT,
            Self::Tree => tree::ABOUT,
            Self::Blackboard => blackboard::ABOUT,
            Self::Actors => actors::ABOUT,
            Self::Arena => arena::ABOUT,
            Self::Events => events::ABOUT,
            Self::Timeline => timeline::ABOUT,
            Self::Overview => overview::ABOUT,
        }
    }

    pub(crate) fn list(self, view: &View) -> List {
        let Size { width, height } = Layout::of(view).inside(self).as_size();
        match (self, view.scene) {
            (Self::Events, _) => events::list(view),
            (Self::Timeline, _) => timeline::list(view),
            (Self::Overview, _) => overview::list(view),
            (Self::Threat, Ok(scene)) => threat::list(view, scene),
            (Self::Why, Ok(scene)) => why::list(view, scene, width.into(), height.into()),
            (Self::Tree, Ok(scene)) => tree::list(view, scene, height.into()),
            (Self::Blackboard, Ok(scene)) => blackboard::list(view, scene),
            (Self::Actors, Ok(scene)) => actors::list(view, scene),
            _ => List::default(),
        }
    }

    fn draw(self, view: &View, sheet: &mut Sheet) {
        match (self, view.scene) {
            (Self::Events, _) => events::draw(view, sheet),
            (Self::Timeline, _) => timeline::draw(view, sheet),
            (Self::Overview, _) => overview::draw(view, sheet),
            (Self::Chart, _) => chart::draw(view, sheet),
            (_, Err(_)) => sheet.explain("Unknown."),
            (Self::Threat, Ok(scene)) => threat::draw(view, scene, sheet),
            (Self::Why, Ok(scene)) => why::draw(view, scene, sheet),
            (Self::Tree, Ok(scene)) => tree::draw(view, scene, sheet),
            (Self::Blackboard, Ok(scene)) => blackboard::draw(view, scene, sheet),
            (Self::Actors, Ok(scene)) => actors::draw(view, scene, sheet),
            (Self::Arena, Ok(scene)) => arena::draw(view, scene, sheet),
        }
    }
}

pub(crate) fn draw(view: &View, screen: &mut Sheet) {
    let layout = Layout::of(view);
    if layout.tiles.is_empty() {
        let Size { width, height } = layout::SMALLEST;
        screen.paragraph(
            0,
            &format!("The window is too small: {width}x{height} is the least. q quits."),
            PLAIN,
            &Default::default(),
        );
        return;
    }
    header::draw(view, &mut screen.row(0));
    header::draw_headline(view, &mut screen.within(layout.headline));
    if let (Some(area), Ok(scene)) = (layout.health, view.scene) {
        actors::draw_strip(view, scene, &mut screen.within(area));
    }
    let rules = shorten(&view.shown.overview.rules.to_string(), screen.width().saturating_sub(3));
    screen.within(layout.rules).put(3, 0, &rules, FAINT);
    layout.draw_rules(screen);
    for &(panel, tile) in &layout.tiles {
        let mut tile = screen.within(tile);
        tile.offer(Spot::Panel(panel));
        draw_title(view, panel, &mut tile.cut(1, tile.width().saturating_sub(2)));
        panel.draw(view, &mut screen.within(layout.inside(panel)));
    }
    if let Some(failure) = view.failure {
        let mut lines: Vec<_> = format!("error: {failure}").lines().map(str::to_owned).collect();
        lines.extend(
            ["", "The last good run is behind this. Save the file again, or press Esc."].map(str::to_owned),
        );
        let mut inside =
            overlay(screen, "The scenario does not run", crate::paint::widest(&lines), lines.len());
        for (y, line) in lines.iter().enumerate() {
            inside.put(0, y, line, if line.starts_with("error") { BAD.patch(STRONG) } else { PLAIN });
        }
    }
    if let Some(prompt) = view.prompt.filter(|prompt| prompt.question == Question::Actor) {
        picker::draw(view, prompt, screen);
    }
    if let Some(top) = view.help {
        help::draw(view, top, screen);
    }
    footer::draw(view, &mut screen.row(screen.height() - 1));
}

fn draw_title(view: &View, panel: Panel, rule: &mut Sheet) {
    let (number, title) = if view.focus == panel {
        (ACCENT.patch(theme::INVERSE), ACCENT.patch(theme::INVERSE))
    } else {
        (FAINT, PLAIN)
    };
    let x = rule.put(1, 0, &format!(" {} ", (panel as usize + 1) % 10), number);
    let end = rule.put(x, 0, &format!("{} ", panel.title(view)), title.patch(STRONG));
    let legend = match panel {
        Panel::Threat => threat::legend(view),
        Panel::Chart => "═ while the target".to_owned(),
        Panel::Timeline => timeline::legend(view),
        _ => String::new(),
    };
    if !legend.is_empty() && end + cells(&legend) + 3 <= rule.width() {
        rule.put_before(rule.width(), 0, &format!(" {legend} "), FAINT);
    }
}

/// Clears a framed box in the middle of the screen, above the footer, and returns its inside.
fn overlay<'s>(screen: &'s mut Sheet, title: &str, width: usize, height: usize) -> Sheet<'s> {
    let (width, height) = ((width + 4).min(screen.width()), (height + 2).min(screen.height() - 1));
    let (x, y) = ((screen.width() - width) / 2, (screen.height() - 1 - height) / 2);
    let mut frame = screen.part(x, y, width, height);
    frame.clear();
    for row in 0..height {
        let [left, middle, right] = match row {
            0 => ["┌", "─", "┐"],
            _ if row + 1 == height => ["└", "─", "┘"],
            _ => ["│", " ", "│"],
        };
        frame.put(0, row, &format!("{left}{}{right}", middle.repeat(width - 2)), PLAIN);
    }
    frame.cut(2, width - 4).put(0, 0, &format!(" {title} "), STRONG);
    screen.part(x + 2, y + 1, width - 4, height - 2)
}

/// Whether the other recording has this actor otherwise.
pub(crate) fn differs(view: &View, scene: &Scene, actor: &Name) -> bool {
    view.other_scene.is_some_and(|other| !actor_changes(&other.world, &scene.world, actor).is_empty())
}

/// Shows at the right of `row` what the other recording has, and returns the rest of the row.
fn with_other<'s>(row: &'s mut Sheet, other: Option<&str>) -> Sheet<'s> {
    let mut end = row.width();
    if let Some(other) = other {
        end = row.put_before(end, 0, format!(" ≠ {other}").trim_end(), NOTICE.patch(STRONG));
    }
    row.part(0, 0, end, usize::MAX)
}

/// Why a panel about the watched actor has nothing to show.
fn absence(view: &View) -> String {
    view.watched.map_or_else(
        || "Nobody has a threat table or a target.".to_owned(),
        |name| format!("{name} is not in the fight at this time."),
    )
}
