using System;

namespace Aggro.Samples.Guard
{
    // A game loop that lets aggro decide for a guard, and records the fight. It needs no engine.
    public static class GuardFight
    {
        public const string Config = @"actors = [
            { name = 'Guard', team = 'keep', hp = 900, tree = 'guard' },
            { name = 'Player', team = 'party' },
        ]";
        const long Guard = 0, Tank = 1, Mage = 2;

        public static void Main(string[] arguments)
        {
            string path = arguments.Length > 0 ? arguments[0] : "fight.aggro";
            using (Game game = new GameBuilder().ConfigText(Config).Record(path).Start()) Play(game);
        }

        public static void Play(Game game)
        {
            double[] x = { 0, 6, -3 }, z = { 0, 0, 8 }, hp = { 900, 200, 25 }, frameTimes = { 0.016, 0.021, 0.013 };
            game.Spawn(Guard, "Guard", x[Guard], 0, z[Guard]);
            game.Spawn(Tank, "Player", x[Tank], 0, z[Tank], name: "Tank", hp: hp[Tank]);
            game.Spawn(Mage, "Player", x[Mage], 0.5, z[Mage], name: "法师", hp: hp[Mage]);

            for (int frame = 0; frame < 1200; frame++)
            {
                // Say what happened.
                double seconds = frameTimes[frame % 3];
                if ((frame + 1) % 60 == 0 && hp[Tank] > 0) Wound(game, hp, Tank, Guard, 20, "Sword");
                if ((frame + 1) % 150 == 0 && hp[Mage] > 0) Wound(game, hp, Mage, Guard, 82.5, "Fireball");
                if (frame == 400) game.Taunt(Tank, Guard);

                game.Advance(seconds);

                // Do what the guard wants.
                Intent intent = game.Intent(Guard);
                if (intent.Kind == IntentKind.Chase)
                {
                    double dx = x[intent.Target.Value] - x[Guard], dz = z[intent.Target.Value] - z[Guard];
                    double stride = 3 * seconds / Math.Sqrt(dx * dx + dz * dz);
                    game.Place(Guard, x[Guard] += dx * stride, 0, z[Guard] += dz * stride);
                }
                Cue cue;
                while (game.NextCue(out cue))
                {
                    if (cue.Kind == CueKind.CastLanded && cue.Target.HasValue) Wound(game, hp, cue.Actor, cue.Target.Value, 10, null);
                }
            }
        }

        static void Wound(Game game, double[] hp, long source, long target, double amount, string label)
        {
            game.Damage(source, target, amount, label);
            game.SetHp(target, hp[target] -= amount);
        }
    }
}
