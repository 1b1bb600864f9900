//! A threat table as a game would write it, in 32-bit floats, with a switch for each of several bugs.

use std::collections::BTreeMap;

use aggro_recorder::trace::{Ai, Fact, TraceWriter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bug {
    NoMargin,
    MarginTooLarge,
    NoDecay,
    KeepsHidden,
    KeepsDistant,
    KeepsDead,
    OldestTauntWins,
    TauntNeverEnds,
    HealThreatDoubled,
    ThreatSurvivesDeath,
    CrashesOnATransferToAStranger,
}

#[derive(Default)]
struct Body {
    position: [f32; 2],
    hidden: bool,
    dead: bool,
}

#[derive(Default)]
struct Table {
    /// Longest on the table first.
    threat: Vec<(String, f32)>,
    /// Each taunter, its bonus and its end, oldest first.
    taunts: Vec<(String, f32, f64)>,
    target: Option<String>,
    logged: BTreeMap<String, f32>,
}

#[derive(Default)]
pub(crate) struct Game {
    bug: Option<Bug>,
    bodies: BTreeMap<String, Body>,
    tables: BTreeMap<String, Table>,
    decayed_at: f64,
}

impl Table {
    fn regular(&self, source: &str) -> Option<f32> {
        self.threat.iter().find(|(name, _)| name == source).map(|&(_, threat)| threat)
    }

    fn total(&self, source: &str) -> f32 {
        let bonus = self.taunts.iter().find(|(name, ..)| name == source).map_or(0.0, |&(_, bonus, _)| bonus);
        self.regular(source).unwrap_or(0.0) + bonus
    }

    fn add(&mut self, source: &str, amount: f32) {
        match self.threat.iter_mut().find(|(name, _)| name == source) {
            Some((_, threat)) => *threat += amount,
            None => self.threat.push((source.to_owned(), amount)),
        }
    }

    fn drop(&mut self, source: &str) {
        self.threat.retain(|(name, _)| name != source);
        self.taunts.retain(|(name, ..)| name != source);
    }

    fn log(&mut self, owner: &str, out: &mut TraceWriter, least_change: f32) {
        let names: Vec<_> =
            self.threat.iter().map(|(name, _)| name).chain(self.logged.keys()).cloned().collect();
        for name in names {
            let (now, before) = (self.total(&name), self.logged.get(&name).copied().unwrap_or(0.0));
            if (now - before).abs() > least_change || (now == 0.0 && before != 0.0) {
                out.threat(owner, &name, now);
                self.logged.insert(name, now);
            }
        }
    }
}

impl Game {
    pub(crate) fn with(bug: Option<Bug>) -> Self {
        Self { bug, ..Self::default() }
    }

    fn has(&self, bug: Bug) -> bool {
        self.bug == Some(bug)
    }

    fn pass_time(&mut self, now: f64) {
        let decay = if self.has(Bug::NoDecay) { 0.0 } else { 4.0 * (now - self.decayed_at) as f32 };
        let taunts_end = !self.has(Bug::TauntNeverEnds);
        self.decayed_at = now;
        for Table { threat, taunts, .. } in self.tables.values_mut() {
            taunts.retain(|&(.., until)| !taunts_end || now < until - 1e-6);
            threat.iter_mut().for_each(|(_, threat)| *threat = (*threat - decay).max(0.0));
            threat.retain(|(name, threat)| {
                *threat > 0.01 || taunts.iter().any(|(taunter, ..)| taunter == name)
            });
        }
    }

    fn hear(&mut self, fact: &Fact<'_>) -> Option<()> {
        let (source, target, actor) = (fact.text("source"), fact.text("target"), fact.text("actor"));
        let amount = fact.number("amount").unwrap_or(0.0) as f32;
        match fact.kind() {
            "spawn" => {
                self.bodies
                    .insert(actor.clone()?, Body { position: fact.get("position")?, ..Body::default() });
                fact.get::<bool>("owner")?;
                self.tables.insert(actor?, Table::default());
            }
            "damage" => self.tables.get_mut(&target?)?.add(&source?, amount),
            "control" => self.tables.get_mut(&target?)?.add(&source?, 80.0),
            "heal" => {
                let (healer, healed) = (source?, target?);
                let gain = amount * if self.has(Bug::HealThreatDoubled) { 1.0 } else { 0.5 };
                let listing = self.tables.values_mut().filter(|table| table.regular(&healed).is_some());
                listing.for_each(|table| table.add(&healer, gain));
            }
            "taunt" => {
                let (taunter, table) = (source?, self.tables.get_mut(&target?)?);
                table.add(&taunter, 0.0);
                let bonus = (10_000.0 - table.regular(&taunter)?).max(0.0);
                table.taunts.retain(|(name, ..)| *name != taunter);
                table.taunts.push((taunter, bonus, fact.time() + fact.number("duration")?));
            }
            "transfer" => self.transfer(&source?, &target?, fact.number("share")? as f32),
            "hide" | "reveal" => self.bodies.get_mut(&actor?)?.hidden = fact.kind() == "hide",
            "place" => self.bodies.get_mut(&actor?)?.position = fact.get("position")?,
            "death" => {
                let actor = actor?;
                self.bodies.get_mut(&actor)?.dead = true;
                self.tables.remove(&actor);
                if !self.has(Bug::ThreatSurvivesDeath) && !self.has(Bug::KeepsDead) {
                    self.tables.values_mut().for_each(|table| table.drop(&actor));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn transfer(&mut self, from: &str, to: &str, share: f32) {
        let crashes = self.has(Bug::CrashesOnATransferToAStranger);
        for table in self.tables.values_mut() {
            let Some(moved) = table.regular(from).map(|threat| threat * share) else { continue };
            assert!(!crashes || table.regular(to).is_some(), "{to} is not on the table");
            table.add(from, -moved);
            table.add(to, moved);
        }
    }

    fn choose(&self, owner: &str, table: &mut Table) -> Option<String> {
        let is_far = |name: &str| {
            let ([x, y], [home_x, home_y]) = (self.bodies[name].position, self.bodies[owner].position);
            (x - home_x).hypot(y - home_y) > 35.0 && !self.has(Bug::KeepsDistant)
        };
        let forgotten: Vec<_> =
            table.threat.iter().map(|(name, _)| name.clone()).filter(|name| is_far(name)).collect();
        forgotten.iter().for_each(|name| table.drop(name));
        let held = table.target.clone();
        let is_valid = |name: &str| {
            let (body, is_held) = (&self.bodies[name], held.as_deref() == Some(name));
            (!body.hidden || is_held && self.has(Bug::KeepsHidden))
                && (!body.dead || self.has(Bug::KeepsDead))
        };
        table.taunts.retain(|(name, ..)| is_valid(name));
        let taunt = if self.has(Bug::OldestTauntWins) { table.taunts.first() } else { table.taunts.last() };
        if let Some((taunter, ..)) = taunt {
            return Some(taunter.clone());
        }
        let valid = || table.threat.iter().filter(|(name, threat)| is_valid(name) && *threat > 0.01);
        let best = valid().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let margin = match self.bug {
            Some(Bug::NoMargin) => 0.0,
            Some(Bug::MarginTooLarge) => 50.0,
            _ => 25.0,
        };
        let keeps = |(name, threat): &&(String, f32)| {
            held.as_ref() == Some(name) && (best.1 < threat + margin || best.1 == *threat)
        };
        Some(valid().find(keeps).unwrap_or(best).0.clone())
    }
}

impl Ai for Game {
    fn fact(&mut self, fact: &Fact<'_>, out: &mut TraceWriter) {
        self.pass_time(fact.time());
        self.hear(fact);
        let mut tables = std::mem::take(&mut self.tables);
        for (owner, table) in &mut tables {
            let target =
                if fact.kind() == "think" { self.choose(owner, table) } else { table.target.clone() };
            // Decay is logged about once a second, and every value at a switch.
            let is_quiet = fact.kind() == "think" && target == table.target;
            table.log(owner, out, if is_quiet { 3.9 } else { 0.0 });
            if target != table.target {
                out.switch(owner, target.as_ref());
                table.target = target;
            }
        }
        self.tables = tables;
    }
}
