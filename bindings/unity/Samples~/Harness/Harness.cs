using System.Collections.Generic;
using System.Linq;

namespace Aggro.Samples
{
    // A small threat AI as a harness: `aggro replay session.jsonl --with "mono Harness.exe"`.
    public sealed class Harness
    {
        readonly Dictionary<string, Monster> monsters = new Dictionary<string, Monster>();

        public static void Main() { TraceReader.Serve(new Harness().OnFact); }

        // Each fact goes to the code that the game calls for it.
        public void OnFact(TraceLine fact, TraceWriter trace)
        {
            switch (fact.Kind)
            {
                case "spawn": OnSpawn(fact.Actor, fact.Flag("owner") || fact.Text("team") == "monsters"); break;
                case "damage": OnDamage(fact.Source, fact.Target, (float)fact.Amount, trace); break;
                case "taunt": OnTaunt(fact.Source, fact.Target, fact.Time + fact.Number("duration")); break;
                case "death": OnDeath(fact.Actor); break;
                case "think": Think(fact.Time, trace); break;
            }
        }

        public void OnSpawn(string actor, bool isMonster)
        {
            OnDeath(actor);
            if (isMonster) monsters[actor] = new Monster();
        }

        public void OnDamage(string source, string target, float amount, TraceWriter trace)
        {
            Monster monster;
            if (source == null || !monsters.TryGetValue(target, out monster)) return;
            monster.Threat[source] = monster.ThreatOf(source) + amount;
            trace.Threat(target, source, monster.Threat[source], "damage");
        }

        public void OnTaunt(string source, string target, double until)
        {
            Monster monster;
            if (!monsters.TryGetValue(target, out monster)) return;
            monster.Taunter = source;
            monster.TauntEnd = until;
        }

        public void OnDeath(string actor)
        {
            monsters.Remove(actor);
            foreach (Monster monster in monsters.Values)
            {
                monster.Threat.Remove(actor);
                if (monster.Taunter == actor) monster.Taunter = null;
            }
        }

        public void Think(double now, TraceWriter trace)
        {
            foreach (KeyValuePair<string, Monster> monster in monsters)
            {
                string target = monster.Value.Choose(now);
                if (target != monster.Value.Target) trace.Switch(monster.Key, target);
                monster.Value.Target = target;
            }
        }

        sealed class Monster
        {
            const float Margin = 25;

            public readonly Dictionary<string, float> Threat = new Dictionary<string, float>();
            public string Target, Taunter;
            public double TauntEnd;

            public float ThreatOf(string source) { return source != null && Threat.ContainsKey(source) ? Threat[source] : 0; }

            public string Choose(double now)
            {
                if (Taunter != null && now < TauntEnd) return Taunter;
                string best = Threat.Keys.OrderByDescending(source => Threat[source]).FirstOrDefault();
                return ThreatOf(Target) > 0 && ThreatOf(best) < ThreatOf(Target) + Margin ? Target : best;
            }
        }
    }
}
