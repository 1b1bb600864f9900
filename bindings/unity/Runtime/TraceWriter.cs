// This file stands alone: copy it into any C# project. It needs no native library.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Aggro
{
    /// <summary>
    /// Logs a game's own AI as JSON Lines, for <c>aggro import</c>. Use it from one thread.
    /// Logging makes no garbage and never throws: a failed write stops the log, and
    /// <see cref="Flush"/> and <see cref="Dispose"/> report it.
    /// </summary>
    public sealed class TraceWriter : IDisposable
    {
        const int FlushBytes = 16 * 1024;
        const double FlushSeconds = 0.25;

        readonly Dictionary<TraceActor, TreePath> loggedPaths = new Dictionary<TraceActor, TreePath>();
        readonly List<string> openNodes = new List<string>();
        readonly List<string> lastLeaf = new List<string>();
        readonly Lines lines = new Lines();
        Stream stream;
        Exception failure;
        double time, flushedAt;
        TraceActor treeOwner;
        TraceStatus lastLeafStatus;
        bool atLeaf;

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
                if (Math.Abs(time - flushedAt) >= FlushSeconds) WriteOut();
            }
        }

        /// <summary>Introduces an actor, or begins its next life. What is null stays unknown.</summary>
        public void Spawn(TraceActor actor, string name = null, string team = null, double? hp = null)
        {
            loggedPaths.Remove(actor);
            End(Begin("spawn").Actor("actor", actor).Text("name", name).Text("team", team).Number("hp", hp));
        }

        /// <summary>The threat of a source on an owner's table is now <paramref name="after"/>; 0 is off the table.</summary>
        public void Threat(TraceActor owner, TraceActor source, double after, string reason = null)
        {
            End(Begin("threat").Actor("owner", owner).Actor("source", source).Number("after", after).Text("reason", reason));
        }

        /// <summary>An owner has a new target, or <see cref="TraceActor.None"/>. A cause left out is inferred.</summary>
        public void Switch(TraceActor owner, TraceActor to, string cause = null)
        {
            End(Begin("switch").Actor("owner", owner).Actor("to", to).Text("cause", cause));
        }

        /// <summary>Damage was dealt. The source may be <see cref="TraceActor.None"/>.</summary>
        public void Damage(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Between("damage", source, target).Number("amount", amount).Text("label", label));
        }

        /// <summary>Hit points were restored. The source may be <see cref="TraceActor.None"/>.</summary>
        public void Heal(TraceActor source, TraceActor target, double amount, string label = null)
        {
            End(Between("heal", source, target).Number("amount", amount).Text("label", label));
        }

        /// <summary>A taunt landed, and is meant to last so many seconds.</summary>
        public void Taunt(TraceActor source, TraceActor target, double? duration = null)
        {
            End(Between("taunt", source, target).Number("duration", duration));
        }

        /// <summary>A stun or the like landed.</summary>
        public void Control(TraceActor source, TraceActor target, double? duration = null)
        {
            End(Between("control", source, target).Number("duration", duration));
        }

        /// <summary>The source handed a share of its threat, from 0 to 1, to an ally.</summary>
        public void Transfer(TraceActor source, TraceActor target, double? share = null)
        {
            End(Between("transfer", source, target).Number("share", share));
        }

        /// <summary>The actor died.</summary>
        public void Death(TraceActor actor) { End(Begin("death").Actor("actor", actor)); }

        /// <summary>The actor left the fight.</summary>
        public void Leave(TraceActor actor)
        {
            loggedPaths.Remove(actor);
            End(Begin("leave").Actor("actor", actor));
        }

        /// <summary>The actor dropped its table and its target.</summary>
        public void Reset(TraceActor actor) { End(Begin("reset").Actor("actor", actor)); }

        /// <summary>The actor can no longer be chosen by one owner, or with none by anyone.</summary>
        public void Hide(TraceActor actor, TraceActor owner = default(TraceActor)) { Hiding("hide", actor, owner); }

        /// <summary>Undoes the <see cref="Hide"/> of the same form.</summary>
        public void Reveal(TraceActor actor, TraceActor owner = default(TraceActor)) { Hiding("reveal", actor, owner); }

        /// <summary>The actor is there, in metres. As in Unity, y is up.</summary>
        public void Place(TraceActor actor, double x, double y, double z)
        {
            End(Begin("place").Actor("actor", actor).Key("position").Raw("[").Number(x).Raw(",").Number(z).Raw(",").Number(y).Raw("]"));
        }

        /// <summary>A key of the actor's blackboard changed.</summary>
        public void Set(TraceActor actor, string key, bool value) { End(BeginSet(actor, key).Raw(value ? "true" : "false")); }

        /// <summary>A key of the actor's blackboard changed.</summary>
        public void Set(TraceActor actor, string key, double value) { End(BeginSet(actor, key).Number(value)); }

        /// <summary>A key of the actor's blackboard changed. Null removes it.</summary>
        public void Set(TraceActor actor, string key, string value) { End(BeginSet(actor, key).Text(value)); }

        /// <summary>The actor tried something, such as "cast", and could not, for a reason such as "cooldown".</summary>
        public void Rejected(TraceActor actor, string action, string reason)
        {
            End(Begin("rejected").Actor("actor", actor).Text("do", action).Text("reason", reason));
        }

        /// <summary>The fight is now in "battle", "paused", "result" or "unloading".</summary>
        public void Flow(string state) { End(Begin("flow").Text("state", state)); }

        /// <summary>Puts a note on the timeline.</summary>
        public void Mark(string label) { End(Begin("mark").Text("label", label ?? "")); }

        /// <summary>The actor's tree ticked down these nodes, root first. A repeat of its last path is not logged.</summary>
        public void Path(TraceActor actor, IList<string> nodes, TraceStatus status)
        {
            if (nodes == null || nodes.Count == 0) return;
            TreePath logged;
            if (!loggedPaths.TryGetValue(actor, out logged)) loggedPaths[actor] = logged = new TreePath();
            if (logged.Is(nodes, status)) return;
            Copy(nodes, logged.Nodes);
            logged.Status = status;

            Begin("path").Actor("actor", actor).Key("path");
            for (int i = 0; i < nodes.Count; i++) lines.Raw(i == 0 ? "[" : ",").Text(nodes[i] ?? "");
            End(lines.Raw("]").Text("status", status == TraceStatus.Success ? "success" : status == TraceStatus.Failure ? "failure" : "running"));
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
            openNodes.Add(name);
            atLeaf = true;
        }

        /// <summary>The node ends its tick. When the root does, the path to the last leaf ticked is logged.</summary>
        public void ExitNode(TraceStatus status)
        {
            if (openNodes.Count == 0) return;
            if (atLeaf)
            {
                Copy(openNodes, lastLeaf);
                lastLeafStatus = status;
                atLeaf = false;
            }
            openNodes.RemoveAt(openNodes.Count - 1);
            if (openNodes.Count == 0) Path(treeOwner, lastLeaf, lastLeafStatus);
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

        Lines Begin(string kind) { return lines.Begin(time, kind); }

        Lines Between(string kind, TraceActor source, TraceActor target)
        {
            return Begin(kind).Actor("source", source).Actor("target", target);
        }

        void Hiding(string kind, TraceActor actor, TraceActor owner)
        {
            Begin(kind).Actor("actor", actor);
            End(owner.Equals(TraceActor.None) ? lines : lines.Actor("target", owner));
        }

        Lines BeginSet(TraceActor actor, string key) { return Begin("set").Actor("actor", actor).Text("key", key).Key("value"); }

        void End(Lines line)
        {
            // JSON has no NaN, and a NaN in a game is worth seeing: it becomes a note that quotes the line.
            string spoiled = line.End();
            if (spoiled != null) Mark("not a finite number: " + spoiled);
            if (lines.Length >= FlushBytes) WriteOut();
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

        static void Copy(IList<string> from, List<string> to)
        {
            to.Clear();
            for (int i = 0; i < from.Count; i++) to.Add(from[i]);
        }

        sealed class TreePath
        {
            public readonly List<string> Nodes = new List<string>();
            public TraceStatus Status;

            public bool Is(IList<string> nodes, TraceStatus status)
            {
                bool same = status == Status && nodes.Count == Nodes.Count;
                for (int i = 0; same && i < nodes.Count; i++) same = nodes[i] == Nodes[i];
                return same;
            }
        }

        // JSON in UTF-8. Numbers are spelled digit by digit, so that no locale can change them.
        sealed class Lines
        {
            const double LargestExact = 9e15;
            const string HexDigits = "0123456789abcdef";

            public byte[] Bytes = new byte[2 * FlushBytes];
            public int Length;
            int lineStart;
            bool finite;

            public Lines Begin(double time, string kind)
            {
                lineStart = Length;
                finite = true;
                return Raw("{\"time\":").Number(time).Text("kind", kind);
            }

            // Takes back a line that holds NaN or an infinity, and returns its text.
            public string End()
            {
                Raw("}\n");
                if (finite) return null;
                string line = Encoding.UTF8.GetString(Bytes, lineStart, Length - lineStart - 1);
                Length = lineStart;
                return line;
            }

            public Lines Key(string key) { return Raw(",\"").Raw(key).Raw("\":"); }

            public Lines Actor(string key, TraceActor actor)
            {
                return actor.Number.HasValue ? Key(key).Whole(actor.Number.Value) : Key(key).Text(actor.Name);
            }

            public Lines Text(string key, string text) { return text == null ? this : Key(key).Text(text); }

            public Lines Number(string key, double? number) { return number.HasValue ? Key(key).Number(number.Value) : this; }

            public Lines Number(double number)
            {
                finite &= !double.IsNaN(number) && !double.IsInfinity(number);
                double scaled = Math.Floor(Math.Abs(number) * 1000 + 0.5);
                if (!(scaled < LargestExact)) return Raw(number.ToString("R", CultureInfo.InvariantCulture));
                long thousandths = (long)scaled;
                Raw(number < 0 && thousandths > 0 ? "-" : "").Whole(thousandths / 1000);
                if (thousandths % 1000 != 0) Put('.');
                for (long rest = thousandths % 1000; rest != 0; rest = rest % 100 * 10) Put('0' + (int)(rest / 100));
                return this;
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
