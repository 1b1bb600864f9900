using System.Collections.Generic;

namespace Aggro
{
    /// <summary>What a <see cref="Game"/> starts from. Nothing is read or created until <see cref="Start"/>.</summary>
    public sealed class GameBuilder
    {
        delegate ErrorCode Step(long builder);

        readonly List<Step> steps = new List<Step>();

        /// <summary>
        /// Adds a TOML or JSON file. The first config has the shape of a scenario, and its actors are the
        /// kinds that can be spawned. Later ones are laid over it.
        /// </summary>
        public GameBuilder ConfigFile(string path) { return Add(b => Native.aggro_builder_config_file(b, Native.Utf8(path))); }

        /// <summary>Adds the text of such a file, as from a TextAsset.</summary>
        public GameBuilder ConfigText(string text) { return Add(b => Native.aggro_builder_config_text(b, Native.Utf8(text))); }

        /// <summary>Changes one value, as in "threat.switch_threshold=40".</summary>
        public GameBuilder Set(string assignment) { return Add(b => Native.aggro_builder_set(b, Native.Utf8(assignment))); }

        /// <summary>Adds the trees of an XML file. Each replaces any earlier tree of its name.</summary>
        public GameBuilder TreeFile(string path) { return Add(b => Native.aggro_builder_tree_file(b, Native.Utf8(path))); }

        /// <summary>Adds the trees of such a file's text.</summary>
        public GameBuilder TreeText(string xml) { return Add(b => Native.aggro_builder_tree_text(b, Native.Utf8(xml))); }

        /// <summary>Records to a file, which is created or replaced. No other running game may have it.</summary>
        public GameBuilder Record(string path) { return Add(b => Native.aggro_builder_record(b, Native.Utf8(path))); }

        /// <summary>
        /// Records to the first of fight.aggro, fight-2.aggro and so on that does not exist, so that several
        /// clients on one machine can use one path. <see cref="Game.RecordingPath"/> tells which was taken.
        /// </summary>
        public GameBuilder RecordNumbered(string path) { return Add(b => Native.aggro_builder_record_numbered(b, Native.Utf8(path))); }

        /// <summary>Keeps the last seconds of the fight in memory, and touches no disk until <see cref="Game.Dump"/>.</summary>
        public GameBuilder RecordLast(double seconds) { return Add(b => Native.aggro_builder_record_last(b, seconds)); }

        /// <summary>
        /// Starts from the bytes of <see cref="Game.Save()"/>, in place of an empty fight. A save has its own
        /// config; if this builder has one as well, the game is tuned to it.
        /// </summary>
        public GameBuilder Restore(byte[] save) { return Add(b => Native.aggro_builder_restore(b, save, save == null ? 0 : save.Length)); }

        /// <summary>Puts a note in the recording's header, such as the level or the build.</summary>
        public GameBuilder Tag(string key, string value)
        {
            return Add(b => Native.aggro_builder_tag(b, Native.Utf8(key), Native.Utf8(value)));
        }

        /// <summary>Caps the recording's size. When it would pass that, its older half is dropped.</summary>
        public GameBuilder MaxSize(long bytes)
        {
            if (bytes < 0) throw new AggroException(ErrorCode.BadArgument, "`bytes` is " + bytes + "; expected 0 or more");
            return Add(b => Native.aggro_builder_max_size(b, bytes));
        }

        /// <summary>The longest that a tick waits to be written, and so the most that a crash loses: by default 0.25 s.</summary>
        public GameBuilder FlushInterval(double seconds) { return Add(b => Native.aggro_builder_flush_interval(b, seconds)); }

        /// <summary>Has each flush wait for the disk, so that a power cut loses no more than a crash.</summary>
        public GameBuilder Sync() { return Add(b => Native.aggro_builder_sync(b)); }

        /// <summary>The most time that one frame counts for: by default 0.25 s, and never less than a tick.</summary>
        public GameBuilder MaxCatchUp(double seconds) { return Add(b => Native.aggro_builder_max_catch_up(b, seconds)); }

        /// <summary>Reads everything, creates the recording, and starts a game. It can be called again.</summary>
        public Game Start()
        {
            long game;
            Native.Check(Native.aggro_start(Build(), out game));
            return new Game(game);
        }

        // The handle of a native builder, which the call that takes it closes.
        internal long Build()
        {
            Native.Load();
            long builder;
            Native.Check(Native.aggro_builder_new(Native.InterfaceVersion, out builder));
            try
            {
                foreach (Step step in steps) Native.Check(step(builder));
            }
            catch
            {
                Native.aggro_builder_discard(builder);
                throw;
            }
            return builder;
        }

        GameBuilder Add(Step step)
        {
            steps.Add(step);
            return this;
        }
    }
}
