//! `cast_never_lands`.

use aggro_core::Event;
use aggro_core::event::Refusal;

use super::Code;
use crate::describe::{Figure, Plain, counted};
use crate::diagnose::casts::{CastLog, Losses, SkillLog};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::words::{Words, name};

#[derive(Clone, Debug, Default)]
pub(super) struct Casts(CastLog);

impl Detector for Casts {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        self.0.event(event, case.world, case.actor);
    }

    /// Losing casts is part of a fight, so only the end shows that a skill never landed again.
    fn close(&mut self, case: &mut Case<'_>) {
        self.0.take_skills(case.now()).into_iter().for_each(|log| report(log, case));
    }
}

fn report(SkillLog { skill, landed, losses, .. }: SkillLog, case: &mut Case<'_>) {
    let Some(Losses { began, broken, broken_by: Some((ended, reason, cause)), .. }) = losses else { return };
    // A skill that mostly lands may end on a run of bad luck.
    if broken < case.limits.lost_casts.into() || broken <= landed {
        return;
    }
    let before = match landed {
        0 => "and landed none".to_owned(),
        landed => format!("after landing {}", Figure::count(landed)),
    };
    let message = format!(
        "{} lost {} of {} in a row, {before}. The last was at {}: {cause}.",
        name(case.actor),
        counted(broken, "cast"),
        Plain(&skill),
        case.world.clock(ended),
    );
    let remedy = if reason == Refusal::Hit {
        "Leave it time between hits: shorten the skill's cast_time, raise the caster's flinch_cooldown, or space out control effects."
    } else {
        "Let the cast finish: ask its conditions once, under a Sequence, have higher branches wait while IsCasting, or shorten its cast_time."
    };
    case.report(began..=ended, Draft::new(Code::CastNeverLands, message, remedy).in_part(&skill));
}
