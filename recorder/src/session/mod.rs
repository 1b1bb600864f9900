//! A fight and its recording.
