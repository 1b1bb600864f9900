//! What is on the screen. Each panel has a file, reads the [`App`], and changes nothing.

mod actors;
mod arena;
mod blackboard;
mod chart;
mod events;
mod footer;
mod header;
pub(crate) mod help;
mod layout;
mod targets;
mod threat;
mod timeline;
pub(crate) mod tree;
mod why;

use std::ops::Range;

use aggro_core::tree::NodeId;
use aggro_core::{Name, Tick};
use aggro_replayer::compare::actor_changes;
use ratatui::layout::Size;

pub(crate) use self::layout::Layout;
use crate::app::App;
use crate::paint::theme::{self, ACCENT, BAD, FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells};
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Threat,
    Why,
    Chart,
    Tree,
    Blackboard,
    Actors,
    Arena,
    Events,
    Timeline,
}

/// A row that can be selected, known by what it shows so that it stays selected as time moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Source(Name),
    Line(usize),
    Node(NodeId),
    Key(String),
    Actor(Name),
    /// Its tick, and its place among that tick's events.
    Event(Tick, usize),
}

/// A panel's rows, and which of them is selected.
#[derive(Default)]
pub(crate) struct List {
    pub(crate) picks: Vec<Pick>,
    pub(crate) current: usize,
}

impl List {
    /// The user's pick is selected if it is among `picks`, and else the one at `usual`.
    fn new(app: &App, picks: Vec<Pick>, usual: usize) -> Self {
        let current = picks.iter().position(|pick| Some(pick) == app.pick.as_ref()).unwrap_or(usual);
        Self { picks, current }
    }

    /// The rows that show in `room`, with the selected one in the middle.
    fn window(&self, room: usize) -> Range<usize> {
        let top = self.current.saturating_sub(room / 2).min(self.picks.len().saturating_sub(room));
        top..self.picks.len().min(top + room)
    }

    /// Has `draw_row` draw each row that shows, `pitch` lines apart, and marks the selection.
    fn draw(
        &self,
        app: &App,
        panel: Panel,
        sheet: &mut Sheet,
        pitch: usize,
        mut draw_row: impl FnMut(usize, &mut Sheet),
    ) {
        let window = self.window(sheet.height() / pitch);
        for (line, index) in window.clone().enumerate() {
            let mut row = sheet.part(0, line * pitch, sheet.width().saturating_sub(1), pitch);
            draw_row(index, &mut row);
            row.offer(Spot::Row(self.picks[index].clone()));
            if index == self.current && app.focus == panel {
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
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 9] = {
        use Panel::{Actors, Arena, Blackboard, Chart, Events, Threat, Timeline, Tree, Why};
        [Threat, Why, Chart, Tree, Blackboard, Actors, Arena, Events, Timeline]
    };

    fn title(self, app: &App) -> String {
        let scene = app.scene.as_ref().ok();
        let estimated = if app.shown.estimate.result.is_some() { "Estimated threat" } else { "Threat" };
        match self {
            Self::Threat => app
                .watched
                .as_ref()
                .map_or_else(|| estimated.to_owned(), |name| format!("{estimated} on {name}")),
            Self::Why => match scene.and_then(|scene| scene.explanation.as_ref()?.target.as_ref()) {
                Some(target) => format!("Why {target}?"),
                None => "Why".to_owned(),
            },
            Self::Chart => format!("{estimated} over time"),
            Self::Tree => "Behaviour tree".to_owned(),
            Self::Blackboard => "Blackboard".to_owned(),
            Self::Actors => "Actors".to_owned(),
            Self::Arena => "Arena".to_owned(),
            Self::Events => events::title(app),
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
        }
    }

    pub(crate) fn list(self, app: &App) -> List {
        let Size { width, height } = Layout::of(app).inside(self).as_size();
        match (self, &app.scene) {
            (Self::Events, _) => events::list(app),
            (Self::Timeline, _) => timeline::list(app),
            (Self::Threat, Ok(scene)) => threat::list(app, scene),
            (Self::Why, Ok(scene)) => why::list(app, scene, width.into(), height.into()),
            (Self::Tree, Ok(scene)) => tree::list(app, scene, height.into()),
            (Self::Blackboard, Ok(scene)) => blackboard::list(app, scene),
            (Self::Actors, Ok(scene)) => actors::list(app, scene),
            _ => List::default(),
        }
    }

    fn draw(self, app: &App, sheet: &mut Sheet) {
        match (self, &app.scene) {
            (Self::Events, _) => events::draw(app, sheet),
            (Self::Timeline, _) => timeline::draw(app, sheet),
            (Self::Chart, _) => chart::draw(app, sheet),
            (_, Err(_)) => sheet.explain("Unknown."),
            (Self::Threat, Ok(scene)) => threat::draw(app, scene, sheet),
            (Self::Why, Ok(scene)) => why::draw(app, scene, sheet),
            (Self::Tree, Ok(scene)) => tree::draw(app, scene, sheet),
            (Self::Blackboard, Ok(scene)) => blackboard::draw(app, scene, sheet),
            (Self::Actors, Ok(scene)) => actors::draw(app, scene, sheet),
            (Self::Arena, Ok(scene)) => arena::draw(scene, sheet),
        }
    }
}

pub(crate) fn draw(app: &App, screen: &mut Sheet) {
    let layout = Layout::of(app);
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
    header::draw(app, &mut screen.row(0));
    header::draw_headline(app, &mut screen.within(layout.headline));
    if let (Some(area), Ok(scene)) = (layout.health, &app.scene) {
        actors::draw_strip(app, scene, &mut screen.within(area));
    }
    layout.draw_rules(screen);
    for &(panel, tile) in &layout.tiles {
        let mut tile = screen.within(tile);
        tile.offer(Spot::Panel(panel));
        draw_title(app, panel, &mut tile.cut(1, tile.width().saturating_sub(2)));
        panel.draw(app, &mut screen.within(layout.inside(panel)));
    }
    if let Some(failure) = &app.failure {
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
    if let Some(top) = app.help {
        help::draw(app, top, screen);
    }
    footer::draw(app, &mut screen.row(screen.height() - 1));
}

fn draw_title(app: &App, panel: Panel, rule: &mut Sheet) {
    let (number, title) = if app.focus == panel {
        (ACCENT.patch(theme::INVERSE), ACCENT.patch(theme::INVERSE))
    } else {
        (FAINT, PLAIN)
    };
    let x = rule.put(1, 0, &format!(" {} ", panel as usize + 1), number);
    let end = rule.put(x, 0, &format!("{} ", panel.title(app)), title.patch(STRONG));
    let legend = match panel {
        Panel::Threat => threat::legend(app),
        Panel::Chart => "═ while the target".to_owned(),
        Panel::Timeline => timeline::legend(app),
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
pub(crate) fn differs(app: &App, scene: &Scene, actor: &Name) -> bool {
    app.other_scene.as_ref().is_some_and(|other| !actor_changes(&other.world, &scene.world, actor).is_empty())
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
fn absence(app: &App) -> String {
    app.watched.as_ref().map_or_else(
        || "Nobody has a threat table or a target.".to_owned(),
        |name| format!("{name} is not in the fight at this time."),
    )
}
