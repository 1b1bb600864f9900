namespace Aggro
{
    /// <summary>What the game is to make an actor do now. It stands from frame to frame.</summary>
    public struct Intent
    {
        /// <summary>Which kind it is.</summary>
        public IntentKind Kind { get; internal set; }
        /// <summary>The actor that it is aimed at.</summary>
        public long? Target { get; internal set; }
        /// <summary>A skill or a leaf, or null.</summary>
        public string Name { get; internal set; }
        /// <summary>For KeepDistance: metres.</summary>
        public float Distance { get; internal set; }
        /// <summary>For ReturnHome: where the actor spawned.</summary>
        public float HomeX { get; internal set; }
        /// <summary>The height of that place.</summary>
        public float HomeY { get; internal set; }
        /// <summary>Its other coordinate on the ground.</summary>
        public float HomeZ { get; internal set; }
    }

    /// <summary>Something that the game is to act on once.</summary>
    public struct Cue
    {
        /// <summary>Which kind it is.</summary>
        public CueKind Kind { get; internal set; }
        /// <summary>The actor that is to act.</summary>
        public long Actor { get; internal set; }
        /// <summary>The actor that it is aimed at.</summary>
        public long? Target { get; internal set; }
        /// <summary>A skill, a leaf, an aura or a pick; or null.</summary>
        public string Name { get; internal set; }
        /// <summary>For CastInterrupted and AuraEnded: a word such as "hit". For Switched: its cause, such as "taunted".</summary>
        public string Reason { get; internal set; }
    }
}
