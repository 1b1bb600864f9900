using System;
using System.Globalization;
using System.IO;
using Aggro.Samples.Guard;
using NUnit.Framework;

namespace Aggro.Tests
{
    [TestFixture]
    public sealed class ReplayTests
    {
        [Test]
        public void TheGuardFightReplays()
        {
            var builder = new GameBuilder().ConfigText(GuardFight.Config).Record("守卫 fight.aggro");
            using (Game game = builder.Start()) GuardFight.Play(game);
            AggroAssert.Replays("守卫 fight.aggro");
        }

        [Test]
        public void ACutOrMissingRecordingDoesNotPass()
        {
            byte[] whole = File.ReadAllBytes(Record("whole.aggro", "switch_threshold=25"));
            using (Stream cut = File.Create("cut.aggro")) cut.Write(whole, 0, whole.Length - 20);
            foreach (string path in new[] { "cut.aggro", "missing.aggro" })
            {
                var failure = Assert.Throws<AggroException>(() => AggroAssert.Replays(path));
                Assert.AreEqual(ErrorCode.CannotTell, failure.Code);
                StringAssert.StartsWith(path, failure.Message);
            }
        }

        [Test]
        public void TheSameFightTwiceIsEquivalent()
        {
            AggroAssert.Equivalent(Record("one.aggro", "switch_threshold=25"), Record("two.aggro", "switch_threshold=25"));
        }

        [Test]
        public void AFilterAndAToleranceLeaveOutWhatDoesNotMatter()
        {
            string before = Duel("before.toml", 1, 100), moved = Duel("moved.toml", 1.002, 100), other = Duel("other.toml", 1, 900);
            Fails(ErrorCode.Different, "position", () => AggroAssert.Equivalent(before, moved, tolerance: 0.001));
            AggroAssert.Equivalent(before, moved, tolerance: 0.002);
            Fails(ErrorCode.Different, "Bystander", () => AggroAssert.Equivalent(before, other, only: "spawn, switch"));
            AggroAssert.Equivalent(before, other, only: "switch, damage");
            AggroAssert.Equivalent(before, other, actors: new[] { "守卫", "Tank" });
            Fails(ErrorCode.CannotTell, "did you mean `Tank`?", () => AggroAssert.Equivalent(before, other, actors: new[] { "Tnak" }));
            Fails(ErrorCode.BadArgument, "tolerance", () => AggroAssert.Equivalent(before, other, tolerance: double.NaN));
        }

        [Test]
        public void AGoldenIsWrittenOnlyWhenItIsAccepted()
        {
            string fight = Duel("duel.toml", 1, 100), golden = "goldens/duel.aggro", ci = Environment.GetEnvironmentVariable("CI");
            Fails(ErrorCode.Different, "AGGRO_ACCEPT=1", () => AggroAssert.MatchesGolden(fight, golden));
            Assert.IsTrue(File.Exists("goldens/duel.new.aggro") && !File.Exists(golden));
            try
            {
                Environment.SetEnvironmentVariable("CI", null);
                Environment.SetEnvironmentVariable("AGGRO_ACCEPT", "1");
                AggroAssert.MatchesGolden(fight, golden);
            }
            finally
            {
                Environment.SetEnvironmentVariable("AGGRO_ACCEPT", null);
                Environment.SetEnvironmentVariable("CI", ci);
            }
            AggroAssert.MatchesGolden(Duel("duel.toml", 1.002, 900), golden, actors: new[] { "守卫" }, tolerance: 0.01);
            Fails(ErrorCode.Different, "does not match", () => AggroAssert.MatchesGolden(fight, golden));
        }

        [Test]
        public void ExpectationsAndFindingsAreChecked()
        {
            AggroAssert.MeetsExpectations(Duel("expected.toml", 1, 100));
            AggroAssert.NoFindings("expected.toml");
            File.WriteAllLines("corpse.jsonl", new[]
            {
                "{\"time\": 1, \"kind\": \"switch\", \"owner\": \"守卫\", \"to\": \"Tank\"}",
                "{\"time\": 3, \"kind\": \"death\", \"actor\": \"Tank\"}",
                "{\"time\": 4, \"kind\": \"think\"}",
                "{\"time\": 5, \"kind\": \"damage\", \"source\": \"守卫\", \"target\": \"Tank\", \"amount\": 5}",
                "{\"time\": 9, \"kind\": \"switch\", \"owner\": \"守卫\", \"to\": null}",
            });
            AggroAssert.MeetsExpectations("corpse.jsonl", "expected.toml");
            File.WriteAllText("corpse.expect.toml", "expect = [{ at = 5, actor = '守卫', target = '' }]");
            Fails(ErrorCode.Different, "expected none, found Tank", () => AggroAssert.MeetsExpectations("corpse.jsonl", "corpse.expect.toml"));
            Fails(ErrorCode.Different, "invalid_target", () => AggroAssert.NoFindings("corpse.jsonl"));
            AggroAssert.NoFindings("corpse.jsonl", allow: new[] { "invalid_target:守卫" });
            Fails(ErrorCode.BadArgument, "stuck_time", () => AggroAssert.NoFindings("corpse.jsonl", limits: new[] { "stuck_tme=3" }));
        }

        // bindings/check runs this by name, to see a test fail with the report.
        [Test, Explicit]
        public void FailsOnPurpose()
        {
            AggroAssert.Equivalent(Record("before.aggro", "switch_threshold=25"), Record("after.aggro", "switch_threshold=90"));
        }

        static void Fails(ErrorCode code, string words, TestDelegate assertion)
        {
            var failure = Assert.Throws<AggroException>(assertion);
            StringAssert.Contains(words, failure.Message);
            Assert.AreEqual(code, failure.Code);
        }

        static string Duel(string path, double tankX, int bystanderHp)
        {
            File.WriteAllLines(path, new[]
            {
                "duration = 2",
                "actors = [{ name = '守卫', team = 'keep', selector = 'highest_threat' },",
                "  { name = 'Tank', team = 'party', position = [" + tankX.ToString(CultureInfo.InvariantCulture) + ", 0] },",
                "  { name = 'Bystander', team = 'party', hp = " + bystanderHp + " }]",
                "commands = [{ at = 1, actor = 'Tank', do = 'damage', target = '守卫', amount = 40 }]",
                "expect = [{ at = 2, actor = '守卫', target = 'Tank' }]",
            });
            return path;
        }

        static string Record(string path, string setting)
        {
            using (Game game = new GameBuilder().ConfigText(GuardFight.Config).Set(setting).Record(path).Start()) GuardFight.Play(game);
            return path;
        }
    }
}
