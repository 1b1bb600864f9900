using System;

namespace Aggro.Benchmark
{
    // Forty guards chase five players who run in circles, at 60 frames a second.
    // Every body reports its position on every frame, as an engine's would.
    public sealed class Skirmish : IDisposable
    {
        public const int Enemies = 40, FramesPerSecond = 60;
        const int Players = 5, Bodies = Enemies + Players;
        const double FrameTime = 1.0 / FramesPerSecond, Speed = 3;
        const string Config = @"actors = [
            { name = 'Guard', team = 'keep', hp = 5000, tree = 'guard' },
            { name = '玩家', team = 'party', hp = 5000 },
        ]";

        readonly double[] x = new double[Bodies], z = new double[Bodies];
        readonly Game game;
        int frame;

        public Skirmish(GameBuilder builder)
        {
            game = builder.ConfigText(Config).Start();
            for (int id = 0; id < Bodies; id++)
            {
                game.Spawn(id, id < Enemies ? "Guard" : "玩家", x[id] = id % 8 * 2 - 7, 0, z[id] = id / 8 * 2 - 5);
            }
        }

        public Game Game { get { return game; } }
        public long Strides { get; private set; }
        public long Blows { get; private set; }
        public long Switches { get; private set; }

        public void Frame()
        {
            frame++;
            for (int id = Enemies; id < Bodies; id++)
            {
                double radius = 6 + 2 * (id - Enemies), angle = id + frame * FrameTime * 3.5 / radius;
                x[id] = radius * Math.Cos(angle);
                z[id] = radius * Math.Sin(angle);
            }
            // Each guard is hit once a second, by a player that changes every few seconds.
            for (int id = 0; id < Enemies; id++)
            {
                if ((frame + id) % FramesPerSecond != 0) continue;
                int second = frame / FramesPerSecond;
                game.Damage(Enemies + (id + second / 4) % Players, id, 20 + (id * 7 + second * 13) % 40, "火球");
            }
            for (int id = 0; id < Bodies; id++) game.Place(id, x[id], 0, z[id]);

            game.Advance(FrameTime);

            for (int id = 0; id < Enemies; id++)
            {
                Intent intent = game.Intent(id);
                if (intent.Kind == IntentKind.Chase) Stride(id, intent.Target.Value);
            }
            Cue cue;
            while (game.NextCue(out cue))
            {
                if (cue.Kind == CueKind.Switched) Switches++;
                if (cue.Kind != CueKind.CastLanded) continue;
                game.Damage(cue.Actor, cue.Target.Value, 10, cue.Name);
                Blows++;
            }
        }

        public void Dispose() { game.Dispose(); }

        void Stride(int id, long target)
        {
            double dx = x[target] - x[id], dz = z[target] - z[id];
            double share = Math.Min(1, Speed * FrameTime / Math.Sqrt(dx * dx + dz * dz));
            x[id] += dx * share;
            z[id] += dz * share;
            Strides++;
        }
    }
}
