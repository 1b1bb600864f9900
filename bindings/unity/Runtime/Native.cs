using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Aggro
{
    // Helpers for the generated functions in Declarations.cs. Only numbers, arrays and flat structs cross,
    // and nothing calls back, so the marshaller copies nothing and IL2CPP generates no code at run time.
    static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "aggro_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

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
            var bytes = new byte[Length(text)];
            Marshal.Copy(text, bytes, 0, bytes.Length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static int Length(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            return length;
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

        public static long? Id(Target target) { return target.Exists != 0 ? target.Id : (long?)null; }
    }
}
