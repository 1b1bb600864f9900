using System;
using System.Collections.Generic;
using System.Text;

namespace Aggro
{
    /// <summary>One source on an owner's threat table.</summary>
    public struct Standing
    {
        /// <summary>The source's id.</summary>
        public long Source { get; internal set; }
        /// <summary>Its threat.</summary>
        public double Threat { get; internal set; }
        /// <summary>
        /// Its threat as a share of the threat that it needs to take the target. The target has 1. It is null
        /// while threat does not decide: under a taunt, a fixate or another selector.
        /// </summary>
        public double? Share { get; internal set; }
        /// <summary>Whether it is the owner's target.</summary>
        public bool IsTarget { get; internal set; }
        /// <summary>Whether it can be chosen. It cannot while it is hidden, allied or out of reach.</summary>
        public bool IsValid { get; internal set; }
    }

    /// <summary>A key of a blackboard.</summary>
    public struct BlackboardKey
    {
        /// <summary>The key's name.</summary>
        public string Name { get; internal set; }
        /// <summary>Which kind of value it holds.</summary>
        public KeyKind Kind { get; internal set; }
        /// <summary>The value of a number. For a bool it is 1 or 0.</summary>
        public double Number { get; internal set; }
        /// <summary>The value of a text, or null.</summary>
        public string Text { get; internal set; }
    }

    // What a threat meter or a debug overlay reads, as of the last tick. Each method fills a list of the caller's.
    public sealed partial class Game
    {
        Native.Standing[] standings = new Native.Standing[16];

        /// <summary>Replaces the contents of a list with the owner's threat table, highest threat first.</summary>
        public void Table(long owner, List<Standing> rows)
        {
            int count;
            Check(Native.aggro_table(Handle, owner, standings, standings.Length, out count));
            if (count > standings.Length)
            {
                standings = new Native.Standing[2 * count];
                Table(owner, rows);
                return;
            }
            rows.Clear();
            for (int i = 0; i < count; i++)
            {
                Native.Standing flat = standings[i];
                rows.Add(new Standing
                {
                    Source = flat.Source,
                    Threat = flat.Threat,
                    Share = double.IsNaN(flat.Share) ? (double?)null : flat.Share,
                    IsTarget = flat.IsTarget != 0,
                    IsValid = flat.IsValid != 0,
                });
            }
        }

        /// <summary>Replaces the contents of a list with the nodes from the root of the actor's tree to the last leaf that it ticked.</summary>
        public void Path(long id, List<string> names)
        {
            for (names.Clear(); ; )
            {
                IntPtr name;
                Check(Native.aggro_path(Handle, id, names.Count, out name));
                if (name == IntPtr.Zero) return;
                names.Add(Text(name));
            }
        }

        /// <summary>Replaces the contents of a list with the keys of the actor's blackboard that hold a value.</summary>
        public void Blackboard(long id, List<BlackboardKey> keys)
        {
            for (keys.Clear(); ; )
            {
                Native.Key flat;
                Check(Native.aggro_blackboard(Handle, id, keys.Count, out flat));
                if (flat.Kind == KeyKind.None) return;
                keys.Add(new BlackboardKey { Name = Text(flat.Name), Kind = flat.Kind, Number = flat.Number, Text = Text(flat.Text) });
            }
        }

        /// <summary>Appends the sentences of `aggro why`: why the actor has its target, and why its tree is where it is.</summary>
        public void Why(long id, StringBuilder text)
        {
            IntPtr sentences;
            Check(Native.aggro_why(Handle, id, out sentences));
            texts.Append(sentences, text);
        }

        /// <summary>The same sentences, as a new string.</summary>
        public string Why(long id)
        {
            var text = new StringBuilder();
            Why(id, text);
            return text.ToString();
        }
    }
}
