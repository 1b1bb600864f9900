//! Playing against an AI.
//!
//! The fight runs under aggro's own rules while it is invented. So the player knows who the target is
//! and how much threat takes it, and aims at what breaks AIs: ties, values at a margin or a range,
//! overlapping taunts, and a target that dies or hides.

use aggro_core::world::Presence;
use aggro_core::{Action, Actor, Command, Fight, Flow, Milli, Name, Position, Seconds, TickRate};
use aggro_recorder::source::{Scenario, Scheduled, Script};

use super::{Dice, Fact, HuntError};

/// Invents all the commands of `stage`, and its duration.
pub(super) fn play(
    stage: Scenario,
    facts: &[Fact],
    is_own: bool,
    dice: &mut Dice,
) -> Result<Scenario, HuntError> {
    let mut player = Player::new(stage, facts, is_own, dice)?;
    for _ in 0..player.dice.pick([1, 2, 2, 3]) {
        player.act(Fact::Damage);
        player.pause();
    }
    for _ in 0..player.dice.pick([1, 2, 4, 6, 10]) {
        player.act_at_random();
        player.pause();
    }
    // The end is long enough for a taunt to run out, and for a fault to be seen to last.
    let taunt = player.fight.setup().rules.threat.taunt_duration;
    let end = player.now().nanos()
        + taunt.min(LONGEST_WAIT).nanos()
        + millis(player.dice.pick([3000, 7000])).nanos();
    player.scenario.set_duration(Seconds::from_nanos(end));
    Ok(player.scenario)
}

/// Adds a few facts at random moments of `scenario`.
pub(super) fn interfere(
    scenario: Scenario,
    facts: &[Fact],
    is_own: bool,
    dice: &mut Dice,
) -> Result<Scenario, HuntError> {
    let (duration, last_tick) = (scenario.duration(), scenario.last_tick());
    let mut player = Player::new(scenario, facts, is_own, dice)?;
    let mut moments: Vec<_> =
        (0..player.dice.pick([2, 4, 8])).map(|_| player.dice.below(last_tick.0 as usize)).collect();
    moments.sort_unstable();
    for moment in moments {
        player.wait_ticks((moment as u32).saturating_sub(player.fight.next_tick().0));
        player.act_at_random();
    }
    player.scenario.commands_mut().retain(|entry| entry.at() <= duration);
    Ok(player.scenario)
}

const LONGEST_WAIT: Seconds = Seconds::from_millis(60_000);

const fn millis(millis: u64) -> Seconds {
    Seconds::from_millis(millis)
}

struct Player<'a> {
    scenario: Scenario,
    fight: Fight,
    script: Script,
    /// The kinds that the game knows.
    known: &'a [Fact],
    /// Those of this fight. With few kinds in a fight, each comes often enough to meet the others.
    favoured: Vec<Fact>,
    /// A game's own AI gets each fact only in its plainest form.
    is_own: bool,
    dice: &'a mut Dice,
}

/// An owner, and an enemy of it that the next fact is about.
struct Pair {
    owner: Name,
    enemy: Name,
}

impl<'a> Player<'a> {
    fn new(
        scenario: Scenario,
        known: &'a [Fact],
        is_own: bool,
        dice: &'a mut Dice,
    ) -> Result<Self, HuntError> {
        let mut favoured: Vec<_> =
            (0..dice.pick([1, 2, 3, 8])).filter_map(|_| dice.choose(known).copied()).collect();
        favoured.push(Fact::Damage);
        let mut fight = Fight::new(scenario.setup().clone())?;
        let mut script = scenario.script();
        fight.step(script.due(fight.next_tick()));
        let mut player = Self { scenario, fight, script, known, favoured, is_own, dice };
        player.wait(millis(1000).min(player.scenario.duration()).max(millis(1)));
        Ok(player)
    }

    fn rate(&self) -> TickRate {
        self.fight.setup().rules.tick_rate
    }

    fn now(&self) -> Seconds {
        self.rate().time_of(self.fight.next_tick())
    }

    fn wait_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.fight.step(self.script.due(self.fight.next_tick()));
        }
    }

    fn wait(&mut self, time: Seconds) {
        self.wait_ticks(self.rate().ticks_in(time.min(LONGEST_WAIT)));
    }

    /// Waits for no time, a tick, a moment, or until about when a taunt would end.
    fn pause(&mut self) {
        let taunt = self.rate().ticks_in(self.fight.setup().rules.threat.taunt_duration.min(LONGEST_WAIT));
        let second = self.rate().per_second();
        let about_a_taunt = (taunt + self.dice.pick([0, 1, 2])).saturating_sub(1);
        let ticks =
            self.dice.pick([0, 1, second / 2, second, second, second, 2 * second, about_a_taunt, 7 * second]);
        self.wait_ticks(ticks);
    }

    fn schedule(&mut self, entry: Scheduled) {
        self.script.add(entry.clone());
        self.scenario.commands_mut().push(entry);
    }

    fn give(&mut self, command: Command) {
        self.schedule(Scheduled::new(self.now(), command));
    }

    /// Half of the time it takes a fact back after a while, if the game knows how.
    fn perhaps_undo(&mut self, fact: Fact, command: Command) -> bool {
        let undoes = self.known.contains(&fact) && self.dice.one_in(2);
        if undoes {
            self.wait_ticks(1);
            self.pause();
            self.give(command);
        }
        undoes
    }

    /// The enemy is most often the owner's target if `on_target`, and else most often is not.
    fn pair(&mut self, on_target: bool) -> Option<Pair> {
        let world = self.fight.world();
        let active = || world.actors().iter().filter(|actor| actor.is_active());
        let has_player =
            |owner: &&Actor| active().any(|other| !other.is_owner() && other.is_hostile_to(owner));
        let owners = || active().filter(|actor| actor.is_owner());
        let owner = self.dice.choose(owners().filter(has_player)).or_else(|| self.dice.choose(owners()))?;
        let enemies = || active().filter(|other| other.is_hostile_to(owner));
        let is_wanted = |enemy: &&Actor| (owner.target() == Some(enemy.id())) == on_target;
        let wanted = self.dice.choose(enemies().filter(is_wanted)).filter(|_| !self.dice.one_in(4));
        let enemy = wanted.or_else(|| self.dice.choose(enemies()))?;
        Some(Pair { owner: owner.name().clone(), enemy: enemy.name().clone() })
    }

    fn ally_of(&mut self, name: &Name) -> Option<Name> {
        let world = self.fight.world();
        let actor = world.named(name)?;
        let is_ally =
            |other: &&Actor| other.is_active() && other.id() != actor.id() && other.is_friendly_to(actor);
        self.dice.choose(world.actors().iter().filter(is_ally)).map(|ally| ally.name().clone())
    }

    fn act_at_random(&mut self) {
        let fact = self.favoured[self.dice.below(self.favoured.len())];
        self.act(fact);
    }

    /// None if the fight has nobody that the fact could be about.
    fn act(&mut self, fact: Fact) -> Option<()> {
        let is_gain = matches!(fact, Fact::Damage | Fact::Taunt | Fact::Control | Fact::AddThreat);
        let pair = self.pair(!is_gain).filter(|_| self.known.contains(&fact))?;
        let Pair { owner, enemy } = &pair;
        let on_owner = |action| Command::new(enemy, action).on(owner);
        match fact {
            Fact::Damage => self.damage(&pair),
            Fact::Heal => self.heal(&pair)?,
            Fact::Taunt => self.taunt(&pair),
            Fact::Control => {
                let duration = millis(self.dice.pick([0, 500, 2000]));
                self.give(on_owner(Action::Control { duration }));
            }
            Fact::Transfer => {
                let (ally, share) =
                    (self.ally_of(enemy)?, Milli::from_thousandths(self.dice.pick([300, 500, 1000])));
                self.give(Command::new(enemy, Action::Transfer { share }).on(ally));
            }
            Fact::Hide | Fact::Reveal => self.hide(&pair),
            Fact::Place => self.place(&pair)?,
            Fact::Death | Fact::Spawn | Fact::Despawn => self.end_life(fact, &pair)?,
            Fact::Leave | Fact::Join if self.known.contains(&Fact::Leave) => {
                self.give(Command::new(enemy, Action::Leave));
                self.perhaps_undo(Fact::Join, Command::new(enemy, Action::Join));
            }
            Fact::Leave | Fact::Join => {}
            Fact::AddThreat => {
                let amount = Milli::whole(self.dice.pick([25, 500, -25, -500]));
                let duration = self.dice.one_in(2).then_some(millis(2000));
                self.give(on_owner(Action::Threat { amount, duration }));
            }
            Fact::ScaleThreat => {
                let factor = Milli::from_thousandths(self.dice.pick([0, 500, 2000]));
                self.give(on_owner(Action::ScaleThreat { factor }));
            }
            Fact::Wipe => self.give(Command::new(owner, Action::Wipe)),
            Fact::Aura | Fact::Dispel => self.aura(&pair)?,
            Fact::Flow => {
                let flow = self.dice.pick([Flow::Paused, Flow::Result]);
                self.give(Command::anonymous(Action::Flow(flow)));
                self.pause();
                self.give(Command::anonymous(Action::Flow(Flow::Battle)));
            }
        }
        Some(())
    }

    fn damage(&mut self, pair: &Pair) {
        let blow = |enemy: &Name, amount| Command::new(enemy, Action::damage(amount)).on(&pair.owner);
        if let Some(rival) = self.ally_of(&pair.enemy).filter(|_| self.dice.one_in(8)) {
            // Two who strike in turn, and so keep passing each other.
            let (amount, every) = (self.dice.pick([20, 100]), self.dice.pick([500, 1000]));
            let until = Seconds::from_nanos(self.now().nanos() + millis(5000).nanos());
            self.give(blow(&pair.enemy, amount / 2));
            for enemy in [&rival, &pair.enemy] {
                self.wait(millis(every / 2));
                let mut entry = Scheduled::new(self.now(), blow(enemy, amount));
                entry.set_repeat(Some(millis(every)), Some(until));
                self.schedule(entry);
            }
            return;
        }
        let aimed = self.blow_near_the_margin(pair).filter(|_| !self.dice.one_in(4));
        let amount = aimed.unwrap_or_else(|| self.dice.pick([10, 50, 100, 100, 100, 110, 200, 500]));
        self.give(blow(&pair.enemy, amount));
    }

    /// Damage that leaves the enemy level with the target, or near the threat that takes the target.
    fn blow_near_the_margin(&mut self, pair: &Pair) -> Option<i64> {
        let world = self.fight.world();
        let (owner, enemy) = (world.named(&pair.owner)?, world.named(&pair.enemy)?);
        let contenders = world.contenders(owner);
        let of = |id| contenders.iter().find(|contender| contender.source.id() == id);
        let (held, own) = (of(owner.target()?)?.entry.threat().thousandths(), of(enemy.id()));
        let usual = held + owner.settings().switch_threshold.thousandths();
        let mark = own.and_then(|own| own.mark).map_or(usual, Milli::thousandths);
        let margin = (mark - held).max(10_000);
        let past_mark =
            self.dice.pick([-margin, -margin / 2, -1000, 0, 1000, margin / 4, margin / 2, 2 * margin]);
        let lacking = mark + past_mark - own.map_or(0, |own| own.entry.threat().thousandths());
        let per_point = owner.settings().damage_factor.times(enemy.spec().threat_factor).thousandths();
        (lacking + per_point - 1).checked_div(per_point).filter(|amount| (1..100_000).contains(amount))
    }

    /// Only points that are restored count, so the owner strikes first.
    fn heal(&mut self, Pair { owner, enemy }: &Pair) -> Option<()> {
        let (healer, amount) = (self.ally_of(enemy)?, self.dice.pick([50, 200, 1000]));
        self.give(Command::new(owner, Action::damage(amount)).on(enemy));
        self.give(Command::new(healer, Action::heal(amount)).on(enemy));
        Some(())
    }

    fn taunt(&mut self, Pair { owner, enemy }: &Pair) {
        let rival = self.ally_of(enemy).filter(|_| self.dice.one_in(2));
        for taunter in [enemy].into_iter().chain(&rival) {
            let duration = self.dice.pick([None, None, Some(millis(1000)), Some(millis(5000))]);
            self.give(Command::new(taunter, Action::Taunt { duration }).on(owner));
            let time = millis(self.dice.pick([0, 500, 1000]));
            self.wait(time);
        }
    }

    fn hide(&mut self, Pair { owner, enemy }: &Pair) {
        let from_one = !self.is_own && self.dice.one_in(3);
        let command = |action| {
            let command = Command::new(enemy, action);
            if from_one { command.on(owner) } else { command }
        };
        if self.known.contains(&Fact::Hide) {
            self.give(command(Action::Hide));
            self.perhaps_undo(Fact::Reveal, command(Action::Reveal));
        }
    }

    /// A fixate is the owner's, on its enemy. Any other is the enemy's, on itself or on an ally.
    fn aura(&mut self, Pair { owner, enemy }: &Pair) -> Option<()> {
        let aura =
            self.dice.choose(&self.fight.setup().auras).filter(|_| self.known.contains(&Fact::Aura))?.clone();
        let ally = self.ally_of(enemy).filter(|_| aura.redirect > Milli::ZERO);
        let (caster, holder) =
            if aura.fixate { (owner, enemy) } else { (enemy, ally.as_ref().unwrap_or(enemy)) };
        self.give(Command::new(caster, Action::Aura { aura: aura.name.clone(), duration: None }).on(holder));
        self.perhaps_undo(
            Fact::Dispel,
            Command::new(caster, Action::Dispel { aura: aura.name.clone() }).on(holder),
        );
        Some(())
    }

    /// To the edge of a range, just inside it or outside it, or far away.
    fn place(&mut self, Pair { owner, enemy }: &Pair) -> Option<()> {
        let world = self.fight.world();
        let (owner, back) = (world.named(owner)?, world.named(enemy)?.position()?);
        let settings = owner.settings();
        let forget = settings.forget_distance.min(Milli::whole(10_000));
        let range = self.dice.pick([forget, forget, settings.reach.unwrap_or(forget), settings.melee_range]);
        let beyond = Milli::from_thousandths(self.dice.pick([-1000, 0, 100, 5000, 50_000]));
        let [x, y, height] = owner.position()?.coordinates();
        let there = Position::new(x + range + beyond, y, height)?;
        let action =
            if !self.is_own && self.dice.one_in(3) { Action::Move(there) } else { Action::Place(there) };
        self.give(Command::new(enemy, action));
        self.perhaps_undo(Fact::Place, Command::new(enemy, Action::Place(back)));
        Some(())
    }

    /// A death, and perhaps a new life under the same id, which then strikes.
    fn end_life(&mut self, fact: Fact, pair: &Pair) -> Option<()> {
        let victim = if self.dice.one_in(6) { &pair.owner } else { &pair.enemy };
        let actor = self.fight.world().named(victim).filter(|actor| actor.presence() == Presence::Present)?;
        let spawn = Command::spawn((**actor.spec()).clone());
        let (end, ending) =
            if fact == Fact::Despawn { (fact, Action::Despawn) } else { (Fact::Death, Action::Kill) };
        self.known.contains(&end).then_some(())?;
        self.give(Command::new(victim, ending));
        let revives = end == Fact::Death && self.dice.one_in(2);
        let new_life = if revives { Command::new(victim, Action::Revive) } else { spawn };
        if self.perhaps_undo(Fact::Spawn, new_life) && self.known.contains(&Fact::Damage) {
            self.pause();
            self.give(Command::new(&pair.enemy, Action::damage(10)).on(&pair.owner));
        }
        Some(())
    }
}
