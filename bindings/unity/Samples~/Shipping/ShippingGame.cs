using System;
using System.Collections.Generic;
using System.IO;

namespace Aggro.Samples.Shipping
{
    // What a released game does with aggro: a bug-report key, saved games, rollback, tuning and a threat meter.
    // It needs no engine. Run it once to play and save, and again with the argument "load" to go on from that save.
    public static class ShippingGame
    {
        public const string Config = @"
            actors = [{ name = 'Ogre', team = 'keep', hp = 9000, tree = 'guard', flinch = 0 }, { name = 'Player', team = 'party' }]";
        const long Ogre = 1, Tank = 2, Mage = 3;
        const double FrameTime = 1.0 / 60;

        public static void Main(string[] arguments)
        {
            if (arguments.Length > 0 && arguments[0] == "load") Load();
            else Play();
        }

        static void Play()
        {
            File.WriteAllText("ai.toml", Config);
            GameBuilder builder = new GameBuilder().ConfigFile("ai.toml").RecordLast(60);
            using (Game game = builder.Start())
            {
                game.Spawn(Ogre, "Ogre", 0, 0, 0);
                game.Spawn(Tank, "Player", 1, 0, 0, name: "Tank");
                game.Spawn(Mage, "Player", 0, 0, 9, name: "法师");
                game.SetMaxHp(Ogre, 12000);
                Run(game, 90);

                // A designer saves the config while the game runs.
                File.AppendAllText("ai.toml", "\nthreat.switch_threshold = 80");
                try { game.Tune(builder); }
                catch (AggroException error) { Console.Error.WriteLine(error.Message); }

                // A peer's input comes late, so the last frames are played again with it.
                byte[] buffer = null;
                int length = game.Save(ref buffer);
                Run(game, 0.1);
                game.Restore(buffer, length);
                game.BeginCast(Mage, "Pyroblast", Ogre, 2.5);
                game.ResetCooldown(Ogre);
                Run(game, 0.1);

                // A threat meter.
                var rows = new List<Standing>();
                game.Table(Ogre, rows);
                foreach (Standing row in rows) Console.WriteLine("{0}: {1:0} ({2:0%})", game.Name(row.Source), row.Threat, row.Share);
                Console.WriteLine(game.Why(Ogre));

                // The player saves in the middle of a taunt.
                game.Taunt(Tank, Ogre);
                Run(game, 1);
                File.WriteAllBytes("slot1.save", game.Save());
                Run(game, 5);
                Console.WriteLine("hash " + game.StateHash() + " after " + game.TickCount + " ticks");

                // The player presses the bug-report key.
                game.Dump("bug.aggro");
                Run(game, 1);
                game.WaitForDump();
            }
        }

        static void Load()
        {
            using (Game game = new GameBuilder().Restore(File.ReadAllBytes("slot1.save")).Record("loaded.aggro").Start())
            {
                Run(game, 5);
                Console.WriteLine("hash " + game.StateHash() + " after " + game.TickCount + " ticks");
            }
        }

        static void Run(Game game, double seconds)
        {
            for (int frame = 0; frame < seconds * 60; frame++)
            {
                if (frame % 60 == 0) game.Damage(Tank, Ogre, 30, "Sword");
                if (frame % 120 == 30) game.Damage(Mage, Ogre, 70, "Fireball");
                game.Advance(FrameTime);
            }
        }
    }
}
