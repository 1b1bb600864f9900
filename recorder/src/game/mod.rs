//! A fight that a game drives.
