//! `--with`: the user's own AI, as a program.
//!
//! Only this flag can name a program to run. No file that aggro reads can, and no library of aggro's
//! starts one.

mod group;
mod program;

use std::sync::Arc;
use std::time::Duration;

use aggro_replayer::decider::Decider;

pub(crate) use self::group::{stop_all, stop_running};
use self::program::Program;
use crate::args::{flag, parse_duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// `--with` and `--timeout`.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct With {
    /// Let your own AI decide: a program that reads facts and writes decisions, as JSON Lines
    #[arg(long = "with", id = "with", value_name = "COMMAND", value_parser = CommandLine::parse)]
    command: Option<CommandLine>,
    /// How long that program may read and decide nothing before it counts as hung [default: 10]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "with")]
    timeout: Option<Duration>,
}

impl With {
    /// A command that catches interrupts itself must do so after this.
    pub(crate) fn decider(&self) -> Decider {
        self.decider_within(Duration::MAX)
    }

    /// The same, but it counts as hung after `patience` if that is shorter than its timeout.
    pub(crate) fn decider_within(&self, patience: Duration) -> Decider {
        let Some(command) = &self.command else { return Decider::default() };
        group::stop_all_on_interrupt();
        let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT).min(patience);
        Decider::Own(Arc::new(Program { words: command.words.clone(), timeout }))
    }

    pub(crate) fn is_given(&self) -> bool {
        self.command.is_some()
    }

    /// The same flags, each after a space, for a suggested command.
    pub(crate) fn flags(&self) -> impl Iterator<Item = String> {
        let command = self.command.iter().map(|command| flag("with", &command.text));
        command.chain(self.timeout.map(|timeout| flag("timeout", timeout.as_secs_f64())))
    }
}

/// A program and its arguments. There is at least one word.
#[derive(Clone)]
struct CommandLine {
    text: String,
    words: Vec<String>,
}

impl CommandLine {
    /// Splits at spaces that are not in quotes. A backslash is a character like any other, as a
    /// Windows path needs, and so is the apostrophe in a name such as O'Brien.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        for c in text.chars() {
            let starts_a_value = word.as_ref().is_none_or(|word| word.ends_with('='));
            match quote {
                Some(open) if c == open => quote = None,
                None if c == '"' || c == '\'' && starts_a_value => {
                    quote = Some(c);
                    word.get_or_insert_default();
                }
                None if c.is_ascii_whitespace() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(c),
            }
        }
        words.extend(word);
        match (quote, words.first()) {
            (Some(_), _) => Err("a quote is not closed"),
            (None, Some(program)) if !program.is_empty() => Ok(Self { text: text.to_owned(), words }),
            (None, _) => Err("expected a program and its arguments, such as \"python my_ai.py\""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CommandLine;

    #[test]
    fn a_command_splits_at_unquoted_spaces_and_keeps_its_backslashes() {
        let words = |text| CommandLine::parse(text).map(|command| command.words);
        let windows = words(r#" "C:\Program Files\ai.exe"  C:\O'Brien\a\ --name='a b' "" $HOME;x "#);
        let expected = [r"C:\Program Files\ai.exe", r"C:\O'Brien\a\", "--name=a b", "", "$HOME;x"];
        assert_eq!(windows, Ok(expected.map(str::to_owned).to_vec()));
        assert!(["", "  ", "\"\"", "ai \"x", "'ai"].iter().all(|text| words(text).is_err()));
    }
}
