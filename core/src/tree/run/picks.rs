//! A leaf that names a pick. Its note is whom it picked.

use std::sync::Arc;

use super::{Outcome, Run};
use crate::event::Refusal;
use crate::tree::{NodeId, NodeKind, Status, Task};
use crate::{Actor, Event, Pick};

impl Run<'_> {
    pub(super) fn tick_on_pick(&mut self, id: NodeId, mut kind: NodeKind, pick: &Pick) -> Outcome {
        let (world, actor, is_running) = (self.world, self.actor, self.previous.is_running(id));
        if let NodeKind::Task(Task::Cast { skill, .. }) = &kind {
            // A cast that has begun has its target. One that cannot begin needs none, so it rolls no dice.
            if is_running {
                return self.tick_as(id, &kind);
            }
            if let Some(skill) =
                self.skills.id_of(skill).filter(|&it| self.skills.get(it).is_cooling_down(world, actor))
            {
                self.fail_cast(id, skill, Refusal::Cooldown);
                return self.fail(id);
            }
        }
        let noted = self.note_of(id).and_then(|note| note.whom.as_ref());
        let kept = noted.filter(|_| is_running).and_then(|name| world.named(name));
        let kept = kept.filter(|kept| pick.starts_from(world, actor, kept));
        let answer = kept.is_none().then(|| pick.ask(world, actor, 1, |faces| self.dice().below(faces)));
        let whom = kept.or_else(|| world.named(answer.as_ref()?.names().next()?));
        if whom.map(Actor::name) != noted {
            self.note(id, None, whom.map(Actor::id));
        }
        let Some(whom) = whom else { return self.fail(id) };

        kind.fill_in(pick, whom.name());
        let outcome = self.tick_as(id, &kind);
        let acts = matches!(kind, NodeKind::Task(_)) && outcome != Some(Status::Failure);
        if let Some(answer) = answer.filter(|_| acts) {
            self.events.push(Event::Picked { actor: actor.id(), picked: Arc::new(answer), leaf: Some(id) });
        }
        outcome
    }
}
