//! The terminal's events, as the viewer's input.

use std::sync::mpsc::Sender;

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;

use super::Signal;
use crate::app::{Input, Pointer};
use crate::keys::{self, Way};

/// Sends them on until the viewer closes or the terminal fails.
pub(super) fn forward(sender: &Sender<Signal>) {
    loop {
        let signal = match event::read() {
            // Its size is left to the next frame: Windows gives that of the buffer, not the window.
            Ok(Event::Resize(..)) => Some(Signal::Redraw),
            Ok(Event::Key(key)) => key_name(key).map(Input::Key).map(Signal::Input),
            Ok(Event::Mouse(mouse)) => pointer(mouse.kind)
                .map(|pointer| Signal::Input(Input::Mouse(pointer, Position::new(mouse.column, mouse.row)))),
            Ok(_) => None,
            Err(error) => return drop(sender.send(Signal::Failed(error))),
        };
        if signal.is_some_and(|signal| sender.send(signal).is_err()) {
            return;
        }
    }
}

fn pointer(kind: MouseEventKind) -> Option<Pointer> {
    match kind {
        MouseEventKind::Down(MouseButton::Left) => Some(Pointer::Press),
        MouseEventKind::Drag(MouseButton::Left) => Some(Pointer::Drag),
        MouseEventKind::ScrollUp => Some(Pointer::Wheel(Way::Back)),
        MouseEventKind::ScrollDown => Some(Pointer::Wheel(Way::Forward)),
        _ => None,
    }
}

/// Its name in the table of keys. Windows reports releases too, which have none.
fn key_name(key: KeyEvent) -> Option<String> {
    // Windows reports AltGr, with which many keyboards type brackets, as Ctrl and Alt.
    let control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let name = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('h') if control => return Some("Backspace".to_owned()),
        KeyCode::Char('j') if control => return Some("Enter".to_owned()),
        KeyCode::Char(letter) if control => return Some(format!("Ctrl+{}", letter.to_ascii_uppercase())),
        KeyCode::Char(' ') => return Some("Space".to_owned()),
        KeyCode::Char(typed) => return Some(typed.to_string()),
        KeyCode::BackTab => return Some("Shift+Tab".to_owned()),
        KeyCode::F(number) => &format!("F{number}"),
        KeyCode::Left => "Left",
        KeyCode::Right => "Right",
        KeyCode::Up => "Up",
        KeyCode::Down => "Down",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Tab => "Tab",
        KeyCode::Enter => "Enter",
        KeyCode::Backspace => "Backspace",
        KeyCode::Esc => "Esc",
        _ => return None,
    };
    let shift = if key.modifiers.contains(KeyModifiers::SHIFT) { "Shift+" } else { "" };
    let chord = format!("{}{name}", if control { "Ctrl+" } else { shift });
    // Only Windows tells of a Shift that is still down on Backspace or Enter.
    Some(if keys::action(&chord).is_some() { chord } else { name.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_as_windows_reports_them() {
        let (shift, control, alt) = (KeyModifiers::SHIFT, KeyModifiers::CONTROL, KeyModifiers::ALT);
        for (code, modifiers, name) in [
            (KeyCode::Char('['), control | alt, "["),
            (KeyCode::Char('N'), shift, "N"),
            (KeyCode::Char('?'), shift, "?"),
            (KeyCode::Char('c'), control, "Ctrl+C"),
            (KeyCode::Char('守'), KeyModifiers::NONE, "守"),
            (KeyCode::BackTab, shift, "Shift+Tab"),
            (KeyCode::Left, shift, "Shift+Left"),
            (KeyCode::Backspace, shift, "Backspace"),
            (KeyCode::Enter, shift, "Enter"),
        ] {
            let kinds = [KeyEventKind::Press, KeyEventKind::Repeat, KeyEventKind::Release];
            let names = kinds.map(|kind| key_name(KeyEvent::new_with_kind(code, modifiers, kind)));
            assert_eq!(names.each_ref().map(Option::as_deref), [Some(name), Some(name), None]);
        }
    }
}
