//! How the output grows with the input.

use super::datum::wrapped;
use super::{Conditions, Datum, Diagnostic, Error, Generator};
use crate::driver::WITNESS_STEPS;
use crate::size::{Class, Measurement};

/// A rate of growth. One between two of these counts as the higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// Bounded, whatever the input.
    Constant,
    /// A multiple of the input's size.
    Linear,
    /// Of its square.
    Quadratic,
    /// Of its cube.
    Cubic,
    /// Of some higher power.
    Polynomial,
    /// A constant to the power of the input's size.
    Exponential,
}

/// The answer of [`Generator::size`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// An upper bound for every input, if one was proved.
    pub proved: Option<Growth>,
    /// The family that grew fastest, unless no input was found for which the generator returns.
    /// It is evidence, and no proof.
    pub measured: Option<Family>,
    /// What makes the output grow, likeliest first, and then what else stands in the way of a proof.
    pub explanations: Vec<Diagnostic>,
    /// What the bound rests on.
    pub conditions: Conditions,
}

/// Inputs of one pattern.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Family {
    /// What their sizes suggest.
    pub growth: Growth,
    /// In rising size.
    pub members: Vec<Member>,
}

/// One run of a [`Family`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// The arguments, unless the output is too large to print.
    pub input: Option<Vec<Datum>>,
    /// Their pairs and atoms, with each integer's magnitude and each string's length.
    pub input_size: u64,
    /// The output's pairs and atoms, written out as a tree. That can be more than an integer holds.
    pub output_size: f64,
}

impl Generator {
    /// Proves a bound on the output's size, and searches for inputs that reach it.
    ///
    /// ```
    /// use absint::{Claim, Growth, Program, Verdict};
    ///
    /// let generator = Program::new("(define (main xs) (map (lambda (x) xs) xs))").load()?;
    /// let size = generator.size()?;
    /// assert_eq!(size.proved, Some(Growth::Quadratic));
    /// assert_eq!(size.measured.unwrap().growth, Growth::Quadratic);
    /// assert_eq!(generator.prove(&Claim::Growth(Growth::Cubic))?, Verdict::Proved);
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn size(&self) -> Result<Size, Error> {
        self.work(|workspace, _| {
            let own = workspace.growth(&self.subject, self.steps(WITNESS_STEPS), None, || {})?;
            let sources = &workspace.sources;
            Ok(Size {
                proved: own.proved.map(Growth::new),
                measured: own.measured.as_ref().map(Family::new),
                explanations: Diagnostic::notes(&[own.blame, own.obstacles].concat(), sources),
                conditions: Conditions::new(&workspace.conditions(&self.subject), sources),
            })
        })
    }
}

impl Growth {
    fn new(class: Class) -> Self {
        match class {
            Class::Constant => Self::Constant,
            Class::Linear => Self::Linear,
            Class::Quadratic => Self::Quadratic,
            Class::Cubic => Self::Cubic,
            Class::Polynomial => Self::Polynomial,
            Class::Exponential => Self::Exponential,
        }
    }

    pub(super) fn for_driver(self) -> Class {
        match self {
            Self::Constant => Class::Constant,
            Self::Linear => Class::Linear,
            Self::Quadratic => Class::Quadratic,
            Self::Cubic => Class::Cubic,
            Self::Polynomial => Class::Polynomial,
            Self::Exponential => Class::Exponential,
        }
    }
}

impl Family {
    fn new(measured: &Measurement) -> Self {
        let members = measured.points.iter().enumerate().map(|(index, point)| Member {
            input: measured.members.get(index).map(|input| wrapped(input)),
            input_size: point.input,
            output_size: point.output,
        });
        Self { growth: Growth::new(measured.class), members: members.collect() }
    }
}
