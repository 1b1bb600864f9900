//! Scenario, config and tree files.
