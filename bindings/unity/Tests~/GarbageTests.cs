using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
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
            using (var skirmish = new Skirmish(new GameBuilder().Record("garbage.aggro")))
            {
                Assert.AreEqual(0, GarbageOf(frame => skirmish.Frame()));
                Assert.Greater(skirmish.Blows, 0);
            }
        }

        [TestCase(false)]
        [TestCase(true)]
        public void LoggingMakesNoGarbage(bool intoRing)
        {
            var leaf = new TraceNode("Bite", new TraceNode("wolf"));
            using (var trace = intoRing ? TraceWriter.RecordLast(0.5) : new TraceWriter(Stream.Null))
            {
                Assert.AreEqual(0, GarbageOf(frame =>
                {
                    trace.Time = frame / 60f;
                    trace.Think(1 / 60f);
                    trace.Damage("法师", 7, 12.5, "Fireball");
                    trace.Threat(7, "法师", frame * 1.25);
                    trace.BeginTree(7);
                    trace.EnterNode(frame % 2 == 0 ? "Chase" : "Attack");
                    trace.Condition("InRange", frame % 3 == 0);
                    trace.ExitNode(TraceStatus.Running);
                    trace.BeginScores(7);
                    trace.Score("法师", frame);
                    trace.EndScores();

                    // Actors come and go, each with an id of its own.
                    trace.Spawn(100 + frame, "Wolf", "wild", 10);
                    trace.Place(100 + frame, frame / 7f, 0, 0);
                    trace.Taunt(7, 100 + frame, 3);
                    trace.Condition(100 + frame, leaf, true);
                    trace.PathTo(100 + frame, leaf, TraceStatus.Running);
                    trace.Death(90 + frame);
                }));
            }
        }

        [Test]
        public void NorDoTheRingTheAnswersAndARollback()
        {
            var rows = new List<Standing>(16);
            var path = new List<string>(16);
            var keys = new List<BlackboardKey>(16);
            var why = new StringBuilder(1 << 14);
            var buffer = new byte[1 << 20];
            using (Game game = ShippingTests.Pull(new GameBuilder().ConfigText(Samples.Shipping.ShippingGame.Config).RecordLast(5).Start()))
            {
                Assert.AreEqual(0, GarbageOf(frame =>
                {
                    int length = game.Save(ref buffer);
                    game.Advance(0.016);
                    if (frame % 10 == 0) game.Restore(buffer, length);
                    game.SetMaxHp(-1, 100 + frame);
                    game.Table(-1, rows);
                    game.Path(-1, path);
                    game.Blackboard(-1, keys);
                    why.Length = 0;
                    game.Why(-1, why);
                    game.Name(rows[0].Source);
                    game.StateHash();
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
