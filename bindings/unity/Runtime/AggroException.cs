using System;

namespace Aggro
{
    /// <summary>Why a call failed. Later releases may add codes.</summary>
    public enum ErrorCode
    {
        /// <summary>It did not.</summary>
        Ok = 0,
        /// <summary>The native game is closed.</summary>
        BadHandle = 1,
        /// <summary>Text is null, a number is NaN, or something is past its limit.</summary>
        BadArgument = 2,
        /// <summary>No actor has the id.</summary>
        UnknownActor = 3,
        /// <summary>The config or a tree cannot be read, or lacks something that is named.</summary>
        BadConfig = 4,
        /// <summary>The recording cannot be written. A running fight goes on unrecorded.</summary>
        RecordingFailed = 5,
        /// <summary>What was compared differs.</summary>
        Different = 6,
        /// <summary>A file is missing, cut or damaged, or cannot be re-executed.</summary>
        CannotTell = 7,
        /// <summary>A bug in aggro. The game can now only be disposed of.</summary>
        InternalError = 8,
        /// <summary>The native library is older than this package.</summary>
        BadVersion = 9,
    }

    /// <summary>A failed call or assertion. The message says what is wrong, and where.</summary>
    public sealed class AggroException : Exception
    {
        internal AggroException(ErrorCode code, string message) : base(message) { Code = code; }

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; private set; }
    }
}
