//! A game loop that lets aggro decide for a guard, and records the fight.

use aggro_recorder::game::{CueKind, Game, GameError, Hit, Intent, Spawn};

const CONFIG: &str = r#"actors = [
    { name = "Guard", team = "keep", hp = 900, tree = "guard" },
    { name = "Player", team = "party" },
]"#;
const GUARD: u64 = 0;
const TANK: u64 = 1;
const MAGE: u64 = 2;

fn main() -> Result<(), GameError> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "fight.aggro".into());
    let mut game = Game::builder().config_text(CONFIG).record(path).start()?;
    let mut at = [[0.0, 0.0, 0.0], [6.0, 0.0, 0.0], [-3.0, 8.0, 0.5_f64]];
    let mut hp = [900.0, 200.0, 25.0];
    game.spawn(GUARD, "Guard", at[0])?;
    game.spawn(TANK, Spawn::new("Player").name("Tank").hp(hp[1]), at[1])?;
    game.spawn(MAGE, Spawn::new("Player").name("法师").hp(hp[2]), at[2])?;

    for frame in 0..1200 {
        // Say what happened.
        let seconds = [0.016, 0.021, 0.013][frame % 3];
        for (player, every, damage, label) in [(TANK, 60, 20.0, "Sword"), (MAGE, 150, 82.5, "Fireball")] {
            if (frame + 1) % every == 0 && hp[player as usize] > 0.0 {
                hp[0] -= damage;
                game.damage(player, GUARD, Hit::new(damage).label(label))?;
                game.set_hp(GUARD, hp[0])?;
            }
        }
        if frame == 400 {
            game.taunt(TANK, GUARD, None)?;
        }

        game.advance(seconds)?;

        // Do what the guard wants.
        if let Intent::Chase { target } = game.intent(GUARD) {
            let [x, y] = [0, 1].map(|axis| at[target as usize][axis] - at[0][axis]);
            let stride = 3.0 * seconds / (x * x + y * y).sqrt();
            at[0] = [at[0][0] + x * stride, at[0][1] + y * stride, 0.0];
            game.place(GUARD, at[0])?;
        }
        while let Some(cue) = game.next_cue() {
            if let CueKind::CastLanded { target: Some(target), .. } = cue.kind {
                hp[target as usize] -= 10.0;
                game.damage(cue.actor, target, 10)?;
                game.set_hp(target, hp[target as usize])?;
            }
        }
    }
    game.finish()
}
