;;; Similix's annotations. Only the partial evaluator gives them a meaning.

(define (_sim-memoize value) value)
(define (_sim-generalize value) value)
(define (_sim-error who template . operands) (error who (%format template operands)))
