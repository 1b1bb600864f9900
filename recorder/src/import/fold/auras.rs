//! Auras. They end when their time is up, and with their holder or the fight, unless the game logs that itself.

use std::sync::Arc;

use aggro_core::event::AuraEnd;
use aggro_core::{ActorId, Aura, Event, Flow, Milli, Name, Seconds, Tick};

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::limits::MAX_AURA_NAMES;
use crate::import::values::{Mention, Quantity, Share};

impl Fold {
    /// A key that the line leaves out, other than `duration`, is as the last line of that aura had it.
    pub(super) fn aura(&mut self, fields: &Fields) -> Read<()> {
        let name: Name = fields.need("aura")?;
        let mut aura = self.auras.get(&name).map_or_else(|| Aura::new(&name), |known| Aura::clone(known));
        let number =
            |key, before| fields.get(key).map(|given| given.map_or(before, |Quantity(number)| number));
        let stacks = fields.get("stacks")?;
        aura.max_stacks = fields.get("max_stacks")?.unwrap_or(aura.max_stacks).max(stacks.unwrap_or(1));
        aura.threat_factor = number("threat_factor", aura.threat_factor)?;
        aura.damage_dealt = number("damage_dealt", aura.damage_dealt)?;
        aura.damage_taken = number("damage_taken", aura.damage_taken)?;
        aura.redirect = fields.get("redirect")?.map_or(aura.redirect, |Share(share)| share);
        aura.fixate = fields.get("fixate")?.unwrap_or(aura.fixate);
        aura.suppress = fields.get("suppress")?.unwrap_or(aura.suppress);
        aura.stun = fields.get("stun")?.unwrap_or(aura.stun);
        aura.team = fields.get("team")?.or(aura.team);
        let (aura, duration) = (Arc::new(aura), fields.get("duration")?);

        let (source, target) = source_and_holder(fields)?;
        let (caster, holder) = (self.actor(source.as_ref().unwrap_or(&target))?, self.actor(&target)?);
        self.put_aura([caster, holder], Arc::clone(&aura), duration, stacks, fields)?;
        if self.auras.len() < MAX_AURA_NAMES || self.auras.contains_key(&name) {
            self.auras.insert(name, aura);
        }
        Ok(())
    }

    /// A `transfer` with a duration: the threat that the first actor gains goes to the second.
    pub(super) fn redirect(
        &mut self,
        actors: [ActorId; 2],
        share: Milli,
        duration: Seconds,
        fields: &Fields,
    ) -> Read<()> {
        let mut aura = Aura::new("redirect");
        aura.redirect = share;
        self.put_aura(actors, Arc::new(aura), Some(duration), None, fields)
    }

    pub(super) fn dispel(&mut self, fields: &Fields) -> Read<()> {
        self.end_aura(AuraEnd::Dispelled, fields)
    }

    pub(super) fn aura_ended(&mut self, fields: &Fields) -> Read<()> {
        self.end_aura(AuraEnd::Expired, fields)
    }

    /// The tick on which the next aura runs out, while the battle clock runs.
    pub(in crate::import) fn next_aura_end(&self) -> Option<Tick> {
        let end = self.world.next_aura_end().filter(|_| self.world.flow() == Flow::Battle)?;
        Some(self.tick().after(end.since(self.world.battle_tick()).max(1)))
    }

    fn put_aura(
        &mut self,
        [caster, holder]: [ActorId; 2],
        aura: Arc<Aura>,
        duration: Option<Seconds>,
        logged_stacks: Option<u32>,
        fields: &Fields,
    ) -> Read<()> {
        let full =
            || format!("the target holds over {} auras; log a `duration` or a `dispel`", Aura::MAX_HELD);
        let mut event = self.world.aura_applied(caster, holder, aura, None).ok_or_else(full)?;
        if let Event::Aura { stacks, until, .. } = &mut event {
            (*stacks, *until) =
                (logged_stacks.unwrap_or(*stacks), duration.map(|duration| self.end_of(duration)));
        }
        self.emit_line(event, fields);
        Ok(())
    }

    /// Ends the instance of the line's `caster`, or else every one. A line that ends none is still shown.
    fn end_aura(&mut self, reason: AuraEnd, fields: &Fields) -> Read<()> {
        let (aura, caster): (Name, Option<Mention>) = (fields.need("aura")?, fields.get("caster")?);
        let (source, target) = source_and_holder(fields)?;
        let reason = fields.get_if_ours("reason").unwrap_or(reason);
        let (by, holder) = (self.actor_if_any(source.as_ref())?, self.actor(&target)?);

        let instances = self.world.actor(holder).auras().iter().filter(|held| held.aura.name == aura);
        let mut casters: Vec<_> = match caster {
            Some(caster) => vec![self.name_of(caster)],
            None => instances.map(|held| held.caster.clone()).collect(),
        };
        let last = casters.pop().unwrap_or_else(|| self.world.actor(holder).name().clone());
        let ending = |caster| Event::AuraEnded { holder, caster, aura: aura.clone(), reason, by };
        self.emit_all(casters.into_iter().map(ending));
        self.emit_line(ending(last), fields);
        Ok(())
    }
}

/// With no `target`, an aura is on its `source`.
fn source_and_holder(fields: &Fields) -> Read<(Option<Mention>, Mention)> {
    let source: Option<Mention> = fields.get("source")?;
    let target = fields.get("target")?.or_else(|| source.clone());
    Ok((source, target.map_or_else(|| fields.need("target"), Ok)?))
}
