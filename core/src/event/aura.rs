keywords! {
    /// Why an aura ended.
    #[non_exhaustive]
    pub enum AuraEnd {
        /// Its duration ran out.
        Expired = (0, "expired"),
        /// It was dispelled.
        Dispelled = (1, "dispelled"),
        /// Its holder died or left.
        HolderGone = (2, "holder_gone"),
        /// Its caster died or left.
        CasterGone = (3, "caster_gone"),
        /// It was a fixate, and its caster forgot the holder or was leashed.
        Forgotten = (4, "forgotten"),
        /// The fight ended.
        FightOver = (5, "fight_over"),
    }
}
