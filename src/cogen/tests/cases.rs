//! Faults that the hunt has found, each made small.
