using UnityEngine;

namespace Aggro.Components
{
    /// <summary>Shows one enemy's threat table, and why it does what it does. Disable it to hide it.</summary>
    public sealed class AggroOverlay : MonoBehaviour
    {
        const float SecondsBetweenUpdates = 0.25f;

        /// <summary>The component that has the game.</summary>
        public AggroRecorder Recorder = null;
        /// <summary>The id of the enemy to show.</summary>
        public long Actor = 0;
        /// <summary>Where on the screen to show it, in pixels.</summary>
        public Rect Area = new Rect(10, 10, 520, 400);

        readonly OverlayText overlay = new OverlayText();
        string text = "";
        float nextUpdate;
        GUIStyle style;

        // Without Unity's automatic layout, OnGUI makes no garbage of its own.
        void Awake() { useGUILayout = false; }

        void LateUpdate()
        {
            if (Recorder == null || !Recorder.isActiveAndEnabled || Time.unscaledTime < nextUpdate) return;
            nextUpdate = Time.unscaledTime + SecondsBetweenUpdates;
            text = overlay.Of(Recorder.Game, Actor);
        }

        void OnGUI()
        {
            // Names are users' text, and must not be read as markup.
            if (style == null) style = new GUIStyle(GUI.skin.box) { alignment = TextAnchor.UpperLeft, wordWrap = true, richText = false };
            GUI.Box(Area, text, style);
        }
    }
}
