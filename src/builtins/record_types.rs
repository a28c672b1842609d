//! The record types that programs define.
//!
//! A record carries a *tag*, which is a symbol. Types are interned as symbols are, so the tag alone
//! says what its type inherits from, and is the type's descriptor in the running program. The
//! library's own tags, such as `values`, are not interned here.

use std::hash::BuildHasher;
use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::syntax::{Symbol, clipped};

#[derive(Clone, Debug)]
pub struct RecordType {
    pub name: Symbol,
    /// What tells it from other types with this name and these fields.
    pub uid: Symbol,
    pub parent: Option<Interned>,
    /// Its own, which come after its parent's.
    pub fields: Vec<Field>,
    pub traits: Traits,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Symbol,
    pub is_mutable: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// Whether `equal?` compares its records by their fields.
    pub is_transparent: bool,
    /// Whether no type may inherit from it.
    pub is_sealed: bool,
    /// Whether R6RS's `record?` denies its records.
    pub is_opaque: bool,
    /// Whether each call of the procedure that declares it gives a new type.
    pub is_local: bool,
}

/// A type with its tag.
#[derive(Clone, Copy, Debug)]
pub struct Interned {
    pub tag: Symbol,
    /// How many fields it has, with those that it inherits.
    pub size: usize,
    pub own: &'static RecordType,
}

static TYPES: LazyLock<RwLock<FxHashMap<Symbol, Interned>>> = LazyLock::new(RwLock::default);

impl RecordType {
    /// Types that are described alike get the same tag.
    pub fn intern(mut self) -> Interned {
        if let Some(parent) = self.parent.map(|parent| parent.own.traits) {
            self.traits.is_transparent &= parent.is_transparent;
            self.traits.is_opaque |= parent.is_opaque;
            self.traits.is_local |= parent.is_local;
        }
        let Self { name, uid, parent, fields, traits } = &self;
        let text = format!("{:?}", (name, uid, parent.map(|it| it.tag), fields, traits));
        let digest = FxBuildHasher.hash_one(text);
        let tag = Symbol::new(&format!("{} {digest:x}", clipped(name.as_str())));
        let size = self.inherited() + fields.len();
        let mut types = TYPES.write().unwrap_or_else(PoisonError::into_inner);
        *types.entry(tag).or_insert_with(|| Interned { tag, size, own: Box::leak(Box::new(self)) })
    }

    /// The index of its first own field.
    pub fn inherited(&self) -> usize {
        self.parent.map_or(0, |parent| parent.size)
    }
}

impl Interned {
    pub fn of(tag: Symbol) -> Option<Self> {
        TYPES.read().unwrap_or_else(PoisonError::into_inner).get(&tag).copied()
    }

    /// This type, its parent, and so on.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |child| child.own.parent)
    }
}

/// Whether a record with the tag `own` is of the type `wanted`.
pub fn is_a(own: Symbol, wanted: Symbol) -> bool {
    own == wanted || Interned::of(own).is_some_and(|own| own.lineage().any(|it| it.tag == wanted))
}

/// Whether `equal?` looks inside records with this tag. The library ends such tags with `=`.
pub fn is_transparent(tag: Symbol) -> bool {
    Interned::of(tag).map_or_else(|| tag.as_str().ends_with('='), |it| it.own.traits.is_transparent)
}

/// What a tag's type is called, without the brackets of `<point>`.
pub fn type_name(tag: Symbol) -> &'static str {
    let Some(interned) = Interned::of(tag) else { return tag.as_str().trim_end_matches('=') };
    let name = interned.own.name.as_str();
    name.strip_prefix('<').and_then(|name| name.strip_suffix('>')).unwrap_or(name)
}
