using System;
using System.Runtime.InteropServices;

namespace Aggro
{
    // Dumps, saved games, rollback and tuning.
    public sealed partial class Game
    {
        /// <summary>
        /// Starts to write the seconds that <see cref="GameBuilder.RecordLast"/> keeps to a file, which is
        /// created or replaced. It returns at once, and another thread does the writing.
        /// </summary>
        public void Dump(string path) { Check(Native.aggro_dump(Handle, First(path))); }

        /// <summary>Whether a dump is still being written.</summary>
        public bool IsDumping
        {
            get
            {
                byte isDumping;
                Check(Native.aggro_is_dumping(Handle, out isDumping));
                return isDumping != 0;
            }
        }

        /// <summary>Returns once every dump is on disk. It throws if one of them failed.</summary>
        public void WaitForDump() { Check(Native.aggro_wait_for_dump(Handle)); }

        /// <summary>The whole game as new bytes, with a version and a checksum.</summary>
        public byte[] Save()
        {
            byte[] bytes = null;
            int length = Save(ref bytes);
            Array.Resize(ref bytes, length);
            return bytes;
        }

        /// <summary>Saves into a buffer, which is replaced if it is null or too small. Returns the save's length.</summary>
        public int Save(ref byte[] buffer)
        {
            Native.Bytes save;
            Check(Native.aggro_save(Handle, out save));
            if (buffer == null || buffer.Length < save.Length) buffer = new byte[save.Length + save.Length / 2L];
            Marshal.Copy(save.Data, buffer, 0, save.Length);
            return save.Length;
        }

        /// <summary>
        /// Makes the game what it was at a save. If that throws, the game is unchanged. If the recording holds the
        /// moment of the save, the ticks after it are taken out. If not, it is emptied, and starts again from the save.
        /// </summary>
        public void Restore(byte[] save) { Restore(save, save == null ? 0 : save.Length); }

        /// <summary>The same, for a save in the first bytes of a buffer.</summary>
        public void Restore(byte[] buffer, int length)
        {
            if (buffer != null && (length < 0 || length > buffer.Length))
            {
                throw new AggroException(ErrorCode.BadArgument, "`length` is " + length + "; the buffer has " + buffer.Length + " bytes");
            }
            Check(Native.aggro_restore(Handle, buffer, length));
        }

        /// <summary>A hash of the fight after its last tick. Peers that have run the same ticks on the same facts have the same hash.</summary>
        public long StateHash()
        {
            long hash;
            Check(Native.aggro_state_hash(Handle, out hash));
            return hash;
        }

        /// <summary>How many ticks have run. Compare the hashes of two peers at the same count.</summary>
        public long TickCount
        {
            get
            {
                long count;
                Check(Native.aggro_tick_count(Handle, out count));
                return count;
            }
        }

        /// <summary>
        /// Reads the configs and trees of a builder again, and puts them in place of the game's from the next tick.
        /// The fight goes on, and the change is recorded. If that throws, the old config stays in force.
        /// </summary>
        public void Tune(GameBuilder builder) { Check(Native.aggro_tune(Handle, builder.Build())); }
    }
}
