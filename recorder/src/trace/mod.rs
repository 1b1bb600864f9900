//! For a game in Rust that keeps its own AI: logging a **trace**, and running the AI again on it.
//!
//! A line of a trace is a **decision** of the AI (`threat`, `switch`, `path`, `score` or `reset`) or a
//! **fact** (all others). An [`Ai`] takes facts and logs decisions, so the same code can run in the
//! game, in a test (`aggro_replayer::assert_ai_replays`) and as a harness for `--with` ([`serve`]).
//!
//! ```
//! use aggro_recorder::trace::{Ai, Fact, TraceWriter, serve};
//!
//! /// Attacks whoever hit it last.
//! struct Grudge;
//!
//! impl Ai for Grudge {
//!     fn fact(&mut self, fact: &Fact<'_>, decisions: &mut TraceWriter) {
//!         if let ("damage", Some(victim)) = (fact.kind(), fact.text("target")) {
//!             decisions.switch(victim, fact.text("source"));
//!         }
//!     }
//! }
//!
//! // A harness's `main` passes `std::io::stdin().lock()`.
//! let facts = r#"{"time": 1, "kind": "damage", "source": "Tank", "target": "Guard", "amount": 40}"#;
//! serve(Grudge, facts.as_bytes(), std::io::stdout())?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod fact;
mod writer;

use std::io::{self, BufRead, Write};

pub use self::fact::Fact;
pub use self::writer::{Line, TraceWriter};

/// A game's own AI: facts in, decisions out.
pub trait Ai {
    /// Takes the next fact, and logs whatever it decides. `decisions` has the fact's time already.
    ///
    /// A fact of the kind `think` says that the AI ran then. Ignore the kinds that you do not know.
    fn fact(&mut self, fact: &Fact<'_>, decisions: &mut TraceWriter);
}

/// Gives `ai` each line of `facts` until they end, and writes its decisions.
pub fn serve(mut ai: impl Ai, facts: impl BufRead, mut decisions: impl Write) -> io::Result<()> {
    let mut writer = TraceWriter::unsent();
    for line in facts.lines() {
        let line = line?;
        let fact = Fact::parse(&line).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        writer.set_logged_time(fact.logged_time());
        ai.fact(&fact, &mut writer);
        writer.send_to(&mut decisions)?;
    }
    decisions.flush()
}
