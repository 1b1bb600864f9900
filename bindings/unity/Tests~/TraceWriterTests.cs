using System;
using System.Globalization;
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
        public void TimesAndFactsAreReadBackExactly()
        {
            var random = new Random(1);
            for (int i = 0; i < 20000; i++)
            {
                double number = (random.NextDouble() - 0.5) * Math.Pow(10, random.Next(-20, 18));
                if (i % 3 == 0) number = (float)number;
                if (i % 3 == 1) number = Math.Round(number, 2);
                string[] log = Log(trace =>
                {
                    trace.Time = number;
                    trace.Damage(1, 2, number);
                    trace.Place(1, (float)number, 0f, 0f);
                }).Split('\n');
                var damage = new TraceLine(log[0]);
                Assert.IsTrue(damage.Time == number && damage.Amount == number, log[0] + number.ToString("G17", CultureInfo.InvariantCulture));
                Assert.IsTrue((float)new TraceLine(log[1]).X == (float)number, log[1]);
            }
            StringAssert.Contains("[0.1,-2.5,1234.567]", Log(trace => trace.Place(1, 0.1f, 1234.567f, -2.5f)));
        }

        [Test]
        public void AValueIsLoggedWhenItChangesOrAggroHasLostIt()
        {
            Action<TraceWriter> frame = trace =>
            {
                trace.Time += 1;
                trace.Set(1, "hp", 5);
                trace.Place(1, 0, 0, 0);
                trace.State(1, "angry");
                trace.Threat(1, 2, 10);
                trace.Threat(1, 3, 10);
                trace.Switch(1, 2);
            };
            Func<Action<TraceWriter>, int> linesAgain = between =>
                Log(trace => { frame(trace); between(trace); frame(trace); }).Split('\n').Length - 8;
            Assert.AreEqual(0, linesAgain(trace => trace.Death(4)));
            Assert.AreEqual(1, linesAgain(trace => trace.Switch(1, 3)));
            Assert.AreEqual(1, linesAgain(trace => trace.Leave(3)));
            Assert.AreEqual(2, linesAgain(trace => trace.Spawn(2)));
            Assert.AreEqual(3, linesAgain(trace => trace.Reset(1)));
            Assert.AreEqual(3, linesAgain(trace => trace.Flow("result")));
            Assert.AreEqual(6, linesAgain(trace => trace.Spawn(1)));
        }

        [Test]
        public void ATickLogsTheResultsOfItsConditions()
        {
            string log = Log(trace =>
            {
                trace.BeginTree(1);
                trace.EnterNode("root");
                Assert.IsFalse(trace.Condition("InRange", false));
                trace.EnterNode("Chase");
                trace.ExitNode(TraceStatus.Running);
                trace.ExitNode(TraceStatus.Running);
            });
            StringAssert.EndsWith(
                "'path':['root','Chase'],'status':'running','nodes':[{'name':'root','depth':0,'status':'running'}," +
                "{'name':'InRange','depth':1,'status':'failure'},{'name':'Chase','depth':1,'status':'running'}]}\n",
                log.Replace('"', '\''));
        }

        [Test]
        public void AnEventDrivenTreeLogsItsShapeOnceAndTellsTwinsApart()
        {
            var root = new TraceNode("wolf");
            TraceNode hurt = new TraceNode("If", root), flee = new TraceNode("Move", hurt), chase = new TraceNode("Move", new TraceNode("If", root));
            string[] log = Log(trace =>
            {
                trace.Condition(1, hurt, false);
                trace.PathTo(2, flee, TraceStatus.Running);
                trace.PathTo(1, chase, TraceStatus.Running);
            }).Replace('"', '\'').Split('\n');
            StringAssert.Contains("'kind':'tree','tree':'wolf','nodes':[{'name':'wolf','depth':0},{'name':'If','depth':1},", log[0]);
            StringAssert.EndsWith("'nodes':['running','running','running',null,null]}", log[1]);
            StringAssert.EndsWith("'nodes':['running','failure',null,'running','running']}", log[2]);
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
                trace.Rule("switch_threshold", 0);
                trace.Rule("forget_distance", null, 1);
                trace.Rule("taunt_forces", false);
                trace.Selector("highest_score", 1);
                trace.Think(1 / 60f);
                trace.Spawn(4, "Lion", "party", 50, 2, 30);
                trace.PeriodicDamage(2, 1, 1, "poison");
                trace.PeriodicHeal(3, 2, 1);
                trace.Redirect(2, 3, 4);
                trace.Aura(3, 1, "sheep", 6, 2, 1.5, 1, 1.1, 0, suppress: true, stun: true, team: "party");
                trace.Dispel(TraceActor.None, 1, "sheep");
                trace.Cast(1, "Smash", 2, 1, 10);
                trace.State(1, "looting");
                trace.BeginScores(1);
                trace.Score(2, 0.29);
                trace.Score("Lion", 0.27);
                trace.EndScores();
                trace.PathTo(4, new TraceNode("Bite", new TraceNode("lion")), TraceStatus.Running);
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
