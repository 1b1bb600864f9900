using System;
using System.IO;
using Aggro.Samples;
using NUnit.Framework;

namespace Aggro.Tests
{
    [TestFixture, SetCulture("de-DE")]
    public sealed class TraceReaderTests
    {
        // bindings/check replays it through `aggro replay --with` too.
        const string Session = "session.jsonl";

        [TestFixtureSetUp]
        public void PlayASession()
        {
            using (var trace = new TraceWriter(Session)) Play(trace, 20);
        }

        // Three wolves against three players, with uneven frames. The knight taunts the first wolf at 5 s.
        public static void Play(TraceWriter trace, float seconds)
        {
            string[] wolves = { "Wolf 1", "Wolf 2", "狼" }, players = { "Knight", "Rogue", "法师" };
            var game = new Harness();
            var random = new Random(1);
            foreach (string wolf in wolves) { trace.Spawn(wolf, team: "monsters", hp: 90000); game.OnSpawn(wolf, true); }
            foreach (string player in players) trace.Spawn(player, team: "party");
            for (float now = 0, dt = 0; now < seconds; now += dt = (float)(0.008 + random.NextDouble() / 40))
            {
                trace.Time = now;
                string wolf = wolves[random.Next(3)], player = players[1 + random.Next(2)];
                float amount = (float)random.NextDouble() * 40;
                trace.Damage(player, wolf, amount);
                game.OnDamage(player, wolf, amount, trace);
                if (now >= 5 && now - dt < 5) { trace.Taunt("Knight", wolves[0], 3); game.OnTaunt("Knight", wolves[0], now + 3.0); }
                trace.Think(dt);
                game.Think(now, trace);
            }
        }

        [Test]
        public void TheWolvesDecideAsTheyDidInPlay()
        {
            TraceAssert.Replays("session.jsonl", new Harness().OnFact);
        }

        [Test]
        public void AChangedAiFailsAtItsFirstDecisionThatDiffers()
        {
            string message = Assert.Throws<TraceException>(() => TraceAssert.Replays(Session, DeafToTaunts())).Message;
            StringAssert.IsMatch(@"^session.jsonl: different at 5\.0\d*s, in a switch of Wolf 1\n  expected .*""to"":""Knight""}\n", message);
            StringAssert.Contains("\"kind\":\"taunt\"", message);
            TraceAssert.Replays(Session, DeafToTaunts(), only: "threat");
            TraceAssert.Replays(Session, DeafToTaunts(), actor: "狼");
        }

        // bindings/check runs it, and expects it to fail.
        [Test, Explicit]
        public void FailsOnPurpose() { TraceAssert.Replays(Session, DeafToTaunts()); }

        [Test]
        public void NothingToCompareIsNoPass()
        {
            Assert.Throws<TraceException>(() => TraceAssert.Replays(Session, new Harness().OnFact, only: "swich"));
        }

        [Test]
        public void ATraceWithNoThinkLinesGetsThemAndACutFrameIsLeftOut()
        {
            File.WriteAllText("short.jsonl", (
                "{'time':1,'kind':'spawn','actor':7,'owner':true}\r\n\r\n" +
                "{'time':2,'kind':'damage','source':'\\u6cd5','target':7,'amount':5}\n" +
                "{'time':2,'kind':'threat','owner':7,'source':'法','after':5.01,'reason':'damage'}\n" +
                "{'time':2,'kind':'switch','owner':7,'to':'法'}\n" +
                "{'time':3,'kind':'damage','source':'B','target':7,'amount':500}\n{'time':3,'kind':'thr").Replace('\'', '"'));
            TraceAssert.Replays("short.jsonl", new Harness().OnFact, tolerance: 0.02);
            Assert.Throws<TraceException>(() => TraceAssert.Replays("short.jsonl", new Harness().OnFact));
        }

        [TestCase("hello")]
        [TestCase("{\"time\":1}")]
        [TestCase("{\"time\":\"noon\",\"kind\":\"x\"}")]
        [TestCase("{\"time\":1,\"kind\":\"\\u12\"}")]
        [TestCase("{\"time\":1,\"kind\":\"x\"} {}")]
        public void ABadLineIsNamed(string line)
        {
            File.WriteAllText("bad.jsonl", "\n" + line + "\n{\"time\":1,\"kind\":\"think\"}\n");
            StringAssert.StartsWith("bad.jsonl: line 2: ", Assert.Throws<TraceException>(() => TraceAssert.Replays("bad.jsonl", DeafToTaunts())).Message);
        }

        [Test]
        public void AnAiThatLogsEveryFrameLeavesOutTheSameLinesAgain()
        {
            using (var trace = new TraceWriter("repeats.jsonl"))
            {
                for (int frame = 0; frame < 4; frame++)
                {
                    trace.Time = frame;
                    if (frame == 2) trace.Spawn(8);
                    trace.Think();
                    trace.Switch(7, 8);
                }
            }
            TraceAssert.Replays("repeats.jsonl", (fact, trace) => { if (fact.Kind == "think") trace.Switch(7, 8); });
        }

        static TraceAi DeafToTaunts()
        {
            var harness = new Harness();
            return (fact, trace) => { if (fact.Kind != "taunt") harness.OnFact(fact, trace); };
        }
    }
}
