using System.IO;
using UnityEngine;

namespace Aggro.Samples.Guard
{
    // Put it on any object, and give it two transforms. The guard goes for the player once provoked.
    public sealed class GuardScene : MonoBehaviour
    {
        const long GuardId = 0, PlayerId = 1;

        public Transform Guard = null, Player = null;
        Game game;

        void OnEnable()
        {
            string path = Path.Combine(Application.persistentDataPath, "fight.aggro");
            game = new GameBuilder().ConfigText(GuardFight.Config).Record(path).Start();
            game.Spawn(GuardId, "Guard", Guard.position.x, Guard.position.y, Guard.position.z);
            game.Spawn(PlayerId, "Player", Player.position.x, Player.position.y, Player.position.z);
        }

        [ContextMenu("Provoke")]
        public void Provoke() { game.Damage(PlayerId, GuardId, 40, "Sword"); }

        void Update()
        {
            game.Place(GuardId, Guard.position.x, Guard.position.y, Guard.position.z);
            game.Place(PlayerId, Player.position.x, Player.position.y, Player.position.z);
            game.Advance(Time.deltaTime);

            if (game.Intent(GuardId).Kind == IntentKind.Chase)
            {
                Guard.position = Vector3.MoveTowards(Guard.position, Player.position, 3 * Time.deltaTime);
            }
            Cue cue;
            while (game.NextCue(out cue))
            {
                if (cue.Kind == CueKind.CastLanded && cue.Target.HasValue) game.Damage(cue.Actor, cue.Target.Value, 10, cue.Name);
            }
        }

        // A phone may end a paused app without another word.
        void OnApplicationPause(bool paused) { if (paused && game != null) game.Flush(); }

        void OnDisable() { if (game != null) game.Dispose(); game = null; }
    }
}
