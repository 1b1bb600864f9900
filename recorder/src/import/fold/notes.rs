//! Blackboard keys, rejections and marks.

use aggro_core::{Event, Name};

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::limits::MAX_KEYS;
use crate::import::values::Mention;

impl Fold {
    pub(super) fn set(&mut self, fields: &Fields) -> Read<()> {
        let (key, value) = (fields.need::<Name>("key")?, fields.need_or_null("value")?);
        let keys = self.find(&fields.need("actor")?).map_or(&[][..], |actor| self.world.actor(actor).keys());
        if keys.len() >= MAX_KEYS && value.is_some() && keys.iter().all(|(known, _)| *known != key) {
            return Err(format!(
                "the actor has over {MAX_KEYS} keys; remove those that are done with, by a null `value`"
            ));
        }
        self.about_actor(fields, |actor| Event::Set { actor, key, value })
    }

    pub(super) fn rejected(&mut self, fields: &Fields) -> Read<()> {
        let (actor, target) = (fields.get::<Mention>("actor")?, fields.get("target")?);
        let (verb, reason) =
            (fields.get("do")?.unwrap_or_else(|| "action".into()), fields.get_if_ours("reason"));
        // A command may be rejected for naming nobody, so these mentions bring in no actor.
        let [actor, target] = [actor, target].map(|mention| Some(self.name_of(mention?)));
        self.emit_line(Event::Rejected { actor, verb, target, reason }, fields);
        Ok(())
    }

    pub(super) fn mark(&mut self, fields: &Fields) -> Read<()> {
        let label = fields.need::<aggro_core::Value>("label")?.to_string().into();
        let actor = self.actor_if_any(fields.get("actor")?.as_ref())?;
        self.emit_line(Event::Mark { actor, label }, fields);
        Ok(())
    }
}
