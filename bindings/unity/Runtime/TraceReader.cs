// This file goes with TraceWriter.cs and TraceLine.cs. It needs no native library, and starts no process.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Aggro
{
    /// <summary>
    /// Your AI: it takes the next fact, and logs what it decides, as it does in the game. The writer has the fact's time already.
    /// A fact of the kind "think" says that the AI ran then. Ignore the kinds that you do not know.
    /// </summary>
    public delegate void TraceAi(TraceLine fact, TraceWriter trace);

    /// <summary>Runs your own AI again on logged facts.</summary>
    public static class TraceReader
    {
        /// <summary>
        /// The whole of a harness's <c>Main</c>, for <c>aggro replay --with</c>: it gives the AI the facts on standard input, and
        /// writes its decisions to standard output. What your code prints goes to standard error.
        /// </summary>
        public static void Serve(TraceAi ai)
        {
            Console.SetOut(Console.Error);
            using (var trace = new TraceWriter(Console.OpenStandardOutput()))
            {
                foreach (TraceLine fact in Lines(Console.OpenStandardInput(), "standard input")) Give(fact, ai, trace);
            }
        }

        /// <summary>Gives the AI each fact of a trace. A trace with no "think" line gets one after the facts of each time.</summary>
        /// <exception cref="TraceException">A line cannot be read.</exception>
        public static void Run(string path, TraceAi ai, TraceWriter trace)
        {
            foreach (TraceLine fact in Frames(path).SelectMany(frame => frame).Where(line => !line.IsDecision)) Give(fact, ai, trace);
        }

        internal static void Give(TraceLine fact, TraceAi ai, TraceWriter trace)
        {
            trace.Follow(fact.Time, fact.Text("time"), fact.Kind, fact.Actor, fact.Text("state"));
            ai(fact, trace);
        }

        // The lines of each time. If a crash has cut the last line, its time is not whole, and is left out.
        internal static IEnumerable<List<TraceLine>> Frames(string path)
        {
            bool thinks = Lines(Open(path), path).Any(line => line != null && line.Kind == "think");
            var frame = new List<TraceLine>();
            foreach (TraceLine line in Lines(Open(path), path))
            {
                if (line == null) yield break;
                if (frame.Count > 0 && line.Time != frame[0].Time)
                {
                    yield return thinks ? frame : WithThink(frame);
                    frame = new List<TraceLine>();
                }
                frame.Add(line);
            }
            if (frame.Count > 0) yield return thinks ? frame : WithThink(frame);
        }

        // A last line that has no end, and cannot be read, is null.
        internal static IEnumerable<TraceLine> Lines(Stream stream, string name)
        {
            using (var reader = new StreamReader(stream, Encoding.UTF8))
            {
                int number = 1;
                for (string text; (text = reader.ReadLine()) != null; number++)
                {
                    if (text.Trim().Length == 0) continue;
                    TraceLine line = null;
                    try { line = new TraceLine(text); }
                    catch (FormatException error)
                    {
                        bool isCut = stream.CanSeek && reader.Peek() < 0 && !text.TrimEnd().EndsWith("}", StringComparison.Ordinal);
                        if (!isCut) throw new TraceException(name + ": line " + number + ": " + error.Message);
                    }
                    yield return line;
                }
            }
        }

        static List<TraceLine> WithThink(List<TraceLine> frame)
        {
            frame.Add(new TraceLine("{\"time\":" + frame[0].Text("time") + ",\"kind\":\"think\"}"));
            return frame;
        }

        // The game may still be writing it.
        static Stream Open(string path) { return new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite); }
    }

    /// <summary>Assertions on your own AI, for NUnit or any framework that fails a test on an exception.</summary>
    public static class TraceAssert
    {
        const int FactsShown = 5;

        /// <summary>
        /// Given the facts of a trace, the AI logs the same decisions at the same times. The order of different actors' does not count.
        /// </summary>
        /// <param name="path">A trace that a <see cref="TraceWriter"/> logged.</param>
        /// <param name="ai">The AI, in the state in which the game began.</param>
        /// <param name="only">The kinds of decision to compare, such as "switch" or "switch,path". With none, all.</param>
        /// <param name="actor">The one actor whose decisions to compare, as the trace calls it. With none, all.</param>
        /// <param name="tolerance">How far a threat or a score may differ.</param>
        /// <exception cref="TraceException">It names the first decision that differs. A trace with no decision to compare fails too.</exception>
        public static void Replays(string path, TraceAi ai, string only = null, string actor = null, double tolerance = 0)
        {
            string[] kinds = only == null ? null : only.Split(',').Select(kind => kind.Trim()).ToArray();
            Func<TraceLine, bool> counts = line =>
                line.IsDecision && (kinds == null || kinds.Contains(line.Kind)) && (actor == null || Decider(line) == actor);
            var output = new MemoryStream();
            var trace = new TraceWriter(output);
            var recent = new Queue<TraceLine>();
            bool hasCompared = false;
            foreach (List<TraceLine> frame in TraceReader.Frames(path))
            {
                foreach (TraceLine fact in frame.Where(line => !line.IsDecision))
                {
                    TraceReader.Give(fact, ai, trace);
                    if (fact.Kind != "think" && fact.Kind != "place") recent.Enqueue(fact);
                    if (recent.Count > 1000) recent.Dequeue();
                }
                trace.Flush();
                List<TraceLine> expected = frame.Where(counts).ToList();
                List<TraceLine> found = TraceReader.Lines(new MemoryStream(output.ToArray()), "the AI's output").Where(counts).ToList();
                output.SetLength(0);
                hasCompared |= expected.Count > 0;

                foreach (TraceLine logged in expected)
                {
                    TraceLine again = found.Find(line => Decider(line) == Decider(logged));
                    if (again == null || !logged.Matches(again, tolerance)) throw Difference(path, logged, again, recent);
                    found.Remove(again);
                }
                if (found.Count > 0) throw Difference(path, null, found[0], recent);
            }
            if (!hasCompared) throw new TraceException(path + " has no decision to compare. Check `only` and `actor`, and that the game logs its switches.");
        }

        static string Decider(TraceLine decision) { return decision.Text("owner") ?? decision.Actor; }

        static TraceException Difference(string path, TraceLine expected, TraceLine found, IEnumerable<TraceLine> recent)
        {
            TraceLine[] both = new[] { expected, found }.Where(line => line != null).ToArray();
            string[] actors = both.SelectMany(line => new[] { Decider(line), line.Source, line.Text("to") }).Where(name => name != null).ToArray();
            var before = recent.Where(fact => actors.Contains(fact.Target ?? fact.Actor)).Reverse().Take(FactsShown).Reverse();
            return new TraceException(
                path + ": different at " + both[0].Text("time") + "s, in a " + both[0].Kind + " of " + Decider(both[0]) +
                "\n  expected  " + (expected == null ? "nothing" : expected.ToString()) +
                "\n  found     " + (found == null ? "nothing" : found.ToString()) +
                "\nThe last facts about them:" + string.Concat(before.Select(fact => "\n  " + fact).ToArray()));
        }
    }

    /// <summary>A trace cannot be read, or an AI decided otherwise than it says.</summary>
    public sealed class TraceException : Exception
    {
        internal TraceException(string message) : base(message) { }
    }
}
