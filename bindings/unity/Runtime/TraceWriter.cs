// This file stands alone: copy it into any C# project. It needs no native library.
// TraceWriter.Ring.cs adds keeping the last seconds in memory, and TraceReader.cs adds running an AI again.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Aggro
{
    /// <summary>
    /// Logs a game's own AI as JSON Lines, for any <c>aggro</c> command to read. Use it from one thread.
    /// A value that has not changed is not logged again, so call an actor always by its number or always by its name.
    /// Times and facts keep every digit, so that the AI can be run again on them; threat and scores keep three decimals.
    /// Logging makes no garbage and never throws: a failed write stops the log, and
    /// <see cref="Flush"/> and <see cref="Dispose"/> report it.
    /// </summary>
    public sealed partial class TraceWriter : IDisposable
    {
        const int FlushBytes = 16 * 1024;
        const double FlushSeconds = 0.25;

        readonly LatestLines logged = new LatestLines();
        readonly Lines lines = new Lines(2 * FlushBytes), timeJson = new Lines(64).Raw("0");
        readonly List<TickedNode> ticked = new List<TickedNode>();
        readonly List<int> openNodes = new List<int>();
        readonly List<string> path = new List<string>();
        readonly List<NodeResult> conditions = new List<NodeResult>();
        readonly List<KeyValuePair<TraceActor, double>> scores = new List<KeyValuePair<TraceActor, double>>();
        Stream stream;
        Exception failure;
        double time, flushedAt;
        TraceActor treeOwner, scorer;
        string scored;
        // What the line that is being written is about.
        Topic topic;

        /// <summary>Creates the file, or replaces it.</summary>
        public TraceWriter(string path) : this(new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.Read)) { }

        /// <summary>Writes to a stream, and closes it in the end.</summary>
        public TraceWriter(Stream stream)
        {
            if (stream == null) throw new ArgumentNullException("stream");
            this.stream = stream;
        }

        /// <summary>The time of the lines that follow, in seconds. Set it once a frame.</summary>
        public double Time
        {
            get { return time; }
            set
            {
                if (double.IsNaN(value) || double.IsInfinity(value)) { Mark("the time is not a finite number"); return; }
                time = value;
                timeJson.Length = 0;
                timeJson.Exact(time);
                if (Math.Abs(time - flushedAt) >= FlushSeconds) WriteOut();
            }
        }

        /// <summary>Declares a number of the game's rules, such as "switch_threshold", for all or for one actor. Null is no limit.</summary>
        public void Rule(string key, double? value, TraceActor actor = default(TraceActor))
        {
            BeginRule(key, actor);
            End(value.HasValue ? lines.Rounded(value.Value) : lines.Raw("null"));
        }

        /// <summary>Declares a rule such as "taunt_forces".</summary>
        public void Rule(string key, bool value, TraceActor actor = default(TraceActor)) { End(BeginRule(key, actor).Flag(value)); }

        /// <summary>Declares how a target is chosen: "highest_threat", "nearest", "lowest_hp", "highest_score" or "other".</summary>
        public void Selector(string selector, TraceActor actor = default(TraceActor)) { End(BeginRule("selector", actor).Text(selector)); }

        /// <summary>The AI is about to run, on the facts logged so far. Call it wherever the AI ticks, with its time step.</summary>
        public void Think(double? dt = null) { End(Begin("think", TraceActor.None).Number("dt", dt)); }

        /// <summary>Introduces an actor, or begins its next life. What is null stays unknown.</summary>
        public void Spawn(TraceActor actor, string name = null, string team = null, double? hp = null)
        {
            Spawn(actor, name, team, hp, TraceActor.None);
        }

        /// <summary>The same for a pet or a totem with its master, or for one that gives up so many metres from home.</summary>
        public void Spawn(TraceActor actor, string name, string team, double? hp, TraceActor master, double? leash = null)
        {
            About("spawn", actor, name != null ? "name" : team != null ? "team" : null).Text("name", name).Text("team", team);
            topic.Amount = hp;
            End(lines.Number("hp", hp).ActorIfAny("master", master).Number("leash", leash));
        }

        /// <summary>The threat of a source on an owner's table is now <paramref name="after"/>; 0 is off the table.</summary>
        public void Threat(TraceActor owner, TraceActor source, double after, string reason = null)
        {
            Begin("threat", owner, source).Actor("owner", owner).Actor("source", source);
            EndIfChanged(lines.Key("after").Rounded(after).Text("reason", reason));
        }

        /// <summary>An owner has this target, or <see cref="TraceActor.None"/>. The cause may be in your own words; one left out is inferred.</summary>
        public void Switch(TraceActor owner, TraceActor to, string cause = null)
        {
            EndIfChanged(Begin("switch", owner, to).Actor("owner", owner).Actor("to", to).Text("cause", cause));
        }

        /// <summary>Damage was dealt. The source may be <see cref="TraceActor.None"/>.</summary>
        public void Damage(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Blow("damage", source, target, amount, label));
        }

        /// <summary>Hit points were restored. The source may be <see cref="TraceActor.None"/>.</summary>
        public void Heal(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Blow("heal", source, target, amount, label));
        }

        /// <summary>A tick of poison or the like, which its source did nothing for now.</summary>
        public void PeriodicDamage(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Blow("damage", source, target, amount, label).FlagIfSet("periodic", true));
        }

        /// <summary>A tick of a heal over time.</summary>
        public void PeriodicHeal(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Blow("heal", source, target, amount, label).FlagIfSet("periodic", true));
        }

        /// <summary>A taunt landed, and is meant to last so many seconds.</summary>
        public void Taunt(TraceActor source, TraceActor target, double? duration = null)
        {
            EndLasting(Between("taunt", source, target), duration);
        }

        /// <summary>A stun or the like landed.</summary>
        public void Control(TraceActor source, TraceActor target, double? duration = null)
        {
            EndLasting(Between("control", source, target), duration);
        }

        /// <summary>The source handed a share of its threat, from 0 to 1, to an ally.</summary>
        public void Transfer(TraceActor source, TraceActor target, double? share = null)
        {
            End(Between("transfer", source, target).Number("share", share));
        }

        /// <summary>For so many seconds, a share of the threat that the source gains goes to the target.</summary>
        public void Redirect(TraceActor source, TraceActor target, double duration, double share = 1)
        {
            EndLasting(Between("transfer", source, target).Number("share", share), duration);
        }

        /// <summary>The source put a buff, a debuff or a stance on the target. With no duration it lasts until it is dispelled.</summary>
        public void Aura(
            TraceActor source, TraceActor target, string aura, double? duration = null, int? stacks = null,
            double? threatFactor = null, double? damageDealt = null, double? damageTaken = null, double? redirect = null,
            bool fixate = false, bool suppress = false, bool stun = false, string team = null)
        {
            Between("aura", source, target, aura).Text("aura", aura).Number("stacks", stacks).Number("threat_factor", threatFactor);
            lines.Number("damage_dealt", damageDealt).Number("damage_taken", damageTaken).Number("redirect", redirect);
            lines.FlagIfSet("fixate", fixate).FlagIfSet("suppress", suppress).FlagIfSet("stun", stun);
            EndLasting(lines.Text("team", team), duration);
        }

        /// <summary>The target lost an aura early. The source may be <see cref="TraceActor.None"/>.</summary>
        public void Dispel(TraceActor source, TraceActor target, string aura) { End(Between("dispel", source, target, aura).Text("aura", aura)); }

        /// <summary>The actor began to cast a skill, whose cooldown starts now.</summary>
        public void Cast(TraceActor actor, string skill, TraceActor target = default(TraceActor), double? castTime = null, double? cooldown = null)
        {
            End(About("cast", actor).Text("skill", skill).ActorIfAny("target", target).Number("cast_time", castTime).Number("cooldown", cooldown));
        }

        /// <summary>The actor died.</summary>
        public void Death(TraceActor actor) { End(About("death", actor)); }

        /// <summary>The actor left the fight.</summary>
        public void Leave(TraceActor actor) { End(About("leave", actor)); }

        /// <summary>The actor dropped its table and its target.</summary>
        public void Reset(TraceActor actor) { End(About("reset", actor)); }

        /// <summary>The actor can no longer be chosen by one owner, or with none by anyone.</summary>
        public void Hide(TraceActor actor, TraceActor owner = default(TraceActor)) { Hiding("hide", actor, owner); }

        /// <summary>Undoes the <see cref="Hide"/> of the same form.</summary>
        public void Reveal(TraceActor actor, TraceActor owner = default(TraceActor)) { Hiding("reveal", actor, owner); }

        /// <summary>The actor is there, in metres. As in Unity, y is up.</summary>
        public void Place(TraceActor actor, double x, double y, double z)
        {
            EndIfChanged(About("place", actor).Key("position").Raw("[").Exact(x).Raw(",").Exact(z).Raw(",").Exact(y).Raw("]"));
        }

        /// <summary>The same for floats, which need fewer digits.</summary>
        public void Place(TraceActor actor, float x, float y, float z)
        {
            EndIfChanged(About("place", actor).Key("position").Raw("[").Exact(x).Raw(",").Exact(z).Raw(",").Exact(y).Raw("]"));
        }

        /// <summary>A key of the actor's blackboard has this value.</summary>
        public void Set(TraceActor actor, string key, bool value) { EndIfChanged(BeginSet(actor, key).Flag(value)); }

        /// <summary>A key of the actor's blackboard has this value.</summary>
        public void Set(TraceActor actor, string key, double value) { EndIfChanged(BeginSet(actor, key).Exact(value)); }

        /// <summary>A key of the actor's blackboard has this value. Null removes it.</summary>
        public void Set(TraceActor actor, string key, string value) { EndIfChanged(BeginSet(actor, key).Text(value)); }

        /// <summary>The actor's state machine is in this state, in your own word.</summary>
        public void State(TraceActor actor, string state) { EndIfChanged(About("state", actor).Text("state", state)); }

        /// <summary>The actor tried something, such as "cast", and could not, for a reason such as "cooldown".</summary>
        public void Rejected(TraceActor actor, string action, string reason)
        {
            End(About("rejected", actor).Text("do", action).Text("reason", reason));
        }

        /// <summary>The fight is now in "battle", "paused", "result" or "unloading".</summary>
        public void Flow(string state) { End(Begin("flow", TraceActor.None, word: state).Text("state", state)); }

        /// <summary>Puts a note on the timeline.</summary>
        public void Mark(string label) { End(Begin("mark", TraceActor.None).Text("label", label ?? "")); }

        /// <summary>The actor is about to compare targets, or options of a sort that you name, such as "goal".</summary>
        public void BeginScores(TraceActor actor, string of = null)
        {
            scorer = actor;
            scored = of;
            scores.Clear();
        }

        /// <summary>One option, a target or a name, has this score.</summary>
        public void Score(TraceActor option, double score)
        {
            if (!option.Equals(TraceActor.None)) scores.Add(new KeyValuePair<TraceActor, double>(option, score));
        }

        /// <summary>Logs the scores since <see cref="BeginScores"/>.</summary>
        public void EndScores()
        {
            About("score", scorer, scored).Text("of", scored).Key("scores").Raw("{");
            for (int i = 0; i < scores.Count; i++) lines.Raw(i == 0 ? "" : ",").Quoted(scores[i].Key).Raw(":").Rounded(scores[i].Value);
            EndIfChanged(lines.Raw("}"));
        }

        /// <summary>The actor's tree ticked down these nodes, root first.</summary>
        public void Path(TraceActor actor, IList<string> nodes, TraceStatus status)
        {
            if (nodes != null && nodes.Count > 0) EndIfChanged(BeginPath(actor, nodes, status));
        }

        /// <summary>The actor's tree is about to tick. <see cref="EnterNode"/> and <see cref="ExitNode"/> then find its path.</summary>
        public void BeginTree(TraceActor actor)
        {
            treeOwner = actor;
            openNodes.Clear();
        }

        /// <summary>A node starts its tick.</summary>
        public void EnterNode(string name)
        {
            if (openNodes.Count == 0) ticked.Clear();
            ticked.Add(new TickedNode { Name = name ?? "", Depth = openNodes.Count });
            openNodes.Add(ticked.Count - 1);
        }

        /// <summary>The node ends its tick. When the root does, the path to the last leaf is logged, with every node's result.</summary>
        public void ExitNode(TraceStatus status)
        {
            if (openNodes.Count == 0) return;
            int place = openNodes[openNodes.Count - 1];
            openNodes.RemoveAt(openNodes.Count - 1);
            ticked[place] = new TickedNode { Name = ticked[place].Name, Depth = openNodes.Count, Status = status };
            if (openNodes.Count == 0) LogTick();
        }

        /// <summary>Logs a test within a node as a leaf of its own, and returns its result.</summary>
        public bool Condition(string name, bool isMet)
        {
            EnterNode(name);
            ExitNode(isMet ? TraceStatus.Success : TraceStatus.Failure);
            return isMet;
        }

        /// <summary>In an event-driven tree, a leaf has started or stopped. The first call also logs the tree's shape.</summary>
        public void PathTo(TraceActor actor, TraceNode leaf, TraceStatus status)
        {
            if (leaf == null) return;
            if (leaf.Root.LoggedBy != this) LogTree(leaf.Root);
            path.Clear();
            for (TraceNode node = leaf; node != null; node = node.Parent) path.Insert(0, node.Name);
            BeginPath(actor, path, status).Text("tree", leaf.Root.Name).Key("nodes");
            LogResults(actor, leaf.Root, leaf, status);
            ForgetConditions(actor);
            EndIfChanged(lines.Raw("]"));
        }

        /// <summary>In an event-driven tree, a condition was tested. The actor's next <see cref="PathTo"/> logs its result, which this returns.</summary>
        public bool Condition(TraceActor actor, TraceNode node, bool isMet)
        {
            int place = PlaceOfCondition(actor, node);
            if (place >= 0) conditions.RemoveAt(place);
            conditions.Add(new NodeResult { Actor = actor, Node = node, Status = isMet ? TraceStatus.Success : TraceStatus.Failure });
            return isMet;
        }

        /// <summary>Writes out all lines so far. Call it when the app is paused.</summary>
        /// <exception cref="IOException">This write failed, or an earlier one did.</exception>
        public void Flush()
        {
            WriteOut();
            if (failure != null) throw new IOException("The trace is incomplete: " + failure.Message, failure);
        }

        /// <summary>Flushes and closes. Later lines are dropped.</summary>
        public void Dispose()
        {
            if (stream == null) return;
            using (stream)
            {
                try { Flush(); }
                finally { stream = null; }
            }
        }

        // A harness's writer is told of each fact, so that it leaves out the same lines as the game's did.
        internal void Follow(double factTime, string factTimeJson, string kind, string actor, string state)
        {
            Time = factTime;
            timeJson.Length = 0;
            timeJson.Raw(factTimeJson);
            long number;
            if (long.TryParse(actor, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out number))
            {
                Forget(new Topic { Kind = kind, Actor = number });
            }
            Forget(new Topic { Kind = kind, Actor = actor, Word = state });
        }

        // With TraceWriter.Ring.cs, this may take the line that has just ended.
        partial void Keep();

        Lines Begin(string kind, TraceActor actor, TraceActor other = default(TraceActor), string word = null)
        {
            topic = new Topic { Kind = kind, Actor = actor, Other = other, Word = word };
            return lines.Begin(timeJson).Text("kind", kind);
        }

        Lines About(string kind, TraceActor actor, string word = null) { return Begin(kind, actor, word: word).Actor("actor", actor); }

        Lines Between(string kind, TraceActor source, TraceActor target, string word = null)
        {
            return Begin(kind, target, source, word).Actor("source", source).Actor("target", target);
        }

        Lines Blow(string kind, TraceActor source, TraceActor target, double amount, string label)
        {
            Between(kind, source, target).Number("amount", amount).Text("label", label);
            topic.Amount = amount;
            return lines;
        }

        void Hiding(string kind, TraceActor actor, TraceActor owner)
        {
            End(Begin(kind, actor, owner).Actor("actor", actor).ActorIfAny("target", owner));
        }

        Lines BeginRule(string key, TraceActor actor)
        {
            return Begin("rules", actor, word: key).ActorIfAny("actor", actor).Raw(",").Text(key ?? "").Raw(":");
        }

        Lines BeginSet(TraceActor actor, string key) { return About("set", actor, key).Text("key", key).Key("value"); }

        Lines BeginPath(TraceActor actor, IList<string> nodes, TraceStatus status)
        {
            About("path", actor).Key("path");
            for (int i = 0; i < nodes.Count; i++) lines.Raw(i == 0 ? "[" : ",").Text(nodes[i] ?? "");
            return lines.Raw("]").Text("status", Word(status));
        }

        void LogTick()
        {
            TraceStatus status = ticked[ticked.Count - 1].Status;
            bool isAllOnPath = true;
            path.Clear();
            foreach (TickedNode node in ticked)
            {
                isAllOnPath &= node.Depth == path.Count && node.Status == status;
                path.RemoveRange(node.Depth, path.Count - node.Depth);
                path.Add(node.Name);
            }
            BeginPath(treeOwner, path, status);
            for (int i = 0; i < ticked.Count && !isAllOnPath; i++)
            {
                BeginNode(i == 0, ticked[i].Name, ticked[i].Depth).Text("status", Word(ticked[i].Status)).Raw("}");
            }
            EndIfChanged(lines.Raw(isAllOnPath ? "" : "]"));
        }

        Lines BeginNode(bool isFirst, string name, int depth)
        {
            return (isFirst ? lines.Key("nodes").Raw("[") : lines.Raw(",")).Raw("{\"name\":").Text(name).Number("depth", depth);
        }

        void LogTree(TraceNode root)
        {
            root.LoggedBy = this;
            Begin("tree", TraceActor.None, word: root.Name).Text("tree", root.Name);
            LogShape(root, 0);
            EndIfChanged(lines.Raw("]"));
        }

        void LogShape(TraceNode node, int depth)
        {
            BeginNode(depth == 0, node.Name, depth).Raw("}");
            foreach (TraceNode child in node.Children) LogShape(child, depth + 1);
        }

        // A result for each node in the order of the tree, which tells nodes of one name apart.
        void LogResults(TraceActor actor, TraceNode node, TraceNode leaf, TraceStatus status)
        {
            TraceNode onPath = leaf;
            while (onPath != null && onPath != node) onPath = onPath.Parent;
            int place = PlaceOfCondition(actor, node);
            string result = node == leaf ? Word(status) : onPath != null ? "running" : place >= 0 ? Word(conditions[place].Status) : null;
            lines.Raw(node.Parent == null ? "[" : ",").Text(result);
            foreach (TraceNode child in node.Children) LogResults(actor, child, leaf, status);
        }

        int PlaceOfCondition(TraceActor actor, TraceNode node)
        {
            int place = conditions.Count - 1;
            while (place >= 0 && !(conditions[place].Node == node && conditions[place].Actor.Equals(actor))) place--;
            return place;
        }

        void ForgetConditions(TraceActor actor)
        {
            for (int i = conditions.Count - 1; i >= 0; i--)
            {
                if (conditions[i].Actor.Equals(actor)) conditions.RemoveAt(i);
            }
        }

        static string Word(TraceStatus status)
        {
            return status == TraceStatus.Success ? "success" : status == TraceStatus.Failure ? "failure" : "running";
        }

        // The duration comes last, so that the ring can write what is left of it.
        void EndLasting(Lines line, double? duration)
        {
            topic.Duration = duration;
            topic.DurationAt = line.Length - line.BodyStart;
            End(line.Number("duration", duration));
        }

        void EndIfChanged(Lines line)
        {
            if (logged.Find(topic).Holds(line.Bytes, line.BodyStart, line.Length - line.BodyStart))
            {
                line.Cancel();
                return;
            }
            logged.Put(topic, line.Bytes, line.BodyStart, line.Length - line.BodyStart);
            End(line);
        }

        void End(Lines line)
        {
            // JSON has no NaN, and a NaN in a game is worth seeing: it becomes a note that quotes the line.
            string spoiled = line.End();
            if (spoiled != null) { Mark("not a finite number: " + spoiled); return; }
            Forget(topic);
            Keep();
            if (lines.Length >= FlushBytes) WriteOut();
        }

        // After these lines aggro no longer has some values, so they are logged again even if they are the same.
        void Forget(Topic line)
        {
            if (line.EndsFight) logged.RemoveAll((kept, _) => kept.IsChoice, line);
            else if (line.Kind == "reset") logged.RemoveOf(line.Actor, (kept, _) => kept.IsChoice, line);
            else if (line.Kind == "spawn" || line.Kind == "death" || line.Kind == "leave")
            {
                logged.RemoveAll((kept, life) => kept.Actor.Equals(life.Actor) || kept.IsChoice && kept.Other.Equals(life.Actor), line);
                ForgetConditions(line.Actor);
            }
        }

        void WriteOut()
        {
            flushedAt = time;
            try
            {
                if (stream == null || failure != null || lines.Length == 0) return;
                stream.Write(lines.Bytes, 0, lines.Length);
                stream.Flush();
            }
            catch (Exception error) { failure = error; }
            finally { lines.Length = 0; }
        }

        struct TickedNode
        {
            public string Name;
            public int Depth;
            public TraceStatus Status;
        }

        struct NodeResult
        {
            public TraceActor Actor;
            public TraceNode Node;
            public TraceStatus Status;
        }

        // What a line is about. A later line on the same topic takes the place of an earlier one.
        struct Topic
        {
            public string Kind, Word;
            public TraceActor Actor, Other;
            public double? Amount, Duration;
            public int DurationAt;

            public bool IsChoice { get { return Kind == "threat" || Kind == "switch"; } }

            public bool EndsFight { get { return Kind == "flow" && (Word == "result" || Word == "unloading"); } }

            // An owner has one target, whoever that is.
            public bool Replaces(Topic earlier) { return Kind == earlier.Kind && (Kind == "switch" || Other.Equals(earlier.Other)) && Word == earlier.Word; }
        }

        // A line without its time and its end.
        sealed class KeptLine
        {
            public static readonly KeptLine None = new KeptLine();

            public Topic Topic;
            public byte[] Bytes = new byte[128];
            public int Length;
            // A later line has a higher one.
            public long Serial;
            public KeptLine Next;

            public bool Holds(byte[] bytes, int from, int count)
            {
                bool same = count == Length;
                for (int i = 0; same && i < count; i++) same = bytes[from + i] == Bytes[i];
                return same;
            }
        }

        // The latest line on each topic. Those that are removed are used again, so that it makes no garbage.
        sealed class LatestLines
        {
            public delegate bool Test(Topic kept, Topic cause);

            public readonly Dictionary<TraceActor, KeptLine> FirstOfActor = new Dictionary<TraceActor, KeptLine>();
            readonly List<TraceActor> actors = new List<TraceActor>();
            KeptLine unused;
            long serial;

            public KeptLine Find(Topic topic)
            {
                KeptLine line = FirstOf(topic.Actor);
                while (line != null && !topic.Replaces(line.Topic)) line = line.Next;
                return line ?? KeptLine.None;
            }

            public void Put(Topic topic, byte[] bytes, int from, int count)
            {
                KeptLine line = Find(topic);
                if (line == KeptLine.None)
                {
                    line = unused ?? new KeptLine();
                    unused = line.Next;
                    line.Next = FirstOf(topic.Actor);
                    FirstOfActor[topic.Actor] = line;
                }
                if (line.Bytes.Length < count) line.Bytes = new byte[2 * count];
                Buffer.BlockCopy(bytes, from, line.Bytes, 0, count);
                line.Topic = topic;
                line.Length = count;
                line.Serial = ++serial;
            }

            public void RemoveAll(Test isRemoved, Topic cause)
            {
                actors.Clear();
                foreach (KeyValuePair<TraceActor, KeptLine> first in FirstOfActor) actors.Add(first.Key);
                foreach (TraceActor actor in actors) RemoveOf(actor, isRemoved, cause);
            }

            public void RemoveOf(TraceActor actor, Test isRemoved, Topic cause)
            {
                KeptLine staying = null;
                for (KeptLine line = FirstOf(actor), next; line != null; line = next)
                {
                    next = line.Next;
                    if (isRemoved(line.Topic, cause)) { line.Next = unused; unused = line; }
                    else { line.Next = staying; staying = line; }
                }
                if (staying == null) FirstOfActor.Remove(actor);
                else FirstOfActor[actor] = staying;
            }

            KeptLine FirstOf(TraceActor actor)
            {
                KeptLine first;
                FirstOfActor.TryGetValue(actor, out first);
                return first;
            }
        }

        // JSON in UTF-8. Numbers are spelled digit by digit, so that no locale can change them.
        sealed class Lines
        {
            const double LargestExact = 9e15, SmallestSpelled = 1e-18;
            const string HexDigits = "0123456789abcdef";

            public byte[] Bytes;
            public int Length;
            // Where the latest line starts, and what of it follows its time.
            public int LineStart, BodyStart;
            bool finite;

            public Lines(int room) { Bytes = new byte[room]; }

            public Lines Begin(Lines time)
            {
                LineStart = Length;
                finite = true;
                BodyStart = Raw("{\"time\":").Raw(time.Bytes, time.Length).Length;
                return this;
            }

            public void Cancel() { Length = LineStart; }

            // Takes back a line that holds NaN or an infinity, and returns its text.
            public string End()
            {
                Raw("}\n");
                if (finite) return null;
                string line = Encoding.UTF8.GetString(Bytes, LineStart, Length - LineStart - 1);
                Cancel();
                return line;
            }

            public Lines Key(string key) { return Raw(",\"").Raw(key).Raw("\":"); }

            public Lines Actor(string key, TraceActor actor)
            {
                return actor.Number.HasValue ? Key(key).Whole(actor.Number.Value) : Key(key).Text(actor.Name);
            }

            public Lines ActorIfAny(string key, TraceActor actor) { return actor.Equals(TraceActor.None) ? this : Actor(key, actor); }

            public Lines Quoted(TraceActor actor) { return actor.Number.HasValue ? Put('"').Whole(actor.Number.Value).Put('"') : Text(actor.Name); }

            public Lines Flag(bool flag) { return Raw(flag ? "true" : "false"); }

            public Lines FlagIfSet(string key, bool flag) { return flag ? Key(key).Flag(true) : this; }

            public Lines Text(string key, string text) { return text == null ? this : Key(key).Text(text); }

            public Lines Number(string key, double? number) { return number.HasValue ? Key(key).Exact(number.Value) : this; }

            public Lines Rounded(double number)
            {
                double thousandths = Math.Floor(Math.Abs(number) * 1000 + 0.5);
                return thousandths < LargestExact ? Decimals(number < 0, (long)thousandths, 3) : Exact(number);
            }

            public Lines Exact(float number) { return Shortest(number, true); }

            public Lines Exact(double number) { return Shortest(number, false); }

            // Dividing whole numbers rounds as a parser does, so the first quotient that is the number spells it.
            Lines Shortest(double number, bool isFloat)
            {
                double size = Math.Abs(number), scale = 1;
                for (int places = 0; places <= 18 && size * scale < LargestExact; places++, scale *= 10)
                {
                    double digits = Math.Floor(size * scale + 0.5), spelled = (double)(digits / scale);
                    if (isFloat ? (float)spelled == (float)size : spelled == size) return Decimals(number < 0, (long)digits, places);
                }
                if (size >= SmallestSpelled && size < LargestExact) return Raw(number < 0 ? "-" : "").AllDigits(size);
                finite &= !double.IsNaN(number) && !double.IsInfinity(number);
                return Raw(number.ToString("G17", CultureInfo.InvariantCulture));
            }

            Lines Decimals(bool isNegative, long digits, int places)
            {
                long one = 1;
                for (int i = 0; i < places; i++) one *= 10;
                Raw(isNegative && digits > 0 ? "-" : "").Whole(digits / one);
                if (digits % one != 0) Put('.');
                for (long rest = digits % one; rest != 0; rest %= one) Put('0' + (int)(rest / (one /= 10)));
                return this;
            }

            // The first 18 digits tell any double from its neighbours. The fraction is held exactly, in two halves of 60 bits.
            Lines AllDigits(double size)
            {
                const double Half = 1L << 60;
                const ulong Mask = (1UL << 60) - 1;
                double upper = (size - Math.Floor(size)) * Half;
                ulong high = (ulong)(long)upper, low = (ulong)(long)((upper - Math.Floor(upper)) * Half);
                int start = Length;
                Whole((long)size).Put('.');
                for (int digits = size < 1 ? 0 : Length - start - 1; digits < 18 && (high | low) != 0; high &= Mask, low &= Mask)
                {
                    low *= 10;
                    high = high * 10 + (low >> 60);
                    Put('0' + (int)(high >> 60));
                    if (digits > 0 || high > Mask) digits++;
                }
                return Bytes[Length - 1] == '.' ? Put('0') : this;
            }

            public Lines Text(string text)
            {
                if (text == null) return Raw("null");
                Put('"');
                int plainFrom = 0;
                for (int i = 0; i < text.Length; i++)
                {
                    char c = text[i];
                    if (c >= ' ' && c != '"' && c != '\\') continue;
                    Utf8(text, plainFrom, i - plainFrom).Raw("\\u00").Put(HexDigits[c / 16]).Put(HexDigits[c % 16]);
                    plainFrom = i + 1;
                }
                return Utf8(text, plainFrom, text.Length - plainFrom).Put('"');
            }

            public Lines Raw(string ascii)
            {
                for (int i = 0; i < ascii.Length; i++) Put(ascii[i]);
                return this;
            }

            public Lines Raw(byte[] bytes, int count)
            {
                Reserve(count);
                Buffer.BlockCopy(bytes, 0, Bytes, Length, count);
                Length += count;
                return this;
            }

            Lines Whole(long number)
            {
                if (number / 10 != 0) Whole(number / 10);
                else if (number < 0) Put('-');
                return Put('0' + (int)Math.Abs(number % 10));
            }

            Lines Utf8(string text, int from, int count)
            {
                Reserve(Encoding.UTF8.GetMaxByteCount(count));
                Length += Encoding.UTF8.GetBytes(text, from, count, Bytes, Length);
                return this;
            }

            Lines Put(int ascii)
            {
                Reserve(1);
                Bytes[Length++] = (byte)ascii;
                return this;
            }

            void Reserve(int count)
            {
                if (Length + count > Bytes.Length) Array.Resize(ref Bytes, 2 * (Length + count));
            }
        }
    }

    /// <summary>What a node of a tree answered.</summary>
    public enum TraceStatus { Success, Failure, Running }

    /// <summary>A node of an event-driven tree. Make one for each of yours as you build the tree, parents first and in the order of priority.</summary>
    public sealed class TraceNode
    {
        internal readonly string Name;
        internal readonly TraceNode Parent, Root;
        internal readonly List<TraceNode> Children = new List<TraceNode>();
        internal TraceWriter LoggedBy;

        /// <summary>A node with no parent is a root, and its name is the tree's.</summary>
        public TraceNode(string name, TraceNode parent = null)
        {
            Name = name ?? "";
            Parent = parent;
            Root = parent == null ? this : parent.Root;
            Root.LoggedBy = null;
            if (parent != null) parent.Children.Add(this);
        }
    }

    /// <summary>An actor in a trace. Pass its number or its name wherever one is wanted.</summary>
    public struct TraceActor : IEquatable<TraceActor>
    {
        /// <summary>Nobody. A null name means the same.</summary>
        public static readonly TraceActor None = new TraceActor();

        internal long? Number;
        internal string Name;

        public static implicit operator TraceActor(long number) { return new TraceActor { Number = number }; }

        public static implicit operator TraceActor(string name) { return new TraceActor { Name = name }; }

        public bool Equals(TraceActor other) { return Number == other.Number && Name == other.Name; }

        public override bool Equals(object other) { return other is TraceActor && Equals((TraceActor)other); }

        public override int GetHashCode() { return Name == null ? Number.GetValueOrDefault().GetHashCode() : Name.GetHashCode(); }
    }
}
