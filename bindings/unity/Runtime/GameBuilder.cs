using System.Collections.Generic;

namespace Aggro
{
    /// <summary>What a <see cref="Game"/> starts from. Nothing is read or created until <see cref="Start"/>.</summary>
    public sealed class GameBuilder
    {
        delegate ErrorCode Step(ulong config);

        readonly List<Step> steps = new List<Step>();

        /// <summary>
        /// Adds a TOML or JSON file. The first config has the shape of a scenario, and its actors are the
        /// kinds that can be spawned. Later ones are laid over it.
        /// </summary>
        public GameBuilder ConfigFile(string path) { return Add(c => Native.aggro_config_file(c, Native.Utf8(path))); }

        /// <summary>Adds the text of such a file, as from a TextAsset.</summary>
        public GameBuilder ConfigText(string text) { return Add(c => Native.aggro_config_text(c, Native.Utf8(text))); }

        /// <summary>Changes one value, as in "threat.switch_threshold=40".</summary>
        public GameBuilder Set(string assignment) { return Add(c => Native.aggro_config_set(c, Native.Utf8(assignment))); }

        /// <summary>Adds the trees of an XML file. Each replaces any earlier tree of its name.</summary>
        public GameBuilder TreeFile(string path) { return Add(c => Native.aggro_config_tree_file(c, Native.Utf8(path))); }

        /// <summary>Adds the trees of such a file's text.</summary>
        public GameBuilder TreeText(string xml) { return Add(c => Native.aggro_config_tree_text(c, Native.Utf8(xml))); }

        /// <summary>Records to a file, which is created or replaced.</summary>
        public GameBuilder Record(string path) { return Add(c => Native.aggro_config_record(c, Native.Utf8(path))); }

        /// <summary>Puts a note in the recording's header, such as the level or the build.</summary>
        public GameBuilder Tag(string key, string value)
        {
            return Add(c => Native.aggro_config_tag(c, Native.Utf8(key), Native.Utf8(value)));
        }

        /// <summary>Caps the recording's size. When it would pass that, its older half is dropped.</summary>
        public GameBuilder MaxSize(ulong bytes) { return Add(c => Native.aggro_config_max_size(c, bytes)); }

        /// <summary>The most time that one frame counts for: by default 0.25 s, and never less than a tick.</summary>
        public GameBuilder MaxCatchUp(double seconds) { return Add(c => Native.aggro_config_max_catch_up(c, seconds)); }

        /// <summary>Reads everything, creates the recording, and starts a game. It can be called again.</summary>
        public Game Start()
        {
            ulong config, game;
            Native.Check(Native.aggro_config_new(out config));
            try
            {
                foreach (Step step in steps) Native.Check(step(config));
            }
            catch
            {
                Native.aggro_config_discard(config);
                throw;
            }
            Native.Check(Native.aggro_start(config, out game));
            return new Game(game);
        }

        GameBuilder Add(Step step)
        {
            steps.Add(step);
            return this;
        }
    }
}
