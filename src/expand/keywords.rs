//! The forms that the expander knows itself: their names and the shapes that errors show.

use super::guest;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Datum, Span, Symbol};

macro_rules! keywords {
    ($($standard:literal: { $($variant:ident $($name:literal)|+ => $shape:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword { $($($variant,)*)* Guest(guest::Form) }

        impl Keyword {
            pub fn names() -> impl Iterator<Item = &'static str> {
                [$($($($name),+),*),*].into_iter().chain(guest::Form::names())
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($($name)|+ => Some(Self::$variant),)*)*
                    _ => guest::Form::named(name).map(Self::Guest),
                }
            }

            /// Whether every Scheme has it. A program that defines any other keyword's name
            /// means its own definition, even in the procedures that come before it.
            pub fn is_standard(self) -> bool {
                match self { $($(Self::$variant)|* => $standard,)* Self::Guest(_) => false }
            }

            /// What follows the keyword.
            fn shape(self) -> &'static str {
                match self { $($(Self::$variant => $shape,)*)* Self::Guest(form) => form.shape() }
            }
        }
    };
}

// The first group is standard, and the second is not; see `is_standard`.
keywords! {
    true: {
        Quote "quote" => "datum",
        Quasiquote "quasiquote" => "template",
        Unquote "unquote" | "unquote-splicing" => "expression",
        Lambda "lambda" | "λ" | "lambda*" => "(parameter ...) body ...",
        CaseLambda "case-lambda" => "((parameter ...) body ...) ...",
        If "if" => "test consequent [alternative]",
        Set "set!" => "name value",
        Begin "begin" => "form ...",
        Let "let" => "[loop] ((name value) ...) body ...",
        LetStar "let*" => "((name value) ...) body ...",
        Letrec "letrec" | "letrec*" => "((name value) ...) body ...",
        Do "do" => "((name first [step]) ...) (test result ...) body ...",
        Cond "cond" => "(test body ...) ... [(else body ...)]",
        Case "case" => "key ((datum ...) body ...) ... [(else body ...)]",
        And "and" => "test ...",
        Or "or" => "test ...",
        When "when" => "test body ...",
        Unless "unless" => "test body ...",
        Define "define" | "define*" | "define-public" | "define-inlinable" | "define-integrable"
            | "trace-define"
            => "name value)` or `(define (name parameter ...) body ...",
        DefineValues "define-values" => "(name ...) expression",
        DefineRecordType "define-record-type"
            => "type (constructor field ...) predicate (field accessor [modifier]) ...",
        DefineSyntax "define-syntax" => "name (syntax-rules (literal ...) (pattern template) ...)",
        LetSyntax "let-syntax" => "((name (syntax-rules ...)) ...) body ...",
        LetrecSyntax "letrec-syntax" => "((name (syntax-rules ...)) ...) body ...",
        SyntaxRules "syntax-rules" => "[ellipsis] (literal ...) (pattern template) ...",
        CondExpand "cond-expand" => "(requirement form ...) ...",
    }
    false: {
        While "while" => "test body ...",
        DefineSyntaxRule "define-syntax-rule" => "(name pattern ...) template",
        SyntaxCase "syntax-case" => "expression (literal ...) (pattern [fender] expression) ...",
        SyntaxParse "syntax-parse" => "expression option ... (pattern directive ... body ...) ...",
        Syntax "syntax" => "template",
        Quasisyntax "quasisyntax" => "template",
        DefineProperty "define-property" => "name key value",
        Unknown "%unknown" => "[name] \"advice\"",
        DefineMacro "define-macro" => "(name parameter ...) body ...",
        Defmacro "defmacro" => "name (parameter ...) body ...",
        Struct "struct" => "name (field ...) option ...",
        DefineStruct "define-struct" | "define-structure" | "define-record" | "define-type"
            => "name (field ...) option ...",
        StructCopy "struct-copy" => "type record (field value) ...",
        HashTable "#hash" | "#hasheq" | "#hasheqv" => "((key . value) ...)",
        Match "match" => "value (pattern body ...) ...",
        MatchLambda "match-lambda" => "(pattern body ...) ...",
        MatchLambdaStar "match-lambda*" => "((pattern ...) body ...) ...",
        MatchLet "match-let" => "[loop] ((pattern value) ...) body ...",
        MatchLetStar "match-let*" => "((pattern value) ...) body ...",
        MatchDefine "match-define" => "pattern value",
        Include "include" | "include-ci" | "load" | "loads" | "load-relative"
            | "include-library-declarations" | "include-from-path" | "load-from-path" => "\"file\"",
        Import "import" | "use-modules" | "require" | "require-extension" | "use"
            => "library ...",
        DefineModule "define-module" => "(name ...) option ...",
        // Forms that have no effect on the program when it is loaded.
        Aside "declare" | "module+" | "module*" => "form ...",
        Export "export" | "provide" | "export-syntax" | "re-export" => "name ...",
        Library "define-library" | "library" => "(name ...) declaration ...",
        Module "module" => "[name] (export ...) form ...)` or `(module name language form ...",
        EvalWhen "eval-when" => "(situation ...) form ...",
    }
}

impl Keyword {
    pub fn declares_operators(self) -> bool {
        match self {
            Self::Guest(form) => form.is_declaration(),
            _ => matches!(self, Self::DefineRecordType | Self::Struct | Self::DefineStruct),
        }
    }
}

/// One use of a keyword.
#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub keyword: Keyword,
    /// The keyword as the program spells it.
    pub name: Symbol,
    /// The dialect of the file in which the keyword was written.
    pub dialect: Dialect,
    pub operands: &'a [Datum],
    pub span: Span,
}

impl Phrase<'_> {
    pub fn malformed(self) -> Box<Diagnostic> {
        self.fault(self.span, format!("malformed `{}`", self.name))
    }

    /// The error for a part that is not `what` it should be.
    pub fn expected(self, part: &Datum, what: &str) -> Box<Diagnostic> {
        let span = if part.span.is_known() { part.span } else { self.span };
        self.fault(span, format!("malformed `{}`: expected {what}", self.name))
    }

    /// The forms of a body, which may not be empty.
    pub fn body(self, forms: &[Datum]) -> Result<&[Datum]> {
        if forms.is_empty() {
            return Err(self.fault(self.span, format!("`{}` has no body", self.name)));
        }
        Ok(forms)
    }

    pub fn fault(self, span: Span, message: String) -> Box<Diagnostic> {
        let shape = format!("the form is `({} {})`", self.name, self.keyword.shape());
        Diagnostic::error(span, message).help(shape)
    }
}
