use std::fmt;

use aggro_core::event::{Cause, Comparison, Switch, ThreatReason, Tip, Trigger};
use aggro_core::world::LastSwitch;
use aggro_core::{ActorId, Milli, Name, Tick, World};

use super::{Figure, Plain, clause, scores, threat_phrase};

/// A change of target as a sentence, with its cause and its numbers.
///
/// > Guard switched from Tank to Rogue: Rogue's Backstab added 400; Rogue stood at 1,240 to
/// > Tank's 1,100, and needed 1,125.
#[derive(Clone, Copy, Debug)]
pub struct SwitchSentence<'a> {
    switch: &'a Switch,
    world: &'a World,
    from: Option<&'a str>,
    tick: Tick,
    own_cause: Option<&'a Name>,
}

impl<'a> SwitchSentence<'a> {
    /// `world` is the world after the switch's tick.
    pub fn new(switch: &'a Switch, world: &'a World) -> Self {
        let last = world.actor(switch.owner).last_switch().filter(|last| last.switch == *switch);
        Self {
            own_cause: last.and_then(|last| last.own_cause.as_ref()),
            switch,
            world,
            tick: world.tick(),
            from: switch.from.map(|id| world.actor(id).name().as_str()),
        }
    }

    /// For an owner's latest switch, however long ago.
    pub fn of_last(last: &'a LastSwitch, world: &'a World) -> Self {
        Self {
            switch: &last.switch,
            world,
            tick: last.tick,
            from: last.from.as_deref(),
            own_cause: last.own_cause.as_ref(),
        }
    }

    /// The world keeps the game's words only for an owner's latest switch.
    pub(super) fn with_own_cause(self, words: Option<&'a Name>) -> Self {
        Self { own_cause: words.or(self.own_cause), ..self }
    }

    /// What changed: `Guard switched from Tank to Rogue`.
    pub fn change(&self) -> String {
        let owner = self.name(self.switch.owner);
        match (self.from.map(Plain), self.switch.to.map(|id| self.name(id))) {
            (Some(from), Some(to)) => format!("{owner} switched from {from} to {to}"),
            (None, Some(to)) => format!("{owner} targeted {to}"),
            (Some(from), None) => format!("{owner} dropped {from}"),
            (None, None) => format!("{owner} has no target"),
        }
    }

    /// Why, as a clause: `Tank taunted`.
    pub fn reason(&self) -> String {
        if let Some(words) = self.own_cause {
            return Plain(words).to_string();
        }
        let Some(cause) = self.switch.cause else { return "the trace does not say why".to_owned() };
        let (old, tip) = (Plain(self.from.unwrap_or("its target")), self.switch.tip.as_ref());
        let new = self.switch.to.map_or(Plain("nobody"), |id| self.name(id));
        let tipped = tip.map(|tip| self.tipped(tip));
        let reason = match cause {
            Cause::Reset => self.reset(),
            Cause::Taunted => {
                let taunt = tip.filter(|tip| tip.trigger == Trigger::Threat(ThreatReason::Taunt));
                let skill = taunt
                    .and_then(|tip| tip.label.as_deref())
                    .filter(|label| !label.eq_ignore_ascii_case("taunt"));
                format!("{new} taunted{}", clause(" with ", skill.map(Plain)))
            }
            Cause::Acquired => format!("it had no target{}", clause(", and ", tipped)),
            Cause::TargetDied => format!("{old} died"),
            Cause::TargetLeft => format!("{old} left"),
            Cause::TargetOutOfRange => {
                format!(
                    "{old} went out of range{}",
                    clause(", at ", tip.map(|tip| format!("{} m", tip.amount)))
                )
            }
            Cause::TargetHidden => format!("{old} hid"),
            Cause::TauntEnded => format!("{old}'s taunt ended{}", self.standing()),
            Cause::ThreatGone => match tip.map(|tip| tip.trigger) {
                Some(Trigger::Threat(ThreatReason::Decay)) => format!("{old}'s threat decayed to nothing"),
                Some(Trigger::Threat(ThreatReason::Wipe)) => "its table was wiped".to_owned(),
                _ => format!("{old}'s threat is gone"),
            },
            Cause::Overtaken => {
                format!("{}{}", tipped.unwrap_or_else(|| format!("{new} overtook")), self.standing())
            }
            Cause::Fixated => format!("it was fixated on {new}"),
            Cause::FixateEnded => format!("its fixate on {old} ended{}", self.standing()),
            Cause::TargetAllied => format!("{old} was no longer its enemy"),
            Cause::TargetSuppressed => format!("{old} was suppressed"),
            other => other.as_str().to_owned(),
        };
        if self.switch.inferred { format!("{reason} (inferred)") } else { reason }
    }

    fn reset(&self) -> String {
        let owner = self.world.actor(self.switch.owner);
        let what = match () {
            // It has revived or joined since, and the world no longer shows why.
            () if owner.life_changed() > self.tick => "was reset",
            () if owner.is_dead() => "died",
            () if !owner.is_present() => "left",
            () if owner.is_returning() => "passed its leash",
            // The world does not show when the fight ended, so an older switch may have had another reason.
            () if self.world.flow().is_over() && self.tick == self.world.tick() => {
                return "the fight ended".to_owned();
            }
            () => "was reset",
        };
        format!("{} {what}", Plain(owner.name()))
    }

    fn tipped(&self, tip: &Tip) -> String {
        let who = self.name(tip.actor);
        match tip.trigger {
            Trigger::Threat(ThreatReason::Decay) => "decay lowered the mark".to_owned(),
            Trigger::Threat(ThreatReason::Sight) => format!("{who} came into sight"),
            Trigger::Threat(ThreatReason::Logged) => {
                format!("{who}'s threat changed by {:+}", Figure(tip.amount).rounded())
            }
            Trigger::Threat(ThreatReason::Transfer) if tip.amount > Milli::ZERO => {
                format!("a transfer gave {who} {}", Figure(tip.amount).rounded())
            }
            Trigger::Threat(ThreatReason::Redirect) => {
                format!(
                    "{} redirected {} to {who}",
                    Plain(tip.label.as_deref().unwrap_or("an aura")),
                    Figure(tip.amount).rounded()
                )
            }
            Trigger::Threat(ThreatReason::Assist) => {
                format!(
                    "{who} gained {}{}",
                    Figure(tip.amount).rounded(),
                    clause(" through ", tip.label.as_deref().map(Plain))
                )
            }
            // The skill may be another actor's, as a knock-away is.
            Trigger::Threat(ThreatReason::Adjustment) if tip.label.is_some() => {
                let (skill, amount) = (
                    clause("", tip.label.as_deref().map(Plain)),
                    Figure(tip.amount.max(-tip.amount)).rounded(),
                );
                format!(
                    "{skill} {} {who}'s threat by {amount}",
                    if tip.amount < Milli::ZERO { "lowered" } else { "raised" }
                )
            }
            Trigger::Threat(reason) => {
                let what = Plain(tip.label.as_deref().unwrap_or(threat_phrase(reason)));
                if tip.amount < Milli::ZERO {
                    format!("{who}'s {what} took away {}", Figure(-tip.amount).rounded())
                } else {
                    format!("{who}'s {what} added {}", Figure(tip.amount).rounded())
                }
            }
            Trigger::Hid => format!("{who} hid"),
            Trigger::Revealed => format!("{who} came out of hiding"),
            Trigger::Moved => format!("{who} was now {} m away", Figure(tip.amount).rounded()),
            _ => format!("hit points changed for {who} or the target"),
        }
    }

    /// The numbers compared, as a clause that follows another.
    fn standing(&self) -> String {
        let (Some(Comparison { measure, held, challenger, mark }), Some(to)) =
            (self.switch.comparison, self.switch.to)
        else {
            return String::new();
        };
        let (new, old) = (self.name(to), Plain(self.from.unwrap_or("its target")));
        // No margin holds after a taunt or a fixate that another one follows, or for a suppressed target.
        let is_reached = measure.shortfall(challenger, mark) <= Milli::ZERO;
        let is_the_games = if self.switch.inferred {
            // An importer's mark is only what the declared rules ask for, and the game may have others.
            is_reached && mark != held
        } else {
            is_reached || self.switch.cause == Some(Cause::Overtaken)
        };
        let [challenger, held, mark] = scores(Some(measure), [challenger, held, mark]);
        format!(
            "; {new} stood at {challenger} to {old}'s {held}{}",
            clause(", and needed ", is_the_games.then_some(mark))
        )
    }

    fn name(&self, id: ActorId) -> Plain<'a> {
        Plain(self.from.filter(|_| self.switch.from == Some(id)).unwrap_or(self.world.actor(id).name()))
    }
}

impl fmt::Display for SwitchSentence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}.", self.change(), self.reason())
    }
}
