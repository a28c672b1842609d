//! The abstract domain: sets of producers, each of which describes some standard values, and the
//! state that holds them.

mod activations;
mod cells;
mod contexts;
mod fields;
mod inputs;
pub mod kinds;
mod marks;
mod memos;
mod pools;
mod producers;
mod queues;
pub mod ropes;
mod sets;
mod spines;
mod state;
pub mod store;

pub use activations::{Activation, ActivationId, Body, Call};
pub use cells::{Event, Snapshot, Snapshots, Use};
pub use contexts::{CallString, Cases, Context, ContextId, Contexts, Position, Site};
pub use pools::Pools;
pub use producers::{CellId, Class, Leaf, Lineage, Object, Producer, ProducerId};
pub use queues::{Queue, Queues};
pub use sets::{Set, Values};
pub use state::{Flag, Name, State, Widening};
