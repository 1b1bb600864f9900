//! What a file's `<TreeNodesModel>` declares, and whether a node is aggro's or the game's.

use aggro_core::Name;
use aggro_core::tree::{CATALOG, Category, NodeModel, NodeSpec};

use super::xml::WrittenNode;
use crate::source::report::{Fault, Span};
use crate::source::spelling::slip_for;

/// BehaviorTree.CPP's leaves that aggro does not run. Declaring one does not make it a leaf of the game's.
const UNSUPPORTED_LEAVES: [&str; 3] = ["Script", "ScriptCondition", "WasEntryUpdated"];
const UNSUPPORTED_BRANCHES: &str = "AsyncFallback AsyncSequence Finally LoopBool LoopDouble LoopInt LoopString \
    ManualSelector Precondition SequenceStar SkipUnlessUpdated TryCatch WaitValueUpdate";

/// Whether it is a node of BehaviorTree.CPP that aggro does not run.
pub(super) fn is_unsupported(tag: &str) -> bool {
    UNSUPPORTED_BRANCHES.split(' ').chain(UNSUPPORTED_LEAVES).any(|unsupported| unsupported == tag)
}

/// Who carries out a node whose tag both could have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Aggro,
    Game,
}

/// One entry of a `<TreeNodesModel>`.
#[derive(Debug)]
pub(super) struct Declaration {
    pub(super) category: Category,
    pub(super) ports: Vec<DeclaredPort>,
    /// What its `owner` attribute says.
    pub(super) owner: Option<Owner>,
    /// Groot2 marks the models that its user made by hand.
    pub(super) is_editable: bool,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct DeclaredPort {
    pub(super) name: Name,
    pub(super) default: Option<Name>,
    pub(super) help: String,
}

impl Declaration {
    /// Whether it comes from aggro's own model. An editor may drop `owner`, but it keeps the descriptions.
    pub(super) fn is_copy_of(&self, model: &NodeModel) -> bool {
        let is_ours = |port: &DeclaredPort| model.port(&port.name).is_some_and(|ours| ours.help == port.help);
        let has_our_words = || !self.ports.is_empty() && self.ports.iter().all(is_ours);
        self.owner.map_or_else(has_our_words, |owner| owner == Owner::Aggro)
    }

    fn has_port(&self, name: &Name) -> bool {
        self.ports.iter().any(|port| port.name == *name)
    }

    /// Whether a node with this declaration and a tag of aggro's is the game's.
    fn claims(&self, spec: &NodeSpec, model: &NodeModel) -> bool {
        if !self.category.is_leaf() || self.is_copy_of(model) {
            return false;
        }
        // A game may have had a leaf of this name before aggro had the node.
        let was_free = !model.is_base && !model.standard;
        let written = || spec.ports.iter().map(|(name, _)| name);
        let fits_only_this = || {
            !fits(model, &written())
                && !fits(model, &self.port_names())
                && written().all(|name| self.has_port(name))
        };
        self.owner == Some(Owner::Game) || was_free || fits_only_this()
    }

    /// Whether it looks like a node of the game's, though aggro's runs in its place.
    fn is_doubtful(&self, model: &NodeModel) -> bool {
        let differs = self.is_editable || self.category != model.category || !fits(model, &self.port_names());
        differs && !model.standard && !self.is_copy_of(model)
    }

    fn port_names(&self) -> impl Iterator<Item = &Name> + Clone {
        self.ports.iter().map(|port| &port.name)
    }
}

/// Whether aggro's node takes all of these attributes, and needs no other.
fn fits<'n>(model: &NodeModel, names: &(impl Iterator<Item = &'n Name> + Clone)) -> bool {
    let mut required = model.ports.iter().filter(|port| port.default.is_none());
    names.clone().all(|name| model.port(name).is_some())
        && required.all(|port| names.clone().any(|name| name == port.name))
}

impl WrittenNode {
    /// Settles whether the node is the game's, and gives it the defaults of its declaration. The fault is a warning.
    pub(super) fn settle_owner(&mut self, declaration: Option<&Declaration>) -> Option<Fault> {
        let (tag, model) = (self.spec.tag.clone(), NodeModel::find(&self.spec.tag));
        if self.is_settled || UNSUPPORTED_LEAVES.contains(&tag.as_str()) {
            return None;
        }
        let Some(declaration) = declaration else {
            // The form `<Action ID="Roar"/>` says what the node is, so it needs no model.
            self.spec.declared = self.long_form.filter(|category| category.is_leaf() && model.is_none());
            let meant =
                self.spec.declared.and_then(|_| slip_for(&tag, CATALOG.iter().map(|model| model.tag)))?;
            let fault = Fault::new(self.span, format!("`{tag}` is taken for a leaf of your game's"));
            return Some(
                fault.help(format!("did you mean `{meant}`? If not, declare it in <TreeNodesModel>")),
            );
        };
        if let Some(model) = model.filter(|model| !declaration.claims(&self.spec, model)) {
            let message =
                format!("`{tag}` is declared here, but aggro has a node of that name, and runs its own");
            let help =
                r#"add owner="game" if it is a leaf of your game's, or owner="aggro" if it is aggro's"#;
            return declaration.is_doubtful(model).then(|| Fault::new(declaration.span, message).help(help));
        }
        self.spec.declared = Some(declaration.category);
        self.spec.overrides = model.is_some_and(|model| model.is_base);
        for port in &declaration.ports {
            if let Some(default) = port.default.as_ref().filter(|_| self.spec.port(&port.name).is_none()) {
                self.spec.ports.push((port.name.clone(), default.clone()));
            }
        }
        None
    }
}
