namespace Aggro.Samples.OwnAi
{
    // Twelve seconds of an ogre with its own table and tree, logged for `aggro import`.
    public static class OgreFight
    {
        const int FramesPerSecond = 20;

        public static void Main(string[] arguments)
        {
            using (var trace = new TraceWriter(arguments.Length > 0 ? arguments[0] : "ogre.jsonl"))
            {
                trace.Spawn("Ogre", team: "wild", hp: 2000);
                trace.Spawn("Knight", team: "party", hp: 400);
                trace.Spawn("法师", team: "party", hp: 100);

                var grudges = new Grudges("Ogre", trace);
                int frame = 0, mageHp = 100;
                Node tree = Node.Any("ogre",
                    Node.All("fight",
                        Node.Do("HasTarget", () => grudges.Target != null),
                        Node.Do("Smash", () =>
                        {
                            if (frame % FramesPerSecond != 0) return true;
                            trace.Damage("Ogre", grudges.Target, 35, "club");
                            if (grudges.Target == "法师" && (mageHp -= 35) <= 0) grudges.OnDeath("法师");
                            return true;
                        })),
                    Node.Do("Doze", () => true));

                for (; frame <= 12 * FramesPerSecond; frame++)
                {
                    trace.Time = (double)frame / FramesPerSecond;
                    if (frame >= 20 && frame % 20 == 5) grudges.OnDamage("Knight", 30);
                    if (frame >= 60 && frame % 30 == 10 && mageHp > 0) grudges.OnDamage("法师", 95);
                    grudges.ChooseTarget();
                    trace.BeginTree("Ogre");
                    tree.Tick(trace);
                }
            }
        }
    }
}
