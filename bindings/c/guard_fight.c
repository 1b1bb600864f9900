// A game loop that lets aggro decide for a guard, and records the fight.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "aggro.h"

enum { GUARD, TANK, MAGE };

static const char CONFIG[] =
    "actors = [{ name = 'Guard', team = 'keep', hp = 900, tree = 'guard' }, { name = 'Player', team = 'party' }]";
static double x[] = {0, 6, -3}, y[] = {0, 0, 8}, hp[] = {900, 200, 25};

static void check(AggroResult result) {
    if (result == AGGRO_OK) return;
    fprintf(stderr, "error: %s\n", aggro_last_error());
    exit(EXIT_FAILURE);
}

static void wound(AggroGame game, uint64_t source, uint64_t target, double amount, const char *label) {
    check(aggro_damage(game, &source, target, amount, 1, label));
    check(aggro_set_hp(game, target, hp[target] -= amount));
}

int main(int argc, char **argv) {
    AggroBuilder builder;
    AggroGame game;
    check(aggro_builder_new(AGGRO_INTERFACE_VERSION, &builder));
    check(aggro_builder_config_text(builder, CONFIG));
    check(aggro_builder_record(builder, argc > 1 ? argv[1] : "fight.aggro"));
    check(aggro_start(builder, &game));
    check(aggro_spawn(game, GUARD, "Guard", x[GUARD], y[GUARD], 0, NULL, NULL, NULL));
    check(aggro_spawn(game, TANK, "Player", x[TANK], y[TANK], 0, "Tank", NULL, &hp[TANK]));
    check(aggro_spawn(game, MAGE, "Player", x[MAGE], y[MAGE], 0.5, "法师", NULL, &hp[MAGE]));

    const double frame_times[] = {0.016, 0.021, 0.013};
    for (int frame = 0; frame < 1200; frame++) {
        // Say what happened.
        double seconds = frame_times[frame % 3];
        if ((frame + 1) % 60 == 0 && hp[TANK] > 0) wound(game, TANK, GUARD, 20, "Sword");
        if ((frame + 1) % 150 == 0 && hp[MAGE] > 0) wound(game, MAGE, GUARD, 82.5, "Fireball");
        if (frame == 400) check(aggro_taunt(game, TANK, GUARD, NULL));

        check(aggro_advance(game, seconds));

        // Do what the guard wants.
        AggroIntent intent;
        check(aggro_intent(game, GUARD, 0, &intent));
        if (intent.kind == AGGRO_INTENT_CHASE) {
            double dx = x[intent.target.id] - x[GUARD], dy = y[intent.target.id] - y[GUARD];
            double stride = 3 * seconds / sqrt(dx * dx + dy * dy);
            check(aggro_place(game, GUARD, x[GUARD] += dx * stride, y[GUARD] += dy * stride, 0));
        }
        AggroCue cue;
        while (check(aggro_next_cue(game, &cue)), cue.kind != AGGRO_CUE_NONE) {
            if (cue.kind == AGGRO_CUE_CAST_LANDED && cue.target.exists) wound(game, cue.actor, cue.target.id, 10, NULL);
        }
    }
    check(aggro_finish(game));
}
