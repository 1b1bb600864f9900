//! A report as `--json` prints it. Its keys are promised: add to them, and change none.

use aggro_core::Tick;
use serde::{Serialize, Serializer};

use super::{Compared, Files, Frozen, Inputs, Report, Verdict};
use crate::compare::consequence::Consequences;
use crate::compare::{Change, Difference};

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            files: &'a Files,
            verdict: Verdict,
            #[serde(skip_serializing_if = "Option::is_none")]
            tick: Option<Tick>,
            message: String,
            reason: Option<String>,
            compared: Option<Compared>,
            inputs: Option<Inputs>,
            settings: &'a [Change],
            difference: Option<&'a Difference>,
            consequences: Option<&'a Consequences>,
            #[serde(skip_serializing_if = "Option::is_none")]
            cannot_react: Option<[&'static str; 4]>,
            #[serde(skip_serializing_if = "Option::is_none")]
            deterministic: Option<bool>,
            view: Vec<String>,
        }
        let json = Json {
            files: &self.files,
            verdict: self.verdict(),
            tick: self.difference().filter(|_| self.reason.is_none()).map(Difference::tick),
            message: self.summary(),
            reason: self.reason().map(|reason| format!("{reason}{}", self.stderr)),
            compared: self.compared,
            inputs: self.inputs,
            settings: &self.settings,
            difference: self.difference(),
            consequences: self.difference().map(|_| &self.consequences),
            cannot_react: self.frozen.map(|_| Frozen::WHAT),
            deterministic: self.is_deterministic,
            view: self.view_commands(),
        };
        json.serialize(serializer)
    }
}
