//! What a game can read for a threat meter or a debug overlay.

use aggro_core::world::{Contender, Validity};
use aggro_core::{Actor, Choice, Measure, Name, Value};

use super::Game;

/// One source on an owner's threat table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The source's id.
    pub source: u64,
    /// Its threat.
    pub threat: f64,
    /// Its threat as a share of the threat that it needs to take the target. The target has 1.
    ///
    /// It is `None` while threat does not decide: under a taunt, a fixate or another selector.
    pub share: Option<f64>,
    /// Whether it is the owner's target.
    pub is_target: bool,
    /// Whether it can be chosen. It cannot while it is hidden, allied or out of reach.
    pub is_valid: bool,
}

/// Answers, as of the last tick. An id that is not spawned has nothing to show.
///
/// For the sentences of `aggro why`, give [`world`](Self::world) and [`actor`](Self::actor) to
/// `Explanation::of` in the `aggro-replayer` crate.
impl Game {
    /// Replaces the contents of `rows` with the owner's threat table, highest threat first.
    ///
    /// ```
    /// use aggro_recorder::game::Game;
    ///
    /// let config = r#"actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Player", team = "party" }]"#;
    /// let mut game = Game::builder().config_text(config).start()?;
    /// for (id, kind) in [(1, "Guard"), (2, "Player"), (3, "Player")] {
    ///     game.spawn(id, kind, [0, 0, 0])?;
    /// }
    /// game.damage(2, 1, 75)?;
    /// game.damage(3, 1, 50)?;
    /// game.advance(0)?;
    ///
    /// let mut rows = Vec::new();
    /// game.table(1, &mut rows);
    /// // A challenger needs the target's 75, and the `switch_threshold` of 25 on top.
    /// assert_eq!((rows[1].source, rows[1].share), (3, Some(0.5)));
    /// # Ok::<(), aggro_recorder::game::GameError>(())
    /// ```
    pub fn table(&self, owner: u64, rows: &mut Vec<Standing>) {
        rows.clear();
        let Some(owner) = self.actor(owner) else { return };
        let (choice, measure) = (Choice::new(self.world(), owner), Measure::of(owner.spec()));
        let is_by_threat = measure == Some(Measure::Threat) && choice.force().is_none();
        let standing = |contender: Contender<'_>| {
            let (threat, is_target) =
                (contender.entry.threat().to_f64(), owner.target() == Some(contender.source.id()));
            let share =
                contender.mark.map(|mark| if threat > 0.0 { threat / mark.to_f64().max(0.001) } else { 0.0 });
            Some(Standing {
                source: self.state.roster.id_if_active(contender.source)?,
                threat,
                share: is_target.then_some(1.0).or(share).filter(|_| is_by_threat),
                is_target,
                is_valid: contender.validity == Validity::Valid,
            })
        };
        rows.extend(choice.each_contender(measure).filter_map(standing));
        rows.sort_unstable_by(|a, b| b.threat.total_cmp(&a.threat).then(a.source.cmp(&b.source)));
    }

    /// The names of the nodes from the root of the actor's tree to the last leaf that it ticked.
    pub fn path(&self, id: u64) -> impl Iterator<Item = &Name> {
        let place = self.actor(id).and_then(Actor::tree).and_then(|state| Some((state.tree, state.leaf?)));
        place.into_iter().flat_map(|(tree, leaf)| {
            let tree = self.world().tree(tree);
            // Nodes are listed parents first, so the next on the path is the last child that is not after the leaf.
            let next = move |&node: &_| tree.children(node).take_while(|&child| child <= leaf).last();
            std::iter::successors(tree.iter().next().map(|(root, _)| root), next)
                .map(|node| tree.node(node).name())
        })
    }

    /// Each key of the actor's blackboard that holds a value. Those that aggro fills come first.
    pub fn blackboard(&self, id: u64) -> impl Iterator<Item = (&str, Value)> {
        let keys = self.actor(id).into_iter().flat_map(|actor| self.world().blackboard(actor).iter());
        keys.filter_map(|(key, value)| Some((key, value?)))
    }

    /// The actor in the [`world`](Self::world). It is `None` from a reported spawn, death, revival,
    /// leave or join until the next tick, since the world is then out of date.
    pub fn actor(&self, id: u64) -> Option<&Actor> {
        self.state.roster.current(id, self.world())
    }
}
