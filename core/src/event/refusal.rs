keywords! {
    /// Why a command was rejected, a cast failed or was interrupted, or a taunt did nothing.
    #[non_exhaustive]
    pub enum Refusal {
        /// No actor has that name.
        UnknownActor = (0, "unknown_actor"),
        /// The actor is dead.
        Dead = (1, "dead"),
        /// The actor has left.
        Left = (2, "left"),
        /// There is no target, or none of that name.
        NoTarget = (3, "no_target"),
        /// The target is dead.
        TargetDead = (4, "target_dead"),
        /// The target has left.
        TargetLeft = (5, "target_left"),
        /// The taunter is hidden.
        Hidden = (6, "hidden"),
        /// The skill is not ready.
        Cooldown = (7, "cooldown"),
        /// The target is too far away.
        Range = (8, "range"),
        /// The actor is in the middle of another cast.
        Casting = (9, "casting"),
        /// The actor has no such skill.
        UnknownSkill = (10, "unknown_skill"),
        /// The caster was hit.
        Hit = (11, "hit"),
        /// The leaf that was casting was halted.
        Halted = (12, "halted"),
        /// The fight is over.
        FightOver = (13, "fight_over"),
        /// The target of a transfer is no ally.
        NotAnAlly = (14, "not_an_ally"),
        /// The target of a taunt is no enemy with a threat table.
        NoTable = (15, "no_table"),
        /// The owner ignores taunts.
        Immune = (16, "immune"),
        /// The owner is on its way home.
        Leashed = (17, "leashed"),
        /// Only the dead can revive.
        Alive = (18, "alive"),
        /// Only one who has left can join.
        Present = (19, "present"),
        /// Only the game moves actors.
        GameInCharge = (20, "game_in_charge"),
        /// The actor names a tree, a skill or a selector that the fight does not have.
        BadActor = (21, "bad_actor"),
        /// A limit of the core is reached: actors, auras, effects under way or set off by each other, or a tick's events.
        Limit = (22, "limit"),
        /// The core fills that blackboard key itself.
        ReservedKey = (23, "reserved_key"),
        /// The caster is stunned.
        Stunned = (24, "stunned"),
        /// The fight has no aura of that name.
        UnknownAura = (25, "unknown_aura"),
        /// The caster of a fixate has no table, is on its way home, or is not hostile to the target.
        CannotFixate = (26, "cannot_fixate"),
        /// A pick found nobody.
        NobodyPicked = (27, "nobody_picked"),
        /// The fight cannot run under the config of a `tune`.
        BadConfig = (28, "bad_config"),
    }
}
