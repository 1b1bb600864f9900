using System;
using System.Globalization;
using System.IO;
using UnityEngine;

namespace Aggro.Components
{
    /// <summary>
    /// Keeps the last minute of the fight in memory, and saves it to Application.persistentDataPath on a key.
    /// Your scripts report to <see cref="Game"/>, and advance it. If they have their own AI, they log to <see cref="Trace"/> instead.
    /// </summary>
    public sealed class AggroRecorder : MonoBehaviour
    {
        /// <summary>The config, in TOML or JSON.</summary>
        public TextAsset Config = null;
        /// <summary>Behaviour trees, in XML.</summary>
        public TextAsset[] Trees = new TextAsset[0];
        /// <summary>How many seconds are kept.</summary>
        public float Seconds = 60;
        /// <summary>The key that saves them. A project that has only the new Input System calls <see cref="Save"/> itself.</summary>
        public KeyCode Key = KeyCode.F9;

        Game game;
        TraceWriter trace;
        string saving;

        /// <summary>The game. It starts when it is first used, and ends when this component is disabled.</summary>
        public Game Game { get { return game ?? (game = Builder().RecordLast(Seconds).Start()); } }

        /// <summary>The trace of your own AI. It needs no config and no native library.</summary>
        public TraceWriter Trace { get { return trace ?? (trace = TraceWriter.RecordLast(Seconds)); } }

        /// <summary>
        /// Starts to write the last seconds to a new file, and returns its path; or null, if nothing has been recorded.
        /// The console says when it is done.
        /// </summary>
        [ContextMenu("Save")]
        public string Save()
        {
            string time = DateTime.Now.ToString("yyyy-MM-dd-HHmmss-fff", CultureInfo.InvariantCulture);
            string path = Path.Combine(Application.persistentDataPath, "fight-" + time);
            if (trace != null) trace.Dump(saving = path + ".jsonl");
            if (game != null && game.TickCount > 0) game.Dump(saving = path + ".aggro");
            return saving;
        }

        /// <summary>Reads the config and the trees again, and keeps the fight. A bad file throws, and changes nothing.</summary>
        [ContextMenu("Tune")]
        public void Tune() { Game.Tune(Builder()); }

        GameBuilder Builder()
        {
            var builder = new GameBuilder();
            if (Config != null) builder.ConfigText(Config.text);
            foreach (TextAsset tree in Trees) builder.TreeText(tree.text);
            return builder;
        }

        void Update()
        {
#if ENABLE_LEGACY_INPUT_MANAGER || !ENABLE_INPUT_SYSTEM
            if (Input.GetKeyDown(Key)) Save();
#endif
            if (saving == null || (game != null && game.IsDumping) || (trace != null && trace.IsDumping)) return;
            string path = saving;
            saving = null;
            if (game != null) game.WaitForDump();
            if (trace != null) trace.WaitForDump();
            Debug.Log("aggro saved " + path);
        }

        void OnDisable()
        {
            using (game)
            using (trace)
            {
                game = null;
                trace = null;
                saving = null;
            }
        }
    }
}
