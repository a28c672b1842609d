//! Marking, which minor and major collections share.

use super::CELL_BYTES;
use super::bitmap::Bitmap;
use super::layout::{Blob, Cell, Header, Shape};
use crate::standard::value::Value;

#[derive(Default)]
pub struct Tracer {
    pub marks: Bitmap,
    /// Objects whose first cell is marked, and whose fields are still to be visited.
    pub gray: Vec<Value>,
}

impl Tracer {
    #[inline(always)]
    pub fn visit(&mut self, value: Value) {
        if value.is_handle() && self.marks.set(value.cell()) {
            self.gray.push(value);
        }
    }

    #[inline]
    pub fn visit_all(&mut self, values: &[Value]) {
        for &value in values {
            self.visit(value);
        }
    }

    /// Marks until nothing is gray or `budget` bytes are marked, and says how many were. It tells
    /// `on_cell` of each cell that it marks.
    #[inline]
    pub fn trace(
        &mut self,
        cells: &[Cell],
        blobs: &[Blob],
        budget: usize,
        mut on_cell: impl FnMut(usize),
    ) -> usize {
        let mut bytes = 0;
        while bytes < budget
            && let Some(object) = self.gray.pop()
        {
            let mut cell = object.cell();
            let [mut first, mut second] = cells[cell];
            on_cell(cell);
            bytes += CELL_BYTES;
            if object.is_pair() {
                // A run of atoms is walked without the gray stack.
                while !first.is_handle()
                    && second.is_pair()
                    && bytes < budget
                    && self.marks.set(second.cell())
                {
                    cell = second.cell();
                    [first, second] = cells[cell];
                    on_cell(cell);
                    bytes += CELL_BYTES;
                }
                // The element is taken first, so that a long list does not pile up its elements.
                self.visit(second);
                self.visit(first);
                continue;
            }
            let header = Header(first);
            for later in cell + 1..cell + header.cells() {
                self.marks.set(later);
                on_cell(later);
                bytes += CELL_BYTES;
            }
            self.visit_all(&cells.as_flattened()[2 * cell + 1..][..header.length()]);
            if header.is(Shape::Blob) {
                let blob = &blobs[second.0 as usize];
                bytes += blob.bytes();
                match blob {
                    Blob::Vector { items, has_handles: true } => self.visit_all(items),
                    Blob::Continuation(segment) => {
                        self.visit(segment.below);
                        self.visit_all(&segment.values);
                    }
                    _ => {}
                }
            }
        }
        bytes
    }
}
