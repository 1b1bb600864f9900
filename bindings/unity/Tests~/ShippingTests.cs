using System.Collections.Generic;
using System.IO;
using System.Reflection;
using Aggro.Components;
using Aggro.Samples.Shipping;
using NUnit.Framework;
using UnityEngine;

namespace Aggro.Tests
{
    [TestFixture]
    public sealed class ShippingTests
    {
        const long Ogre = -1, Tank = 2, Mage = 3;

        static GameBuilder Builder() { return new GameBuilder().ConfigText(ShippingGame.Config); }

        public static Game Pull(Game game)
        {
            game.Spawn(Ogre, "Ogre", 0, 0, 0);
            game.Spawn(Tank, "Player", 1, 0, 0, name: "Tank");
            game.Spawn(Mage, "Player", 0, 0, 9, name: "法师");
            game.Damage(Tank, Ogre, 175);
            game.Damage(Mage, Ogre, 50);
            game.Set(Ogre, "phase", 2.5);
            game.Advance(0);
            return game;
        }

        static void Send(MonoBehaviour component, string message)
        {
            component.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(component, null);
        }

        [Test]
        public void EveryAnswerCrossesWithItsFields()
        {
            using (Game game = Pull(Builder().Start()))
            {
                var rows = new List<Standing>();
                game.Table(Ogre, rows);
                CollectionAssert.AreEqual(
                    new[] { "2 175 1 True True", "3 50 0.25 False True" },
                    rows.ConvertAll(row => string.Format("{0} {1} {2} {3} {4}", row.Source, row.Threat, row.Share, row.IsTarget, row.IsValid)));

                var path = new List<string>();
                game.Path(Ogre, path);
                CollectionAssert.AreEqual(new[] { "guard", "attack", "Attack" }, path);

                var keys = new List<BlackboardKey>();
                game.Blackboard(Ogre, keys);
                List<string> shown = keys.ConvertAll(key => key.Name + " " + key.Kind + " " + key.Number + " " + key.Text);
                CollectionAssert.IsSubsetOf(new[] { "target Text 0 Tank", "has_target Bool 1 ", "phase Number 2.5 " }, shown);

                StringAssert.Contains("法师", game.Why(Ogre));
                Assert.AreEqual("", game.Why(77));
            }
        }

        [Test]
        public void ALongTableComesWhole()
        {
            using (Game game = Pull(Builder().Start()))
            {
                for (int id = 10; id < 60; id++)
                {
                    game.Spawn(id, "Player", 0, 0, 0);
                    game.Damage(id, Ogre, id);
                }
                game.Advance(0.05);
                var rows = new List<Standing>();
                game.Table(Ogre, rows);
                Assert.AreEqual(52, rows.Count);
                Assert.AreEqual(10, rows[51].Source);
            }
        }

        [Test]
        public void BadSavesAndBadConfigsThrowAndChangeNothing()
        {
            using (Game game = Pull(Builder().Start()))
            {
                byte[] save = game.Save();
                long hash = game.StateHash();
                Assert.AreEqual(ErrorCode.BadArgument, Assert.Throws<AggroException>(() => game.Restore(save, save.Length + 1)).Code);
                Assert.AreEqual(ErrorCode.BadArgument, Assert.Throws<AggroException>(() => game.Restore(null)).Code);
                save[save.Length / 2] ^= 1;
                Assert.AreEqual(ErrorCode.BadSave, Assert.Throws<AggroException>(() => game.Restore(save)).Code);
                Assert.AreEqual(ErrorCode.BadConfig, Assert.Throws<AggroException>(() => game.Tune(Builder().Set("threat.reach=far"))).Code);
                Assert.AreEqual(hash, game.StateHash());
            }
        }

        [Test]
        public void AurasPetsOrdersAndPicksCross()
        {
            const string Encounter = "auras.mark = { max_stacks = 5 }\npicks.second = { skip = 1 }";
            using (Game game = Pull(Builder().ConfigText(Encounter).Start()))
            {
                game.SpawnPet(9, Mage, "Player", 0, 0, 1, name: "Imp");
                game.Aura(Mage, Tank, "mark");
                game.Aura(Mage, Tank, "mark", 30);
                game.OrderAttack(Ogre, 9);
                game.BeginCast(Mage, "Pyroblast", null, 3);
                game.Advance(0.05);
                Assert.AreEqual(2, game.Stacks(Tank, "mark"));
                Assert.AreEqual(9, game.Target(Ogre));

                game.StopCast(Mage);
                game.Dispel(Ogre, Tank, "mark");
                game.Pick(Ogre, "second");
                game.Advance(0.05);
                var cues = new List<string>();
                Cue cue;
                while (game.NextCue(out cue)) cues.Add(string.Format("{0} {1} {2} {3} {4}", cue.Kind, cue.Actor, cue.Name, cue.Target, cue.Reason));
                CollectionAssert.AreEqual(new[] { "AuraEnded 2 mark 3 dispelled", "Picked -1 second 3 " }, cues);
                Assert.AreEqual(ErrorCode.BadConfig, Assert.Throws<AggroException>(() => game.Aura(Mage, Tank, "makr")).Code);
            }
        }

        [Test]
        public void TheComponentSavesTheTraceOfAnOwnAi()
        {
            Application.persistentDataPath = Directory.CreateDirectory("own-ai").FullName;
            var recorder = new AggroRecorder();
            Assert.IsNull(recorder.Save());
            recorder.Trace.Threat("Ogre", "法师", 40);
            string saved = recorder.Save();
            recorder.Trace.WaitForDump();
            Send(recorder, "OnDisable");
            StringAssert.Contains("法师", File.ReadAllText(saved));
        }

        [Test]
        public void TheComponentSavesOnItsKeyAndTheOverlayShowsTheTable()
        {
            Application.persistentDataPath = Directory.CreateDirectory("component").FullName;
            var recorder = new AggroRecorder { Config = new TextAsset { text = ShippingGame.Config } };
            var overlay = new AggroOverlay { Recorder = recorder, Actor = Ogre };
            Pull(recorder.Game);
            Send(overlay, "Awake");
            Send(overlay, "LateUpdate");
            Send(overlay, "OnGUI");
            StringAssert.StartsWith("Ogre\n> Tank  175  100%\n  法师  50  25%\n\n", GUI.Shown);
            StringAssert.EndsWith(recorder.Game.Why(Ogre), GUI.Shown);

            recorder.Tune();
            recorder.Game.Advance(0.1);
            Send(recorder, "Update");
            CollectionAssert.IsEmpty(Directory.GetFiles("component"));
            Input.Pressed = KeyCode.F9;
            Send(recorder, "Update");
            Input.Pressed = KeyCode.None;
            recorder.Game.WaitForDump();
            Send(recorder, "Update");
            Send(recorder, "OnDisable");
            string saved = Path.GetFullPath(Directory.GetFiles("component")[0]);
            Assert.AreEqual("aggro saved " + saved, Debug.Logged);
            AggroAssert.Replays(saved);
        }
    }
}
