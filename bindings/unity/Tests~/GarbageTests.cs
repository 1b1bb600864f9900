using System;
using System.IO;
using Aggro.Benchmark;
using NUnit.Framework;

namespace Aggro.Tests
{
    [TestFixture]
    public sealed class GarbageTests
    {
        static object kept;

        [Test]
        public void TheMeterSeesOneSmallObjectAFrame()
        {
            Assert.GreaterOrEqual(GarbageOf(frame => kept = new object()), 600 * 8);
            Assert.IsNotNull(kept);
        }

        [Test]
        public void AFrameOfFortyEnemiesMakesNoGarbage()
        {
            using (var skirmish = new Skirmish("garbage.aggro"))
            {
                Assert.AreEqual(0, GarbageOf(frame => skirmish.Frame()));
                Assert.Greater(skirmish.Blows, 0);
            }
        }

        [Test]
        public void LoggingMakesNoGarbage()
        {
            using (var trace = new TraceWriter(Stream.Null))
            {
                Assert.AreEqual(0, GarbageOf(frame =>
                {
                    trace.Time = frame / 60.0;
                    trace.Damage("法师", 7, 12.5, "Fireball");
                    trace.Threat(7, "法师", frame * 1.25);
                    trace.BeginTree(7);
                    trace.EnterNode(frame % 2 == 0 ? "Chase" : "Attack");
                    trace.ExitNode(TraceStatus.Running);
                }));
            }
        }

        // Of 600 frames, after as many that fill the buffers.
        static long GarbageOf(Action<int> frame)
        {
            for (int i = 0; i < 600; i++) frame(i);
            long before = Meter.BytesAllocated();
            for (int i = 600; i < 1200; i++) frame(i);
            return Meter.BytesAllocated() - before;
        }
    }
}
