//! Reading a node's attributes.

use std::cell::Cell;
use std::fmt::Display;
use std::str::FromStr;

use super::keys::Keys;
use super::{NodeModel, NodeSpec, Operand, TreeError, Whom, key_read_by};
use crate::world::Blackboard;
use crate::{Milli, Name, Seconds, Value};

/// A node that is being compiled.
pub(super) struct Written<'a> {
    index: usize,
    pub(super) spec: &'a NodeSpec,
    pub(super) model: Option<&'static NodeModel>,
    pub(super) children: u16,
    /// What `{key}` reads. There is none before the fight, when the node is only checked.
    keys: Option<Keys<'a>>,
    /// Whether an attribute has turned out to need a blackboard.
    pub(super) reads_keys: Cell<bool>,
}

impl<'a> Written<'a> {
    pub(super) fn new(index: usize, spec: &'a NodeSpec, children: u16, keys: Option<Keys<'a>>) -> Self {
        Self { index, spec, model: spec.model(), children, keys, reads_keys: Cell::new(false) }
    }

    pub(super) fn name(&self, port: &str) -> Result<Name, TreeError> {
        self.read(port, "a name", |text| (!text.is_empty()).then(|| text.into()))
    }

    /// A key that a leaf can write.
    pub(super) fn own_key(&self, port: &str) -> Result<Name, TreeError> {
        self.read(port, "a key that aggro does not fill itself", |text| {
            (!text.is_empty() && !Blackboard::BUILT_IN.contains(&text)).then(|| text.into())
        })
    }

    pub(super) fn whom(&self, port: &str) -> Result<Whom, TreeError> {
        self.read(
            port,
            "self, target, master, weakest_ally, nearest_enemy, a pick or an actor's name",
            Whom::from_attribute,
        )
    }

    pub(super) fn value(&self) -> Result<Value, TreeError> {
        match self.operand("value")? {
            Operand::Fixed(value) => Ok(value),
            Operand::Key(key) => self.held("value", &key),
        }
    }

    /// A value, or the key that the node itself will read.
    pub(super) fn operand(&self, port: &str) -> Result<Operand, TreeError> {
        let text = self.text(port, "a value")?;
        let fixed = || Operand::Fixed(Value::from_attribute(text));
        Ok(self.key(port, text)?.map_or_else(fixed, |key| Operand::Key(key.into())))
    }

    pub(super) fn flag(&self, port: &str) -> Result<bool, TreeError> {
        self.read(port, "true or false", |text| match text {
            "true" | "True" | "TRUE" | "1" => Some(true),
            "false" | "False" | "FALSE" | "0" => Some(false),
            _ => None,
        })
    }

    pub(super) fn distance(&self) -> Result<Milli, TreeError> {
        self.number("distance", 1_000_000)
    }

    pub(super) fn number(&self, port: &str, most: i64) -> Result<Milli, TreeError> {
        let range = Milli::ZERO..=Milli::whole(most);
        self.read(port, format_args!("a number from 0 to {most}"), |text| {
            parsed(text).filter(|n| range.contains(n))
        })
    }

    pub(super) fn seconds(&self, port: &str) -> Result<Seconds, TreeError> {
        self.read(port, "a number of seconds", parsed)
    }

    pub(super) fn milliseconds(&self, port: &str) -> Result<Seconds, TreeError> {
        self.read(port, "a whole number of milliseconds", |text| parsed(text).map(Seconds::from_millis))
    }

    pub(super) fn rounds(&self, port: &str) -> Result<Option<u32>, TreeError> {
        self.read(port, "a whole number, or -1 for no end", |text| match text {
            "-1" => Some(None),
            _ => parsed(text).map(Some),
        })
    }

    /// A number of children, where a negative one counts back from all of them.
    pub(super) fn child_count(&self, port: &str) -> Result<u16, TreeError> {
        let children = i32::from(self.children);
        self.read(port, format_args!("a whole number up to its {children} children, or -1 for all"), |text| {
            let count = i32::from(parsed::<i16>(text)?);
            let count = if count < 0 { (children + count + 1).max(0) } else { count };
            (count <= children).then_some(count as u16)
        })
    }

    /// A weight for each child. One weight alone is that of every child.
    pub(super) fn weights(&self) -> Result<Box<[u32]>, TreeError> {
        let children = usize::from(self.children);
        self.read(
            "weights",
            format_args!("{children} whole numbers with `;` between them, not all 0"),
            |text| {
                let given: Vec<u32> =
                    text.split(';').map(|weight| parsed(weight.trim())).collect::<Option<_>>()?;
                let weights = if given.len() == 1 { given.repeat(children) } else { given };
                (weights.len() == children && weights.iter().any(|&weight| weight > 0))
                    .then(|| weights.into())
            },
        )
    }

    pub(super) fn read<T>(
        &self,
        port: &str,
        expected: impl Display,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, TreeError> {
        let text = self.text(port, &expected)?;
        let Some(key) = self.key(port, text)? else {
            return read(text)
                .ok_or_else(|| self.port_fault(port, format!("`{port}` is `{text}`; expected {expected}")));
        };
        let held = self.held(port, key)?;
        match &held {
            Value::Text(text) => read(text),
            other => read(&other.to_string()),
        }
        .ok_or_else(|| {
            self.port_fault(port, format!("`{port}` reads {key}, which is {held}; expected {expected}"))
        })
    }

    fn text(&self, port: &str, expected: impl Display) -> Result<&'a str, TreeError> {
        let written = self.spec.port(port).map(|text| text.trim());
        written.or_else(|| self.model?.port(port)?.default).ok_or_else(|| {
            self.fault(format!("`{}` needs the attribute `{port}`: {expected}", self.spec.tag))
        })
    }

    fn key<'t>(&self, port: &'t str, text: &'t str) -> Result<Option<&'t str>, TreeError> {
        match key_read_by(port, text) {
            Some("") => Err(self.port_fault(port, format!("`{port}` needs a key between its braces"))),
            key => Ok(key),
        }
    }

    fn held(&self, port: &str, key: &str) -> Result<Value, TreeError> {
        self.reads_keys.set(true);
        // Every attribute takes 1, so with that in its place the node's other attributes can be checked.
        let Some(keys) = self.keys else { return Ok(Value::Number(Milli::ONE)) };
        keys.get(&key.into())
            .ok_or_else(|| self.port_fault(port, format!("`{port}` reads {key}, which is not set")))
    }

    pub(super) fn fault(&self, message: String) -> TreeError {
        TreeError { node: self.index, port: None, message }
    }

    pub(super) fn port_fault(&self, port: &str, message: String) -> TreeError {
        TreeError { port: Some(port.into()), ..self.fault(message) }
    }
}

pub(super) fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}
