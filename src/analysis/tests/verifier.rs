//! The verifier can fail: it finds faults that are planted in the worklist, and in a solution.

use super::{Trial, expanded};
use crate::analysis::domain::{CellId, Flag, Set};
use crate::analysis::engine::Solver;
use crate::analysis::transfer::Setting;
use crate::analysis::{Problem, Solution, analyse, verify};

const PROGRAM: &str = r#"
    (define seen '())
    (define (note! x) (set! seen (cons x seen)))
    (define (walk e k)
      (cond ((symbol? e) (note! e) (k `(ref ,e)))
            ((eq? (car e) 'seq) (k `(begin ,@(map (lambda (x) (walk x values)) (cdr e)))))
            (else (walk (cadr e) (lambda (a) (walk (caddr e) (lambda (b) (k `(op ,a ,b)))))))))
    (define (main e) (let ((code (walk e values))) (list '(header 1) code seen)))"#;

fn with_problem(test: impl FnOnce(&Problem, &Solution)) {
    let trial = Trial::new(&expanded(PROGRAM).unwrap(), &[]).unwrap();
    let problem = trial.problem();
    let solution = analyse(&problem).unwrap().solution;
    verify(&problem, &solution).unwrap();
    test(&problem, &solution);
}

#[test]
fn a_forgotten_activation_is_caught_whenever_the_grammar_suffers() {
    with_problem(|problem, whole| {
        let size = |solution: &Solution| {
            crate::analysis::grammar(problem.code, problem.entry, solution).size()
        };
        let (policy, mut harmful) = (whole.policy(), 0);
        for count in 0.. {
            let mut solver = Solver::new(Setting { problem, policy }, false);
            solver.scheduler.worklist.forgets_after = Some(count);
            assert!(solver.run(u64::MAX));
            if solver.scheduler.worklist.forgets_after.is_some() {
                break;
            }
            let faulty = Solution::new(policy.clone(), solver.state, solver.roots, <_>::default());
            if size(&faulty) < size(whole) {
                assert!(verify(problem, &faulty).is_err(), "at scheduling {count}");
                harmful += 1;
            }
        }
        assert!(harmful >= 10, "only {harmful} faults did harm");
    });
}

#[test]
fn each_value_that_is_dropped_from_a_result_or_a_reachable_field_is_missed() {
    with_problem(|problem, whole| {
        let called = whole.called(&whole.roots().entries);
        let results = called.iter().map(|id| whole.activations()[id.index()].result);
        let objects = whole.reachable(whole.result()).into_iter();
        let objects = objects.filter_map(|id| whole.values().as_object(id));
        let fields = objects.flat_map(|it| it.cells());
        let cells: Vec<CellId> = results.chain(fields).collect();
        let mut planted = 0;
        for cell in cells {
            for &id in whole.values().peek(whole.read(cell)) {
                let faulty = whole.with_fault(|state| {
                    let fewer = state.store.values.without(whole.read(cell), id);
                    state.store.cells.overwrite(cell, fewer);
                });
                assert!(verify(problem, &faulty).is_err(), "without {id:?} in {cell:?}");
                planted += 1;
            }
        }
        assert!(planted >= 50, "only {planted} faults were planted");
    });
}

#[test]
fn a_lost_input_or_a_broken_assumption_is_caught() {
    with_problem(|problem, whole| {
        let input = whole.activations()[whole.roots().entries[0].index()].parameter(0);
        let without_input =
            whole.with_fault(|state| state.store.cells.overwrite(input, Set::EMPTY));
        assert!(verify(problem, &without_input).is_err());
        let with_changed_string = whole.with_fault(|state| state.raise(Flag::StringChanged));
        assert!(verify(problem, &with_changed_string).is_err());
    });
}
