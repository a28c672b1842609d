;;; Stable sorting.

;; Guile and Racket take the sequence first, and Chez the predicate.
(define (sort a b) (if (procedure? a) (%sort a b) (%sort b a)))
(define stable-sort sort)

(define (%sort less? sequence)
  (if (vector? sequence) (vector-sort less? sequence) (list-sort less? sequence)))

(define (sort! a b) (if (procedure? a) (%sort! a b) (%sort! b a)))
(define stable-sort! sort!)

(define (%sort! less? sequence)
  (if (vector? sequence)
      (vector-sort! less? sequence)
      (do ((pair sequence (cdr pair)) (sorted (list-sort less? sequence) (cdr sorted)))
          ((null? pair))
        (set-car! pair (car sorted))))
  sequence)

(define (list-sort less? items)
  (if (null? items)
      '()
      (let ((sorted (%reduce-in-pairs (lambda (as bs) (%merge less? as bs))
                                      (%map (lambda (item) (list item)) items))))
        ;; This shows the analysis that it is not empty.
        (cons (car sorted) (cdr sorted)))))

(define (vector-sort less? vector) (list->vector (list-sort less? (%vector->list vector))))
(define (vector-sort! less? vector) (vector-copy! vector 0 (vector-sort less? vector)))

(define (merge a b c) (if (procedure? a) (%merge a b c) (%merge c a b)))

(define (%merge less? as bs)
  (cond ((null? as) bs)
        ((null? bs) as)
        ((less? (car bs) (car as)) (cons (car bs) (%merge less? as (cdr bs))))
        (else (cons (car as) (%merge less? (cdr as) bs)))))

(define (sorted? sequence less?)
  (%chain? (lambda (a b) (not (less? b a)))
           (if (vector? sequence) (%vector->list sequence) sequence)))
