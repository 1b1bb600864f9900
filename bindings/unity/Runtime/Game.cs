using System;

namespace Aggro
{
    /// <summary>
    /// The AI of a game's enemies, and its recording. Each frame, say what happened, call
    /// <see cref="Advance"/>, and read intents and cues. Use it from one thread at a time.
    /// Actors go by the game's own ids. Positions are in metres with y up, and times in seconds.
    /// A call that fails throws an <see cref="AggroException"/>; one that succeeds makes no garbage,
    /// but for the first time that it gives out each name.
    /// </summary>
    public sealed partial class Game : IDisposable
    {
        readonly TextCache texts = new TextCache();
        readonly long[] idCell = new long[1];
        readonly double[] numberCell = new double[1];
        byte[] first = new byte[256], second = new byte[256], third = new byte[256];
        long handle;

        internal Game(long handle) { this.handle = handle; }

        // Unity reloads scripts but keeps native libraries, so a forgotten game would hold its file for good.
        ~Game() { Native.aggro_finish(handle); }

        /// <summary>What is probably a mistake in the config or the trees; empty if nothing is.</summary>
        public string Warnings
        {
            get
            {
                IntPtr text;
                Check(Native.aggro_warnings(Handle, out text));
                return Text(text);
            }
        }

        /// <summary>The file that the game records to, or null.</summary>
        public string RecordingPath
        {
            get
            {
                IntPtr text;
                Check(Native.aggro_recording_path(Handle, out text));
                return Text(text);
            }
        }

        /// <summary>What an actor is called in the recording, or null if it is not spawned.</summary>
        public string Name(long id)
        {
            IntPtr text;
            Check(Native.aggro_name(Handle, id, out text));
            return Text(text);
        }

        /// <summary>
        /// Lets a frame's time pass, and runs the ticks that fall in it. Cues that were not read are dropped.
        /// If recording fails, it throws once, after the frame has run; the fight then goes on unrecorded.
        /// </summary>
        public void Advance(double seconds) { Check(Native.aggro_advance(Handle, seconds)); }

        /// <summary>Whom an owner attacks. Null from the moment that its target is reported dead or gone.</summary>
        public long? Target(long owner)
        {
            Native.Target target;
            Check(Native.aggro_target(Handle, owner, out target));
            return Native.Id(target);
        }

        /// <summary>The threat of a source on an owner's table as of the last tick; 0 if it is not there.</summary>
        public double Threat(long owner, long source)
        {
            double threat;
            Check(Native.aggro_threat(Handle, owner, source, out threat));
            return threat;
        }

        /// <summary>An actor's intent. A Parallel gives several, from index 0; past the last it is Idle.</summary>
        public Intent Intent(long id, int index = 0)
        {
            Native.Intent flat;
            Check(Native.aggro_intent(Handle, id, index, out flat));
            return new Intent
            {
                Kind = flat.Kind,
                Target = Native.Id(flat.Target),
                Name = Text(flat.Name),
                Distance = (float)flat.Distance,
                HomeX = (float)flat.Home0,
                HomeY = (float)flat.Home2,
                HomeZ = (float)flat.Home1,
            };
        }

        /// <summary>An attribute of the actor's running leaf of this name, or null.</summary>
        public string Port(long id, string leaf, string port)
        {
            IntPtr text;
            Check(Native.aggro_port(Handle, id, First(leaf), Second(port), out text));
            return Text(text);
        }

        /// <summary>Takes the next cue of the last frame, from all the ticks that it ran, in order.</summary>
        public bool NextCue(out Cue cue)
        {
            Native.Cue flat;
            Check(Native.aggro_next_cue(Handle, out flat));
            cue = new Cue
            {
                Kind = flat.Kind,
                Actor = flat.Actor,
                Target = Native.Id(flat.Target),
                Name = Text(flat.Name),
                Reason = Text(flat.Reason),
            };
            return flat.Kind != CueKind.None;
        }

        /// <summary>
        /// Brings in an actor of a kind from the config's actors. An id that is in use begins a new life.
        /// What is null is that of its kind. If another actor has its name, it is called Name#id.
        /// </summary>
        public void Spawn(long id, string kind, double x, double y, double z, string name = null, string team = null, double? hp = null)
        {
            Check(Native.aggro_spawn(Handle, id, First(kind), x, z, y, Second(name), Native.Utf8(team, ref third), Number(hp)));
        }

        /// <summary>The actor is gone for good, or back in its pool. Its id and its name are free again.</summary>
        public void Despawn(long id) { Check(Native.aggro_despawn(Handle, id)); }

        /// <summary>The actor is here now. The next tick gets its latest position only.</summary>
        public void Place(long id, double x, double y, double z) { Check(Native.aggro_place(Handle, id, x, z, y)); }

        /// <summary>The actor has these hit points, rounded up. 0 or less kills it.</summary>
        public void SetHp(long id, double hp) { Check(Native.aggro_set_hp(Handle, id, hp)); }

        /// <summary>
        /// The actor has these full hit points, rounded up, until it spawns again. Until this is called they
        /// are those of its spawn, and <see cref="SetHp"/> above them raises them.
        /// </summary>
        public void SetMaxHp(long id, double hp) { Check(Native.aggro_set_max_hp(Handle, id, hp)); }

        /// <summary>The actor died. Damage alone kills nobody.</summary>
        public void Kill(long id) { Check(Native.aggro_kill(Handle, id)); }

        /// <summary>The dead actor lives again, with full hit points and no threat.</summary>
        public void Revive(long id) { Check(Native.aggro_revive(Handle, id)); }

        /// <summary>The actor left the fight, and may join it again.</summary>
        public void Leave(long id) { Check(Native.aggro_leave(Handle, id)); }

        /// <summary>The actor is back in the fight.</summary>
        public void Join(long id) { Check(Native.aggro_join(Handle, id)); }

        /// <summary>The actor cannot be chosen by one owner, or with null by anyone.</summary>
        public void Hide(long id, long? owner = null) { Check(Native.aggro_hide(Handle, id, Id(owner))); }

        /// <summary>Undoes the <see cref="Hide"/> of the same form.</summary>
        public void Reveal(long id, long? owner = null) { Check(Native.aggro_reveal(Handle, id, Id(owner))); }

        /// <summary>The actor is out of view, so its tree ticks at the far rate.</summary>
        public void OffScreen(long id) { Check(Native.aggro_off_screen(Handle, id)); }

        /// <summary>The actor is in view again.</summary>
        public void OnScreen(long id) { Check(Native.aggro_on_screen(Handle, id)); }

        /// <summary>Writes on the blackboard. A condition of the game's own succeeds while the key of its name is true.</summary>
        public void Set(long id, string key, bool value) { Check(Native.aggro_set_bool(Handle, id, First(key), value ? (byte)1 : (byte)0)); }

        /// <summary>Writes a number on the blackboard.</summary>
        public void Set(long id, string key, double value) { Check(Native.aggro_set_number(Handle, id, First(key), value)); }

        /// <summary>Writes text on the blackboard. Null removes the key.</summary>
        public void Set(long id, string key, string value)
        {
            if (value == null) Unset(id, key);
            else Check(Native.aggro_set_text(Handle, id, First(key), Second(value)));
        }

        /// <summary>Removes a key from the blackboard.</summary>
        public void Unset(long id, string key) { Check(Native.aggro_unset(Handle, id, First(key))); }

        /// <summary>Ends an action of the game's own. Until then its leaf is running.</summary>
        public void Answer(long id, string leaf, Status status) { Check(Native.aggro_answer(Handle, id, First(leaf), (int)status)); }

        /// <summary>
        /// Damage was dealt. It brings threat and a flinch; hit points change only by <see cref="SetHp"/>.
        /// A source that is null or not spawned is nobody.
        /// </summary>
        public void Damage(long? source, long target, double amount, string label = null, double threatFactor = 1)
        {
            Check(Native.aggro_damage(Handle, Id(source), target, amount, threatFactor, First(label)));
        }

        /// <summary>Hit points were really restored. That brings threat on every table that lists the target.</summary>
        public void Heal(long? source, long target, double amount, string label = null, double threatFactor = 1)
        {
            Check(Native.aggro_heal(Handle, Id(source), target, amount, threatFactor, First(label)));
        }

        /// <summary>A stun or the like landed, and holds the target for so long.</summary>
        public void Control(long source, long target, double seconds) { Check(Native.aggro_control(Handle, source, target, seconds)); }

        /// <summary>A taunt landed. With no time, it lasts for the target's taunt_duration.</summary>
        public void Taunt(long source, long target, double? seconds = null)
        {
            Check(Native.aggro_taunt(Handle, source, target, Number(seconds)));
        }

        /// <summary>Moves a share, from 0 to 1, of the source's threat to an ally, on every table.</summary>
        public void Transfer(long source, long ally, double share) { Check(Native.aggro_transfer(Handle, source, ally, share)); }

        /// <summary>Changes the source's threat on the owner's table, for good or for so long. No factor applies.</summary>
        public void AddThreat(long source, long owner, double amount, double? seconds = null)
        {
            Check(Native.aggro_add_threat(Handle, source, owner, amount, Number(seconds)));
        }

        /// <summary>Multiplies the source's regular threat on the owner's table.</summary>
        public void ScaleThreat(long source, long owner, double factor) { Check(Native.aggro_scale_threat(Handle, source, owner, factor)); }

        /// <summary>Empties the owner's table.</summary>
        public void Wipe(long owner) { Check(Native.aggro_wipe(Handle, owner)); }

        /// <summary>
        /// The actor began a cast of the game's own, such as a player's, which lands after so many seconds.
        /// Trees can see it. It needs no skill in the config, and gives no cues.
        /// </summary>
        public void BeginCast(long caster, string skill, long? target, double seconds)
        {
            Check(Native.aggro_begin_cast(Handle, caster, First(skill), Id(target), seconds));
        }

        /// <summary>The actor's cast was interrupted, whether the game or its tree began it.</summary>
        public void StopCast(long caster) { Check(Native.aggro_stop_cast(Handle, caster)); }

        /// <summary>The actor's skill is ready again, or with null all of its skills are.</summary>
        public void ResetCooldown(long id, string skill = null) { Check(Native.aggro_reset_cooldown(Handle, id, First(skill))); }

        /// <summary>Pauses, resumes or ends the fight.</summary>
        public void SetFlow(Flow flow) { Check(Native.aggro_set_flow(Handle, (int)flow)); }

        /// <summary>Puts a note on the timeline.</summary>
        public void Mark(string label) { Check(Native.aggro_mark(Handle, First(label))); }

        /// <summary>Returns once every tick so far is in the recording. Call it from OnApplicationPause.</summary>
        public void Flush() { Check(Native.aggro_flush(Handle)); }

        /// <summary>Closes the recording and the game. It throws if the recording is incomplete. Calling it again does nothing.</summary>
        public void Dispose()
        {
            if (handle == 0) return;
            long closing = handle;
            handle = 0;
            GC.SuppressFinalize(this);
            Native.Check(Native.aggro_finish(closing));
        }

        long Handle
        {
            get
            {
                if (handle == 0) throw new ObjectDisposedException("Aggro.Game");
                return handle;
            }
        }

        // Or the finalizer could close the game in the middle of its last call.
        void Check(ErrorCode code)
        {
            GC.KeepAlive(this);
            Native.Check(code);
        }

        byte[] First(string text) { return Native.Utf8(text, ref first); }

        byte[] Second(string text) { return Native.Utf8(text, ref second); }

        long[] Id(long? id) { return Native.Optional(id, idCell); }

        double[] Number(double? number) { return Native.Optional(number, numberCell); }

        // Or the finalizer could free the text while it is being read.
        string Text(IntPtr pointer)
        {
            string text = texts.Read(pointer);
            GC.KeepAlive(this);
            return text;
        }
    }
}
