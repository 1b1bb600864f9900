using System.Collections.Generic;

namespace Aggro.Samples.OwnAi
{
    // A threat table as a game might have it already. The lines that name `trace` are all that is new.
    public sealed class Grudges
    {
        const float Margin = 25;

        readonly Dictionary<string, float> threat = new Dictionary<string, float>();
        readonly string owner;
        readonly TraceWriter trace;

        public Grudges(string owner, TraceWriter trace)
        {
            this.owner = owner;
            this.trace = trace;
        }

        public string Target { get; private set; }

        public void OnDamage(string source, float amount)
        {
            threat[source] = Of(source) + amount;
            trace.Damage(source, owner, amount);
            trace.Threat(owner, source, threat[source]);
        }

        public void OnDeath(string source)
        {
            threat.Remove(source);
            trace.Death(source);
        }

        public void ChooseTarget()
        {
            string best = null;
            foreach (string source in threat.Keys)
            {
                if (Of(source) > Of(best)) best = source;
            }
            if (best == Target || (Of(Target) > 0 && Of(best) < Of(Target) + Margin)) return;
            Target = best;
            trace.Switch(owner, Target);
        }

        float Of(string source)
        {
            float value;
            return source != null && threat.TryGetValue(source, out value) ? value : 0;
        }
    }
}
