//! Asks of two interpreters whether specializing always removes their search of the environment.
//!
//! Run it with `cargo run --example leak`.

use absint::BindingTime::{Dynamic, Static};
use absint::{Claim, Error, Program, Verdict};

const INTERPRETERS: [(&str, &str); 2] = [
    ("env-leaky.scm", include_str!("../samples/sources/env-leaky.scm")),
    ("env-split.scm", include_str!("../samples/sources/env-split.scm")),
];

fn main() -> Result<(), Error> {
    let formulas = include_str!("../samples/formula.bnf").parse()?;
    for (name, text) in INTERPRETERS {
        let program = Program::named(name, text).binding_times(&[Static, Dynamic]);
        let compiler = program.given("formula", &formulas).load()?;
        match compiler.prove(&Claim::Never("assoc".into()))? {
            Verdict::Proved => {
                println!("{name} never calls `assoc`. It compiles to:\n{}", compiler.grammar()?)
            }
            Verdict::Refuted { input, output, .. } => {
                println!("{name} compiles {} to:\n{output}", input.join(" "))
            }
            _ => println!("{name} may call `assoc`."),
        }
    }
    Ok(())
}
