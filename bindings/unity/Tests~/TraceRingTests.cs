using System;
using System.IO;
using System.Linq;
using System.Text;
using NUnit.Framework;

namespace Aggro.Tests
{
    [TestFixture]
    public sealed class TraceRingTests
    {
        // bindings/check holds the last state of each tail against that of the whole trace.
        [Test]
        public void ATailHasTheLastLinesOfTheWholeTrace([Values(1, 2, 3, 4, 5, 6)] int seed)
        {
            var ring = TraceWriter.RecordLast(0.5, seed % 2 == 0 ? 100 : 1000);
            using (var whole = new TraceWriter("whole-" + seed + ".jsonl"))
            {
                PlayAtRandom(whole, seed);
                PlayAtRandom(ring, seed);
            }
            ring.Dump("tail-" + seed + ".jsonl");
            ring.WaitForDump();
            Assert.IsFalse(ring.IsDumping);

            string[] all = File.ReadAllLines("whole-" + seed + ".jsonl"), tail = File.ReadAllLines("tail-" + seed + ".jsonl");
            string[] recent = all.Where(line => new TraceLine(line).Time >= 29.5).ToArray();
            CollectionAssert.AreEqual(recent, tail.Skip(tail.Length - recent.Length).ToArray());
            Assert.AreEqual(29.5, new TraceLine(tail[0]).Time);
        }

        [Test]
        public void ATauntKeepsWhatIsLeftOfItsTime()
        {
            var ring = TraceWriter.RecordLast(1);
            ring.Taunt(1, 2, 9);
            ring.Taunt(3, 2, 1);
            ring.Time = 5;
            StringAssert.EndsWith("stood\"}\n{\"time\":5,\"kind\":\"taunt\",\"source\":1,\"target\":2,\"duration\":4}\n", Text(ring));
        }

        [Test]
        public void TooManyLinesOrTooLongOnesShortenTheTail()
        {
            var ring = TraceWriter.RecordLast(60, 100);
            ring.Spawn(1, "Ogre");
            ring.Mark(new string('x', 20000));
            for (int i = 0; i < 500; i++) ring.Damage(2, 1, i);
            string[] tail = Text(ring).TrimEnd().Split('\n');
            Assert.AreEqual(102, tail.Length);
            StringAssert.Contains("Ogre", tail[1]);
        }

        [Test]
        public void TheLongDeadAreForgotten()
        {
            var ring = TraceWriter.RecordLast(1);
            for (int id = 0; id < 5000; id++) { ring.Time = id; ring.Spawn(id, "Wolf"); ring.Death(id); }
            Assert.Less(Text(ring).Split('\n').Length, 600);
        }

        [Test]
        public void AFailedDumpIsReported()
        {
            var ring = TraceWriter.RecordLast(1);
            ring.Dump("no-such-folder/tail.jsonl");
            Assert.Throws<IOException>(ring.WaitForDump);
            Assert.Throws<InvalidOperationException>(() => new TraceWriter(Stream.Null).Dump("tail.jsonl"));
        }

        static string Text(TraceWriter ring) { return Encoding.UTF8.GetString(ring.CopyLast()); }

        // One line on each frame, by and about the living.
        static void PlayAtRandom(TraceWriter trace, int seed)
        {
            var random = new Random(seed);
            var isDead = new bool[6];
            // Undeclared, it would be learned from the whole trace, and stay unknown in the tail.
            trace.Rule("taunt_forces", true);
            for (int id = 0; id < 6; id++) trace.Spawn(id, "狼" + id, id < 3 ? "wild" : "party", 500);
            for (int frame = 1; frame <= 30 * 64; frame++)
            {
                trace.Time = frame / 64.0;
                int one = random.Next(6), other = (one + 1 + random.Next(5)) % 6, roll = random.Next(200);
                if (isDead[one] && roll < 20) { trace.Spawn(one, hp: 400); isDead[one] = false; }
                else if (isDead[one] || isDead[other]) trace.Think();
                else if (roll < 60) trace.Threat(one, other, random.Next(100));
                else if (roll < 80) trace.Switch(one, other);
                else if (roll < 110) trace.Damage(one, other, random.Next(30));
                else if (roll < 125) trace.Heal(one, other, random.Next(30));
                else if (roll < 145) trace.Place(one, roll, 0, one);
                else if (roll < 155) trace.Set(one, "mood", roll);
                else if (roll < 165) trace.Path(one, new[] { "root", "Leaf" + roll % 3 }, TraceStatus.Running);
                else if (roll < 175) trace.Taunt(one, other, 1 + roll % 5);
                else if (roll < 183) trace.Aura(one, other, "burn", 1 + roll % 7);
                else if (roll < 186) trace.Dispel(one, other, "burn");
                else if (roll < 191) trace.Hide(one);
                else if (roll < 196) trace.Reveal(one);
                else if (roll < 198) trace.Reset(one);
                else { trace.Death(one); isDead[one] = true; }
            }
            trace.Think();
        }
    }
}
