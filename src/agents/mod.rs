//! The research graph.
