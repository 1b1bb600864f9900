using System;

// As much of Unity's API as the sample scene and the components use, so that they compile and run without Unity.
namespace UnityEngine
{
    public class MonoBehaviour
    {
        public bool useGUILayout { get; set; }
        public bool isActiveAndEnabled { get { return true; } }
    }

    public sealed class TextAsset
    {
        public string text { get; set; }
    }

    public enum KeyCode { None, F9 }

    public static class Input
    {
        public static KeyCode Pressed;

        public static bool GetKeyDown(KeyCode key) { return key == Pressed; }
    }

    public static class Debug
    {
        public static object Logged;

        public static void Log(object message) { Logged = message; }
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height) { }
    }

    public enum TextAnchor { UpperLeft }

    public sealed class GUIStyle
    {
        public GUIStyle(GUIStyle other) { }

        public TextAnchor alignment { get; set; }
        public bool wordWrap { get; set; }
        public bool richText { get; set; }
    }

    public sealed class GUISkin
    {
        public GUIStyle box { get { return null; } }
    }

    public static class GUI
    {
        public static string Shown;

        public static GUISkin skin { get { return new GUISkin(); } }

        public static void Box(Rect area, string text, GUIStyle style) { Shown = text; }
    }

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
        public static float unscaledTime { get; set; }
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
