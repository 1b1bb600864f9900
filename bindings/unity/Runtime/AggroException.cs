using System;

namespace Aggro
{
    /// <summary>A failed call or assertion. The message says what is wrong, and where.</summary>
    public sealed class AggroException : Exception
    {
        internal AggroException(ErrorCode code, string message) : base(message) { Code = code; }

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; private set; }
    }
}
