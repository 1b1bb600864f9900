//! One file per command. Each has its `Args`, whose doc comment is its help, and its `run`.

mod check;
mod clip;
mod completions;
mod demo;
mod diff;
mod export;
mod fit;
mod hunt;
mod import;
mod info;
mod new;
mod record;
mod recover;
mod replay;
mod schema;
mod shrink;
mod state;
mod stats;
mod summary;
mod test;
mod tree;
mod view;
mod whatif;
mod why;

use anyhow::Result;

use crate::Answer;

/// The commands, under the headings that `aggro --help` gives them.
macro_rules! commands {
    ($($heading:literal: $($variant:ident($module:ident)),+;)+) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($($variant($module::Args),)+)+
        }

        impl Command {
            pub(crate) const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($module)),+])),+];

            pub(crate) fn run(&self) -> Result<Answer> {
                match self {
                    $($(Self::$variant(args) => $module::run(args),)+)+
                }
            }
        }
    };
}

commands! {
    "Make a recording": Demo(demo), New(new), Record(record), Import(import);
    "See what happened": View(view), Summary(summary), Why(why), State(state), Stats(stats);
    "Find faults": Check(check), Fit(fit), Hunt(hunt), Shrink(shrink);
    "Test a change": Test(test), Replay(replay), Diff(diff), Whatif(whatif);
    "Share and repair files": Export(export), Clip(clip), Info(info), Recover(recover);
    "Set up your tools": Tree(tree), Schema(schema), Completions(completions);
}
