//! Traces from games with their own AI.
