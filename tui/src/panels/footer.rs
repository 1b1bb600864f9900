//! The last line: a prompt, a notice, or the keys that matter most where the focus is.

use super::Panel;
use crate::keys::{self, Action, Question, Stride, Way};
use crate::paint::theme::{ACCENT, FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells};
use crate::view::View;

const GAP: usize = 3;

pub(super) fn draw(view: &View, row: &mut Sheet) {
    if let Some(prompt) = view.prompt {
        let (label, example) = match prompt.question {
            Question::Time => ("Go to", "12.4 or 1:02.5, or #248 for a tick"),
            Question::Actor => ("Watch", "type part of a name; Up and Down select"),
            Question::Search => ("Search", "words, kind:taunt, actor:Tank"),
            Question::Filter => ("Filter", "words, kind:taunt,switch, actor:Tank, -word, or * for all"),
        };
        let x = row.put(1, 0, &format!("{label}: "), ACCENT.patch(STRONG));
        let mut tails = prompt.answer.char_indices().map(|(start, _)| &prompt.answer[start..]);
        let x = row.put(x, 0, tails.find(|tail| x + cells(tail) < row.width()).unwrap_or(""), PLAIN);
        row.cut(x, 1).offer(Spot::Caret);
        if prompt.answer.is_empty() {
            row.put(x + 2, 0, example, FAINT);
        }
    } else if let Some(notice) = view.notice {
        row.put(1, 0, notice, NOTICE.patch(STRONG));
    } else if view.is_searching {
        row.put(1, 0, &format!("Searching… {} stops.", keys::label(Action::Close)), NOTICE);
    } else {
        let mut end = row.width() + GAP - 1;
        for hint in [(Action::Quit, "quit"), (Action::Help, "help")] {
            end = end.saturating_sub(width(hint) + GAP);
            draw_hint(row, end, hint);
        }
        let mut x = 1;
        for hint in hints(view) {
            if x + width(hint) + GAP <= end {
                x = draw_hint(row, x, hint) + GAP;
            }
        }
    }
}

fn width((action, word): (Action, &str)) -> usize {
    cells(&keys::label(action)) + 1 + cells(word)
}

fn draw_hint(row: &mut Sheet, x: usize, (action, word): (Action, &str)) -> usize {
    let x = row.put(x, 0, &keys::label(action), STRONG);
    row.put(x + 1, 0, word, FAINT)
}

/// The most useful first.
fn hints(view: &View) -> Vec<(Action, &'static str)> {
    let step = |stride| Action::Step(stride, Way::Forward);
    let select = Action::Select(Way::Forward);
    if view.help.is_some() {
        return vec![(Action::Close, "close"), (select, "scroll")];
    }
    if view.focus == Panel::Overview {
        let section = (step(Stride::Switch), "section");
        return vec![(select, "select"), (Action::Cause, "go there"), section, (Action::Close, "close")];
    }
    let breakpoint = if view.breakpoint == Some(true) { "STOPS at matches" } else { "stop at matches" };
    let pressing = [
        (view.selected_ticks.is_some(), (Action::Clip, "save the selection")),
        (view.enlarged, (Action::Close, "back")),
        (view.follow && !view.is_live, (step(Stride::End), "live")),
        (view.breakpoint.is_some(), (Action::Breakpoint, breakpoint)),
        (view.breakpoint.is_some(), (step(Stride::Match), "match")),
        (view.difference.is_some(), (Action::Difference, "difference")),
        (view.other.is_some(), (Action::Swap, "swap")),
    ];
    let own: &[_] = match view.focus {
        Panel::Threat | Panel::Blackboard => &[(select, "select"), (Action::Cause, "last change")],
        Panel::Tree => &[(select, "select"), (Action::Cause, "last change"), (Action::Fold, "fold")],
        Panel::Actors => &[(select, "watch"), (Action::Ask(Question::Actor), "choose")],
        Panel::Events => &[(select, "select"), (Action::Ask(Question::Filter), "filter")],
        Panel::Chart | Panel::Timeline => &[(Action::ZoomIn, "zoom"), (Action::Ask(Question::Time), "go to")],
        Panel::Why | Panel::Arena | Panel::Overview => &[],
    };
    let is_crowded =
        view.shown.survey.histories().filter(|history| !history.targets.is_empty()).nth(1).is_some();
    let general = [
        (
            true,
            (
                Action::Play(Way::Forward),
                if view.playing.is_some() || view.is_live { "pause" } else { "play" },
            ),
        ),
        (true, (step(Stride::Switch), "switch")),
        (true, (Action::Enlarge(Panel::Overview), "overview")),
        (true, (step(Stride::Tick), "tick")),
        (view.shown.logs_no_threat(), (Action::Estimate, "estimate")),
        (!view.shown.findings.is_empty(), (step(Stride::Finding), "finding")),
        (is_crowded, (step(Stride::AnySwitch), "any enemy")),
        (own.iter().all(|&(action, _)| action != Action::Cause), (Action::Cause, "cause")),
        (true, (Action::Focus(Way::Forward), "panel")),
        (true, (Action::Enlarge(Panel::Threat), "enlarge")),
        (true, (Action::Ask(Question::Search), "search")),
    ];
    let wanted = |(wanted, hint): (bool, _)| wanted.then_some(hint);
    pressing
        .into_iter()
        .filter_map(wanted)
        .chain(own.iter().copied())
        .chain(general.into_iter().filter_map(wanted))
        .collect()
}
