//! The abstract domain: sets of producers, each of which describes some standard values.

mod inputs;
pub mod kinds;
mod producers;
mod sets;
pub mod store;

pub use producers::{CellId, Class, Leaf, Lineage, Object, Producer, ProducerId};
pub use sets::{Set, Values};
