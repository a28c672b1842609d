;;; Three passes from a small source language to a machine's.

(library (passes)
  (export desugar remove-not emit)
  (import (rnrs) (ice-9 match))

  ;; Rewrites `and` and `or` as `if`.
  (define (desugar e)
    (match e
      (('and a b) `(if ,(desugar a) ,(desugar b) #f))
      (('or a b) `(if ,(desugar a) #t ,(desugar b)))
      (('not a) `(not ,(desugar a)))
      (('if test yes no) `(if ,(desugar test) ,(desugar yes) ,(desugar no)))
      (leaf leaf)))

  ;; Rewrites `not` as `if`.
  (define (remove-not e)
    (match e
      (('not a) `(if ,(remove-not a) #f #t))
      (('if test yes no) `(if ,(remove-not test) ,(remove-not yes) ,(remove-not no)))
      (leaf leaf)))

  (define (emit e)
    (match e
      (('if test yes no) `(branch ,(emit test) ,(emit yes) ,(emit no)))
      ((? symbol?) `(load ,e))
      ((? boolean?) `(push ,e))
      (_ `(unsupported ,e)))))
