//! The grammar interpretation.
