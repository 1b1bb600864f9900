//! A trace's auras that bear on threat, which a fight must have in its setup.

use std::sync::Arc;

use aggro_core::{Aura, Event, Milli, Name};

use crate::timeline::{Item, ReadError, Timeline};

/// How many different auras an estimate follows.
const MAX_AURAS: usize = 256;

/// Each aura as it was logged, and as the setup has it. A trace may give one name to several, as it
/// does to redirects of different shares, so the later ones get a number.
#[derive(Default)]
pub(super) struct Auras(Vec<(Arc<Aura>, Arc<Aura>)>);

impl Auras {
    pub(super) fn of(trace: &Timeline) -> Result<Self, ReadError> {
        let (mut auras, mut cursor) = (Self::default(), trace.cursor(..)?);
        while let Some(item) = cursor.next()? {
            let Item::Step(step) = item else { continue };
            for event in step.events {
                if let Event::Aura { aura, .. } = event {
                    auras.add(aura);
                }
            }
        }
        Ok(auras)
    }

    fn add(&mut self, logged: &Arc<Aura>) {
        let bears_on_threat = logged.is_bond() || logged.suppress || logged.threat_factor != Milli::ONE;
        if bears_on_threat && self.0.len() < MAX_AURAS && self.name_of(logged).is_none() {
            let mut ours = Aura::clone(logged);
            while self.0.iter().any(|(_, other)| other.name == ours.name) {
                ours.name = format!("{} #{}", ours.name, self.0.len() + 1).into();
            }
            self.0.push((Arc::clone(logged), Arc::new(ours)));
        }
    }

    pub(super) fn for_setup(&self) -> Vec<Arc<Aura>> {
        self.0.iter().map(|(_, ours)| Arc::clone(ours)).collect()
    }

    /// The setup's name for a logged aura.
    pub(super) fn name_of(&self, logged: &Aura) -> Option<&Name> {
        self.0.iter().find(|(other, _)| **other == *logged).map(|(_, ours)| &ours.name)
    }

    /// The setup's names for every aura that was logged as `name`.
    pub(super) fn names_of(&self, name: &Name) -> impl Iterator<Item = &Name> {
        self.0.iter().filter(move |(logged, _)| logged.name == *name).map(|(_, ours)| &ours.name)
    }
}
