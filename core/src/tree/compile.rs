//! From nodes as they are written to nodes that can run.

use std::cmp::Ordering;

use super::keys::Keys;
use super::ports::{Written, parsed};
use super::{Cases, Category, Condition, Node, NodeId, NodeKind, NodeSpec, Status, Task, Tree};
use crate::Name;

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
        let written = Written::new(index, &node.spec, children[index], None);
        match written.kind() {
            Ok(_) if written.reads_keys.get() => node.kind = NodeKind::ReadsKeys,
            Ok(kind) => node.kind = kind,
            Err(error) => errors.push(error),
        }
        node.varies =
            node.kind == NodeKind::ReadsKeys || node.kind.names_mut().any(|name| name.starts_with('@'));
    }
    Ok((nodes, errors))
}

/// Compiles one node again, with what its keys hold.
pub(super) fn with_keys(tree: &Tree, id: NodeId, keys: Keys<'_>) -> Result<NodeKind, TreeError> {
    Written::new(id.index(), tree.node(id).spec(), tree.children(id).count() as u16, Some(keys)).kind()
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
            varies: false,
            spec: Box::new(spec),
        });
        ancestors.push(NodeId(index as u16));
    }
    Ok(nodes)
}

impl Written<'_> {
    fn kind(&self) -> Result<NodeKind, TreeError> {
        let tag = &self.spec.tag;
        let Some(category) = self.model.map(|model| model.category).or(self.spec.declared) else {
            return Err(self
                .fault(format!("unknown node `{tag}`; declare a leaf of your game's in <TreeNodesModel>")));
        };
        if self.model.is_none() && !category.is_leaf() {
            return Err(
                self.fault(format!("`{tag}` is declared as a {category}, but only leaves can be your own"))
            );
        }
        self.check_children()?;
        self.check_ports()?;
        match (category, self.model) {
            (Category::Condition, Some(_)) => self.condition().map(NodeKind::Condition),
            (Category::Action, Some(_)) => self.task().map(NodeKind::Task),
            (_, Some(_)) => self.branch(),
            (Category::Condition, None) => Ok(NodeKind::Condition(Condition::Flag(self.own_name()))),
            (_, None) => Ok(NodeKind::Task(Task::Host(self.own_name()))),
        }
    }

    fn check_children(&self) -> Result<(), TreeError> {
        let allowed = self.model.map_or(0..=0, |model| model.children.clone());
        let needed = match (*allowed.start(), *allowed.end()) {
            _ if allowed.contains(&self.children) => return Ok(()),
            (0, 0) => "no children".to_owned(),
            (1, 1) => "exactly one child".to_owned(),
            (1, _) => "at least one child".to_owned(),
            (least, most) if least == most => format!("exactly {least} children"),
            (least, most) => format!("{least} or {most} children"),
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
            "ParallelAll" => NodeKind::ParallelAll { failures: self.child_count("max_failures")? },
            "SequenceWithMemory" => NodeKind::SequenceWithMemory,
            "IfThenElse" => NodeKind::IfElse { reactive: false },
            "WhileDoElse" => NodeKind::IfElse { reactive: true },
            "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => {
                let cases = self.model.iter().flat_map(|model| &model.ports[1..]);
                let case = |port| self.spec.port(port).map(|_| self.operand(port)).transpose();
                let values = cases.map(|port| case(port.name)).collect::<Result<_, _>>()?;
                NodeKind::Switch(Box::new(Cases { variable: self.operand("variable")?, values }))
            }
            "KeepRunningUntilFailure" => NodeKind::KeepRunning,
            "RunOnce" => NodeKind::RunOnce { then_skip: self.flag("then_skip")? },
            "Chance" => NodeKind::Chance {
                probability: self.number("probability", 1)?,
                retry_after: self.seconds("retry_after")?,
            },
            "RandomBranch" => NodeKind::RandomBranch(self.weights()?),
            "Cooldown" => NodeKind::Cooldown(self.seconds("seconds")?),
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
            "IsCasting" if self.spec.port("skill").is_some_and(|skill| !skill.trim().is_empty()) => {
                Condition::IsCastingSkill { who: self.whom("who")?, skill: self.name("skill")? }
            }
            "IsCasting" => Condition::IsCasting(self.whom("who")?),
            "HpBelow" => Condition::HpBelow { who: self.whom("who")?, percent: self.number("percent", 100)? },
            "Within" => Condition::Within { who: self.whom("who")?, distance: self.distance()? },
            "IsTargeting" => Condition::IsTargeting { who: self.whom("who")?, whom: self.whom("whom")? },
            "HasAura" => Condition::HasAura {
                who: self.whom("who")?,
                aura: self.name("aura")?,
                stacks: self
                    .read("stacks", "a whole number from 1", |text| parsed(text).filter(|&it| it > 0))?,
            },
            "ThreatAbove" => Condition::ThreatAbove {
                who: self.whom("who")?,
                owner: self.whom("whom")?,
                percent: self.number("percent", 1000)?,
            },
            "KeyEquals" => Condition::KeyEquals { key: self.name("key")?, value: self.value()? },
            tag @ ("KeyAbove" | "KeyBelow") => Condition::KeyCompares {
                key: self.name("key")?,
                order: if tag == "KeyAbove" { Ordering::Greater } else { Ordering::Less },
                value: self.read("value", "a number", parsed)?,
            },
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
            "Wait" => Task::Wait(self.seconds("seconds")?),
            "SetKey" => Task::SetKey { key: self.own_key("key")?, value: self.value()? },
            "SetBlackboard" => {
                Task::Write { key: self.own_key("output_key")?, value: Some(self.operand("value")?) }
            }
            "UnsetBlackboard" => Task::Write { key: self.own_key("key")?, value: None },
            "Host" => Task::Host(self.own_name()),
            tag => unreachable!("`{tag}` is in the catalog, and cannot be compiled"),
        })
    }

    fn own_name(&self) -> Name {
        self.spec.name.as_ref().unwrap_or(&self.spec.tag).clone()
    }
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
            let children = (0..*model.children.start()).map(|_| NodeSpec::new("Die", 1));
            let tree = Tree::new("t", [root].into_iter().chain(children).collect());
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
