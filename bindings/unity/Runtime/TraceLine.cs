// This file goes with TraceReader.cs. It needs no native library.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Aggro
{
    /// <summary>A line of a trace. Text that it lacks is null, and a number 0. An actor that was logged by its number gives the digits.</summary>
    public sealed class TraceLine
    {
        const int MaxNesting = 32;

        readonly string json;
        readonly Dictionary<string, object> fields;
        int at;

        /// <summary>Reads one line of JSON.</summary>
        /// <exception cref="FormatException">It is not an object with a kind, and a time in seconds.</exception>
        public TraceLine(string json)
        {
            this.json = json;
            fields = Value(0) as Dictionary<string, object>;
            if (fields == null || Peek() != '\0') throw Expected("one JSON object");
            if (Text("kind") == null || !Has("time")) throw new FormatException("the line needs a `time` and a `kind`");
            Kind = Text("kind").ToLowerInvariant();
            Time = Number("time");
        }

        /// <summary>Its kind, such as "damage" or "think".</summary>
        public string Kind { get; private set; }

        /// <summary>Its time, exactly as it was logged.</summary>
        public double Time { get; private set; }

        /// <summary>Whether the AI decided it. Every other line is a fact.</summary>
        public bool IsDecision { get { return Kind == "threat" || Kind == "switch" || Kind == "path" || Kind == "score" || Kind == "reset"; } }

        /// <summary>Whom a spawn, a death, a place or the like is about.</summary>
        public string Actor { get { return Text("actor"); } }

        /// <summary>Who dealt the damage, heal, taunt or the like.</summary>
        public string Source { get { return Text("source"); } }

        /// <summary>Who got it.</summary>
        public string Target { get { return Text("target"); } }

        /// <summary>The hit points of damage or a heal.</summary>
        public double Amount { get { return Number("amount"); } }

        /// <summary>The position of a place or a spawn, as <see cref="TraceWriter"/> took it.</summary>
        public double X { get { return Coordinate(0); } }

        /// <summary>Its height. As in Unity, y is up.</summary>
        public double Y { get { return Coordinate(2); } }

        /// <summary>Its second coordinate on the ground.</summary>
        public double Z { get { return Coordinate(1); } }

        /// <summary>Whether it has this field, and that is not null.</summary>
        public bool Has(string key) { return Field(key) != null; }

        /// <summary>A field as text.</summary>
        public string Text(string key) { return Field(key) as string; }

        /// <summary>A field as exactly the number that was logged, such as "dt" or "duration".</summary>
        /// <exception cref="FormatException">It is there, and is no number.</exception>
        public double Number(string key, double fallback = 0) { return Has(key) ? ToNumber(Field(key), key) : fallback; }

        /// <summary>Whether a field, such as "owner" or "periodic", is true.</summary>
        public bool Flag(string key) { return Text(key) == "true"; }

        /// <summary>Its JSON.</summary>
        public override string ToString() { return json; }

        // Whether it says the same, at whatever time. Actors and words must match exactly.
        internal bool Matches(TraceLine other, double tolerance) { return Match(fields, other.fields, null, tolerance); }

        static bool Match(object one, object other, string key, double tolerance)
        {
            var map = one as Dictionary<string, object>;
            var otherMap = other as Dictionary<string, object>;
            if (map != null && otherMap != null)
            {
                var names = new List<string>(map.Keys);
                names.AddRange(otherMap.Keys);
                return names.TrueForAll(name =>
                    key == null && name == "time" || Match(Get(map, name), Get(otherMap, name), key ?? name, tolerance));
            }
            var list = one as List<object>;
            var otherList = other as List<object>;
            if (list != null && otherList != null)
            {
                bool same = list.Count == otherList.Count;
                for (int i = 0; same && i < list.Count; i++) same = Match(list[i], otherList[i], key, tolerance);
                return same;
            }
            bool areNumbers = (key == "after" || key == "scores") && one != null && other != null;
            return areNumbers ? Math.Abs(ToNumber(one, key) - ToNumber(other, key)) <= tolerance : Equals(one, other);
        }

        object Field(string key) { return Get(fields, key); }

        static object Get(Dictionary<string, object> map, string key)
        {
            object value;
            map.TryGetValue(key, out value);
            return value;
        }

        double Coordinate(int axis)
        {
            var position = Field("position") as List<object>;
            return position != null && axis < position.Count ? ToNumber(position[axis], "position") : 0;
        }

        static double ToNumber(object value, string key)
        {
            double number;
            if (double.TryParse(value as string, NumberStyles.Float, CultureInfo.InvariantCulture, out number)) return number;
            throw new FormatException("`" + key + "` is " + value + ", and no number");
        }

        // .NET 3.5 has no JSON reader, and Unity's own needs a class for each shape. Numbers and flags stay text.
        object Value(int depth)
        {
            if (depth > MaxNesting) throw Expected("less nesting");
            if (Eat('{'))
            {
                var map = new Dictionary<string, object>();
                for (bool more = !Eat('}'); more; more = IsMore('}'))
                {
                    string key = Quoted();
                    if (!Eat(':')) throw Expected("a colon");
                    map[depth == 0 ? key.ToLowerInvariant() : key] = Value(depth + 1);
                }
                return map;
            }
            if (Eat('['))
            {
                var list = new List<object>();
                for (bool more = !Eat(']'); more; more = IsMore(']')) list.Add(Value(depth + 1));
                return list;
            }
            if (Peek() == '"') return Quoted();
            int start = at;
            while (at < json.Length && (char.IsLetterOrDigit(json[at]) || "+-.".IndexOf(json[at]) >= 0)) at++;
            if (at == start) throw Expected("a value");
            string word = json.Substring(start, at - start);
            return word == "null" ? null : word;
        }

        string Quoted()
        {
            if (!Eat('"')) throw Expected("a quote");
            var text = new StringBuilder();
            for (char next; (next = Take()) != '"';)
            {
                if (next != '\\') text.Append(next);
                else if ((next = Take()) == 'u') text.Append((char)Convert.ToUInt16(new string(new[] { Take(), Take(), Take(), Take() }), 16));
                else text.Append("bfnrt".IndexOf(next) < 0 ? next : "\b\f\n\r\t"["bfnrt".IndexOf(next)]);
            }
            return text.ToString();
        }

        bool IsMore(char end)
        {
            if (Eat(',')) return true;
            if (Eat(end)) return false;
            throw Expected("a comma or " + end);
        }

        bool Eat(char wanted)
        {
            if (Peek() != wanted) return false;
            at++;
            return true;
        }

        char Peek()
        {
            while (at < json.Length && char.IsWhiteSpace(json[at])) at++;
            return at < json.Length ? json[at] : '\0';
        }

        char Take()
        {
            if (at == json.Length) throw Expected("a closing quote");
            return json[at++];
        }

        FormatException Expected(string what) { return new FormatException("expected " + what + " at column " + (at + 1)); }
    }
}
