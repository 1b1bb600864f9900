//! The rules of a whole fight, or one actor's own, with the evidence for each.

use std::collections::BTreeMap;
use std::fmt::Display;

use aggro_core::Declared;

use super::Basis;

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    /// Every rule that is known, be it declared or shown.
    pub(super) rules: Declared,
    /// What the trace shows of each rule that is not declared. For one that is unknown, it says why.
    evidence: BTreeMap<&'static str, String>,
}

impl Sheet {
    pub(super) fn declare(&mut self, rules: &Declared) {
        self.rules = rules.over(&self.rules);
    }

    /// Takes a habit for a rule, unless that rule is known already.
    pub(super) fn show(&mut self, key: &'static str, value: impl Display, evidence: impl Into<String>) {
        if self.value(key).is_none() && self.rules.set(key, &value.to_string()).is_ok() {
            self.evidence.insert(key, evidence.into());
        }
    }

    /// Keeps what little the trace tells of a rule that stays unknown.
    pub(super) fn hint(&mut self, key: &'static str, evidence: String) {
        if self.value(key).is_none() {
            self.evidence.insert(key, evidence);
        }
    }

    pub(super) fn value(&self, key: &str) -> Option<String> {
        self.rules.entries().into_iter().find(|(known, _)| *known == key).map(|(_, text)| text)
    }

    pub(super) fn evidence(&self, key: &str) -> Option<&str> {
        self.evidence.get(key).map(String::as_str)
    }

    pub(super) fn basis(&self, key: &str) -> Basis {
        match (self.value(key), self.evidence(key)) {
            (None, _) => Basis::Unknown,
            (Some(_), None) => Basis::Declared,
            (Some(_), Some(_)) => Basis::Shown,
        }
    }
}
