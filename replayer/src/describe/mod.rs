//! Events and states, as JSON and text.
