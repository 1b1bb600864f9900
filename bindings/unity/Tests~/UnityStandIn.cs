using System;

// As much of Unity's API as the sample scene uses, so that it compiles and runs without Unity.
namespace UnityEngine
{
    public class MonoBehaviour { }

    public sealed class ContextMenu : Attribute
    {
        public ContextMenu(string item) { }
    }

    public sealed class Transform
    {
        public Vector3 position { get; set; }
    }

    public static class Application
    {
        public static string persistentDataPath { get; set; }
    }

    public static class Time
    {
        public static float deltaTime { get { return 0.02f; } }
    }

    public struct Vector3
    {
        public float x, y, z;

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most)
        {
            float dx = to.x - from.x, dy = to.y - from.y, dz = to.z - from.z;
            float share = Math.Min(1, most / (float)Math.Sqrt(dx * dx + dy * dy + dz * dz));
            return new Vector3 { x = from.x + dx * share, y = from.y + dy * share, z = from.z + dz * share };
        }
    }
}
