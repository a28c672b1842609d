//! Binding times: what is known of a value at specialization time, and why nothing is.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::VariantId;
use super::remedies::Loss;
use crate::cogen::source::{Callable, Made, TermId};
use crate::ir::Structure;
use crate::support::id;
use crate::syntax::Span;

id!(ObjectId);
id!(CauseId);

/// A binding time: the set of values that a term may have while specializing. The default is the
/// empty set, which is the value of what never returns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// If there is a cause, the value may be code. If it has data or objects too, it is *mixed*.
    pub dynamic: Option<CauseId>,
    /// Whether it may be a datum that the program did not build from parts.
    pub data: bool,
    /// Whether that datum may be an object, such as a pair or a string.
    pub compound: bool,
    /// Whether it may be the unspecified value, which cannot be quoted.
    pub unspecified: bool,
    /// Whether it may be a number or a name that was computed, of which there is no end.
    pub counted: bool,
    /// In order.
    pub objects: SmallVec<[ObjectId; 2]>,
}

impl Value {
    pub fn atom() -> Self {
        Self { data: true, ..Self::default() }
    }

    pub fn data() -> Self {
        Self { compound: true, ..Self::atom() }
    }

    pub fn code(cause: CauseId) -> Self {
        Self { dynamic: Some(cause), ..Self::default() }
    }

    pub fn object(object: ObjectId) -> Self {
        Self { objects: [object].into_iter().collect(), ..Self::default() }
    }

    pub fn is_dynamic(&self) -> bool {
        self.dynamic.is_some()
    }

    pub fn may_be_object(&self) -> bool {
        self.is_dynamic() || self.compound || !self.objects.is_empty()
    }

    pub fn is_never(&self) -> bool {
        !self.is_dynamic() && !self.data && self.objects.is_empty()
    }

    /// Whether the extension represents it by code. What never returns is code that fails.
    pub fn is_code(&self) -> bool {
        self.is_dynamic() && !self.is_mixed() || self.is_never()
    }

    pub fn is_mixed(&self) -> bool {
        self.is_dynamic() && (self.data || !self.objects.is_empty())
    }

    /// Adds the static members of another value.
    pub fn include(&mut self, other: &Self) {
        self.data |= other.data;
        self.compound |= other.compound;
        self.unspecified |= other.unspecified;
        self.counted |= other.counted;
        for object in &other.objects {
            if let Err(index) = self.objects.binary_search(object) {
                self.objects.insert(index, *object);
            }
        }
    }
}

/// A term in a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub variant: VariantId,
    pub term: TermId,
}

/// All that one site builds at specialization time.
pub struct Object {
    pub site: Site,
    pub shape: Shape,
    pub fields: Vec<Value>,
    /// Whether its site may run more than once for each time that it runs while specializing.
    pub is_repeated: bool,
    /// For each field.
    pub kinds: Vec<Field>,
}

impl Object {
    pub fn has_slot(&self) -> bool {
        (0..self.kinds.len()).any(|index| self.has_slot_at(index))
    }

    pub fn has_slot_at(&self, index: usize) -> bool {
        matches!(self.kinds[index], Field::Slot(_))
    }
}

/// How the extension holds a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Plain,
    /// So that it can be cut.
    Link,
    /// So that it can be changed.
    Slot(CauseId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Pair,
    Structure(Structure),
    Closure(Callable),
    /// What a library procedure builds. Its one field is all that is inside it.
    Blob,
}

impl Shape {
    pub fn of(kind: Made) -> Self {
        if let Made::Records(record) = kind { Self::Structure(record) } else { Self::Pair }
    }

    pub fn is_closure(self) -> bool {
        matches!(self, Self::Closure(_))
    }

    /// A `defconstr` value is a list.
    pub fn may_be_pair(self) -> bool {
        matches!(
            self,
            Self::Pair | Self::Blob | Self::Structure(Structure { is_record: false, .. })
        )
    }
}

/// What can be found in a static value, at any depth.
#[derive(Default)]
pub struct Contents {
    pub objects: Vec<ObjectId>,
    /// Present if it has code or a slot, neither of which a library procedure can look at.
    pub code: Option<CauseId>,
    /// Whether it has a closure, a record, a link or a slot, which the extension holds in its own way.
    pub structures: bool,
    pub has_slots: bool,
    pub counted: bool,
    pub compound: bool,
    pub unspecified: bool,
}

impl Contents {
    pub fn of(value: &Value, objects: &[Object]) -> Self {
        let Value { unspecified, compound, counted, .. } = *value;
        let mut contents = Self { unspecified, compound, counted, ..Self::default() };
        let mut seen: FxHashSet<_> = value.objects.iter().copied().collect();
        let mut pending = value.objects.to_vec();
        while let Some(id) = pending.pop() {
            contents.objects.push(id);
            let object = &objects[id.index()];
            contents.structures |= matches!(
                object.shape,
                Shape::Closure(_) | Shape::Structure(Structure { is_record: true, .. })
            );
            for &kind in &object.kinds {
                contents.structures |= kind != Field::Plain;
                if let Field::Slot(cause) = kind {
                    (contents.has_slots, contents.code) = (true, contents.code.or(Some(cause)));
                }
            }
            for field in &object.fields {
                contents.code = contents.code.or(field.dynamic);
                contents.unspecified |= field.unspecified;
                contents.compound |= field.compound;
                contents.counted |= field.counted;
                pending.extend(field.objects.iter().filter(|&&inner| seen.insert(inner)));
            }
        }
        contents
    }

    /// Whether it is in the extension just what it is in the source.
    pub fn is_plain(&self) -> bool {
        self.code.is_none() && !self.structures
    }
}

/// A step in the explanation of why something is dynamic.
#[derive(Clone, Debug)]
pub struct Cause {
    pub span: Span,
    pub text: String,
    pub because: Option<CauseId>,
    pub loss: Option<Loss>,
    /// The residual operation that it is about, if any.
    pub operation: Option<Site>,
}
