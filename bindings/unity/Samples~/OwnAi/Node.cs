using System;

namespace Aggro.Samples.OwnAi
{
    // A behaviour tree as a game might have it already. The lines that name `trace` are all that is new.
    public abstract class Node
    {
        public string Name;

        public bool Tick(TraceWriter trace)
        {
            trace.EnterNode(Name);
            bool succeeded = Run(trace);
            trace.ExitNode(succeeded ? TraceStatus.Success : TraceStatus.Failure);
            return succeeded;
        }

        protected abstract bool Run(TraceWriter trace);

        public static Node Any(string name, params Node[] children)
        {
            return new Branch { Name = name, Children = children, StopsOn = true };
        }

        public static Node All(string name, params Node[] children)
        {
            return new Branch { Name = name, Children = children, StopsOn = false };
        }

        public static Node Do(string name, Func<bool> body)
        {
            return new Leaf { Name = name, Body = body };
        }

        sealed class Branch : Node
        {
            public Node[] Children;
            public bool StopsOn;

            protected override bool Run(TraceWriter trace)
            {
                foreach (Node child in Children)
                {
                    if (child.Tick(trace) == StopsOn) return StopsOn;
                }
                return !StopsOn;
            }
        }

        sealed class Leaf : Node
        {
            public Func<bool> Body;

            protected override bool Run(TraceWriter trace) { return Body(); }
        }
    }
}
