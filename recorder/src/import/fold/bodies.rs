//! Lines that say one thing about one actor.

use aggro_core::event::{Leg, Logged};
use aggro_core::{ActorId, Event};

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::values::{Mention, Quantity};

impl Fold {
    pub(super) fn place(&mut self, fields: &Fields) -> Read<()> {
        let position = fields.need("position")?;
        self.about_actor(fields, |actor| Event::Place { actor, position })
    }

    pub(super) fn walk(&mut self, fields: &Fields) -> Read<()> {
        let leg = Leg { to: fields.need("to")?, head_start: 0, leaf: None, waypoint: None };
        self.about_actor(fields, |actor| Event::Walk { actor, leg })
    }

    pub(super) fn stop(&mut self, fields: &Fields) -> Read<()> {
        self.about_actor(fields, |actor| Event::Stop { actor })
    }

    pub(super) fn hp(&mut self, fields: &Fields) -> Read<()> {
        let Quantity(hp) = fields.need("hp")?;
        let hp = self.whole(hp);
        self.about_actor(fields, |actor| Event::Hp { actor, hp })
    }

    pub(super) fn state(&mut self, fields: &Fields) -> Read<()> {
        let words = fields.need("state")?;
        match fields.need("state") {
            Ok(state) => self.about_actor(fields, |actor| Event::State { actor, state }),
            Err(_) => self.about_actor(fields, |actor| Event::Logged(Logged::State { actor, state: words })),
        }
    }

    pub(super) fn leash(&mut self, fields: &Fields) -> Read<()> {
        let returning = fields.need("returning")?;
        self.about_actor(fields, |actor| Event::Leash { actor, returning })
    }

    pub(super) fn off_screen(&mut self, fields: &Fields) -> Read<()> {
        self.about_actor(fields, |actor| Event::OffScreen { actor, off_screen: true })
    }

    pub(super) fn on_screen(&mut self, fields: &Fields) -> Read<()> {
        self.about_actor(fields, |actor| Event::OffScreen { actor, off_screen: false })
    }

    pub(super) fn hide(&mut self, fields: &Fields) -> Read<()> {
        let from = self.hidden_from(fields)?;
        self.about_actor(fields, |actor| Event::Hidden { actor, from, hidden: true })
    }

    pub(super) fn reveal(&mut self, fields: &Fields) -> Read<()> {
        let from = self.hidden_from(fields)?;
        self.about_actor(fields, |actor| Event::Hidden { actor, from, hidden: false })
    }

    fn hidden_from(&mut self, fields: &Fields) -> Read<Option<ActorId>> {
        fields.need::<Mention>("actor")?;
        self.actor_if_any(fields.get("target")?.as_ref())
    }

    pub(super) fn about_actor(&mut self, fields: &Fields, event: impl FnOnce(ActorId) -> Event) -> Read<()> {
        let actor = self.actor(&fields.need("actor")?)?;
        self.emit_line(event(actor), fields);
        Ok(())
    }
}
