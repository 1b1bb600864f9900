//! What keys and the mouse do.

use aggro_replayer::describe::Clock;
use aggro_replayer::shell::argument;
use ratatui::layout::Position;

use super::App;
use crate::focus::{Panel, Pick};
use crate::keys::{self, Action, Stride, Way};
use crate::paint::Spot;
use crate::panels::{self, Layout};
use crate::work::Fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// By its name in the table of keys, or the character that it types.
    Key(String),
    Mouse(Pointer, Position),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointer {
    Press,
    Drag,
    Wheel(Way),
}

/// What only a terminal can do.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Quit,
    Copy(String),
    CaptureMouse,
    ReleaseMouse,
}

impl App {
    pub(crate) fn take(&mut self, input: &Input) -> Option<Request> {
        (self.notice, self.opening) = (None, None);
        let outcome = match input {
            Input::Key(key) if self.prompt.is_some() && key != "Ctrl+C" => self.type_in(key).map(|()| None),
            Input::Key(key) => keys::action(key).map_or(Ok(None), |action| self.act(action)),
            Input::Mouse(pointer, position) => {
                self.point(*pointer, *position);
                Ok(None)
            }
        };
        outcome.unwrap_or_else(|fault| {
            self.notice = Some(fault.to_string());
            None
        })
    }

    fn act(&mut self, action: Action) -> Result<Option<Request>, Fault> {
        if self.help.is_some() && action != Action::Quit {
            self.act_in_help(action);
            return Ok(None);
        }
        // A search that is under way would move the cursor again when it ends.
        let was_searching = self.is_searching();
        if matches!(
            action,
            Action::Play(_) | Action::Step(..) | Action::Cause | Action::Return | Action::Close
        ) {
            self.travel.job.cancel();
        }
        if matches!(action, Action::Play(_) | Action::Difference)
            || matches!(action, Action::Step(stride, _) if stride != Stride::Switch)
        {
            self.leave_overview();
        }
        match action {
            Action::Quit => return Ok(Some(Request::Quit)),
            Action::Copy => return self.copy().map(Some),
            Action::Mouse => return Ok(Some(self.toggle_mouse())),
            Action::Step(Stride::Switch, way) if self.focus == Panel::Overview => self.select_section(way),
            Action::Cause if self.focus == Panel::Overview => self.go_to_entry(),
            Action::Enlarge(Panel::Overview) | Action::Close | Action::Focus(_)
                if self.focus == Panel::Overview =>
            {
                self.leave_overview();
            }
            Action::Play(way) => self.play(way),
            Action::Step(stride, way) => self.stride(stride, way)?,
            Action::Slower => self.playback.slow_down(),
            Action::Faster => self.playback.speed_up(),
            Action::ZoomIn => self.zoom_to(self.window().span() / 2),
            Action::ZoomOut => self.zoom_to(self.window().span().saturating_mul(2)),
            Action::Ask(question) => self.ask(question),
            Action::Focus(way) => self.move_focus(way),
            Action::Enlarge(panel) => {
                self.enlarged = !(self.enlarged && self.focus == panel);
                self.focus = panel;
            }
            Action::Select(way) => self.select(way),
            Action::Cause => self.go_to_cause()?,
            Action::Return => self.go_back()?,
            Action::Fold => self.fold()?,
            Action::Difference => self.go_to_difference()?,
            Action::Swap => self.swap()?,
            Action::Estimate => self.toggle_estimate()?,
            Action::Breakpoint => {
                self.search.as_ref().ok_or("Playback stops at matches of a search. Press / to start one.")?;
                self.playback.breakpoint = !self.playback.breakpoint;
            }
            Action::Anchor => self.toggle_selection(),
            Action::Clip => self.save_clip()?,
            Action::Bookmark => self.toggle_bookmark()?,
            Action::Help => self.help = Some(0),
            Action::Close if was_searching => {}
            Action::Close => self.close(),
        }
        Ok(None)
    }

    /// The help scrolls, and any other key closes it.
    fn act_in_help(&mut self, action: Action) {
        let (lines, way) = match action {
            Action::Select(way) => (1, way),
            Action::Step(Stride::Switch, way) => (10, way),
            _ => return self.help = None,
        };
        let most = panels::help::hidden_lines(&self.view());
        self.help = self
            .help
            .map(|top| if way == Way::Back { top.saturating_sub(lines) } else { (top + lines).min(most) });
    }

    /// Undoes one thing: whichever is most in the way.
    fn close(&mut self) {
        if self.failure.is_some() {
            self.failure = None;
        } else if self.anchor.is_some() {
            self.anchor = None;
        } else if self.enlarged {
            self.enlarged = false;
        } else if self.search.is_some() {
            (self.search, self.playback.breakpoint) = (None, false);
        } else if self.filter.is_some() {
            self.filter = None;
        } else {
            (self.focus, self.pick) = (Panel::Why, None);
        }
    }

    fn move_focus(&mut self, way: Way) {
        let panels = if self.enlarged { Panel::ALL.to_vec() } else { Layout::of(&self.view()).panels() };
        let step = if way == Way::Forward { 1 } else { panels.len().saturating_sub(1) };
        let next = panels
            .iter()
            .position(|&panel| panel == self.focus)
            .map_or(0, |place| (place + step) % panels.len());
        self.focus = panels.get(next).copied().unwrap_or(self.focus);
    }

    /// The selected row of the panel that has the focus.
    pub(super) fn selection(&mut self) -> Option<Pick> {
        self.read_scenes();
        let list = self.focus.list(&self.view());
        list.picks.get(list.current).cloned()
    }

    fn select(&mut self, way: Way) {
        self.read_scenes();
        let list = self.focus.list(&self.view());
        let place = if way == Way::Back { list.current.saturating_sub(1) } else { list.current + 1 };
        if let Some(pick) = list.picks.get(place).or(list.picks.last()) {
            self.choose(pick.clone());
        }
    }

    fn choose(&mut self, pick: Pick) {
        match &pick {
            Pick::Actor(name) => self.watched = Some(name.clone()),
            Pick::Event(tick, _) => {
                self.playback.way = None;
                self.move_to(*tick);
            }
            _ => {}
        }
        self.pick = Some(pick);
    }

    fn fold(&mut self) -> Result<(), Fault> {
        let Some(Pick::Node(node)) = self.selection() else {
            return Err("Select a node of the tree first.".into());
        };
        let (key, folded) =
            panels::tree::fold_of(&self.view(), node).ok_or("That node has nothing below it.")?;
        self.folds.insert(key, !folded);
        self.pick = Some(Pick::Node(key.1));
        Ok(())
    }

    fn toggle_bookmark(&mut self) -> Result<(), Fault> {
        self.bookmarks.toggle(self.cursor, self.rate(), self.watched.as_ref())?;
        let is_set = self.bookmarks.iter(self.rate()).any(|(tick, _)| tick == self.cursor);
        let until = if is_set && !self.bookmarks.are_saved() { " until the viewer closes" } else { "" };
        self.notice = Some(format!("Bookmark {}{until}.", if is_set { "set" } else { "cleared" }));
        Ok(())
    }

    fn copy(&mut self) -> Result<Request, Fault> {
        self.read_scenes();
        let explanation = self.scene.as_ref().ok().and_then(|scene| scene.explanation.as_ref());
        let explanation = explanation.ok_or("There is no explanation to copy.")?;
        let path = self.tuning.as_ref().map(|tuning| tuning.scenario.path()).or(self.shown.timeline.path());
        let command = path.map(|path| {
            let (path, actor) = (argument(&path.to_string_lossy()), argument(&explanation.actor));
            let flags = self.shown.timeline.flags();
            format!("\naggro view {path}{flags} --actor {actor} --at {}\n", Clock(explanation.time))
        });
        let text = format!("{explanation}{}", command.unwrap_or_default());
        self.notice = Some("Sent to the clipboard, if the terminal allows that.".to_owned());
        Ok(Request::Copy(text))
    }

    fn toggle_estimate(&mut self) -> Result<(), Fault> {
        if !self.shown.logs_no_threat() {
            return Err("Threat is estimated only for a trace that logs none.".into());
        }
        self.shown.estimate_chosen = Some(!self.shown.wants_estimate());
        Ok(())
    }

    fn toggle_mouse(&mut self) -> Request {
        self.has_mouse = !self.has_mouse;
        let (request, holder) = if self.has_mouse {
            (Request::CaptureMouse, "viewer")
        } else {
            (Request::ReleaseMouse, "terminal")
        };
        self.notice = Some(format!("The {holder} has the mouse."));
        request
    }

    fn point(&mut self, pointer: Pointer, position: Position) {
        if self.help.is_some() {
            return self.act_in_help(if let Pointer::Wheel(way) = pointer {
                Action::Select(way)
            } else {
                Action::Close
            });
        }
        let under: Vec<_> = self.spots.iter().filter(|(area, _)| area.contains(position)).cloned().collect();
        if pointer == Pointer::Press {
            self.drag = None;
        }
        for (area, spot) in under {
            match (pointer, spot) {
                (Pointer::Press, Spot::Panel(panel)) => self.focus = panel,
                (Pointer::Press, Spot::Row(pick)) => self.choose(pick),
                (Pointer::Press, Spot::Time(scale)) => {
                    self.jump_to(self.cursor);
                    self.drag = Some((area.x, scale));
                }
                (Pointer::Wheel(way), Spot::Panel(Panel::Chart | Panel::Timeline)) => {
                    self.step((self.window().span() / 100).max(1), way);
                }
                (Pointer::Wheel(way), Spot::Panel(panel)) => {
                    self.focus = panel;
                    self.select(way);
                }
                _ => {}
            }
        }
        if let (Pointer::Press | Pointer::Drag, Some((left, scale))) = (pointer, self.drag) {
            self.move_to(scale.tick_at(position.x.saturating_sub(left).into()));
        }
    }
}
