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

        // bindings/check runs this by name, to see a test fail with the report.
        [Test, Explicit]
        public void FailsOnPurpose()
        {
            AggroAssert.Equivalent(Record("before.aggro", "switch_threshold=25"), Record("after.aggro", "switch_threshold=90"));
        }

        static string Record(string path, string setting)
        {
            using (Game game = new GameBuilder().ConfigText(GuardFight.Config).Set(setting).Record(path).Start()) GuardFight.Play(game);
            return path;
        }
    }
}
