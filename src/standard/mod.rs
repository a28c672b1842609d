//! The standard interpretation: concrete values, the heap and the primitives. Knows no grammars.
