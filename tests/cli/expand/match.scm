;;; constants, pairs and vectors
(define (f x)
  (match x (() 'null) (5 'five) ("s" 'string) ('a 'symbol) (#(a b) (list b a)) ((a . b) b) (_ 'other)))
(define (main) (map f '(() 5 "s" a #(1 2) #(1) (1 . 2))))
;=> (null five string symbol (2 1) other 2)

;;; ellipses
(define (f x)
  (match x
    (('let ((names values) ...) body ..1) (list names values body))
    (('ends a b ... y z) (list a b y z))
    (('rows (k v ___) ...) (list k v))
    (#(a ...) a)
    (_ 'no)))
(define (main)
  (map f '((let ((a 1) (b 2)) c) (let () ) (let ((a)) c) (ends 1 2 3 4 5) (ends 1 2) (rows (a 1 2) (b)) #(1 2))))
;=> (((a b) (1 2) (c)) no no (1 (2 3) 4 5) no ((a b) ((1 2) ())) (1 2))

;;; predicates, views and connectives
(define (f x)
  (match x
    ((? number? (not 0) n) (list 'number n))
    ((and whole (= vector? #t)) (list 'vector whole))
    ((or ('l v) ('r _ v)) v)
    (((? symbol? names) ...) names)
    ((a (? (lambda (b) (eqv? b (+ a 1))))) 'successor)
    ((a . (? number? b)) (+ a b))
    (_ 'no)))
(define (main) (map f '(1 0 #() (l 1) (r 1 2) (a b) (1 2) (1 3) (1 . 2))))
;=> ((number 1) no (vector #()) 1 2 (a b) successor no 3)

;;; a repeated variable
(define (main) (map (match-lambda ((a a) 'same) (_ 'different)) '(((1) (1)) (1 2))))
;=> (same different)

;;; quasi-patterns
(define (f x)
  (match x (`(if ,a ,(? number? b)) (list a b)) (`(call ,g ,@rest) rest) (`(dot . ,tail) tail) (_ 'no)))
(define (main) (map f '((if x 1) (if x y) (call f 1 2) (dot 3))))
;=> ((x 1) no (1 2) (3))

;;; a clause gives up
(define (f x) (match x ((a b) (=> next) (if (> a b) a (next))) ((a b) (- b))))
(define (main) (list (f '(2 1)) (f '(1 2))))
;=> (2 -2)

;;; records
(define-record-type point (make-point x y) point? (x x) (y y))
(define (main) (map (match-lambda (($ point 0 b) b) (($ point a) a) (_ 'no)) (list (make-point 0 1) (make-point 2 3) 4)))
;=> (1 2 no)

;;; the variants
(define (main)
  (list ((match-lambda* ((a) a) ((a b) b)) 1 2)
        (let ((a 0)) (match-let (((a b) '(1 2)) (c a)) (list a b c)))
        (match-let* (((a . b) '(1 2)) ((c) b)) (list a c))
        (match-let loop (((x . rest) '(1 2 3))) (if (null? rest) x (loop rest)))))
;=> (2 (1 2 0) (1 2) 3)

;;; Racket's patterns
(struct pair-of (left right))
(match-define (list one two) '(1 2))
(define (f x)
  (match x
    [(list 'big n) #:when (> n 9) (list n)]
    [(list a b ...) (map list b)]
    [(cons a b) b]
    [(pair-of l r) (+ l r)]))
(define (main) (map f (list '(big 10) '(big 1) '(1 . 2) (pair-of one two))))
;=> ((10) ((1)) 2 3)

;;; a variable named like a Racket pattern
(define (main) (match '((a b) 1) ((list index) (list-ref list index))))
;=> b
