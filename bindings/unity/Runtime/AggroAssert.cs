namespace Aggro
{
    /// <summary>
    /// Assertions on recordings, for NUnit or any framework that fails a test on an exception.
    /// Each throws an <see cref="AggroException"/> whose message is the command line's report.
    /// A path may also be that of a scenario or a trace.
    /// </summary>
    public static class AggroAssert
    {
        /// <summary>The recording is whole, and its commands give the same events and states again.</summary>
        public static void Replays(string path)
        {
            Native.Load();
            Native.Check(Native.aggro_replay(Native.Utf8(path)));
        }

        /// <summary>Both recordings are whole, and the same happens in them.</summary>
        public static void Equivalent(string expectedPath, string foundPath)
        {
            Native.Load();
            Native.Check(Native.aggro_diff(Native.Utf8(expectedPath), Native.Utf8(foundPath)));
        }

        /// <summary>The same happens in both recordings, as far as it is asked for.</summary>
        /// <param name="expectedPath">The recording to compare with.</param>
        /// <param name="foundPath">The other recording.</param>
        /// <param name="only">The kinds of event to compare, such as "switch" or "switch,death". With none, all.</param>
        /// <param name="actors">The actors whose events to compare. With none, all.</param>
        /// <param name="tolerance">How far a number, such as a coordinate or a threat, may differ.</param>
        public static void Equivalent(string expectedPath, string foundPath, string only = null, string[] actors = null, double tolerance = 0)
        {
            Native.Load();
            Native.Check(Native.aggro_assert_equivalent(Native.Utf8(expectedPath), Native.Utf8(foundPath), Kinds(only), Lines(actors), tolerance));
        }

        /// <summary>
        /// The same happens as in the golden recording. If not, or if there is no golden yet, the fight is saved beside it as
        /// NAME.new.aggro. With the environment variable AGGRO_ACCEPT=1, and no CI, it becomes the golden and the assertion passes.
        /// The last three parameters are those of <see cref="Equivalent(string, string, string, string[], double)"/>.
        /// </summary>
        public static void MatchesGolden(string path, string goldenPath, string only = null, string[] actors = null, double tolerance = 0)
        {
            Native.Load();
            Native.Check(Native.aggro_assert_golden(Native.Utf8(path), Native.Utf8(goldenPath), Kinds(only), Lines(actors), tolerance));
        }

        /// <summary>The <c>expect</c> entries of a file hold in the fight. With no such file, the path is a scenario that has its own.</summary>
        public static void MeetsExpectations(string path, string expectationsPath = null)
        {
            Native.Load();
            Native.Check(Native.aggro_assert_expectations(Native.Utf8(path), Native.Utf8(expectationsPath)));
        }

        /// <summary>The recording is whole, and <c>aggro check</c> finds nothing in it.</summary>
        /// <param name="path">The recording.</param>
        /// <param name="allow">Findings to leave out, such as "flapping" or "stuck:Turret".</param>
        /// <param name="limits">Limits to change, such as "stuck_time=30".</param>
        public static void NoFindings(string path, string[] allow = null, string[] limits = null)
        {
            Native.Load();
            Native.Check(Native.aggro_assert_no_findings(Native.Utf8(path), Lines(allow), Lines(limits)));
        }

        static byte[] Kinds(string kinds) { return Lines(kinds == null ? null : kinds.Split(',')); }

        static byte[] Lines(string[] items) { return Native.Utf8(items == null ? null : string.Join("\n", items)); }
    }
}
