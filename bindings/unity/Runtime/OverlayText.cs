using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Aggro
{
    /// <summary>The text of a debug overlay: an enemy's threat table, and the reasons for what it does.</summary>
    public sealed class OverlayText
    {
        const int MaxRows = 8;

        readonly List<Standing> rows = new List<Standing>();
        readonly StringBuilder text = new StringBuilder();

        /// <summary>The text for one actor. It is a new string, so ask a few times a second, and not on every frame.</summary>
        public string Of(Game game, long actor)
        {
            string name = game.Name(actor);
            if (name == null) return "No actor has the id " + actor + ".";
            text.Length = 0;
            text.Append(name).Append('\n');
            game.Table(actor, rows);
            for (int i = 0; i < rows.Count && i < MaxRows; i++)
            {
                Standing row = rows[i];
                text.AppendFormat(CultureInfo.InvariantCulture, "{0} {1}  {2:#,0}", row.IsTarget ? ">" : " ", game.Name(row.Source), row.Threat);
                // Rounded down, so that only a source that has enough shows 100%.
                if (row.Share.HasValue) text.AppendFormat(CultureInfo.InvariantCulture, "  {0:0}%", System.Math.Floor(100 * row.Share.Value));
                text.Append(row.IsValid ? "\n" : "  (cannot be chosen)\n");
            }
            if (rows.Count > MaxRows) text.Append("  and ").Append(rows.Count - MaxRows).Append(" more\n");
            game.Why(actor, text.Append('\n'));
            return text.ToString();
        }
    }
}
