//! Abstract values: sets of producers, each of which describes some standard values.

pub mod kinds;
mod producers;
mod sets;

pub use producers::{CellId, Class, Leaf, Lineage, Object, Producer, ProducerId};
pub use sets::{Set, Values};
