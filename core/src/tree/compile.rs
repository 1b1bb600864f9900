//! From nodes as they are written to nodes that can run.

use std::str::FromStr;

use super::{Category, Condition, Node, NodeId, NodeKind, NodeModel, NodeSpec, Status, Task, Tree, Whom};
use crate::world::Blackboard;
use crate::{Milli, Name, Seconds, Value};

/// A fault in a tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct TreeError {
    /// The index of the node, parents first.
    pub node: usize,
    /// The attribute at fault, if it is one.
    pub port: Option<Name>,
    /// What is wrong, and the way out.
    pub message: String,
}

/// The nodes, and the faults of those that are therefore opaque. A fault of shape leaves no tree.
pub(super) fn compile(specs: Vec<NodeSpec>) -> Result<(Vec<Node>, Vec<TreeError>), TreeError> {
    let mut nodes = link(specs)?;
    let mut children = vec![0; nodes.len()];
    nodes.iter().filter_map(|node| node.parent).for_each(|parent| children[parent.index()] += 1);
    let mut errors = Vec::new();
    for (index, node) in nodes.iter_mut().enumerate() {
        let model = NodeModel::find(&node.spec.tag);
        match (Written { index, spec: &node.spec, model, children: children[index] }).kind() {
            Ok(kind) => node.kind = kind,
            Err(error) => errors.push(error),
        }
    }
    Ok((nodes, errors))
}

/// Works out each node's parent and extent from the depths.
fn link(specs: Vec<NodeSpec>) -> Result<Vec<Node>, TreeError> {
    let fault = |node, message: String| Err(TreeError { node, port: None, message });
    if specs.is_empty() {
        return fault(0, "a tree needs a node".to_owned());
    }
    if specs.len() > Tree::MAX_NODES {
        return fault(0, format!("a tree can have {} nodes, subtrees included; split it", Tree::MAX_NODES));
    }
    let mut nodes: Vec<Node> = Vec::with_capacity(specs.len());
    let mut ancestors: Vec<NodeId> = Vec::new();
    for (index, spec) in specs.into_iter().enumerate() {
        if spec.depth > Tree::MAX_DEPTH {
            return fault(index, format!("a tree can be {} nodes deep; flatten it", Tree::MAX_DEPTH));
        }
        if usize::from(spec.depth) > ancestors.len() || (spec.depth == 0 && index > 0) {
            return fault(
                index,
                "a tree has one root; put its nodes under a Sequence or a Fallback".to_owned(),
            );
        }
        ancestors.truncate(spec.depth.into());
        let end = NodeId(index as u16 + 1);
        ancestors.iter().for_each(|ancestor| nodes[ancestor.index()].end = end);
        nodes.push(Node {
            kind: NodeKind::Opaque,
            parent: ancestors.last().copied(),
            end,
            spec: Box::new(spec),
        });
        ancestors.push(NodeId(index as u16));
    }
    Ok(nodes)
}

struct Written<'a> {
    index: usize,
    spec: &'a NodeSpec,
    model: Option<&'static NodeModel>,
    children: u16,
}

impl Written<'_> {
    fn kind(&self) -> Result<NodeKind, TreeError> {
        let tag = &self.spec.tag;
        let Some(category) = self.model.map(|model| model.category).or(self.spec.declared) else {
            return Err(self
                .fault(format!("unknown node `{tag}`; declare a leaf of your game's in <TreeNodesModel>")));
        };
        self.check_children(category)?;
        self.check_ports()?;
        match (category, self.model) {
            (Category::Condition, Some(_)) => self.condition().map(NodeKind::Condition),
            (Category::Action, Some(_)) => self.task().map(NodeKind::Task),
            (_, Some(_)) => self.branch(),
            (Category::Condition, None) => Ok(NodeKind::Condition(Condition::Flag(self.own_name()))),
            (Category::Action, None) => Ok(NodeKind::Task(Task::Host(self.own_name()))),
            (_, None) => {
                Err(self
                    .fault(format!("`{tag}` is declared as a {category}, but only leaves can be your own")))
            }
        }
    }

    fn check_children(&self, category: Category) -> Result<(), TreeError> {
        let needed = match category {
            Category::Control if self.children == 0 => "at least one child",
            Category::Decorator | Category::SubTree if self.children != 1 => "exactly one child",
            Category::Condition | Category::Action if self.children != 0 => "no children",
            _ => return Ok(()),
        };
        Err(self.fault(format!("`{}` takes {needed}, and has {}", self.spec.tag, self.children)))
    }

    fn check_ports(&self) -> Result<(), TreeError> {
        let Some(model) = self.model else { return Ok(()) };
        let known = || model.ports.iter().map(|port| port.name);
        match self.spec.ports.iter().find(|(name, _)| !known().any(|port| name == port)) {
            Some((name, _)) => {
                let takes = ["name"].into_iter().chain(known()).collect::<Vec<_>>().join(", ");
                Err(self
                    .port_fault(name, format!("`{}` has no attribute `{name}`; it takes {takes}", model.tag)))
            }
            None => Ok(()),
        }
    }

    fn branch(&self) -> Result<NodeKind, TreeError> {
        use Status::{Failure, Success};
        Ok(match self.spec.tag.as_str() {
            "ReactiveFallback" | "Selector" => NodeKind::Series { goes_on: Failure, reactive: true },
            "ReactiveSequence" => NodeKind::Series { goes_on: Success, reactive: true },
            "Fallback" => NodeKind::Series { goes_on: Failure, reactive: false },
            "Sequence" => NodeKind::Series { goes_on: Success, reactive: false },
            "Parallel" => NodeKind::Parallel {
                successes: self.child_count("success_count")?,
                failures: self.child_count("failure_count")?,
            },
            "Inverter" => NodeKind::Map { success: Failure, failure: Success },
            "ForceSuccess" => NodeKind::Map { success: Success, failure: Success },
            "ForceFailure" => NodeKind::Map { success: Failure, failure: Failure },
            "SubTree" => NodeKind::Map { success: Success, failure: Failure },
            "Repeat" => NodeKind::Loop { goes_on: Success, rounds: self.rounds("num_cycles")? },
            "RetryUntilSuccessful" => {
                NodeKind::Loop { goes_on: Failure, rounds: self.rounds("num_attempts")? }
            }
            "Timeout" => NodeKind::Timeout(self.milliseconds("msec")?),
            "Delay" => NodeKind::Delay(self.milliseconds("delay_msec")?),
            tag => unreachable!("`{tag}` is in the catalog, and cannot be compiled"),
        })
    }

    fn condition(&self) -> Result<Condition, TreeError> {
        Ok(match self.spec.tag.as_str() {
            "IsDead" => Condition::IsDead(self.whom("who")?),
            "IsHit" => Condition::IsHit(self.whom("who")?),
            "HasTarget" => Condition::HasTarget(self.whom("who")?),
            "InRange" => Condition::InRange,
            "IsCasting" => Condition::IsCasting(self.whom("who")?),
            "HpBelow" => Condition::HpBelow { who: self.whom("who")?, percent: self.number("percent", 100)? },
            "Within" => Condition::Within { who: self.whom("who")?, distance: self.distance()? },
            "IsTargeting" => Condition::IsTargeting { who: self.whom("who")?, whom: self.whom("whom")? },
            "KeyEquals" => Condition::KeyEquals { key: self.name("key")?, value: self.value()? },
            "SkillReady" => Condition::SkillReady(self.name("skill")?),
            tag => unreachable!("`{tag}` is in the catalog, and cannot be compiled"),
        })
    }

    fn task(&self) -> Result<Task, TreeError> {
        Ok(match self.spec.tag.as_str() {
            "AlwaysSuccess" => Task::Always(Status::Success),
            "AlwaysFailure" => Task::Always(Status::Failure),
            "Sleep" => Task::Wait(self.milliseconds("msec")?),
            "Die" => Task::Die,
            "Flinch" => Task::Flinch,
            "Attack" => Task::Attack,
            "Chase" => Task::Chase(self.whom("who")?),
            "Patrol" => Task::Patrol,
            "Cast" => Task::Cast { skill: self.name("skill")?, on: self.whom("who")? },
            "KeepDistance" => Task::KeepDistance { from: self.whom("who")?, distance: self.distance()? },
            "Wait" => Task::Wait(self.read("seconds", "a number of seconds", parsed)?),
            "SetKey" => {
                let key = self.read("key", "a key that aggro does not fill itself", |text| {
                    (!text.is_empty() && !Blackboard::BUILT_IN.contains(&text)).then(|| text.into())
                })?;
                Task::SetKey { key, value: self.value()? }
            }
            "Host" => Task::Host(self.own_name()),
            tag => unreachable!("`{tag}` is in the catalog, and cannot be compiled"),
        })
    }

    fn own_name(&self) -> Name {
        self.spec.name.as_ref().unwrap_or(&self.spec.tag).clone()
    }

    fn name(&self, port: &str) -> Result<Name, TreeError> {
        self.read(port, "a name", |text| (!text.is_empty()).then(|| text.into()))
    }

    fn whom(&self, port: &str) -> Result<Whom, TreeError> {
        self.read(port, "self, target, weakest_ally, nearest_enemy or an actor's name", Whom::from_attribute)
    }

    fn value(&self) -> Result<Value, TreeError> {
        self.read("value", "a value", |text| Some(Value::from_attribute(text)))
    }

    fn distance(&self) -> Result<Milli, TreeError> {
        self.number("distance", 1_000_000)
    }

    fn number(&self, port: &str, most: i64) -> Result<Milli, TreeError> {
        let range = Milli::ZERO..=Milli::whole(most);
        self.read(port, &format!("a number from 0 to {most}"), |text| {
            parsed(text).filter(|n| range.contains(n))
        })
    }

    fn milliseconds(&self, port: &str) -> Result<Seconds, TreeError> {
        self.read(port, "a whole number of milliseconds", |text| parsed(text).map(Seconds::from_millis))
    }

    fn rounds(&self, port: &str) -> Result<Option<u32>, TreeError> {
        self.read(port, "a whole number, or -1 for no end", |text| match text {
            "-1" => Some(None),
            _ => parsed(text).map(Some),
        })
    }

    /// A number of children, where a negative one counts back from all of them.
    fn child_count(&self, port: &str) -> Result<u16, TreeError> {
        let children = i32::from(self.children);
        self.read(port, &format!("a whole number up to its {children} children, or -1 for all"), |text| {
            let count = i32::from(parsed::<i16>(text)?);
            let count = if count < 0 { (children + count + 1).max(0) } else { count };
            (count <= children).then_some(count as u16)
        })
    }

    fn read<T>(&self, port: &str, expected: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, TreeError> {
        let default = || self.model?.ports.iter().find(|model| model.name == port)?.default;
        let Some(text) = self.spec.port(port).map(|text| text.trim()).or_else(default) else {
            return Err(self.fault(format!("`{}` needs the attribute `{port}`: {expected}", self.spec.tag)));
        };
        if text.starts_with('{') && text.ends_with('}') {
            return Err(
                self.port_fault(port, format!("`{port}` cannot read the blackboard; write {expected}"))
            );
        }
        read(text).ok_or_else(|| self.port_fault(port, format!("`{port}` is `{text}`; expected {expected}")))
    }

    fn fault(&self, message: String) -> TreeError {
        TreeError { node: self.index, port: None, message }
    }

    fn port_fault(&self, port: &str, message: String) -> TreeError {
        TreeError { port: Some(port.into()), ..self.fault(message) }
    }
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::CATALOG;

    #[test]
    fn every_node_in_the_catalog_compiles() {
        for model in CATALOG {
            let mut root = NodeSpec::new(model.tag, 0);
            let required = model.ports.iter().filter(|port| port.default.is_none());
            root.ports = required.map(|port| (port.name.into(), "1".into())).collect();
            let is_leaf = matches!(model.category, Category::Action | Category::Condition);
            let child = (!is_leaf).then(|| NodeSpec::new("Die", 1));
            let tree = Tree::new("t", [root].into_iter().chain(child).collect());
            assert!(tree.is_ok(), "{}: {tree:?}", model.tag);
        }
    }

    #[test]
    fn every_fault_is_listed_with_its_node() {
        let nodes = [("Sequence", 0), ("Inverter", 1), ("Roar", 1), ("Wait", 1)];
        let errors = Tree::new("t", nodes.map(|(tag, depth)| NodeSpec::new(tag, depth)).into()).unwrap_err();
        assert_eq!(errors.iter().map(|error| error.node).collect::<Vec<_>>(), [1, 2, 3]);
        assert_eq!(errors[0].message, "`Inverter` takes exactly one child, and has 0");
    }

    #[test]
    fn a_tree_to_look_at_needs_only_a_shape() {
        let tree = Tree::observed("t", vec![NodeSpec::new("Brain", 0), NodeSpec::new("Roar", 1)]).unwrap();
        assert_eq!(tree.node(NodeId(1)).kind(), &NodeKind::Opaque);
        assert!(Tree::observed("t", vec![NodeSpec::new("Brain", 0), NodeSpec::new("Roar", 2)]).is_err());
    }
}
