using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Aggro
{
    // The functions of aggro.h. Only numbers, byte arrays and flat structs cross, and nothing calls
    // back, so the marshaller copies nothing and IL2CPP has no code to generate at run time.
    static class Native
    {
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "aggro_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public const uint InterfaceVersion = 1;

        [StructLayout(LayoutKind.Sequential)]
        public struct Target
        {
            public long Id;
            public long Exists;

            public long? Value { get { return Exists != 0 ? Id : (long?)null; } }
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Intent
        {
            public Target Target;
            public double Distance, HomeX, HomeY, HomeHeight;
            public IntPtr Name;
            public IntentKind Kind;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Cue
        {
            public long Actor;
            public Target Target;
            public IntPtr Name, Reason;
            public CueKind Kind;
        }

        // The runtime's own message is only the library's name.
        public static void Load()
        {
            try { aggro_last_error(); }
            catch (DllNotFoundException error)
            {
                throw new DllNotFoundException(
                    "aggro's native library, aggro_ffi, cannot be loaded. Put the one for this platform and CPU " +
                    "in the package's Plugins folder or in Assets/Plugins; see the package's README.", error);
            }
        }

        public static void Check(ErrorCode code)
        {
            if (code != ErrorCode.Ok) throw new AggroException(code, Read(aggro_last_error()));
        }

        public static string Read(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static byte[] Utf8(string text)
        {
            var buffer = new byte[0];
            return Utf8(text, ref buffer);
        }

        // Null stays null. The default marshalling would use the system's code page on Windows.
        public static byte[] Utf8(string text, ref byte[] buffer)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new AggroException(ErrorCode.BadArgument, "text cannot hold a NUL character");
            int room = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (buffer.Length < room) buffer = new byte[room];
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }

        // C takes an optional number as a pointer, which an array of one is without unsafe code.
        public static T[] Optional<T>(T? value, T[] cell) where T : struct
        {
            cell[0] = value.GetValueOrDefault();
            return value.HasValue ? cell : null;
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr aggro_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_new(uint version, out ulong builder);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_discard(ulong builder);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_config_file(ulong builder, byte[] path);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_config_text(ulong builder, byte[] text);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_set(ulong builder, byte[] assignment);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_tree_file(ulong builder, byte[] path);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_tree_text(ulong builder, byte[] xml);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_record(ulong builder, byte[] path);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_tag(ulong builder, byte[] key, byte[] value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_max_size(ulong builder, ulong bytes);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_flush_interval(ulong builder, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_sync(ulong builder);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_builder_max_catch_up(ulong builder, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_start(ulong builder, out ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_warnings(ulong game, out IntPtr result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_name(ulong game, long id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_advance(ulong game, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_flush(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_finish(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_spawn(ulong game, long id, byte[] kind, double x, double y, double height, byte[] name, byte[] team, double[] hp);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_despawn(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_kill(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_revive(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_leave(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_join(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_off_screen(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_on_screen(ulong game, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_place(ulong game, long id, double x, double y, double height);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_set_hp(ulong game, long id, double hp);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_hide(ulong game, long id, long[] owner);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_reveal(ulong game, long id, long[] owner);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_set_bool(ulong game, long id, byte[] key, byte value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_set_number(ulong game, long id, byte[] key, double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_set_text(ulong game, long id, byte[] key, byte[] value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_unset(ulong game, long id, byte[] key);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_answer(ulong game, long id, byte[] leaf, Status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_damage(ulong game, long[] source, long target, double amount, double threatFactor, byte[] label);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_heal(ulong game, long[] source, long target, double amount, double threatFactor, byte[] label);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_control(ulong game, long source, long target, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_taunt(ulong game, long source, long target, double[] seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_transfer(ulong game, long source, long ally, double share);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_add_threat(ulong game, long source, long owner, double amount, double[] seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_scale_threat(ulong game, long source, long owner, double factor);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_wipe(ulong game, long owner);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_set_flow(ulong game, Flow flow);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_mark(ulong game, byte[] label);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_target(ulong game, long owner, out Target result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_threat(ulong game, long owner, long source, out double result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_intent(ulong game, long id, uint index, out Intent result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_port(ulong game, long id, byte[] leaf, byte[] port, out IntPtr result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_next_cue(ulong game, out Cue result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_replay(byte[] path);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode aggro_diff(byte[] expected, byte[] found);
    }
}
