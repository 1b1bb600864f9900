using System;
using System.Diagnostics;
using System.Globalization;

namespace Aggro.Benchmark
{
    // What the ring costs beside no recording, whether its memory grows, and what a save with a restore costs.
    public static class RingMeter
    {
        const int FramesPerTurn = Skirmish.FramesPerSecond / 4, Saves = 200;

        // Returns fields of a JSON object. The ring's dump takes the place of the file at `path`.
        public static string Measure(string path, int frames)
        {
            using (var ring = new Skirmish(new GameBuilder().RecordLast(60)))
            using (var plain = new Skirmish(new GameBuilder()))
            {
                // The two take turns, so that both meet the same machine.
                int turns = Math.Max(frames / FramesPerTurn, 6);
                long withRing = 0, without = 0, earlyMemory = 0;
                for (int turn = 0; turn < turns; turn++)
                {
                    withRing += Time(ring);
                    // In real time the writer's thread has done this by now.
                    ring.Game.Flush();
                    without += Time(plain);
                    if (turn == turns / 6) earlyMemory = Memory();
                }
                long lateMemory = Memory();
                if (ring.Game.StateHash() != plain.Game.StateHash()) throw new InvalidOperationException("the ring changed the fight");

                byte[] buffer = null;
                int length = 0;
                var saves = new long[Math.Min(Saves, turns)];
                for (int i = 0; i < saves.Length; i++)
                {
                    long began = Stopwatch.GetTimestamp();
                    length = ring.Game.Save(ref buffer);
                    ring.Game.Restore(buffer, length);
                    saves[i] = Stopwatch.GetTimestamp() - began;
                    ring.Frame();
                    ring.Game.Flush();
                }
                Array.Sort(saves);

                long asking = -Stopwatch.GetTimestamp();
                ring.Game.Dump(path);
                asking += Stopwatch.GetTimestamp();
                ring.Game.WaitForDump();
                AggroAssert.Replays(path);

                double microseconds = 1e6 / Stopwatch.Frequency, played = turns * FramesPerTurn;
                return string.Format(
                    CultureInfo.InvariantCulture,
                    "\"ring_minutes\":{0:0.#},\"ring_frame_us\":{1:0.##},\"unrecorded_frame_us\":{2:0.##},\"early_memory_bytes\":{3}," +
                    "\"late_memory_bytes\":{4},\"save_and_restore_us\":{5:0.##},\"save_bytes\":{6},\"dump_call_us\":{7:0.##}",
                    played / Skirmish.FramesPerSecond / 60,
                    withRing * microseconds / played,
                    without * microseconds / played,
                    earlyMemory,
                    lateMemory,
                    saves[saves.Length / 2] * microseconds,
                    length,
                    asking * microseconds);
            }
        }

        static long Time(Skirmish skirmish)
        {
            long began = Stopwatch.GetTimestamp();
            for (int i = 0; i < FramesPerTurn; i++) skirmish.Frame();
            return Stopwatch.GetTimestamp() - began;
        }

        static long Memory()
        {
            using (Process process = Process.GetCurrentProcess()) return process.WorkingSet64;
        }
    }
}
