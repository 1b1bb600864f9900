using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Text;
using System.Threading;
using Aggro.Samples.Guard;
using NUnit.Framework;
using UnityEngine;

namespace Aggro.Tests
{
    [TestFixture]
    public sealed class GameTests
    {
        const long Boss = -4000000001, Tank = 0, Rogue = 7;
        const string Config = @"
            actors = [{ name = '首领', team = 'keep', tree = 'boss', flinch = 0, leash = 20 }, { name = 'Player', team = 'party' }]
            skills.slam = { range = 3, cast_time = 1, cooldown = 5 }";
        const string Tree = @"<root BTCPP_format='4'>
            <BehaviorTree ID='boss'><ReactiveFallback>
              <ReactiveSequence><IsDead/><Die/></ReactiveSequence>
              <ReactiveSequence><IsHit/><Flinch/></ReactiveSequence>
              <ReactiveSequence><Enraged/><Parallel><Play name='怒吼' clip='吼2'/><Host name='glow'/></Parallel></ReactiveSequence>
              <ReactiveSequence><KeyEquals key='mood' value='怕'/><KeepDistance distance='9.5'/></ReactiveSequence>
              <ReactiveSequence><KeyEquals key='phase' value='2.5'/><Attack/></ReactiveSequence>
              <Cast skill='slam'/><Chase/><Patrol/>
            </ReactiveFallback></BehaviorTree>
            <TreeNodesModel><Condition ID='Enraged'/><Action ID='Play'><input_port name='clip'/></Action></TreeNodesModel></root>";

        Game game;

        [SetUp]
        public void Start()
        {
            game = new GameBuilder().ConfigText(Config).TreeText(Tree).Record("test.aggro").Start();
            game.Spawn(Boss, "首领", 1, 2, 3);
            game.Spawn(Tank, "Player", 2, 2, 3);
            game.Spawn(Rogue, "Player", 9, 2, 3, team: "thieves");
            game.Advance(0);
        }

        [TearDown]
        public void EveryTestsRecordingReplays()
        {
            game.Dispose();
            AggroAssert.Replays("test.aggro");
        }

        [Test]
        public void ASecondClientTakesAnotherName()
        {
            using (Game second = new GameBuilder().RecordNumbered("test.aggro").Start())
            {
                Assert.AreEqual("test.aggro", Path.GetFileName(game.RecordingPath));
                Assert.AreEqual("test-2.aggro", Path.GetFileName(second.RecordingPath));
            }
        }

        [Test]
        public void EveryIntentCrossesWithItsFields()
        {
            Assert.AreEqual("Patrol  ", IntentAfter(() => { }));
            Assert.AreEqual("Chase 7 ", IntentAfter(() => game.Damage(Rogue, Boss, 30)));
            Assert.AreEqual("Cast 0 slam", IntentAfter(() => game.Taunt(Tank, Boss)));
            Assert.AreEqual("Flinch  ", IntentAfter(() => game.Control(Tank, Boss, 0.05)));
            Assert.AreEqual("Attack 0 ", IntentAfter(() => game.Set(Boss, "phase", 2.5)));
            Assert.AreEqual("KeepDistance 0 ", IntentAfter(() => game.Set(Boss, "mood", "怕")));
            Assert.AreEqual(9.5f, game.Intent(Boss).Distance);
            Assert.AreEqual("Attack 0 ", IntentAfter(() => game.Unset(Boss, "mood")));
            Assert.AreEqual("KeepDistance 0 ", IntentAfter(() => game.Set(Boss, "mood", "怕")));
            Assert.AreEqual("Attack 0 ", IntentAfter(() => game.Set(Boss, "mood", null)));
            Assert.AreEqual("ReturnHome  ", IntentAfter(() => game.Place(Boss, 1, 2, 30)));
            Intent home = game.Intent(Boss);
            Assert.AreEqual(new[] { 1f, 2f, 3f }, new[] { home.HomeX, home.HomeY, home.HomeZ });
            Assert.AreEqual("Die  ", IntentAfter(() => game.Kill(Boss)));
            Assert.AreEqual("Idle  ", IntentAfter(() => game.Despawn(Boss)));
        }

        [Test]
        public void EveryCueCrossesWithItsFields()
        {
            Assert.AreEqual(new[] { "Switched 0  acquired", "CastBegan 0 slam " }, CuesAfter(() => game.Damage(Tank, Boss, 90)));
            Assert.AreEqual(new[] { "CastInterrupted  slam hit" }, CuesAfter(() => game.Control(Tank, Boss, 0.05)));
            Assert.AreEqual(new[] { "HostStarted  怒吼 ", "HostStarted  glow " }, CuesAfter(() => game.Set(Boss, "Enraged", true)));
            Assert.AreEqual("glow", game.Intent(Boss, 1).Name);
            Assert.AreEqual("吼2", game.Port(Boss, "怒吼", "clip"));
            Assert.IsNull(game.Port(Boss, "glow", "clip"));
            Assert.AreEqual(new[] { "HostHalted  glow " }, CuesAfter(() => game.Answer(Boss, "怒吼", Status.Failure)));
        }

        [Test]
        public void EveryFactReachesTheTable()
        {
            game.SetFlow(Flow.Paused);
            Assert.AreEqual("60 0 0", TableAfter(() => game.Damage(Tank, Boss, 40, "剑", 1.5)));
            Assert.AreEqual("60 0 0", TableAfter(() => game.Damage(null, Boss, 40)));
            Assert.AreEqual("60 20 0", TableAfter(() => game.Heal(Rogue, Tank, 40)));
            Assert.AreEqual("30 20 0", TableAfter(() => game.ScaleThreat(Tank, Boss, 0.5)));
            Assert.AreEqual("30 70 7", TableAfter(() => game.AddThreat(Rogue, Boss, 50, 2)));
            Assert.AreEqual("30 70 0", TableAfter(() => game.Hide(Rogue, Boss)));
            Assert.AreEqual("30 70 7", TableAfter(() => game.Reveal(Rogue, Boss)));
            Assert.AreEqual("30 0 0", TableAfter(() => game.Leave(Rogue)));
            Assert.AreEqual("30 5 0", TableAfter(() => { game.Join(Rogue); game.Damage(Rogue, Boss, 5); }));
            Assert.AreEqual("24 6 0", TableAfter(() => { game.Spawn(Rogue, "Player", 0, 0, 0); game.Transfer(Tank, Rogue, 0.2); }));
            Assert.AreEqual("0 6 7", TableAfter(() => game.SetHp(Tank, 0)));
            Assert.AreEqual("9 6 7", TableAfter(() => { game.Revive(Tank); game.Damage(Tank, Boss, 9); }));
            Assert.AreEqual("0 0 ", TableAfter(() => game.Wipe(Boss)));
        }

        [Test]
        public void AnActorHasTheNameThatTheRecordingShows()
        {
            Assert.AreEqual(new[] { "首领", "Player#7", null }, new[] { game.Name(Boss), game.Name(Rogue), game.Name(99) });
        }

        [Test]
        public void AForgottenGameIsFinishedWhenItIsCollected()
        {
            // On a thread of its own, whose stack is gone before the collector looks.
            var session = new Thread(() => new GameBuilder().ConfigText(GuardFight.Config).Record("forgotten.aggro").Start().Advance(1));
            session.Start();
            session.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            AggroAssert.Replays("forgotten.aggro");
        }

        [Test]
        public void AnActorOffScreenThinksLessOften()
        {
            game.OffScreen(Boss);
            game.Advance(0.2);
            Assert.AreEqual("Patrol  ", IntentAfter(() => game.Set(Boss, "Enraged", true)));
            Assert.AreEqual("Host  怒吼", IntentAfter(() => game.OnScreen(Boss)));
        }

        [Test]
        public void FailuresHaveCodesAndMessages()
        {
            Fails(ErrorCode.BadArgument, "a coordinate is NaN", () => game.Place(Tank, 0, float.NaN, 0));
            Fails(ErrorCode.BadArgument, "`kind` is null", () => game.Spawn(1, null, 0, 0, 0));
            Fails(ErrorCode.BadArgument, "NUL", () => game.Mark("a\0b"));
            Fails(ErrorCode.BadArgument, "`flow` is 9", () => game.SetFlow((Flow)9));
            Fails(ErrorCode.UnknownActor, "the id -5", () => game.Kill(-5));
            Fails(ErrorCode.BadConfig, "`狼`", () => game.Spawn(1, "狼", 0, 0, 0));
            Fails(ErrorCode.BadConfig, "switch_threshold", () => new GameBuilder().Set("threat.swich_threshold=1").Start());
            Fails(ErrorCode.BadArgument, "`seconds` is -1", () => new GameBuilder().MaxCatchUp(-1).Start());
            Fails(ErrorCode.RecordingFailed, "nowhere", () => new GameBuilder().Record("nowhere/x.aggro").Start());
            Fails(ErrorCode.RecordingFailed, "still recording to test.aggro", () => new GameBuilder().Record("test.aggro").Start());
            Fails(ErrorCode.BadArgument, "`seconds` is NaN", () => new GameBuilder().FlushInterval(double.NaN).Start());
            Fails(ErrorCode.BadArgument, "`bytes` is -1", () => new GameBuilder().MaxSize(-1));
            game.Dispose();
            Assert.Throws<ObjectDisposedException>(() => game.Advance(0.1));
        }

        [Test]
        public void ConfigsComeFromFilesAsWindowsSavesThem()
        {
            File.WriteAllText("配置.toml", Config + "\r\nduration = 1\r\ncommands = [{ at = 2, do = 'mark', label = 'x' }]", Encoding.Unicode);
            File.WriteAllText("树.xml", Tree, Encoding.UTF8);
            var builder = new GameBuilder().ConfigFile("配置.toml").TreeFile("树.xml").ConfigText("{\"Threat\": {\"DecayPerSecond\": 1.0}}");
            using (Game other = builder.MaxCatchUp(2).Tag("level", "地牢").MaxSize(1 << 24).FlushInterval(1).Sync().Record("tagged.aggro").Start())
            {
                StringAssert.Contains("after the fight's end", other.Warnings);
                other.Spawn(Boss, "首领", 0, 0, 0);
                other.Spawn(Tank, "Player", 0, 0, 0);
                other.Damage(Tank, Boss, 10);
                other.Advance(5);
                Assert.AreEqual(8, other.Threat(Boss, Tank));
            }
            Assert.AreEqual("", game.Warnings);
        }

        [Test]
        public void TheSampleSceneChasesAndFlushesWhenPaused()
        {
            Application.persistentDataPath = Directory.CreateDirectory("scene").FullName;
            var scene = new GuardScene { Guard = new Transform(), Player = new Transform { position = new Vector3 { z = 5 } } };
            Action<string, object[]> send = (message, arguments) =>
                typeof(GuardScene).GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(scene, arguments);
            send("OnEnable", null);
            scene.Provoke();
            for (int frame = 0; frame < 200; frame++) send("Update", null);
            Assert.AreEqual(3.1, scene.Guard.position.z, 0.2);

            send("OnApplicationPause", new object[] { true });
            Fails(ErrorCode.CannotTell, "tick 80", () => AggroAssert.Replays("scene/fight.aggro"));
            send("OnDisable", null);
            AggroAssert.Replays("scene/fight.aggro");
        }

        string IntentAfter(Action fact)
        {
            fact();
            game.Advance(0.05);
            Intent intent = game.Intent(Boss);
            return intent.Kind + " " + intent.Target + " " + intent.Name;
        }

        List<string> CuesAfter(Action fact)
        {
            IntentAfter(fact);
            var cues = new List<string>();
            Cue cue;
            while (game.NextCue(out cue))
            {
                Assert.AreEqual(Boss, cue.Actor);
                cues.Add(cue.Kind + " " + cue.Target + " " + cue.Name + " " + cue.Reason);
            }
            return cues;
        }

        string TableAfter(Action fact)
        {
            IntentAfter(fact);
            return game.Threat(Boss, Tank) + " " + game.Threat(Boss, Rogue) + " " + game.Target(Boss);
        }

        static void Fails(ErrorCode code, string told, TestDelegate call)
        {
            var failure = Assert.Throws<AggroException>(call);
            StringAssert.Contains(told, failure.Message);
            Assert.AreEqual(code, failure.Code);
        }
    }
}
