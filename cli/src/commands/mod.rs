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

macro_rules! commands {
    ($($variant:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($variant($module::Args),)+
        }

        impl Command {
            pub(crate) fn run(&self) -> Result<Answer> {
                match self {
                    $(Self::$variant(args) => $module::run(args),)+
                }
            }
        }
    };
}

commands! {
    Demo => demo,
    New => new,
    Record => record,
    Import => import,
    View => view,
    Summary => summary,
    State => state,
    Why => why,
    Check => check,
    Fit => fit,
    Stats => stats,
    Info => info,
    Export => export,
    Clip => clip,
    Replay => replay,
    Diff => diff,
    Whatif => whatif,
    Test => test,
    Hunt => hunt,
    Shrink => shrink,
    Tree => tree,
    Recover => recover,
    Schema => schema,
    Completions => completions,
}
