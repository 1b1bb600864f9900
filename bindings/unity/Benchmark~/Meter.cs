using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;

namespace Aggro.Benchmark
{
    // Usage: Meter.exe RECORDING MINUTES. Plays the skirmish as fast as it can, and prints one line of JSON.
    // The ring plays six times as long.
    public static class Meter
    {
        const int WarmUpFrames = 10 * Skirmish.FramesPerSecond;
        // In real time the writer flushes four times a second, and such small chunks compress less well.
        const int FramesPerFlush = Skirmish.FramesPerSecond / 4;

        // Exact, but newer than .NET 3.5, which this is compiled against.
        public static readonly Func<long> BytesAllocated = (Func<long>)Delegate.CreateDelegate(
            typeof(Func<long>), typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread"));

        public static void Main(string[] arguments)
        {
            string recording = arguments[0];
            var times = new long[(int)(double.Parse(arguments[1], CultureInfo.InvariantCulture) * 60 * Skirmish.FramesPerSecond)];
            long garbage, total = 0;
            var skirmish = new Skirmish(new GameBuilder().Record(recording));
            using (skirmish)
            {
                for (int i = 0; i < WarmUpFrames; i++) skirmish.Frame();
                garbage = -BytesAllocated();
                for (int i = 0; i < times.Length; i++)
                {
                    long began = Stopwatch.GetTimestamp();
                    skirmish.Frame();
                    total += times[i] = Stopwatch.GetTimestamp() - began;
                    if (i % FramesPerFlush == 0) skirmish.Game.Flush();
                }
                garbage += BytesAllocated();
            }
            AggroAssert.Replays(recording);

            Array.Sort(times);
            double microseconds = 1e6 / Stopwatch.Frequency, played = WarmUpFrames + times.Length;
            Console.WriteLine(string.Format(
                CultureInfo.InvariantCulture,
                "{{\"enemies\":{0},\"frames\":{1},\"mean_frame_us\":{2:0.##},\"median_frame_us\":{3:0.##},\"p99_frame_us\":{4:0.##}," +
                "\"garbage_bytes_per_frame\":{5},\"recorded_bytes_per_minute\":{6:0},\"moving_share\":{7:0.###},\"blows\":{8},\"switches\":{9},{10}}}",
                Skirmish.Enemies,
                times.Length,
                total * microseconds / times.Length,
                times[times.Length / 2] * microseconds,
                times[times.Length - 1 - times.Length / 100] * microseconds,
                (double)garbage / times.Length,
                new FileInfo(recording).Length * 60.0 * Skirmish.FramesPerSecond / played,
                skirmish.Strides / played / Skirmish.Enemies,
                skirmish.Blows,
                skirmish.Switches,
                RingMeter.Measure(recording, 6 * times.Length)));
        }
    }
}
