// This file goes with TraceWriter.cs. It needs no native library.

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;

namespace Aggro
{
    public sealed partial class TraceWriter
    {
        Ring ring;
        Thread dumper;
        Exception dumpFailure;

        /// <summary>
        /// A writer that touches no disk, and keeps the last seconds in memory for <see cref="Dump"/>.
        /// It takes about 200 bytes for each of <paramref name="maxLines"/> at once. If more lines come in that time, it keeps less.
        /// </summary>
        public static TraceWriter RecordLast(double seconds, int maxLines = 100000)
        {
            if (!(seconds > 0)) throw new ArgumentOutOfRangeException("seconds", "It must be above 0.");
            if (maxLines < 100 || maxLines > 10000000) throw new ArgumentOutOfRangeException("maxLines", "It must be from 100 to 10,000,000.");
            return new TraceWriter(Stream.Null) { ring = new Ring(seconds, maxLines) };
        }

        /// <summary>
        /// The last seconds, as the bytes of a trace that starts with what was known by then: names, teams, rules, hit points,
        /// places, tables, targets, taunts and auras.
        /// </summary>
        public byte[] CopyLast()
        {
            if (ring == null) throw new InvalidOperationException("Only a writer from TraceWriter.RecordLast keeps its lines.");
            return ring.Copy(time);
        }

        /// <summary>Whether a <see cref="Dump"/> is still being written.</summary>
        public bool IsDumping { get { return dumper != null && dumper.IsAlive; } }

        /// <summary>Writes <see cref="CopyLast"/> to a file on another thread, after any earlier dump. Logging goes on.</summary>
        public void Dump(string path)
        {
            byte[] trace = CopyLast();
            Thread earlier = dumper;
            dumper = new Thread(() =>
            {
                if (earlier != null) earlier.Join();
                earlier = null;
                try { File.WriteAllBytes(path, trace); }
                catch (Exception error) { dumpFailure = error; }
                trace = null;
            });
            dumper.Start();
        }

        /// <summary>Returns once every dump is written. A crash handler must call it.</summary>
        /// <exception cref="IOException">A dump failed since the last call.</exception>
        public void WaitForDump()
        {
            if (dumper != null) dumper.Join();
            Exception error = Interlocked.Exchange(ref dumpFailure, null);
            if (error != null) throw new IOException("The dump failed: " + error.Message, error);
        }

        partial void Keep()
        {
            if (ring == null) return;
            ring.Add(time, topic, lines);
            lines.Cancel();
        }

        // The recent lines, whole; and of the older ones, those that still say how things are.
        sealed class Ring
        {
            const int BytesPerLine = 100;
            // So many of the dead and the gone keep their names, since a later line may mention them.
            const int MaxDeparted = 256;

            readonly LatestLines known = new LatestLines();
            readonly Queue<Topic> departed = new Queue<Topic>(MaxDeparted + 1);
            readonly Queue<Entry> entries;
            readonly byte[] bytes;
            readonly Lines oldest = new Lines(1024);
            readonly double seconds;
            readonly int maxLines;
            int first, length;
            bool hasDropped;

            public Ring(double seconds, int maxLines)
            {
                this.seconds = seconds;
                this.maxLines = maxLines;
                entries = new Queue<Entry>(maxLines);
                bytes = new byte[BytesPerLine * maxLines];
            }

            public void Add(double time, Topic topic, Lines line)
            {
                var entry = new Entry { Time = time, Topic = topic, Length = line.Length - line.LineStart, BodyAt = line.BodyStart - line.LineStart };
                DropBefore(time - seconds);
                while (entries.Count == maxLines || entries.Count > 0 && length + entry.Length > bytes.Length) DropOldest();
                if (entry.Length > bytes.Length)
                {
                    Learn(entry, line.Bytes, line.LineStart);
                    return;
                }
                int end = (first + length) % bytes.Length, untilWrap = Math.Min(entry.Length, bytes.Length - end);
                Buffer.BlockCopy(line.Bytes, line.LineStart, bytes, end, untilWrap);
                Buffer.BlockCopy(line.Bytes, line.LineStart + untilWrap, bytes, 0, entry.Length - untilWrap);
                length += entry.Length;
                entries.Enqueue(entry);
            }

            public byte[] Copy(double now)
            {
                DropBefore(now - seconds);
                Lines opening = hasDropped ? Opening(entries.Count > 0 ? entries.Peek().Time : now) : new Lines(0);
                var copy = new byte[opening.Length + length];
                Buffer.BlockCopy(opening.Bytes, 0, copy, 0, opening.Length);
                Read(length, copy, opening.Length);
                return copy;
            }

            Lines Opening(double start)
            {
                var kept = new List<KeptLine>();
                foreach (KeptLine firstOfActor in known.FirstOfActor.Values)
                {
                    for (KeptLine line = firstOfActor; line != null; line = line.Next) kept.Add(line);
                }
                kept.Sort((one, other) => one.Serial.CompareTo(other.Serial));

                Lines opening = new Lines(FlushBytes), time = new Lines(64).Exact(start);
                opening.Begin(time).Text("kind", "mark").Text("label", "earlier lines were dropped; this is how things stood").End();
                foreach (KeptLine line in kept)
                {
                    Topic topic = line.Topic;
                    if (topic.Duration <= start) continue;
                    opening.Begin(time).Raw(line.Bytes, topic.Duration.HasValue ? topic.DurationAt : line.Length);
                    if (topic.Kind == "hp") opening.Text("kind", "hp").Actor("actor", topic.Actor).Number("hp", Math.Round(topic.Amount.Value));
                    opening.Number("duration", topic.Duration - start).End();
                }
                return opening;
            }

            void DropBefore(double time)
            {
                while (entries.Count > 0 && entries.Peek().Time < time) DropOldest();
            }

            void DropOldest()
            {
                Entry entry = entries.Dequeue();
                if (oldest.Bytes.Length < entry.Length) oldest.Bytes = new byte[2 * entry.Length];
                Read(entry.Length, oldest.Bytes, 0);
                first = (first + entry.Length) % bytes.Length;
                length -= entry.Length;
                Learn(entry, oldest.Bytes, 0);
            }

            void Read(int count, byte[] into, int at)
            {
                int untilWrap = Math.Min(count, bytes.Length - first);
                Buffer.BlockCopy(bytes, first, into, at, untilWrap);
                Buffer.BlockCopy(bytes, 0, into, at + untilWrap, count - untilWrap);
            }

            // Does to what is known what aggro does with the line. In `known`, a duration is the time of its end.
            void Learn(Entry entry, byte[] line, int from)
            {
                Topic topic = entry.Topic;
                topic.Duration += entry.Time;
                hasDropped = true;
                switch (topic.Kind)
                {
                    case "damage": ChangeHp(topic.Actor, -topic.Amount.Value); return;
                    case "heal": ChangeHp(topic.Actor, topic.Amount.Value); return;
                    case "dispel": known.RemoveOf(topic.Actor, (kept, dispel) => kept.Kind == "aura" && kept.Word == dispel.Word, topic); return;
                    case "reveal": known.RemoveOf(topic.Actor, (kept, reveal) => kept.Kind == "hide" && kept.Other.Equals(reveal.Other), topic); return;
                    case "reset": known.RemoveOf(topic.Actor, (kept, _) => kept.IsChoice || kept.Kind == "taunt", topic); return;
                    case "think": case "mark": case "cast": case "rejected": return;
                    case "taunt": case "control": case "transfer":
                        if (!topic.Duration.HasValue) return;
                        break;
                    case "flow":
                        known.RemoveAll((kept, flow) => kept.Kind == "flow" || flow.EndsFight && IsOfFight(kept), topic);
                        break;
                    case "spawn":
                        // A new life keeps the name, the team and the rules that its line does not give.
                        known.RemoveOf(topic.Actor, (kept, spawn) => kept.Kind == "spawn" ? kept.Word == null : kept.Kind != "rules", topic);
                        known.RemoveAll((kept, spawn) => kept.Kind == "threat" && kept.Other.Equals(spawn.Actor), topic);
                        break;
                    case "death": case "leave":
                        Depart(topic);
                        break;
                }
                known.Put(topic, line, from + entry.BodyAt, entry.Length - entry.BodyAt - "}\n".Length);
            }

            // Whoever targets one that is gone still does.
            void Depart(Topic life)
            {
                known.RemoveOf(life.Actor, (kept, _) => IsOfFight(kept) || kept.Kind == "hp", life);
                known.RemoveAll((kept, gone) => (kept.Kind == "threat" || kept.Kind == "taunt") && kept.Other.Equals(gone.Actor), life);
                departed.Enqueue(life);
                if (departed.Count <= MaxDeparted) return;
                Topic longGone = departed.Dequeue();
                foreach (Topic later in departed)
                {
                    if (later.Actor.Equals(longGone.Actor)) return;
                }
                if (known.Find(longGone) == KeptLine.None) return;
                known.RemoveAll((kept, gone) => kept.Actor.Equals(gone.Actor) || kept.Kind != "switch" && kept.Other.Equals(gone.Actor), longGone);
            }

            void ChangeHp(TraceActor actor, double change)
            {
                KeptLine spawn = KeptLine.None, line;
                for (known.FirstOfActor.TryGetValue(actor, out line); line != null; line = line.Next)
                {
                    if (line.Topic.Kind == "death") return;
                    if (line.Topic.Kind == "spawn" && line.Serial > spawn.Serial) spawn = line;
                }
                if (!spawn.Topic.Amount.HasValue) return;
                double full = spawn.Topic.Amount.Value;
                var hp = new Topic { Kind = "hp", Actor = actor };
                hp.Amount = Math.Max(0, Math.Min(full, (known.Find(hp).Topic.Amount ?? full) + change));
                known.Put(hp, bytes, 0, 0);
            }

            static bool IsOfFight(Topic kept) { return kept.IsChoice || kept.Kind == "aura" || kept.Duration.HasValue; }

            struct Entry
            {
                public double Time;
                public Topic Topic;
                public int Length, BodyAt;
            }
        }
    }
}
