;;; curried define
(define (((add a) b) . c) (list a b c))
(define (main) (((add 1) 2) 3 4))
;=> (1 2 (3 4))

;;; brackets, λ, true and false
(define (main) (let ([f (λ (x) (cond [x true] [else false]))]) (list (f 1) (f #f))))
;=> (#t #f)

;;; definitions between expressions
(define (main)
  (define log '())
  (define (note! x) (set! log (cons x log)))
  (note! 1)
  (define two (begin (note! 2) 2))
  (when two (define three 3) (note! three))
  log)
;=> (3 2 1)

;;; a named let's values do not see its name
(define (main) (let ((loop 5)) (let loop ((n loop) (l '())) (if (= n 3) l (loop (- n 1) (cons n l))))))
;=> (4 5)

;;; do, with a variable that has no step
(define (main) (do ((v (make-vector 3 0)) (i 0 (+ i 1))) ((= i 3) v) (vector-set! v i (* i i))))
;=> #(0 1 4)

;;; cond and case with receivers
(define (main)
  (list (cond ((assv 2 '((1 . a) (2 . b))) => cdr)) (cond (#f 1) (7))
        (case 3 ((1 2) 'low) ((3) => list)) (case 'z ((a) 1) (else => list))
        (let ((=> #f)) (cond (#t => 'plain)))))
;=> (b 7 (3) (z) plain)

;;; case-lambda
(define f (case-lambda (() 'none) ((a) a) ((a b . c) (list b c))))
(define (main) (list (f) (f 1) (f 1 2) (f 1 2 3)))
;=> (none 1 (2 ()) (2 (3)))

;;; optional and keyword parameters
(define* (f a #:optional (b (+ a 1)) c #:key (d 'd)) (list a b c d))
(define (main) (list (f 1) (f 1 5 6) (f 1 #:d 9) ((lambda* (#:optional (a 0) . r) (cons a r)) 1 2)))
;=> ((1 2 #f d) (1 5 6 d) (1 2 #f 9) (1 2))

;;; optional parameters of MIT Scheme and Racket
(define (f a #!optional b) (list a b))
(define (g a [b 2]) (list a b))
(define (main) (list (f 1 2) (g 1) (g 1 3)))
;=> ((1 2) (1 2) (1 3))

;;; quasiquotation
(define (main)
  (let ((x 1) (l '(2 3)))
    (list `(a ,x ,@l . ,x) `#(,x ,@l z) `(,@l ,@x) `(,@'() . end) `(1 `(2 ,(3 ,x ,@l))))))
;=> ((a 1 2 3 . 1) #(1 2 3 z) (2 3 . 1) end (1 `(2 ,(3 1 2 3))))

;;; a quasiquotation shares its constant parts and its last splice
(define (f x) `(,x (a) b))
(define (main) (let ((l '(1))) (list (eq? (cdr (f 1)) (cdr (f 2))) (eq? l (cdr `(0 ,@l))))))
;=> (#t #t)

;;; records of R6RS and Racket
(define-record-type point (fields x (mutable y)))
(struct leaf (value) #:transparent #:mutable)
(define (main)
  (let ((p (make-point 1 2)) (l (leaf 3)))
    (point-y-set! p 5)
    (set-leaf-value! l 4)
    (list (point-x p) (point-y p) (leaf-value l) (point? l) (leaf? l))))
;=> (1 5 4 #f #t)

;;; record types of one name are distinct
(define (make) (define-record-type box (box v) box? (v v)) (box 1))
(define (main) (define-record-type box (box v) box? (v v)) (list (box? (make)) (box? (box 1))))
;=> (#f #t)

;;; cond-expand
(cond-expand ((and r7rs (not no-such-feature)) (define a 1)) (else (define a 2)))
(define (main) (list a (cond-expand (chicken 'egg) ((library (srfi 1)) 'lists))))
;=> (1 lists)

;;; imports rename and prefix
(define-library (tools) (export twice) (import (scheme base)) (begin (define (twice x) (list x x))))
(library (more) (export one) (import (rnrs)) (define one 1))
(import (more) (rename (tools) (twice double)) (prefix (scheme base) s:))
(define (main) (s:reverse (cons 0 (double one))))
;=> (1 1 0)

;;; a builtin is wrapped by its redefinition
(define old-length length)
(define (size x) (length x))
(define before (size '(a b)))
(define (length x) (+ 100 (old-length x)))
(define (main) (list before (size '(a b))))
;=> (2 102)

;;; a builtin is assigned
(define (head x) (car x))
(define (main) (let ((before (head '(1 2)))) (set! car cadr) (list before (head '(1 2)) (map - '(1)))))
;=> (1 2 (-1))

;;; a procedure named like a built-in macro is defined after its use
(define (main) (list (match 1 2) (assert #f) (module 3)))
(define (match a b) (+ a b))
(define (assert x) 'mine)
(define (module x) x)
;=> (3 mine 3)

;;; a keyword is redefined
(define (early) (when #t 'keyword))
(define (when a b) 'procedure)
(define (main) (list (early) (when 1 2) (let ((if list) (define 1)) (if define 2 3))))
;=> (keyword procedure (1 2 3))

;;; an unknown name that is not reached
(define (main) (if (null? '()) 'fine (no-such-thing (eval 1))))
;=> fine

;;; an assignment at top level defines
(define (next) (set! counter (+ counter 1)) counter)
(set! counter 10)
(define (main) (next))
;=> 11
