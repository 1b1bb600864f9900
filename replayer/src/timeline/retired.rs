//! Questions about a trace's actors who are long dead, and have given their slots to others.

use std::sync::Arc;

use aggro_core::event::Logged;
use aggro_core::world::Presence;
use aggro_core::{Actor, ActorId, Authority, Event, Name, Tick, World};

use super::{Item, SeekError, Timeline};
use crate::describe::find_actor;

impl Timeline {
    /// Puts the actor that a user means by `asked` back into `world`, which is this recording's, if it is retired there.
    #[doc(hidden)]
    pub fn bring_back(&self, world: &mut World, asked: &str) -> Result<(), SeekError> {
        if world.rules().authority != Authority::Trace || find_actor(world, asked).is_ok() {
            return Ok(());
        }
        // Whoever asks for it next is told of a name that is unknown.
        let Ok((name, _)) = self.look_up(asked, world.tick()) else { return Ok(()) };
        let slot = ActorId::from_index(world.actors().len());
        if let Some((actor, former)) = slot.zip(self.retired(&name, world.tick())?) {
            let spawn = Event::Spawn { actor, spec: Arc::clone(former.spec()) };
            let mut events = [spawn, Event::Logged(Logged::Restored { actor, former })];
            let mut with_it = world.clone();
            if events.iter_mut().all(|event| with_it.apply(event).is_ok()) {
                *world = with_it;
            }
        }
        Ok(())
    }

    /// The actor called `name`, which has no slot at `tick`, if that is because it is retired.
    pub(crate) fn retired(&self, name: &Name, tick: Tick) -> Result<Option<Arc<Actor>>, SeekError> {
        let mut cursor = self.cursor(..)?;
        let (mut slot, mut retired_at) = (cursor.world().id_of(name), None);
        while let Some(item) = cursor.next()? {
            let Item::Step(step) = item else { continue };
            if step.tick > tick && retired_at.is_some() {
                break;
            }
            for event in step.events {
                match event {
                    // A clip may begin after it was retired.
                    Event::Logged(Logged::Restored { former, .. })
                        if step.tick > tick && former.name() == name =>
                    {
                        return Ok((former.life_changed() <= tick).then(|| Arc::clone(former)));
                    }
                    _ if step.tick > tick => {}
                    Event::Spawn { actor, spec } if spec.name == *name => slot = Some(*actor),
                    Event::Spawn { actor, .. } if slot == Some(*actor) => {
                        (slot, retired_at) = (None, Some(step.tick));
                    }
                    _ => {}
                }
            }
        }
        let Some(retired_at) = retired_at else { return Ok(None) };
        let before = self.cursor(retired_at..=retired_at)?;
        let actor = before.world().named(name).filter(|actor| actor.presence() != Presence::Despawned);
        Ok(actor.cloned().map(Arc::new))
    }
}
