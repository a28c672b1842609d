;;; What R7RS and the SRFIs mean by the names whose operands the mixed dialect must look at.

(define (%r7rs:error message . irritants) (%fail 'plain (cons message irritants)))
(define %r7rs:remove remp)
(define %r7rs:remove! remp)
(define %r7rs:list-index %srfi-1:list-index)
(define %r7rs:make-hash-table %srfi-69:make-hash-table)
(define %r7rs:sort %guile:sort)
(define %r7rs:sort! %guile:sort!)
(define %r7rs:merge %guile:merge)
