//! The traced heap. `README.md`, beside this file, has the method and its measurements.
//!
//! Objects never move. A bitmap says which cells are old, and the nursery is whatever lies in the
//! holes between them, so allocation bumps an index and nothing is ever swept cell by cell.
//! Allocation never collects: it only notes that a collection [is due](Heap::is_due).

mod bitmap;
mod collector;
mod layout;
mod objects;
mod pacer;
mod sweeper;
#[cfg(test)]
mod tests;
mod text;
mod tracer;

pub use collector::Roots;
pub use layout::Segment;
pub use objects::View;
pub use text::Text;

use super::fault::{Limit, Outcome};
use super::value::Value;
use super::{Options, Statistics};
use crate::syntax::Symbol;
use layout::{Blob, Cell, Header, Shape};
use pacer::Pacer;
use sweeper::Sweeper;
use tracer::Tracer;

const CELL_BYTES: usize = size_of::<Cell>();

/// The most cells that are handed to the allocator at once.
const LONGEST_RUN: usize = 256;

/// What the interner spends on a symbol besides its name.
const SYMBOL_BYTES: usize = 48;

pub struct Heap {
    cells: Vec<Cell>,
    /// The free cells that are being filled.
    next: usize,
    end: usize,
    /// Where filling began after the last collection.
    nursery_start: usize,

    blobs: Vec<Blob>,
    free_blobs: Vec<usize>,
    /// The cells that stand for blobs.
    young_blobs: Vec<usize>,
    old_blobs: Vec<usize>,
    sweeper: Sweeper,

    /// Its marks stay set, and say which cells are old.
    old: Tracer,
    /// The major collection that is under way.
    live: Tracer,
    /// The fields of old objects that may hold young ones.
    remembered: Vec<(Value, usize)>,

    /// The cells up to `end` are included.
    young_bytes: usize,
    old_bytes: usize,
    /// Symbols are never freed.
    symbol_bytes: usize,
    newest_symbol: u32,
    max_bytes: usize,
    is_due: bool,
    pacer: Pacer,
    statistics: Statistics,
}

impl Heap {
    /// Takes no memory until it is used.
    pub fn new(options: Options) -> Self {
        Self {
            cells: Vec::new(),
            next: 0,
            end: 0,
            nursery_start: 0,
            blobs: Vec::new(),
            free_blobs: Vec::new(),
            young_blobs: Vec::new(),
            old_blobs: Vec::new(),
            sweeper: Sweeper::new(options.max_heap),
            old: Tracer::default(),
            live: Tracer::default(),
            remembered: Vec::new(),
            young_bytes: 0,
            old_bytes: 0,
            symbol_bytes: 0,
            newest_symbol: 0,
            max_bytes: options.max_heap,
            is_due: false,
            pacer: Pacer::new(options),
            statistics: Statistics::default(),
        }
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.is_due
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            allocated: self.statistics.allocated + self.nursery_bytes() as u64,
            peak: self.statistics.peak.max(self.bytes() as u64),
            measured_overhead: self.pacer.measured_overhead(),
            ..self.statistics
        }
    }

    /// Asks before allocating `count` things of `size` bytes, where the program chooses how many.
    ///
    /// What is in use may be garbage, and nothing can be collected here. So a request that fits
    /// on its own may overdraw the limit, up to double, until the next call finds out.
    pub fn reserve(&self, count: usize, size: usize) -> Outcome<()> {
        let bytes = count.saturating_mul(size);
        let fits = bytes <= self.max_bytes && self.bytes() / 2 + bytes / 2 <= self.max_bytes;
        // The limit may be more than the system has, and a failed allocation would abort.
        let is_granted = || bytes < 1 << 26 || Vec::<u8>::new().try_reserve_exact(bytes).is_ok();
        if fits && is_granted() { Ok(()) } else { Err(Limit::Heap.into()) }
    }

    pub fn intern(&mut self, name: &str) -> Value {
        let symbol = Symbol::new(name);
        if symbol.number() > self.newest_symbol {
            self.newest_symbol = symbol.number();
            self.symbol_bytes += SYMBOL_BYTES + name.len();
        }
        symbol.into()
    }

    fn bytes(&self) -> usize {
        self.nursery_bytes() + self.old_bytes + self.symbol_bytes
    }

    fn nursery_bytes(&self) -> usize {
        self.young_bytes - (self.end - self.next) * CELL_BYTES
    }

    #[inline]
    fn charge(&mut self, bytes: usize) {
        self.young_bytes += bytes;
        self.is_due = self.young_bytes > self.pacer.nursery();
    }

    #[inline(always)]
    fn allocate(&mut self, cells: usize) -> usize {
        if self.next + cells > self.end {
            self.find_hole(cells);
        }
        self.next += cells;
        self.next - cells
    }

    #[inline(never)]
    fn find_hole(&mut self, cells: usize) {
        self.young_bytes = self.nursery_bytes();
        let longest = cells.max(LONGEST_RUN.min(self.pacer.nursery() / CELL_BYTES / 4));
        self.end = self.next;
        loop {
            self.next = self.old.marks.next_clear(self.end);
            self.end = self.old.marks.next_set(self.next, self.next + longest);
            if self.end - self.next >= cells {
                break;
            }
        }
        if self.end > self.cells.len() {
            self.grow();
        }
        self.charge((self.end - self.next) * CELL_BYTES);
    }

    fn grow(&mut self) {
        self.sweeper.sweep((self.end - self.cells.len()) * CELL_BYTES);
        // Doubling a large heap would ask for far more address space than the limit.
        if self.end > self.cells.capacity() {
            let spare = self.cells.len().min(1 << 22);
            self.cells.reserve_exact(self.end - self.cells.len() + spare);
        }
        self.cells.resize(self.end, [Value::ABSENT; 2]);
        self.old.marks.cover(self.end);
        self.live.marks.cover(self.end);
    }

    #[inline(always)]
    fn allocate_object(&mut self, shape: Shape, detail: u32, fields: &[Value]) -> usize {
        let header = Header::new(shape, fields.len(), detail);
        let cell = self.allocate(header.cells());
        let words = &mut self.cells.as_flattened_mut()[2 * cell..][..=fields.len()];
        words[0] = header.0;
        // Most objects have few fields, and a copy of a known length needs no call.
        match fields.len() {
            1 => words[1..2].copy_from_slice(&fields[..1]),
            2 => words[1..3].copy_from_slice(&fields[..2]),
            3 => words[1..4].copy_from_slice(&fields[..3]),
            _ => words[1..].copy_from_slice(fields),
        }
        cell
    }

    /// An object that has one word which is not a value.
    fn allocate_raw(&mut self, shape: Shape, word: u64) -> Value {
        let cell = self.allocate(1);
        self.cells[cell] = [Header::new(shape, 0, 0).0, Value(word)];
        Value::object(cell)
    }

    fn allocate_blob(&mut self, blob: Blob) -> Value {
        self.charge(blob.bytes());
        self.sweeper.sweep(blob.bytes());
        let index = self.free_blobs.pop().unwrap_or_else(|| {
            self.blobs.push(Blob::Free);
            self.blobs.len() - 1
        });
        self.blobs[index] = blob;
        let handle = self.allocate_raw(Shape::Blob, index as u64);
        self.young_blobs.push(handle.cell());
        handle
    }

    /// Changes a field of a pair, a vector, a record or a box. This is the write barrier.
    pub fn store(&mut self, object: Value, index: usize, value: Value) {
        let previous = std::mem::replace(self.field_mut(object, index, value.is_handle()), value);
        if !self.old.marks.get(object.cell()) {
            return;
        }
        if self.is_young(previous) {
            // The field is remembered already.
            return;
        }
        // The major collection must still find all that was live when it began.
        self.live.visit(previous);
        if self.is_young(value) {
            self.remembered.push((object, index));
            self.charge(size_of::<(Value, usize)>());
        }
    }

    #[inline]
    fn is_young(&self, value: Value) -> bool {
        value.is_handle() && !self.old.marks.get(value.cell())
    }

    #[inline]
    fn field_mut(&mut self, object: Value, index: usize, takes_handle: bool) -> &mut Value {
        let cell = object.cell();
        if object.is_pair() {
            return &mut self.cells[cell][index];
        }
        let [header, word] = self.cells[cell];
        if Header(header).is(Shape::Blob)
            && let Blob::Vector { items, has_handles } = &mut self.blobs[word.0 as usize]
        {
            *has_handles |= takes_handle;
            return &mut items[index];
        }
        &mut self.cells.as_flattened_mut()[2 * cell + 1 + index]
    }
}
