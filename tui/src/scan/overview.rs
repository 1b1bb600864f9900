//! What the viewer makes of a survey: the summary as rows, the rules, and each actor's colour.

use std::sync::Arc;

use aggro_core::{Measure, Name, Tick};
use aggro_replayer::describe::Table;
use aggro_replayer::diagnose::{self, Death, Summary};
use aggro_replayer::rules::KnownRules;
use aggro_replayer::timeline::Timeline;

use super::survey::Part;
use crate::paint::theme::Colours;
use crate::scale::Extent;

/// Until the first part is surveyed it is empty, and only declared rules are known.
#[derive(Default)]
pub(crate) struct Overview {
    pub(crate) rules: Arc<KnownRules>,
    pub(crate) enemy_team: Option<Name>,
    pub(crate) colours: Colours,
    /// Whether the game is known to choose by threat, so that an estimate of its threat means something.
    pub(crate) chooses_by_threat: bool,
    pub(crate) headline: [String; 2],
    pub(crate) pulls: usize,
    pub(crate) sections: Vec<Section>,
}

pub(crate) struct Section {
    pub(crate) title: &'static str,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) text: String,
    pub(crate) is_alarming: bool,
    pub(crate) tick: Tick,
    pub(crate) span: Option<Extent>,
    pub(crate) actor: Option<Name>,
    pub(crate) detail: Option<String>,
    pub(crate) death: Option<Death>,
}

impl Overview {
    pub(crate) fn of(timeline: &mut Timeline, part: &Part) -> Self {
        let summary =
            Summary::of(timeline, timeline.first_tick()..=part.last, &part.survey, part.findings.clone());
        let (rules, enemy_team) = (timeline.known_rules(), part.survey.enemy_team());
        let world = timeline.world_at(part.last).ok();
        let by_threat = Some(Measure::Threat.as_str());
        Self {
            rules,
            enemy_team: enemy_team.cloned(),
            colours: world.map(|world| Colours::of(world, enemy_team)).unwrap_or_default(),
            chooses_by_threat: world.is_some_and(|world| {
                world.declared(None).is_none_or(|it| it.selector.as_deref() == by_threat)
            }),
            headline: [summary.headline(), summary.figures()],
            pulls: summary.pulls.len(),
            sections: summary.sections().into_iter().map(Section::from).collect(),
        }
    }

    /// The death that `actor` died on `tick`.
    pub(crate) fn death(&self, actor: &Name, tick: Tick) -> Option<&Death> {
        let mut deaths =
            self.sections.iter().flat_map(|section| &section.rows).filter_map(|row| row.death.as_ref());
        deaths.find(|death| death.tick == tick && death.actor == *actor)
    }
}

impl From<diagnose::Section<'_>> for Section {
    fn from(section: diagnose::Section<'_>) -> Self {
        let mut table = Table::new(section.layout);
        section.entries.iter().for_each(|entry| table.row(&entry.cells));
        let row = |(entry, text): (diagnose::Entry<'_>, &str)| Row {
            text: text.to_owned(),
            is_alarming: entry.is_alarming,
            tick: entry.tick,
            span: entry.span.map(Extent::from),
            actor: entry.actor.cloned(),
            detail: entry.detail.map(str::to_owned),
            death: entry.death.cloned(),
        };
        Self {
            title: section.title,
            rows: section.entries.into_iter().zip(table.to_string().lines()).map(row).collect(),
        }
    }
}
