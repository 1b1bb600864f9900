//! Explanations, findings and figures.
