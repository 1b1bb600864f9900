using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Aggro
{
    // Reads the library's UTF-8, and gives the same string for the same text, so that a frame makes no garbage.
    sealed class TextCache
    {
        const int MaxKept = 4096;

        readonly Dictionary<long, string> kept = new Dictionary<long, string>();
        byte[] bytes = new byte[256];
        char[] chars = new char[256];

        public string Read(IntPtr pointer)
        {
            if (pointer == IntPtr.Zero) return null;
            int length = Decode(pointer);
            long hash = length;
            for (int i = 0; i < length; i++) hash = unchecked(hash * 1000003 + chars[i]);

            string text;
            if (kept.TryGetValue(hash, out text) && IsDecoded(text, length)) return text;
            if (kept.Count >= MaxKept) kept.Clear();
            return kept[hash] = new string(chars, 0, length);
        }

        public void Append(IntPtr pointer, StringBuilder text)
        {
            int length = Decode(pointer);
            text.Append(chars, 0, length);
        }

        int Decode(IntPtr pointer)
        {
            int length = Native.Length(pointer);
            if (bytes.Length < length)
            {
                bytes = new byte[2 * length];
                chars = new char[2 * length];
            }
            Marshal.Copy(pointer, bytes, 0, length);
            return Encoding.UTF8.GetChars(bytes, 0, length, chars, 0);
        }

        bool IsDecoded(string text, int length)
        {
            if (text.Length != length) return false;
            for (int i = 0; i < length; i++) if (text[i] != chars[i]) return false;
            return true;
        }
    }
}
