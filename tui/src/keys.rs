//! The one table of keys, which drives dispatch, the footer, the help page and the manual.

use crate::focus::Panel;

/// A direction in time, or in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Back,
    Forward,
}

/// What the cursor can step by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Tick,
    Second,
    Event,
    Switch,
    AnySwitch,
    Path,
    Finding,
    Match,
    Bookmark,
    End,
}

/// What a prompt asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Time,
    Actor,
    Search,
    Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Play(Way),
    Step(Stride, Way),
    Slower,
    Faster,
    ZoomIn,
    ZoomOut,
    Ask(Question),
    Focus(Way),
    Enlarge(Panel),
    Select(Way),
    Cause,
    Return,
    Fold,
    Difference,
    Swap,
    Estimate,
    Breakpoint,
    Bookmark,
    Copy,
    Anchor,
    Clip,
    Help,
    Mouse,
    Close,
    Quit,
}

/// A row of the table.
pub(crate) struct Binding {
    /// A key for each action, then any alternatives in the same order. Where there is a choice the
    /// first is no letter, since a Pinyin input method captures letters.
    keys: &'static [&'static str],
    actions: &'static [Action],
    pub(crate) help: &'static str,
}

const fn bind(keys: &'static [&'static str], actions: &'static [Action], help: &'static str) -> Binding {
    Binding { keys, actions, help }
}

macro_rules! both_ways {
    ($stride:ident) => {
        &[Action::Step(Stride::$stride, Way::Back), Action::Step(Stride::$stride, Way::Forward)]
    };
}

const ENLARGE: [Action; Panel::ALL.len()] = {
    let (mut actions, mut place) = ([Action::Close; Panel::ALL.len()], 0);
    while place < actions.len() {
        actions[place] = Action::Enlarge(Panel::ALL[place]);
        place += 1;
    }
    actions
};

/// The bindings, under their headings.
pub(crate) const GROUPS: [(&str, &[Binding]); 4] =
    [("Time", TIME), ("Inspect", INSPECT), ("Find", FIND), ("General", GENERAL)];

const TIME: &[Binding] = &[
    bind(&["Space"], &[Action::Play(Way::Forward)], "play or pause"),
    bind(&["r"], &[Action::Play(Way::Back)], "play backwards or pause"),
    bind(&["-", "+", "_", "="], &[Action::Slower, Action::Faster], "slower/faster: 0.25x to 8x"),
    bind(&["Left", "Right", "h", "l"], both_ways!(Tick), "one tick"),
    bind(&["Shift+Left", "Shift+Right", "H", "L"], both_ways!(Second), "one second"),
    bind(&["Ctrl+Left", "Ctrl+Right", ",", "."], both_ways!(Event), "event in the log"),
    bind(&["PgUp", "PgDn", "[", "]"], both_ways!(Switch), "switch of target"),
    bind(&["{", "}"], both_ways!(AnySwitch), "switch by anyone"),
    bind(&["<", ">"], both_ways!(Path), "change of path"),
    bind(&["(", ")"], both_ways!(Finding), "finding"),
    bind(&["Home", "End"], both_ways!(End), "start/end, or the live edge"),
    bind(&[":", "g"], &[Action::Ask(Question::Time)], "go to a time or a tick"),
    bind(&["z", "Z"], &[Action::ZoomIn, Action::ZoomOut], "zoom time in/out"),
];

const INSPECT: &[Binding] = &[
    bind(&["0", "O"], &[Action::Enlarge(Panel::Overview)], "overview of the whole fight"),
    bind(&["Tab", "Shift+Tab"], &[Action::Focus(Way::Forward), Action::Focus(Way::Back)], "focus a panel"),
    bind(&["1", "2", "3", "4", "5", "6", "7", "8", "9"], &ENLARGE, "enlarge a panel, and back"),
    bind(
        &["Up", "Down", "k", "j"],
        &[Action::Select(Way::Back), Action::Select(Way::Forward)],
        "select a row",
    ),
    bind(&["Enter"], &[Action::Cause], "go to the cause or last change"),
    bind(&["Backspace"], &[Action::Return], "return from a jump"),
    bind(&["o"], &[Action::Fold], "fold or unfold a tree node"),
    bind(&["@", "a"], &[Action::Ask(Question::Actor)], "choose an actor to watch"),
    bind(&["d"], &[Action::Difference], "go to the first difference"),
    bind(&["x"], &[Action::Swap], "swap the two recordings"),
    bind(&["e"], &[Action::Estimate], "estimate a trace's threat"),
];

const FIND: &[Binding] = &[
    bind(&["/"], &[Action::Ask(Question::Search)], "search the events"),
    // Most Unix terminals send Shift+F3 as a cursor report, so the footer must not offer it.
    bind(&["N", "n", "Shift+F3", "F3"], both_ways!(Match), "match"),
    bind(&["F9", "s"], &[Action::Breakpoint], "stop playback at matches"),
    bind(&["F4", "f"], &[Action::Ask(Question::Filter)], "filter the log"),
    bind(&["*", "m"], &[Action::Bookmark], "set or clear a bookmark"),
    bind(&["B", "b"], both_ways!(Bookmark), "bookmark"),
    bind(&["c"], &[Action::Copy], "copy the explanation"),
    bind(&["v"], &[Action::Anchor], "begin or clear a selection"),
    bind(&["w"], &[Action::Clip], "save the selection as a clip"),
];

const GENERAL: &[Binding] = &[
    bind(&["?", "F1"], &[Action::Help], "help"),
    bind(&["F2"], &[Action::Mouse], "free the mouse, to select text"),
    bind(&["Esc"], &[Action::Close], "close, cancel or clear"),
    bind(&["q", "Ctrl+C"], &[Action::Quit], "quit"),
];

pub(crate) fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.into_iter().flat_map(|(_, bindings)| bindings)
}

/// The character on the key with which a Chinese or Japanese input method types this one.
pub(crate) fn as_on_the_key(typed: char) -> char {
    match typed {
        // The full-width forms are in the order of ASCII.
        '！'..='～' => char::from(b'!' + (u32::from(typed) - u32::from('！')) as u8),
        '。' => '.',
        '、' => '/',
        '【' | '「' => '[',
        '】' | '」' => ']',
        '《' => '<',
        '》' => '>',
        _ => typed,
    }
}

/// What the key of this name does.
pub(crate) fn action(key: &str) -> Option<Action> {
    let key: String = key.chars().map(as_on_the_key).collect();
    let mut pairs = bindings().flat_map(|binding| binding.keys.iter().zip(binding.actions.iter().cycle()));
    pairs.find(|&(&name, _)| name == key).map(|(_, &action)| action)
}

/// The first keys of the row that has `action`, as short as they can be written.
pub(crate) fn label(action: Action) -> String {
    let binding = bindings().find(|binding| binding.actions.contains(&action));
    let first = binding.and_then(|binding| binding.choices().next());
    first.unwrap_or_default().replace(" to ", "-").replace(" Shift+Tab", "").replace(' ', "/")
}

impl Binding {
    /// Its keys as people read them: `Left Right`, then `h l`.
    pub(crate) fn choices(&self) -> impl Iterator<Item = String> {
        self.keys.chunks(self.actions.len()).map(|keys| match keys {
            [first, _, .., last] => format!("{first} to {last}"),
            keys => keys.join(" "),
        })
    }

    /// Its help, which says so where its keys go both ways to something.
    pub(crate) fn describe(&self) -> String {
        match self.actions {
            [Action::Step(Stride::Tick | Stride::Second, _), _] => format!("back/forward {}", self.help),
            [Action::Step(stride, _), _] if *stride != Stride::End => format!("previous/next {}", self.help),
            _ => self.help.to_owned(),
        }
    }
}

/// The table in Markdown, as the manual has it.
pub(crate) fn manual() -> String {
    let mut table = String::from("| | Keys | Action |\n|---|---|---|\n");
    for (heading, bindings) in GROUPS {
        for (place, binding) in bindings.iter().enumerate() {
            let keys: Vec<_> = binding.choices().map(|keys| format!("`{keys}`")).collect();
            let heading = if place == 0 { format!(" **{heading}** ") } else { " ".to_owned() };
            table += &format!("|{heading}| {} | {} |\n", keys.join(" or "), binding.describe());
        }
    }
    table
}

/// The name of every key that does something.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    bindings().flat_map(|binding| binding.keys).copied()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_key_has_two_meanings_and_no_choice_is_partial() {
        assert_eq!(names().collect::<BTreeSet<_>>().len(), names().count());
        assert!(bindings().all(|binding| binding.keys.len().is_multiple_of(binding.actions.len())));
    }
}
