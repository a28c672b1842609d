//! Chains of bindings, as Myers's random-access stacks (1983): a look-up takes logarithmic time.

use super::machine::ThunkId;
use crate::ir::VariableId;
use crate::support::id;

id!(Environment);

pub const EMPTY: Environment = Environment(0);

#[derive(Clone, Copy)]
pub struct Binding {
    value: ThunkId,
    depth: u32,
    outer: Environment,
    /// `outer`, or one further out.
    jump: Environment,
}

pub struct Environments {
    bindings: Vec<Binding>,
    /// By variable. Scope is lexical, so it is the same in each chain that has the variable.
    depths: Vec<u32>,
}

impl Environments {
    pub fn new(variables: usize) -> Self {
        let empty = Binding { value: ThunkId(0), depth: 0, outer: EMPTY, jump: EMPTY };
        Self { bindings: vec![empty], depths: vec![0; variables] }
    }

    fn at(&self, environment: Environment) -> Binding {
        self.bindings[environment.index()]
    }

    pub fn bind(
        &mut self,
        variable: VariableId,
        value: ThunkId,
        outer: Environment,
    ) -> Environment {
        let (near, far) = (self.at(outer), self.at(self.at(outer).jump));
        let is_even = near.depth - far.depth == far.depth - self.at(far.jump).depth;
        let (depth, jump) = (near.depth + 1, if is_even { far.jump } else { outer });
        self.depths[variable.index()] = depth;
        self.bindings.push(Binding { value, depth, outer, jump });
        Environment::from(self.bindings.len() - 1)
    }

    pub fn look_up(&self, variable: VariableId, environment: Environment) -> ThunkId {
        let (depth, mut binding) = (self.depths[variable.index()], self.at(environment));
        while binding.depth > depth {
            let far = self.at(binding.jump);
            binding = if far.depth >= depth { far } else { self.at(binding.outer) };
        }
        binding.value
    }
}
