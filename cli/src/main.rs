//! The `aggro` command: arguments, printing and exit status.

mod args;
mod batch;
mod commands;
mod harness;
mod input;
mod interrupt;
mod output;
mod runs;

use std::io;
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{CommandFactory, FromArgMatches, Parser};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const AFTER_HELP: &str = "\
Examples:
  aggro demo
  aggro new fight.toml
  aggro record fight.toml -o fight.aggro
  aggro why fight.aggro --actor Guard --at 12.4

Exit status:
  0  yes
  1  no: a difference, a finding or a failed expectation
  2  cannot tell: bad usage or input

`aggro help COMMAND` explains one command.";

/// A flight recorder for combat AI: record a fight, replay it, and see why each target was chosen
#[derive(Parser)]
#[command(name = "aggro", bin_name = "aggro", version, styles = STYLES, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// What a command found. Its number is the exit status; of several answers, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Yes = 0,
    No = 1,
    CannotTell = 2,
}

/// The command line. An actor's name may start with a hyphen, as Unity's negative ids do.
fn command_line() -> clap::Command {
    let names_an_actor = |arg: &clap::Arg| matches!(arg.get_long(), Some("actor" | "not"));
    let cli = Cli::command().mut_subcommands(|command| {
        command.mut_args(|arg| if names_an_actor(&arg) { arg.allow_hyphen_values(true) } else { arg })
    });
    let template = grouped_help(&cli);
    cli.help_template(template)
}

/// The template of `aggro --help`. clap has headings for flags, but none for commands.
fn grouped_help(cli: &clap::Command) -> String {
    let (header, literal) = (STYLES.get_header(), STYLES.get_literal());
    let width = cli.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or_default();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in commands::Command::GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    format!("{template}\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&command_line().get_matches()).unwrap_or_else(|error| error.exit());
    let answer = cli.command.run().unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Answer::Yes;
        }
        output::error(&error);
        Answer::CannotTell
    });
    harness::stop_all();
    ExitCode::from(answer as u8)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let from_json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
        cause.downcast_ref::<io::Error>().map(io::Error::kind).or_else(from_json)
            == Some(io::ErrorKind::BrokenPipe)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_lists_every_command_once_on_a_line_of_80_columns() {
        let help = command_line().render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            let lines: Vec<_> = help.lines().filter(|line| line.starts_with(&start)).collect();
            assert!(matches!(lines[..], [line] if line.len() <= 80), "{start}: {lines:?}");
        }
    }

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let lines = help.lines().filter(|line| line.starts_with("  "));
            let stages = lines.flat_map(|line| line.split(['|', '>'])).map(str::trim);
            let examples: Vec<_> = stages.filter(|stage| stage.starts_with("aggro ")).collect();
            assert!(!examples.is_empty(), "{}", command.get_name());
            for example in examples {
                let parsed = Cli::command().try_get_matches_from(example.split(' '));
                let parsed = parsed.unwrap_or_else(|error| panic!("{example}: {error}"));
                assert_eq!(parsed.subcommand_name(), Some(command.get_name()));
            }
        }
    }

    #[test]
    fn a_flag_has_one_form_in_every_command() {
        let (cli, mut forms) = (Cli::command(), std::collections::HashMap::new());
        for flag in cli.get_subcommands().flat_map(clap::Command::get_arguments) {
            let (Some(name), form) = (flag.get_long(), (flag.get_short(), flag.get_value_names())) else {
                continue;
            };
            assert_eq!(*forms.entry(name).or_insert(form), form, "--{name}");
        }
    }
}
