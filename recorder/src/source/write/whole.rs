//! A whole scenario as text, with its repeats and its expectations.

use std::io::{self, Write};

use aggro_core::Seconds;

use super::expect::expectation;
use super::{ScenarioWriter, Table, list, number};
use crate::source::script::Chance;
use crate::source::{Scenario, Scheduled};

impl Scenario {
    /// TOML that reads as this scenario. It holds its trees and its config.
    #[doc(hidden)]
    pub fn to_toml(&self) -> String {
        let text = self.write_to(Vec::new()).unwrap_or_else(|_| unreachable!("memory can be written"));
        String::from_utf8_lossy(&text).into_owned()
    }

    fn write_to(&self, mut out: Vec<u8>) -> io::Result<Vec<u8>> {
        for (key, text) in self.setup.rules.declared.iter().flat_map(|own_ai| own_ai.entries()) {
            writeln!(out, "{key} = {}", if key == "selector" { format!("{text:?}") } else { text })?;
        }
        let mut writer = ScenarioWriter::new(out, &self.setup)?;
        for entry in &self.scheduled {
            writer.timed_command(times(entry).0, &entry.command)?;
        }
        let rate = self.setup.rules.tick_rate;
        let expected = self.expectations.iter().map(|entry| expectation(entry, rate, self.last_tick));
        writer.finish_with(self.duration(), expected.collect())
    }
}

fn times(entry: &Scheduled) -> Table<'static> {
    let Scheduled { at, every, until, dice: Chance { at_up_to, every_up_to, chance }, command: _ } = *entry;
    let rolled =
        |low: Seconds, high: Option<Seconds>| high.map_or(number(low), |high| list([low, high].map(number)));
    let mut table = Table::default();
    table.put("at", rolled(at, at_up_to));
    table.put_some("every", every.map(|every| rolled(every, every_up_to)));
    table.put_some("until", until.map(number));
    table.put_some("chance", chance.map(number));
    table
}
