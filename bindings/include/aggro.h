// The C interface of aggro. Link with the library aggro_ffi.
//
// - A function returns AGGRO_OK or an error code, and aggro_last_error() then has the message.
// - Text is UTF-8 and ends with a NUL. Text that is passed in is copied.
// - A pointer may be NULL only where that is said. Any other NULL is refused.
// - A handle is never given out twice, so one that is 0, made up or closed is refused.
// - Any thread may call any function. Calls on one handle take turns.
// - A later library serves a program built with this header. Codes, intents and cues may gain
//   kinds, so give each switch a default.
// - Actors go by the game's own ids. Times are in seconds. A position is in metres: two
//   coordinates on the ground, then the height.

#ifndef AGGRO_H
#define AGGRO_H

// Generated from bindings/src by `AGGRO_UPDATE_HEADER=1 cargo test -p aggro-ffi`.

#include <stdbool.h>
#include <stdint.h>

// The action is done.
#define AGGRO_STATUS_SUCCESS 0

// The action cannot be done.
#define AGGRO_STATUS_FAILURE 1

// The version of this interface. A release that adds to it raises the number.
#define AGGRO_INTERFACE_VERSION 2

// Everything runs.
#define AGGRO_FLOW_BATTLE 0

// Facts apply and targets are chosen, but nothing decays, expires or acts.
#define AGGRO_FLOW_PAUSED 1

// The fight is over, with no tables, targets or trees.
#define AGGRO_FLOW_RESULT 2

// The fight is over, and the game is unloading the level.
#define AGGRO_FLOW_UNLOADING 3

// The result of a call. Later releases may add failures.
enum AggroResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call succeeded.
  AGGRO_OK = 0,
  // The handle is 0, made up, or closed.
  AGGRO_BAD_HANDLE = 1,
  // A pointer is NULL, text is not UTF-8, a number is NaN, or something is past its limit.
  AGGRO_BAD_ARGUMENT = 2,
  // No actor has the id.
  AGGRO_UNKNOWN_ACTOR = 3,
  // The config or a tree cannot be read, or lacks something that is named.
  AGGRO_BAD_CONFIG = 4,
  // The recording cannot be written. A running fight goes on unrecorded.
  AGGRO_RECORDING_FAILED = 5,
  // What was compared differs.
  AGGRO_DIFFERENT = 6,
  // A file is missing, cut or damaged, or cannot be re-executed.
  AGGRO_CANNOT_TELL = 7,
  // A bug in aggro. The handle can now only be closed.
  AGGRO_INTERNAL_ERROR = 8,
  // The library is older than the header that the caller was built with.
  AGGRO_BAD_VERSION = 9,
  // The bytes of a save are damaged, or need a newer aggro.
  AGGRO_BAD_SAVE = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroResult AggroResult;
#else
typedef uint32_t AggroResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a blackboard key holds. Later releases may add kinds.
enum AggroKeyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no key at that index.
  AGGRO_KEY_NONE = 0,
  // True or false: `number` is 1 or 0.
  AGGRO_KEY_BOOL = 1,
  // It holds `number`.
  AGGRO_KEY_NUMBER = 2,
  // It holds `text`.
  AGGRO_KEY_TEXT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroKeyKind AggroKeyKind;
#else
typedef uint32_t AggroKeyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the game is to make an actor do. Later releases may add kinds: pass over those that you do not know.
enum AggroIntentKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Do nothing.
  AGGRO_INTENT_IDLE = 0,
  // Walk its patrol route, or else stay at home.
  AGGRO_INTENT_PATROL = 1,
  // Walk towards `target`.
  AGGRO_INTENT_CHASE = 2,
  // Stand and face `target`. Cues say when each attack begins and lands.
  AGGRO_INTENT_ATTACK = 3,
  // Walk away from `target`, until `distance` away.
  AGGRO_INTENT_KEEP_DISTANCE = 4,
  // Go on casting the skill `name`, on `target` if there is one.
  AGGRO_INTENT_CAST = 5,
  // Carry out the game's own action `name`, then call `aggro_answer`.
  AGGRO_INTENT_HOST = 6,
  // Stand and take a hit.
  AGGRO_INTENT_FLINCH = 7,
  // Lie dead.
  AGGRO_INTENT_DIE = 8,
  // It has passed its leash: walk to within 0.5 m of `home`.
  AGGRO_INTENT_RETURN_HOME = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroIntentKind AggroIntentKind;
#else
typedef uint32_t AggroIntentKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a cue says. Later releases may add kinds: pass over those that you do not know.
enum AggroCueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The frame has no more cues.
  AGGRO_CUE_NONE = 0,
  // A cast of the skill `name` begins, on `target` if there is one. An instant one lands in the next cue.
  AGGRO_CUE_CAST_BEGAN = 1,
  // The cast lands: carry it out. `target` is nobody if that has died or left meanwhile.
  AGGRO_CUE_CAST_LANDED = 2,
  // The cast will not land, for `reason`.
  AGGRO_CUE_CAST_INTERRUPTED = 3,
  // The game's own action `name` starts: carry it out, then call `aggro_answer`.
  AGGRO_CUE_HOST_STARTED = 4,
  // The tree no longer wants that action: stop it.
  AGGRO_CUE_HOST_HALTED = 5,
  // The actor has a new `target`, or none, for `reason`.
  AGGRO_CUE_SWITCHED = 6,
  // The aura `name` that the actor held has ended, for `reason`. `target` is its caster.
  AGGRO_CUE_AURA_ENDED = 7,
  // The pick `name` found `target`. There is one cue for each actor that it found, or one with nobody.
  AGGRO_CUE_PICKED = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroCueKind AggroCueKind;
#else
typedef uint32_t AggroCueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The handle of a running game.
typedef uint64_t AggroGame;

// One source on an owner's threat table.
typedef struct {
  // The source's id.
  uint64_t source;
  // Its threat.
  double threat;
  // Its threat as a share of the threat that it needs to take the target. The target has 1. It is
  // NaN while threat does not decide: under a taunt, a fixate or another selector.
  double share;
  // Whether it is the owner's target.
  bool is_target;
  // Whether it can be chosen. It cannot while it is hidden, allied or out of reach.
  bool is_valid;
} AggroStanding;

// A key of a blackboard. A field that its kind does not use is 0.
typedef struct {
  // The value of a number or a bool.
  double number;
  // The key's name.
  const char *name;
  // The value of a text.
  const char *text;
  // Which kind of value it holds.
  AggroKeyKind kind;
} AggroKey;

// The handle of what a game will start from.
typedef uint64_t AggroBuilder;

// An actor, or nobody.
typedef struct {
  // Its id, if there is one.
  uint64_t id;
  // 1 if there is one, else 0.
  uint64_t exists;
} AggroTarget;

// An intent, which stands from frame to frame. A field that its kind does not use is 0.
typedef struct {
  // The actor that it is aimed at.
  AggroTarget target;
  // The distance to keep, in metres.
  double distance;
  // The place where the actor spawned.
  double home[3];
  // A skill or a leaf. The text is valid until the game is finished.
  const char *name;
  // Which kind it is.
  AggroIntentKind kind;
} AggroIntent;

// Something to act on once. A field that its kind does not use is 0.
typedef struct {
  // The actor that is to act.
  uint64_t actor;
  // The actor that it is aimed at.
  AggroTarget target;
  // A skill, a leaf, an aura or a pick. The text is valid until the game is finished.
  const char *name;
  // A word such as `hit` or `taunted`, valid for as long.
  const char *reason;
  // Which kind it is.
  AggroCueKind kind;
} AggroCue;

// Bytes that the library owns.
typedef struct {
  // This points to the first byte.
  const uint8_t *data;
  // This is the number of bytes.
  uint32_t length;
} AggroBytes;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Brings in an actor of a kind from the config's `actors`. An id that is in use begins a new life.
//
// `name`, `team` and `hp` may be NULL, for those of its kind. If another actor has its name, it is
// called `Name#id`.
AggroResult aggro_spawn(AggroGame game,
                        uint64_t id,
                        const char *kind,
                        double x,
                        double y,
                        double height,
                        const char *name,
                        const char *team,
                        const double *hp);

// Spawns a pet or a totem, as `aggro_spawn` does. An enemy that it gains threat on then also lists `master`, which may be NULL.
AggroResult aggro_spawn_pet(AggroGame game,
                            uint64_t id,
                            const uint64_t *master,
                            const char *kind,
                            double x,
                            double y,
                            double height,
                            const char *name,
                            const char *team,
                            const double *hp);

// The actor is gone for good, or back in its pool. Its id and its name are free again.
AggroResult aggro_despawn(AggroGame game, uint64_t id);

// The actor died. Damage alone kills nobody.
AggroResult aggro_kill(AggroGame game, uint64_t id);

// The dead actor lives again, with full hit points and no threat.
AggroResult aggro_revive(AggroGame game, uint64_t id);

// The actor left the fight, and may join it again.
AggroResult aggro_leave(AggroGame game, uint64_t id);

// The actor is back in the fight.
AggroResult aggro_join(AggroGame game, uint64_t id);

// The actor is out of view, so its tree ticks at the far rate.
AggroResult aggro_off_screen(AggroGame game, uint64_t id);

// The actor is in view again.
AggroResult aggro_on_screen(AggroGame game, uint64_t id);

// The actor is here now. The next tick gets its latest position only.
AggroResult aggro_place(AggroGame game, uint64_t id, double x, double y, double height);

// The actor has these hit points, rounded up. 0 or less kills it.
AggroResult aggro_set_hp(AggroGame game, uint64_t id, double hp);

// The actor has these full hit points, rounded up, until it spawns again. Until this is called they
// are those of its spawn, and `aggro_set_hp` above them raises them.
AggroResult aggro_set_max_hp(AggroGame game, uint64_t id, double hp);

// The actor cannot be chosen by `owner`, or with NULL by anyone.
AggroResult aggro_hide(AggroGame game, uint64_t id, const uint64_t *owner);

// Undoes the `aggro_hide` of the same form.
AggroResult aggro_reveal(AggroGame game, uint64_t id, const uint64_t *owner);

// Writes true or false on the actor's blackboard. A condition of the game's own succeeds while the
// key of its name is true.
AggroResult aggro_set_bool(AggroGame game, uint64_t id, const char *key, bool value);

// Writes a number on the actor's blackboard.
AggroResult aggro_set_number(AggroGame game, uint64_t id, const char *key, double value);

// Writes text on the actor's blackboard.
AggroResult aggro_set_text(AggroGame game, uint64_t id, const char *key, const char *value);

// Removes a key from the actor's blackboard.
AggroResult aggro_unset(AggroGame game, uint64_t id, const char *key);

// Ends an action of the game's own with an `AGGRO_STATUS_` constant. Until then its leaf is running.
AggroResult aggro_answer(AggroGame game,
                         uint64_t id,
                         const char *leaf,
                         uint32_t status);

// Writes the owner's threat table to `rows`, highest threat first, and the number of its sources to
// `result`. No more than `capacity` rows are written. With a capacity of 0, `rows` may be NULL.
AggroResult aggro_table(AggroGame game,
                        uint64_t owner,
                        AggroStanding *rows,
                        uint32_t capacity,
                        uint32_t *result);

// The name of the node at `index` on the path from the root of the actor's tree, which is at 0, to the
// last leaf that it ticked. Past the leaf it is NULL. The text is valid until the game is finished.
AggroResult aggro_path(AggroGame game,
                       uint64_t id,
                       uint32_t index,
                       const char **result);

// The key at `index` of the actor's blackboard, from 0. Its texts are valid until this thread's next
// call of this function.
AggroResult aggro_blackboard(AggroGame game,
                             uint64_t id,
                             uint32_t index,
                             AggroKey *result);

// The sentences of `aggro why`: why the actor has its target, and why its tree is where it is. They
// are empty for an id that is not spawned, and valid until this thread's next call of this function.
AggroResult aggro_why(AggroGame game,
                      uint64_t id,
                      const char **result);

// Puts an aura of the config on the holder, or adds a stack. With NULL for `seconds`, it lasts for its
// own `duration`.
AggroResult aggro_aura(AggroGame game,
                       uint64_t caster,
                       uint64_t holder,
                       const char *aura,
                       const double *seconds);

// Takes an aura off the holder, whoever cast it. For one that just ends, the holder can be the source.
AggroResult aggro_dispel(AggroGame game,
                         uint64_t source,
                         uint64_t holder,
                         const char *aura);

// The most stacks of an aura that the actor holds as of the last tick; 0 if it has none.
AggroResult aggro_stacks(AggroGame game, uint64_t holder, const char *aura, uint32_t *result);

// Has the owner attack `target` whatever anyone's threat, in place of any earlier order. NULL ends the
// order. With NULL for `seconds`, it lasts until the target dies, leaves or is forgotten.
AggroResult aggro_order_attack(AggroGame game,
                               uint64_t owner,
                               const uint64_t *target,
                               const double *seconds);

// Asks a pick of the config. The next tick answers with `AGGRO_CUE_PICKED` cues.
AggroResult aggro_pick(AggroGame game, uint64_t asker, const char *pick);

// The message of this thread's latest failed call, valid until its next one. Never NULL.
const char *aggro_last_error(void);

// Makes an empty builder. Nothing that it is given is read until `aggro_start`.
//
// Pass `AGGRO_INTERFACE_VERSION`. An older library answers `AGGRO_BAD_VERSION`. A newer one keeps to that
// version of each struct.
AggroResult aggro_builder_new(uint32_t version,
                              AggroBuilder *builder);

// Closes a builder that is not going to be started.
AggroResult aggro_builder_discard(AggroBuilder builder);

// Adds a config in TOML or JSON. The first has the shape of a scenario, and its `actors` are the kinds
// that can be spawned. Later ones are laid over it.
AggroResult aggro_builder_config_file(AggroBuilder builder,
                                      const char *path);

// Adds the text of a config.
AggroResult aggro_builder_config_text(AggroBuilder builder, const char *text);

// Changes one value, as in `threat.switch_threshold=40`.
AggroResult aggro_builder_set(AggroBuilder builder, const char *assignment);

// Adds the trees of an XML file. Each replaces any earlier tree of its name.
AggroResult aggro_builder_tree_file(AggroBuilder builder, const char *path);

// Adds the trees of such a file's text.
AggroResult aggro_builder_tree_text(AggroBuilder builder, const char *xml);

// Records to a file, which is created or replaced. No other running game may have it.
AggroResult aggro_builder_record(AggroBuilder builder, const char *path);

// Records to the first of `fight.aggro`, `fight-2.aggro` and so on that does not exist, so that several
// clients on one machine can use one path. `aggro_recording_path` tells which was taken.
AggroResult aggro_builder_record_numbered(AggroBuilder builder,
                                          const char *path);

// Keeps the last seconds of the fight in memory, and touches no disk until `aggro_dump`.
AggroResult aggro_builder_record_last(AggroBuilder builder, double seconds);

// Starts from the bytes of `aggro_save`, in place of an empty fight. They are copied. A save has its
// own config; if the builder has one as well, the game is tuned to it.
AggroResult aggro_builder_restore(AggroBuilder builder,
                                  const uint8_t *save,
                                  uint32_t length);

// Puts a note in the recording's header, such as the level or the build.
AggroResult aggro_builder_tag(AggroBuilder builder, const char *key, const char *value);

// Caps the recording's size. When it would pass that, its older half is dropped.
AggroResult aggro_builder_max_size(AggroBuilder builder, uint64_t bytes);

// The longest that a tick waits to be written, and so the most that a crash loses: by default 0.25 s.
AggroResult aggro_builder_flush_interval(AggroBuilder builder,
                                         double seconds);

// Has each flush wait for the disk, so that a power cut loses no more than a crash.
AggroResult aggro_builder_sync(AggroBuilder builder);

// The most time that one frame counts for: by default 0.25 s, and never less than a tick.
AggroResult aggro_builder_max_catch_up(AggroBuilder builder, double seconds);

// Damage was dealt. It brings threat and a flinch; hit points change only by `aggro_set_hp`.
//
// A `source` that is NULL or not spawned is nobody. `threat_factor` is normally 1. `label` may be NULL.
AggroResult aggro_damage(AggroGame game,
                         const uint64_t *source,
                         uint64_t target,
                         double amount,
                         double threat_factor,
                         const char *label);

// Hit points were really restored. The parameters are those of `aggro_damage`.
AggroResult aggro_heal(AggroGame game,
                       const uint64_t *source,
                       uint64_t target,
                       double amount,
                       double threat_factor,
                       const char *label);

// A stun or the like landed, and holds the target for so long.
AggroResult aggro_control(AggroGame game, uint64_t source, uint64_t target, double seconds);

// A taunt landed. With NULL for `seconds`, it lasts for the target's `taunt_duration`.
AggroResult aggro_taunt(AggroGame game, uint64_t source, uint64_t target, const double *seconds);

// Moves a share, from 0 to 1, of the source's threat to an ally, on every table.
AggroResult aggro_transfer(AggroGame game, uint64_t source, uint64_t ally, double share);

// Changes the source's threat on the owner's table for so many seconds, or with NULL for good.
// The amount may be negative, and no factor applies.
AggroResult aggro_add_threat(AggroGame game,
                             uint64_t source,
                             uint64_t owner,
                             double amount,
                             const double *seconds);

// Multiplies the source's regular threat on the owner's table.
AggroResult aggro_scale_threat(AggroGame game, uint64_t source, uint64_t owner, double factor);

// Empties the owner's table.
AggroResult aggro_wipe(AggroGame game, uint64_t owner);

// The actor began a cast of the game's own, such as a player's, which lands after so many seconds.
// Trees can see it. It needs no skill in the config, and gives no cues. `target` may be NULL.
AggroResult aggro_begin_cast(AggroGame game,
                             uint64_t caster,
                             const char *skill,
                             const uint64_t *target,
                             double seconds);

// The actor's cast was interrupted, whether the game or its tree began it.
AggroResult aggro_stop_cast(AggroGame game, uint64_t caster);

// The actor's skill is ready again, or with NULL all of its skills are.
AggroResult aggro_reset_cooldown(AggroGame game, uint64_t id, const char *skill);

// Pauses, resumes or ends the fight, with an `AGGRO_FLOW_` constant.
AggroResult aggro_set_flow(AggroGame game, uint32_t flow);

// Puts a note on the timeline.
AggroResult aggro_mark(AggroGame game, const char *label);

// Reads the config and starts a game. The builder is closed, whether or not that succeeds.
// After a failure, `game` is 0.
AggroResult aggro_start(AggroBuilder builder, AggroGame *game);

// What is probably a mistake in the config or the trees; empty if nothing is.
// The text is valid until the game is finished.
AggroResult aggro_warnings(AggroGame game, const char **result);

// The file that the game records to, or NULL. The text is valid until the game is finished.
AggroResult aggro_recording_path(AggroGame game, const char **result);

// What the actor is called in the recording, or NULL if it is not spawned. The text is valid until
// this thread's next call of this function.
AggroResult aggro_name(AggroGame game, uint64_t id, const char **result);

// Lets a frame's time pass, and runs the ticks that fall in it. Cues that were not read are dropped.
//
// `AGGRO_RECORDING_FAILED` comes once. The frame has run all the same.
AggroResult aggro_advance(AggroGame game,
                          double seconds);

// Returns once every tick so far is in the recording. Call it when the app is paused.
AggroResult aggro_flush(AggroGame game);

// Reads the configs and trees of a builder, and puts them in place of the game's from the next tick.
// The fight goes on, and the change is recorded. After a failure the old config stays in force.
//
// The builder's other steps are not used. It is closed, whether or not this succeeds.
AggroResult aggro_tune(AggroGame game,
                       AggroBuilder builder);

// Starts to write the seconds that `aggro_builder_record_last` keeps to a file, which is created or
// replaced. It returns at once, and another thread does the writing.
AggroResult aggro_dump(AggroGame game, const char *path);

// Whether a dump is still being written.
AggroResult aggro_is_dumping(AggroGame game, bool *result);

// Returns once every dump is on disk, or with the failure of the first that failed.
AggroResult aggro_wait_for_dump(AggroGame game);

// Closes the recording and the game. The handle is closed, whether or not that succeeds.
AggroResult aggro_finish(AggroGame game);

// Whom `owner` attacks. Nobody, from the moment that its target is reported dead or gone.
AggroResult aggro_target(AggroGame game, uint64_t owner, AggroTarget *result);

// The threat of `source` on the table of `owner` as of the last tick; 0 if it is not there.
AggroResult aggro_threat(AggroGame game, uint64_t owner, uint64_t source, double *result);

// The actor's intent at `index`, from 0; past the last, idle. Only a `Parallel` gives several.
AggroResult aggro_intent(AggroGame game, uint64_t id, uint32_t index, AggroIntent *result);

// An attribute of the actor's running leaf of this name, or NULL. The text is valid until the
// game is finished.
AggroResult aggro_port(AggroGame game,
                       uint64_t id,
                       const char *leaf,
                       const char *port,
                       const char **result);

// The next cue of the last frame, from all the ticks that it ran, in order.
AggroResult aggro_next_cue(AggroGame game, AggroCue *result);

// Gives the whole game as bytes, with a version and a checksum. They are valid until this thread's next
// call of this function.
AggroResult aggro_save(AggroGame game,
                       AggroBytes *result);

// Makes the game what it was at an `aggro_save`. After a failure it is unchanged.
//
// The recording keeps what finally happened. If it holds the moment of the save, the ticks after that
// are taken out. If not, it is emptied, and starts again from the save.
AggroResult aggro_restore(AggroGame game,
                          const uint8_t *save,
                          uint32_t length);

// A hash of the fight after its last tick. Two peers that have run the same ticks on the same facts
// have the same hash, on any machine.
AggroResult aggro_state_hash(AggroGame game, uint64_t *result);

// How many ticks have run. Compare the hashes of two peers at the same count.
AggroResult aggro_tick_count(AggroGame game, uint64_t *result);

// Re-executes a recording's commands, and compares every event and every tick's state.
//
// After `AGGRO_DIFFERENT` or `AGGRO_CANNOT_TELL`, `aggro_last_error` has the report.
AggroResult aggro_replay(const char *path);

// Compares two recordings, such as yesterday's and today's. The results are those of `aggro_replay`.
AggroResult aggro_diff(const char *expected,
                       const char *found);

// Compares a part of two recordings. The results are those of `aggro_replay`.
//
// `only` has kinds of event and `actors` has names, one on each line; NULL keeps all. Numbers may
// differ by `tolerance`.
AggroResult aggro_assert_equivalent(const char *expected,
                                    const char *found,
                                    const char *only,
                                    const char *actors,
                                    double tolerance);

// Compares a fight with its golden recording, as `aggro_assert_equivalent` does.
//
// If they differ, or there is no golden yet, the fight is saved beside it as `NAME.new.aggro`. With the
// environment variable `AGGRO_ACCEPT=1`, and no `CI`, it becomes the golden instead.
AggroResult aggro_assert_golden(const char *path,
                                const char *golden,
                                const char *only,
                                const char *actors,
                                double tolerance);

// Checks the `expect` entries of the file `expectations` against a fight, or with NULL a scenario's own.
// One that fails gives `AGGRO_DIFFERENT`.
AggroResult aggro_assert_expectations(const char *path,
                                      const char *expectations);

// Looks for faults as `aggro check` does. A finding gives `AGGRO_DIFFERENT`.
//
// Each line of `allow` is a `CODE` or a `CODE:ACTOR` to leave out, and each line of `limits` is a
// `KEY=VALUE`. Either may be NULL.
AggroResult aggro_assert_no_findings(const char *path, const char *allow, const char *limits);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AGGRO_H */
