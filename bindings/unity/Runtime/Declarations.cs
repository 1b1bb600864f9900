// Generated from bindings/src by `AGGRO_UPDATE_HEADER=1 cargo test -p aggro-ffi`.

using System;
using System.Runtime.InteropServices;

namespace Aggro
{
    /// <summary>The result of a call. Later releases may add failures.</summary>
    public enum ErrorCode
    {
        /// <summary>The call succeeded.</summary>
        Ok = 0,
        /// <summary>The handle is 0, made up, or closed.</summary>
        BadHandle = 1,
        /// <summary>A pointer is null, text is not UTF-8, a number is NaN, or something is past its limit.</summary>
        BadArgument = 2,
        /// <summary>No actor has the id.</summary>
        UnknownActor = 3,
        /// <summary>The config or a tree cannot be read, or lacks something that is named.</summary>
        BadConfig = 4,
        /// <summary>The recording cannot be written. A running fight goes on unrecorded.</summary>
        RecordingFailed = 5,
        /// <summary>What was compared differs.</summary>
        Different = 6,
        /// <summary>A file is missing, cut or damaged, or cannot be re-executed.</summary>
        CannotTell = 7,
        /// <summary>A bug in aggro. The handle can now only be closed.</summary>
        InternalError = 8,
        /// <summary>The library is older than the header that the caller was built with.</summary>
        BadVersion = 9,
        /// <summary>The bytes of a save are damaged, or need a newer aggro.</summary>
        BadSave = 10,
    }

    /// <summary>What a blackboard key holds. Later releases may add kinds.</summary>
    public enum KeyKind
    {
        /// <summary>There is no key at that index.</summary>
        None = 0,
        /// <summary>True or false: <c>Number</c> is 1 or 0.</summary>
        Bool = 1,
        /// <summary>It holds <c>Number</c>.</summary>
        Number = 2,
        /// <summary>It holds <c>Text</c>.</summary>
        Text = 3,
    }

    /// <summary>What the game is to make an actor do. Later releases may add kinds: pass over those that you do not know.</summary>
    public enum IntentKind
    {
        /// <summary>Do nothing.</summary>
        Idle = 0,
        /// <summary>Walk its patrol route, or else stay at home.</summary>
        Patrol = 1,
        /// <summary>Walk towards <c>Target</c>.</summary>
        Chase = 2,
        /// <summary>Stand and face <c>Target</c>. Cues say when each attack begins and lands.</summary>
        Attack = 3,
        /// <summary>Walk away from <c>Target</c>, until <c>Distance</c> away.</summary>
        KeepDistance = 4,
        /// <summary>Go on casting the skill <c>Name</c>, on <c>Target</c> if there is one.</summary>
        Cast = 5,
        /// <summary>Carry out the game's own action <c>Name</c>, then call <c>Answer</c>.</summary>
        Host = 6,
        /// <summary>Stand and take a hit.</summary>
        Flinch = 7,
        /// <summary>Lie dead.</summary>
        Die = 8,
        /// <summary>It has passed its leash: walk to within 0.5 m of <c>Home</c>.</summary>
        ReturnHome = 9,
    }

    /// <summary>What a cue says. Later releases may add kinds: pass over those that you do not know.</summary>
    public enum CueKind
    {
        /// <summary>The frame has no more cues.</summary>
        None = 0,
        /// <summary>A cast of the skill <c>Name</c> begins, on <c>Target</c> if there is one. An instant one lands in the next cue.</summary>
        CastBegan = 1,
        /// <summary>The cast lands: carry it out. <c>Target</c> is nobody if that has died or left meanwhile.</summary>
        CastLanded = 2,
        /// <summary>The cast will not land, for <c>Reason</c>.</summary>
        CastInterrupted = 3,
        /// <summary>The game's own action <c>Name</c> starts: carry it out, then call <c>Answer</c>.</summary>
        HostStarted = 4,
        /// <summary>The tree no longer wants that action: stop it.</summary>
        HostHalted = 5,
        /// <summary>The actor has a new <c>Target</c>, or none, for <c>Reason</c>.</summary>
        Switched = 6,
        /// <summary>The aura <c>Name</c> that the actor held has ended, for <c>Reason</c>. <c>Target</c> is its caster.</summary>
        AuraEnded = 7,
        /// <summary>The pick <c>Name</c> found <c>Target</c>. There is one cue for each actor that it found, or one with nobody.</summary>
        Picked = 8,
    }

    /// <summary>How an action of the game's own has ended.</summary>
    public enum Status
    {
        /// <summary>The action is done.</summary>
        Success = 0,
        /// <summary>The action cannot be done.</summary>
        Failure = 1,
    }

    /// <summary>The phase that a fight is in.</summary>
    public enum Flow
    {
        /// <summary>Everything runs.</summary>
        Battle = 0,
        /// <summary>Facts apply and targets are chosen, but nothing decays, expires or acts.</summary>
        Paused = 1,
        /// <summary>The fight is over, with no tables, targets or trees.</summary>
        Result = 2,
        /// <summary>The fight is over, and the game is unloading the level.</summary>
        Unloading = 3,
    }

    static partial class Native
    {
        [StructLayout(LayoutKind.Sequential)]
        public struct Standing { public long Source; public double Threat; public double Share; public byte IsTarget; public byte IsValid; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Key { public double Number; public IntPtr Name; public IntPtr Text; public KeyKind Kind; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Target { public long Id; public long Exists; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Intent { public Target Target; public double Distance; public double Home0, Home1, Home2; public IntPtr Name; public IntentKind Kind; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Cue { public long Actor; public Target Target; public IntPtr Name; public IntPtr Reason; public CueKind Kind; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Bytes { public IntPtr Data; public int Length; }

        public const int InterfaceVersion = 2;

        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_spawn(long game, long id, byte[] kind, double x, double y, double height, byte[] name, byte[] team, double[] hp);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_spawn_pet(long game, long id, long[] master, byte[] kind, double x, double y, double height, byte[] name, byte[] team, double[] hp);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_despawn(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_kill(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_revive(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_leave(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_join(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_off_screen(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_on_screen(long game, long id);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_place(long game, long id, double x, double y, double height);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_hp(long game, long id, double hp);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_max_hp(long game, long id, double hp);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_hide(long game, long id, long[] owner);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_reveal(long game, long id, long[] owner);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_bool(long game, long id, byte[] key, byte value);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_number(long game, long id, byte[] key, double value);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_text(long game, long id, byte[] key, byte[] value);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_unset(long game, long id, byte[] key);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_answer(long game, long id, byte[] leaf, int status);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_table(long game, long owner, [Out] Standing[] rows, int capacity, out int result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_path(long game, long id, int index, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_blackboard(long game, long id, int index, out Key result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_why(long game, long id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_aura(long game, long caster, long holder, byte[] aura, double[] seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_dispel(long game, long source, long holder, byte[] aura);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_stacks(long game, long holder, byte[] aura, out int result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_order_attack(long game, long owner, long[] target, double[] seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_pick(long game, long asker, byte[] pick);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr aggro_last_error();
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_new(int version, out long builder);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_discard(long builder);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_config_file(long builder, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_config_text(long builder, byte[] text);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_set(long builder, byte[] assignment);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_tree_file(long builder, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_tree_text(long builder, byte[] xml);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_record(long builder, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_record_numbered(long builder, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_record_last(long builder, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_restore(long builder, byte[] save, int length);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_tag(long builder, byte[] key, byte[] value);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_max_size(long builder, long bytes);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_flush_interval(long builder, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_sync(long builder);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_builder_max_catch_up(long builder, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_damage(long game, long[] source, long target, double amount, double threat_factor, byte[] label);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_heal(long game, long[] source, long target, double amount, double threat_factor, byte[] label);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_control(long game, long source, long target, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_taunt(long game, long source, long target, double[] seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_transfer(long game, long source, long ally, double share);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_add_threat(long game, long source, long owner, double amount, double[] seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_scale_threat(long game, long source, long owner, double factor);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_wipe(long game, long owner);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_begin_cast(long game, long caster, byte[] skill, long[] target, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_stop_cast(long game, long caster);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_reset_cooldown(long game, long id, byte[] skill);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_set_flow(long game, int flow);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_mark(long game, byte[] label);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_start(long builder, out long game);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_warnings(long game, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_recording_path(long game, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_name(long game, long id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_advance(long game, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_flush(long game);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_tune(long game, long builder);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_dump(long game, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_is_dumping(long game, out byte result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_wait_for_dump(long game);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_finish(long game);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_target(long game, long owner, out Target result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_threat(long game, long owner, long source, out double result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_intent(long game, long id, int index, out Intent result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_port(long game, long id, byte[] leaf, byte[] port, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_next_cue(long game, out Cue result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_save(long game, out Bytes result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_restore(long game, byte[] save, int length);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_state_hash(long game, out long result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_tick_count(long game, out long result);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_replay(byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_diff(byte[] expected, byte[] found);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_assert_equivalent(byte[] expected, byte[] found, byte[] only, byte[] actors, double tolerance);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_assert_golden(byte[] path, byte[] golden, byte[] only, byte[] actors, double tolerance);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_assert_expectations(byte[] path, byte[] expectations);
        [DllImport(Library, CallingConvention = C)] public static extern ErrorCode aggro_assert_no_findings(byte[] path, byte[] allow, byte[] limits);
    }
}
