//! The rules of combat.
