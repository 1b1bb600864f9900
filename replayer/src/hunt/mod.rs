//! Finding the fight that breaks an AI, and making it small.
//!
//! A **hunt** is a numbered sequence of fights. Each follows from the seed and its number alone, so
//! threads and machines can share them out. A [`Judge`] runs a fight and names its **faults**. A
//! fault with the fight that shows it is a [`Case`], and [`shrink()`] makes that as small as it can.

mod dice;
mod fact;
mod fault;
mod invent;
mod judge;
mod recording;
mod shrink;
mod stage;
mod vary;

use aggro_recorder::source::Scenario;

use self::dice::Dice;
pub use self::fact::Fact;
pub use self::fault::{Case, Fault, FaultCode};
pub use self::judge::{HuntError, Judge};
pub use self::recording::scenario_of;
pub use self::shrink::{Shrunk, shrink};

/// What the fights of a hunt are made from.
#[derive(Clone, Debug)]
pub enum Ground {
    /// Nothing: the actors are invented too. The scenario gives the settings, and with none they are random.
    Invented(Option<Scenario>),
    /// A scenario's actors, skills and trees, with other dice, times and deeds.
    Scenario(Scenario),
}

/// A sequence of fights, and who judges them.
#[derive(Clone, Debug)]
pub struct Hunt {
    /// What the fights are made from.
    pub ground: Ground,
    /// The kinds of fact that may be invented.
    pub facts: Vec<Fact>,
    /// What all the dice follow from.
    pub seed: u64,
    /// Who decides in the fights, and which faults count.
    pub judge: Judge,
}

impl Hunt {
    /// The fight of this number.
    pub fn fight(&self, run: u64) -> Result<Scenario, HuntError> {
        let mut dice = Dice::new(self.seed, run);
        let is_own = self.judge.decider.is_own();
        match &self.ground {
            Ground::Invented(settings) => {
                let stage = stage::set(settings.as_ref(), &self.facts, is_own, &mut dice);
                invent::play(stage, &self.facts, is_own, &mut dice)
            }
            Ground::Scenario(scenario) if run == 0 => Ok(scenario.clone()),
            Ground::Scenario(scenario) if run % 2 == 1 => Ok(vary::vary(scenario, &mut dice)),
            Ground::Scenario(scenario) => {
                // A death or a taunt from nowhere can fail any expectation, so these are held to the rules alone.
                let mut varied = vary::vary(scenario, &mut dice);
                varied.expectations_mut().clear();
                invent::interfere(varied, &self.facts, is_own, &mut dice)
            }
        }
    }

    /// Runs the fight of this number, and gives each of its faults.
    pub fn run(&self, run: u64) -> Result<Vec<Case>, HuntError> {
        self.judge.cases(&self.fight(run)?)
    }
}
