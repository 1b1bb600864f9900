//! What a game says of its AI itself: its rules, when it ran, and what it compared.

use std::sync::Arc;

use aggro_core::event::Logged;
use aggro_core::world::Scores;
use aggro_core::{ActorId, Declared, Event, Milli, Name};

use super::Fold;
use crate::import::fields::{Fields, Read, shortened};
use crate::import::json::Json;
use crate::import::limits::MAX_SCORES;
use crate::import::values::{Exact, FromField, Mention};
use crate::source::{did_you_mean, same_spelling};

impl Fold {
    pub(super) fn rules(&mut self, fields: &Fields) -> Read<()> {
        let (mention, mut rules) = (fields.get("actor")?, Declared::default());
        for key in Declared::keys().filter(|key| fields.peek(key).is_some()) {
            let text = fields.get(key)?.map_or_else(|| "none".to_owned(), |Setting(text)| text);
            let word = Declared::SELECTORS.iter().find(|word| same_spelling(word, &text));
            rules
                .set(key, word.unwrap_or(&text.as_str()))
                .map_err(|error| format!("`{key}` is {}; {error}", shortened(&text)))?;
        }
        let actor = self.actor_if_any(mention.as_ref())?;
        // The user's `--config` and `--set` win over the trace.
        let given = actor.map_or(Some(&self.given), |id| self.given_by_name.get(self.world.actor(id).name()));
        let rules = given.map_or_else(|| rules.clone(), |given| given.over(&rules));
        for key in fields.unread_keys().iter().map(|key| &**key) {
            self.doubt(&key.into(), || {
                let hint =
                    did_you_mean(key, Declared::keys()).map(|meant| format!("; did you mean `{meant}`?"));
                format!(
                    "the rule `{}` is unknown, so it is only shown{}",
                    shortened(key),
                    hint.unwrap_or_default()
                )
            });
        }
        self.emit_line(Event::Logged(Logged::Rules { actor, rules: Arc::new(rules) }), fields);
        Ok(())
    }

    /// Declares what the user gave for an actor that has just appeared.
    pub(super) fn declare_given(&mut self, actor: ActorId) {
        if let Some(rules) = self.given_by_name.get(self.world.actor(actor).name()) {
            self.emit(Event::Logged(Logged::Rules { actor: Some(actor), rules: Arc::new(rules.clone()) }));
        }
    }

    /// The rules that the game has declared for `actor`.
    pub(super) fn declared(&self, actor: ActorId) -> Declared {
        self.world.declared(Some(self.world.actor(actor))).unwrap_or_default()
    }

    pub(super) fn think(&mut self, fields: &Fields) -> Read<()> {
        let dt = fields.get("dt")?.map(|Exact(dt)| dt);
        let actor = self.actor_if_any(fields.get("actor")?.as_ref())?;
        self.emit_line(Event::Logged(Logged::Think { actor, dt }), fields);
        Ok(())
    }

    pub(super) fn score(&mut self, fields: &Fields) -> Read<()> {
        let of: Name = fields.get("of")?.unwrap_or_else(|| Scores::OF_TARGET.into());
        let (mention, Options(mut options)) = (fields.need("actor")?, fields.need("scores")?);
        let actor = self.actor(&mention)?;
        if of == Scores::OF_TARGET {
            for (option, _) in &mut options {
                let target = self.actor(&Mention(option.clone()))?;
                option.clone_from(self.world.actor(target).name());
            }
        }
        self.emit_line(Event::Logged(Logged::Scores { actor, of, scores: options.into() }), fields);
        Ok(())
    }
}

/// The value of a rule, as text.
struct Setting(String);

impl FromField for Setting {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let flag = value.as_bool().map(|flag| Ok(flag.to_string()));
        flag.unwrap_or_else(|| Name::from_field(value).map(|text| text.trim().to_owned())).map(Self)
    }
}

/// The options that were compared, each with its score. One whose score is null was not.
struct Options(Vec<(Name, Milli)>);

impl FromField for Options {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let options = value
            .entries()
            .map(Vec::from_iter)
            .ok_or(r#"expected an object, as in {"Flee": 0.7, "Attack": 0.2}"#)?;
        if options.len() > MAX_SCORES {
            return Err(format!("expected at most {MAX_SCORES} options"));
        }
        let mut scores: Vec<(Name, Milli)> = Vec::with_capacity(options.len());
        for (option, score) in options.into_iter().filter(|(_, score)| !score.is_null()) {
            let (Mention(option), score) = (Mention::from_field(option)?, Milli::from_field(score)?);
            match scores.iter_mut().find(|(earlier, _)| *earlier == option) {
                Some((_, earlier)) => *earlier = score,
                None => scores.push((option, score)),
            }
        }
        Ok(Self(scores))
    }
}
