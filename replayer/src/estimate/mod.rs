//! A trace under our rules.
