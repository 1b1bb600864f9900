namespace Aggro
{
    /// <summary>
    /// Assertions on recordings, for NUnit or any framework that fails a test on an exception.
    /// Each throws an <see cref="AggroException"/> whose message is the command line's report.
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
    }
}
