//! Typing at a prompt, and the list of actors that narrows as one types.

use std::cmp::Reverse;
use std::collections::HashSet;

use aggro_core::{Actor, Name};

use super::App;
use crate::keys::{Question, Stride, Way};
use crate::query::Query;
use crate::view::Prompt;
use crate::work::Fault;

const LONGEST_ANSWER: usize = 400;

impl App {
    pub(super) fn ask(&mut self, question: Question) {
        let current = self.filter.as_ref().filter(|_| question == Question::Filter);
        self.prompt = Some(self.prompt_with(question, current.map_or("", Query::text).to_owned()));
    }

    fn prompt_with(&self, question: Question, answer: String) -> Prompt {
        let choices = if question == Question::Actor { self.actors_matching(&answer) } else { Vec::new() };
        Prompt { question, answer, choices, current: 0 }
    }

    pub(super) fn type_in(&mut self, key: &str) -> Result<(), Fault> {
        let Some(mut prompt) = self.prompt.take() else { return Ok(()) };
        let (typed, before) = (if key == "Space" { " " } else { key }, prompt.answer.len());
        match key {
            "Enter" => {
                let choice = prompt.choices.get(prompt.current).map(Name::as_str);
                return self.answer(prompt.question, choice.unwrap_or(&prompt.answer));
            }
            "Esc" => return Ok(()),
            "Up" => prompt.current = prompt.current.saturating_sub(1),
            "Down" => prompt.current = (prompt.current + 1).min(prompt.choices.len().saturating_sub(1)),
            "Backspace" => drop(prompt.answer.pop()),
            "Ctrl+U" => prompt.answer.clear(),
            _ if typed.chars().count() == 1 && before < LONGEST_ANSWER => prompt.answer += typed,
            _ => {}
        }
        let is_changed = prompt.answer.len() != before;
        self.prompt =
            Some(if is_changed { self.prompt_with(prompt.question, prompt.answer) } else { prompt });
        Ok(())
    }

    fn answer(&mut self, question: Question, answer: &str) -> Result<(), Fault> {
        match question {
            Question::Filter => self.filter = Query::parse(answer),
            _ if answer.trim().is_empty() => return Ok(()),
            Question::Search => {
                self.search = Query::parse(answer);
                self.stride(Stride::Match, Way::Forward)?;
            }
            Question::Time => self.go_to(answer)?,
            Question::Actor => self.watch(answer)?,
        }
        self.leave_overview();
        Ok(())
    }

    /// The actors whose names have every word of `typed`. The one that it names comes first, then those
    /// in a fight at the cursor, then the main enemies.
    fn actors_matching(&self, typed: &str) -> Vec<Name> {
        let (survey, typed) = (&self.shown.survey, typed.trim());
        let world = self.scene.as_ref().ok().map(|scene| &*scene.world);
        let named =
            world.and_then(|world| aggro_replayer::describe::find_actor(world, typed).ok()).map(Actor::name);
        let words = typed.to_lowercase();
        let matches = |name: &&Name| {
            let lower = name.to_lowercase();
            Some(*name) == named || words.split_whitespace().all(|word| lower.contains(word))
        };
        let everyone = world.into_iter().flat_map(aggro_core::World::actors).map(Actor::name);
        let names: HashSet<_> =
            everyone.chain(survey.histories().map(|it| &it.name)).filter(matches).collect();
        let mut names: Vec<_> = names.into_iter().cloned().collect();
        names.sort_by_cached_key(|name| {
            let history = survey.history(name);
            let is_named = (Some(name) == named, name.to_lowercase() == words);
            let is_fighting =
                history.and_then(|it| it.fought.as_ref()).is_some_and(|it| it.contains(&self.cursor));
            let is_enemy = history.is_some_and(|it| it.team == self.shown.overview.enemy_team);
            (
                Reverse((
                    is_named,
                    is_fighting,
                    is_enemy,
                    history.map(aggro_replayer::survey::History::importance),
                )),
                name.len(),
                name.clone(),
            )
        });
        names
    }

    /// Watches the actor that `name` means, at its first fight if it is not in the fight at the cursor.
    fn watch(&mut self, name: &str) -> Result<(), Fault> {
        let (actor, tick) = self.shown.timeline.look_up(name, self.cursor)?;
        let fought = self.shown.survey.history(&actor).and_then(|history| history.fought.clone());
        let is_over = |fought: &std::ops::RangeInclusive<_>| {
            self.shown.overview.pulls > 1 && !fought.contains(&self.cursor)
        };
        match fought {
            Some(fought) if tick != self.cursor || is_over(&fought) => self.jump_to(*fought.start()),
            _ if tick != self.cursor => self.jump_to(tick),
            _ => {}
        }
        self.watched = Some(actor);
        self.frame_engagement();
        Ok(())
    }
}
