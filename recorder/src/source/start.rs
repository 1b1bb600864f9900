//! A scenario's `start`: the middle of a fight, as text.
//!
//! Commands could not rebuild that exactly, with its cooldowns, its dice and its trees' places. So it is
//! the bytes of a save, compressed and in Base64.

use std::io::{self, Read, Write};

use aggro_core::{Checkpoint, Tick};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Scenario;
use super::document::Node;
use super::report::{Fault, Report};
use crate::format::envelope;

const LINE_LENGTH: usize = 100;
const MAX_BYTES: u64 = 256 << 20;

/// Writes the `[start]` table, which goes at the end of a TOML scenario.
pub fn write_start(out: &mut impl Write, start: &Checkpoint) -> io::Result<()> {
    let mut bytes = Vec::new();
    envelope::seal(start, &mut bytes);
    let time = start.world.rules().tick_rate.time_of(start.world.tick());
    writeln!(out, "\n# The fight as it was at {time} s. Do not edit this; change the values above.")?;
    writeln!(out, "[start]\nstate = '''")?;
    for line in STANDARD.encode(zstd::bulk::compress(&bytes, 0)?).as_bytes().chunks(LINE_LENGTH) {
        out.write_all(line)?;
        writeln!(out)?;
    }
    writeln!(out, "'''")
}

impl Scenario {
    /// The same scenario, going on from the `start` of `root` if that has one.
    pub(super) fn with_start(mut self, root: &Node<'_>, report: &mut Report) -> Option<Self> {
        let Some(node) = root.get("start") else { return Some(self) };
        let bytes = node.get("state").and_then(Node::spelled).and_then(decode);
        let bytes = bytes.ok_or_else(|| "its `state` is missing, cut or damaged".to_owned());
        let start: Checkpoint = match bytes.and_then(|bytes| envelope::open(&bytes)) {
            Ok(start) => start,
            Err(reason) => {
                let fault = Fault::new(node.span, format!("`start` cannot be read: {reason}"));
                return report.fail(fault.help("export the scenario from its recording again"));
            }
        };
        let (rate, first_tick) = (self.setup.rules.tick_rate, start.world.tick().after(1));
        let commands = self.scheduled.iter().map(|entry| ("a command", rate.tick_at(entry.at)));
        let expectations = self.expectations.iter().map(|entry| ("an entry of `expect`", entry.to));
        let end = self.duration.map(|_| ("the end of `duration`", self.last_tick));
        let is_early = |&(_, tick): &(&str, Tick)| tick < first_tick;
        if let Some((what, tick)) = commands.chain(expectations).chain(end).find(is_early) {
            let message = format!("{what}, at {} s, is before the fight's `start`", rate.time_of(tick));
            let help = format!("the fight starts at {} s, and its times are kept", rate.time_of(first_tick));
            return report.fail(Fault::new(node.span, message).help(help));
        }
        self.setup.start = Some(start.into());
        Some(self)
    }
}

fn decode(text: &str) -> Option<Vec<u8>> {
    let compressed = STANDARD.decode(text.split_whitespace().collect::<String>()).ok()?;
    let mut bytes = Vec::new();
    zstd::Decoder::new(compressed.as_slice()).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
