using System;
using System.IO;
using System.Text;
using NUnit.Framework;

namespace Aggro.Tests
{
    [TestFixture, SetCulture("de-DE")]
    public sealed class TraceWriterTests
    {
        [TestCase(1234.5, "1234.5")]
        [TestCase(-0.05, "-0.05")]
        [TestCase(0.1f, "0.1")]
        [TestCase(9.9996, "10")]
        [TestCase(2.003, "2.003")]
        [TestCase(-0.0001, "0")]
        [TestCase(1.5e20, "1.5E+20")]
        public void NumbersAreTheSameInEveryLocale(double number, string spelled)
        {
            Assert.AreEqual("1,5", 1.5.ToString());
            StringAssert.EndsWith("\"after\":" + spelled + "}\n", Log(trace => trace.Threat(1, 2, number)));
        }

        [Test]
        public void ActorsAreNumbersNamesOrNobody()
        {
            Assert.AreEqual(
                "{'time':0,'kind':'switch','owner':-9223372036854775808,'to':null}\n" +
                "{'time':0,'kind':'switch','owner':'法\\u0022师\\u000a\\u005c𠮷','to':0}\n",
                Log(trace => { trace.Switch(long.MinValue, null); trace.Switch("法\"师\n\\𠮷", 0); }).Replace('"', '\''));
        }

        [Test]
        public void ANumberThatIsNotFiniteBecomesANote()
        {
            string log = Log(trace => trace.Threat(1, 2, double.NaN));
            StringAssert.StartsWith("{\"time\":0,\"kind\":\"mark\",\"label\":\"not a finite number: {", log);
            Assert.AreEqual(log.Length - 1, log.IndexOf('\n'));
        }

        [Test]
        public void APathIsLoggedWhenItChangesOrALifeBegins()
        {
            string[] idle = { "root", "Idle" };
            string log = Log(trace =>
            {
                trace.Path(1, idle, TraceStatus.Running);
                trace.Path(1, idle, TraceStatus.Running);
                trace.Path("1st", idle, TraceStatus.Running);
                trace.Path(1, idle, TraceStatus.Success);
                trace.Spawn(1);
                trace.Path(1, idle, TraceStatus.Success);
            });
            Assert.AreEqual(4, log.Split('[').Length - 1);
        }

        [Test]
        public void LinesAreWrittenOutAsTimePasses()
        {
            var stream = new MemoryStream();
            var trace = new TraceWriter(stream);
            trace.Death(1);
            trace.Time = 0.2;
            Assert.AreEqual(0, stream.Length);
            trace.Time = 0.25;
            Assert.Greater(stream.Length, 0);
        }

        [Test]
        public void AFullDiskIsReportedByFlushAndNotByLogging()
        {
            var trace = new TraceWriter(new FullDisk());
            for (int i = 0; i < 2000; i++) trace.Death(i);
            StringAssert.Contains("disk full", Assert.Throws<IOException>(trace.Flush).Message);
            Assert.Throws<IOException>(trace.Dispose);
        }

        [Test]
        public void AStreamThatWasClosedIsReportedTheSameWay()
        {
            var stream = new MemoryStream();
            var trace = new TraceWriter(stream);
            stream.Close();
            for (int i = 0; i < 2000; i++) trace.Death(i);
            Assert.Throws<IOException>(trace.Flush);
        }

        [Test]
        public void HidingIsFromOneOwnerOrFromAll()
        {
            Assert.AreEqual(
                "{'time':0,'kind':'hide','actor':2}\n{'time':0,'kind':'reveal','actor':2,'target':0}\n",
                Log(trace => { trace.Hide(2); trace.Reveal(2, 0); }).Replace('"', '\''));
        }

        // bindings/check imports the file.
        [Test]
        public void EveryKindOfLineIsWritten()
        {
            using (var trace = new TraceWriter("every-kind.jsonl"))
            {
                trace.Spawn(1, "Ogre", "wild", 500);
                trace.Time = 1.5;
                trace.Place(1, 1, 2, 3);
                trace.Damage(TraceActor.None, 1, 3.5, "落石");
                trace.Heal(2, 3, 10);
                trace.Threat(1, 2, 12.5, "damage");
                trace.Switch(1, 2, "acquired");
                trace.Taunt(3, 1, 3);
                trace.Control(3, 1);
                trace.Transfer(2, 3, 0.3);
                trace.Hide(2);
                trace.Reveal(2);
                trace.Hide(2, 1);
                trace.Reveal(2, 1);
                trace.Set(1, "angry", true);
                trace.Set(1, "phase", 2);
                trace.Set(1, "mood", "grim");
                trace.Set(1, "mood", null);
                trace.Rejected(3, "cast", "cooldown");
                trace.Path(1, new[] { "root", "Smash" }, TraceStatus.Failure);
                trace.Reset(1);
                trace.Death(2);
                trace.Leave(3);
                trace.Threat(1, 2, double.PositiveInfinity);
                trace.Mark("wipe");
                trace.Flow("result");
            }
            StringAssert.EndsWith("\"position\":[1,3,2]}", File.ReadAllLines("every-kind.jsonl")[1]);
        }

        static string Log(Action<TraceWriter> write)
        {
            var stream = new MemoryStream();
            using (var trace = new TraceWriter(stream)) write(trace);
            return Encoding.UTF8.GetString(stream.ToArray());
        }

        sealed class FullDisk : MemoryStream
        {
            public override void Write(byte[] bytes, int from, int count) { throw new IOException("disk full"); }
        }
    }
}
