namespace Aggro
{
    /// <summary>What an actor's body is to be doing. Later releases may add kinds: pass over those that you do not know.</summary>
    public enum IntentKind
    {
        /// <summary>Nothing.</summary>
        Idle = 0,
        /// <summary>Walk its round, or else stay at home.</summary>
        Patrol = 1,
        /// <summary>Walk towards Target.</summary>
        Chase = 2,
        /// <summary>Stand and face Target. Cues say when each blow begins and lands.</summary>
        Attack = 3,
        /// <summary>Walk away from Target, until Distance away.</summary>
        KeepDistance = 4,
        /// <summary>Go on casting the skill Name, on Target if there is one.</summary>
        Cast = 5,
        /// <summary>Carry out the game's own action Name, then call <see cref="Game.Answer"/>.</summary>
        Host = 6,
        /// <summary>Stand and take a hit.</summary>
        Flinch = 7,
        /// <summary>Lie dead.</summary>
        Die = 8,
        /// <summary>It has passed its leash: walk to within 0.5 m of its home.</summary>
        ReturnHome = 9,
    }

    /// <summary>What an actor's body is to be doing now. It stands from frame to frame.</summary>
    public struct Intent
    {
        /// <summary>What it is.</summary>
        public IntentKind Kind { get; internal set; }
        /// <summary>Whom it is about.</summary>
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

    /// <summary>What a cue says. Later releases may add kinds: pass over those that you do not know.</summary>
    public enum CueKind
    {
        /// <summary>The frame has no more cues.</summary>
        None = 0,
        /// <summary>A cast of the skill Name begins. An instant one lands in the next cue.</summary>
        CastBegan = 1,
        /// <summary>The cast lands: carry it out. Target is null if that has died or left meanwhile.</summary>
        CastLanded = 2,
        /// <summary>The cast will not land, for Reason.</summary>
        CastInterrupted = 3,
        /// <summary>The game's own action Name starts: carry it out, then call <see cref="Game.Answer"/>.</summary>
        HostStarted = 4,
        /// <summary>The tree no longer wants that action: stop it.</summary>
        HostHalted = 5,
        /// <summary>The actor has a new Target, or none, for Reason.</summary>
        Switched = 6,
    }

    /// <summary>Something that the game is to act on once.</summary>
    public struct Cue
    {
        /// <summary>What it is.</summary>
        public CueKind Kind { get; internal set; }
        /// <summary>Whose mind it comes from.</summary>
        public long Actor { get; internal set; }
        /// <summary>Whom it is about.</summary>
        public long? Target { get; internal set; }
        /// <summary>A skill or a leaf, or null.</summary>
        public string Name { get; internal set; }
        /// <summary>For CastInterrupted: a word such as "hit". For Switched: its cause, such as "taunted".</summary>
        public string Reason { get; internal set; }
    }

    /// <summary>How an action of the game's own has ended.</summary>
    public enum Status
    {
        /// <summary>It is done.</summary>
        Success = 0,
        /// <summary>It cannot be done.</summary>
        Failure = 1,
    }

    /// <summary>The phase that a fight is in.</summary>
    public enum Flow
    {
        /// <summary>Everything runs.</summary>
        Battle = 0,
        /// <summary>Facts apply and targets are chosen, but nothing decays, expires or acts.</summary>
        Paused = 1,
        /// <summary>The fight is over: no tables, no targets, no trees.</summary>
        Result = 2,
        /// <summary>The same, while the game takes the level down.</summary>
        Unloading = 3,
    }
}
