//! Writing and reading the same events, in memory.

use std::collections::BTreeMap;
use std::io::Cursor;

use aggro_core::{Event, Fight, Setup, Step};
use aggro_recorder::format::{Header, Memory, Options, Writer};
use aggro_replayer::timeline::{Item, Timeline};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::{medians, timed};
use crate::report::Target;

/// An event as the peers store it: flat, all numbers, and no larger than it must be.
#[derive(Serialize, Deserialize)]
struct Row {
    tick: u32,
    kind: u8,
    actors: [u32; 2],
    values: [i64; 3],
}

/// What a reader must find: how many events, and the sum of the threat after each change.
#[derive(Debug, Default, PartialEq)]
struct Digest(u64, i64);

impl Row {
    const THREAT: u8 = 1;

    fn of(tick: u32, event: &Event) -> Self {
        let mut ids = event.actor_ids().map(u32::from);
        let (kind, values) = match event {
            Event::Threat(change) => (
                Self::THREAT,
                [change.ledger.after, change.ledger.delta(), change.ledger.decayed]
                    .map(|it| it.thousandths()),
            ),
            Event::Damage { amount, hp, flinch, .. } => {
                (2, [*amount, hp.unwrap_or(0), flinch.is_some().into()])
            }
            Event::TreeTicked(tick) => {
                (3, [0, 1, 2].map(|mask| tick.results.blocks().next().map_or(0, |masks| masks[mask] as i64)))
            }
            _ => (0, [0; 3]),
        };
        Self { tick, kind, actors: [(); 2].map(|()| ids.next().unwrap_or(0)), values }
    }
}

impl Digest {
    fn add(&mut self, row: &Row) {
        self.0 += 1;
        self.1 += if row.kind == Row::THREAT { row.values[0] } else { 0 };
    }
}

pub fn against_peers(bench: &mut Bench) -> Result<()> {
    let scenario = Crowd::new(bench.scaled(1000), bench.scaled(100)).scenario()?;
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone())?, scenario.script());
    let steps: Vec<_> =
        (0..=scenario.last_tick().0).map(|_| fight.step(script.due(fight.next_tick())).clone()).collect();
    let rows: Vec<_> =
        steps.iter().flat_map(|step| step.events.iter().map(|event| Row::of(step.tick.0, event))).collect();
    let mut expected = Digest::default();
    rows.iter().for_each(|row| expected.add(row));

    let round_trip = |write: &dyn Fn() -> Result<Vec<u8>>, read: fn(Vec<u8>) -> Result<Digest>| {
        let (writing, bytes) = timed(write)?;
        let (reading, found) = timed(|| read(bytes))?;
        ensure!(found == expected, "read {found:?}, wrote {expected:?}");
        Ok([writing, reading])
    };
    let [our_write, our_read, mcap_write, mcap_read, json_write, json_read] =
        medians(bench.rounds(), || {
            let ours = round_trip(&|| write_aggro(scenario.setup(), &steps), read_aggro)?;
            let mcap = round_trip(&|| write_mcap(&rows), |bytes| read_mcap(&bytes))?;
            let json = round_trip(&|| write_json(&rows), |bytes| read_json(&bytes))?;
            Ok([ours[0], ours[1], mcap[0], mcap[1], json[0], json[1]])
        })?;

    let rate = |seconds: f64| format!("{:.1} M/s", rows.len() as f64 / seconds / 1e6);
    for (what, ours, mcap, json) in [
        ("Writing events", our_write, mcap_write, json_write),
        ("Reading events", our_read, mcap_read, json_read),
    ] {
        bench.report.ratio(
            what,
            &rate(ours),
            &format!("mcap with zstd: {}", rate(mcap)),
            mcap / ours,
            Target::AtLeast(5.0),
        );
        bench.report.ratio(
            what,
            &rate(ours),
            &format!("JSON Lines: {}", rate(json)),
            json / ours,
            Target::None,
        );
    }
    Ok(())
}

fn write_aggro(setup: &Setup, steps: &[Step]) -> Result<Vec<u8>> {
    let memory = Memory::default();
    let mut writer = Writer::new(memory.output(), Header::new(setup.clone()), &Options::default())?;
    steps.iter().try_for_each(|step| writer.write(step, None))?;
    writer.finish()?;
    Ok(memory.bytes())
}

fn read_aggro(bytes: Vec<u8>) -> Result<Digest> {
    let (mut cursor, mut digest) = (Timeline::from_bytes(bytes)?.cursor(..)?, Digest::default());
    while let Some(item) = cursor.next()? {
        let Item::Step(step) = item else { continue };
        digest.0 += step.events.len() as u64;
        for event in step.events {
            if let Event::Threat(change) = event {
                digest.1 += change.ledger.after.thousandths();
            }
        }
    }
    Ok(digest)
}

fn write_mcap(rows: &[Row]) -> Result<Vec<u8>> {
    let (mut bytes, mut message) = (Vec::new(), Vec::new());
    let options = mcap::WriteOptions::new().compression(Some(mcap::Compression::Zstd)).compression_level(1);
    let mut writer = options.create(Cursor::new(&mut bytes))?;
    let channel_id = writer.add_channel(0, "events", "msgpack", &BTreeMap::new())?;
    for (sequence, row) in (0..).zip(rows) {
        message.clear();
        rmp_serde::encode::write(&mut message, row)?;
        let time = row.tick.into();
        let header =
            mcap::records::MessageHeader { channel_id, sequence, log_time: time, publish_time: time };
        writer.write_to_known_channel(&header, &message)?;
    }
    writer.finish()?;
    drop(writer);
    Ok(bytes)
}

fn read_mcap(bytes: &[u8]) -> Result<Digest> {
    let mut digest = Digest::default();
    for message in mcap::MessageStream::new(bytes)? {
        digest.add(&rmp_serde::from_slice(&message?.data)?);
    }
    Ok(digest)
}

fn write_json(rows: &[Row]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for row in rows {
        serde_json::to_writer(&mut bytes, row)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn read_json(bytes: &[u8]) -> Result<Digest> {
    let mut digest = Digest::default();
    for line in std::str::from_utf8(bytes)?.lines() {
        digest.add(&serde_json::from_str(line)?);
    }
    Ok(digest)
}
