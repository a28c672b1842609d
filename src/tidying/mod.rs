//! The grammar of an extension that ends by calling `tidy-residual`. Knows nothing of the analysis.
//!
//! That procedure (`builtins/library/tidying`) rewrites a whole program, and analysing it would
//! merge all that the grammar tells apart. So the analysis takes its result to be any datum, unless
//! the call is the entry's last step. Then it gives the grammar of the *raw* programs that are
//! passed in, and [`closure`] adds all that tidying can make of them.
//!
//! | File | Job |
//! |---|---|
//! | `raw` | Reads the raw grammar's alternatives as forms of a residual program |
//! | `closure`, `program` | Add what tidying makes of expressions, and of top-level forms |
//! | `views` | Holds the new grammar's rules |

mod closure;
mod program;
mod raw;
mod views;

use rustc_hash::FxHashSet;

use crate::builtins::library::TIDY_RESIDUAL;
use crate::builtins::primitives::Primitive;
use crate::ir::{ExpressionId, ExpressionKind, GlobalId, Origin, Program};
use crate::syntax::{Datum, Symbol};

/// The operators that `tidy-residual` takes to be safe without being told.
const ALWAYS_SAFE: [&str; 4] = ["cons", "eq?", "list", "vector"];

pub struct Tidying {
    /// The operators that cannot fail. If the result of one is unused, its operands become statements.
    safe: FxHashSet<Symbol>,
}

impl Tidying {
    /// If tidying is the entry's last step and is done nowhere else, this changes the program so that
    /// the analysis sees the raw result. Runs do as before.
    pub fn expose(program: &mut Program, entry: GlobalId) -> Option<Self> {
        let is_tidy = |id: &GlobalId| {
            program[*id].origin == Origin::Library && program[*id].name.as_str() == TIDY_RESIDUAL
        };
        let tidy = program.forms.iter().filter_map(|form| form.defines).find(is_tidy)?;
        let mentions: Vec<_> =
            program.forms.iter().flat_map(|form| program.mentions(form.value)).collect();
        let (operator, operands) = last_call(program, program[program.lambda_of(entry)?].body)?;
        let is_only_use = matches!(program[operator].kind, ExpressionKind::Global(id) if id == tidy)
            && mentions.iter().filter(|&&id| id == tidy || id == entry).count() == 1;
        let ExpressionKind::Constant(safe) = &program[*operands.get(1)?].kind else { return None };
        let safe = safe.parts().filter_map(Datum::as_symbol).chain(ALWAYS_SAFE.map(Symbol::new));
        let tidying = Self { safe: safe.collect() };

        let body = program[program.lambda_of(tidy).filter(|_| is_only_use)?].body;
        let (widening, operand) = program.parts(body).find_map(|id| match &program[id].kind {
            ExpressionKind::Primitive(Primitive::Widen, operands) => Some((id, operands[0])),
            _ => None,
        })?;
        program.expressions[widening.index()].kind = ExpressionKind::Sequence(vec![operand]);
        Some(tidying)
    }
}

/// The operator and operands of the call that an expression always ends with.
fn last_call(program: &Program, mut id: ExpressionId) -> Option<(ExpressionId, &[ExpressionId])> {
    loop {
        id = match &program[id].kind {
            ExpressionKind::Call(operator, operands) => return Some((*operator, operands)),
            &ExpressionKind::Let(.., body) => body,
            ExpressionKind::Sequence(parts) => *parts.last()?,
            _ => return None,
        };
    }
}
