//! Runs our fight in step with the trace.

use std::ops::ControlFlow;

use aggro_core::{Authority, Fight, Setup, ThreatSettings, Tick, TickRate};
use aggro_recorder::format::{Options, Output};
use aggro_recorder::session::Session;

use super::auras::Auras;
use super::facts::Facts;
use super::roles::Roles;
use super::tally::Tally;
use super::{Agreement, EstimateError, MAX_DURATION};
use crate::compare::Plan;
use crate::timeline::{Item, Timeline};

/// A trace with more ticks a second than this is run at the usual rate.
const FASTEST_RATE: u32 = 100;

/// `watch` is shown the trace's tick that the run has reached, and can stop it.
pub(super) fn run(
    trace: &Timeline,
    settings: &ThreatSettings,
    plan: Option<&Plan>,
    output: Option<Output>,
    mut watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Result<Agreement, EstimateError> {
    let game_rate = trace.tick_rate();
    if trace.setup().rules.authority != Authority::Trace {
        return Err(EstimateError::NotATrace);
    }
    if game_rate.time_of(trace.last_tick()) > MAX_DURATION {
        return Err(EstimateError::TooLong);
    }
    let roles = Roles::of(trace)?;
    let rate = if game_rate.per_second() <= FASTEST_RATE { game_rate } else { TickRate::default() };
    let tally = Tally::new(rate, &roles);
    let auras = Auras::of(trace)?;
    let session = start(trace, rate, settings, &auras, output)?;
    let mut run = Run { session, facts: Facts::new(roles, auras, trace.known_rules()), tally };
    let our_tick = |tick| rate.tick_at(game_rate.time_of(tick));
    let mut watch = |ours| watch(game_rate.tick_at(rate.time_of(ours)));

    let mut cursor = trace.cursor(..)?;
    while let Some(item) = cursor.next()? {
        let Item::Step(step) = item else { continue };
        run.until(our_tick(step.tick), &mut watch)?;
        run.facts.add(step.events, step.world, plan)?;
        run.tally.note_game(our_tick(step.tick), step.events, step.world);
    }
    let end = our_tick(trace.last_tick()).after(1);
    run.until(end, &mut watch)?;
    run.session.finish()?;
    let known = trace.known_rules();
    Ok(Agreement { rules: (!known.are_all_declared()).then(|| known.to_string()), ..run.tally.finish(end) })
}

fn start(
    trace: &Timeline,
    rate: TickRate,
    settings: &ThreatSettings,
    auras: &Auras,
    output: Option<Output>,
) -> Result<Session, EstimateError> {
    let mut setup = Setup::default();
    setup.name = format!("{} (estimate)", trace.setup().name).trim_start().to_owned();
    (setup.rules.tick_rate, setup.rules.authority, setup.rules.threat) =
        (rate, Authority::Game, settings.clone());
    setup.auras = auras.for_setup();
    let (fight, mut options) = (Fight::new(setup)?, Options::default());
    options.tags.insert("estimate".to_owned(), "true".to_owned());
    Ok(match output {
        Some(output) => Session::new(fight, output, &options)?,
        None => Session::unrecorded(fight),
    })
}

struct Run {
    session: Session,
    facts: Facts,
    tally: Tally,
}

impl Run {
    /// Runs the ticks before `end`.
    fn until(
        &mut self,
        end: Tick,
        watch: &mut impl FnMut(Tick) -> ControlFlow<()>,
    ) -> Result<(), EstimateError> {
        while self.session.fight().next_tick() < end {
            if watch(self.session.step(self.facts.commands())?.tick).is_break() {
                return Err(EstimateError::Cancelled);
            }
            let fight = self.session.fight();
            self.tally.note_ours(&fight.last_step().events, fight.world());
            self.facts.start_next_tick(fight.world());
        }
        Ok(())
    }
}
