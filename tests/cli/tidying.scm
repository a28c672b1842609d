;;; Sources whose residuals need tidying, with a blank line between them. Each starts with its title.

;; A parameter that is only handed on
(define (main s d) (count d (cons d s)))
(define (count items unused) (if (null? items) 0 (+ 1 (count (cdr items) (cons unused unused)))))

;; An unused operand that may fail is still evaluated, in its turn
(define (main s d) (count d 0))
(define (count items unused) (if (null? items) 0 (+ 1 (count (cdr items) (list (caar items))))))

;; An unused field: its effect stays, and its allocation goes
(define (main s d) (list-ref (list (vector d) (display d) (car d) (cons d d)) s))

;; Effects are not moved among operands, whose order is the Scheme's to choose
(define (main s d) (apply + (map (lambda (port) (read port)) (list (car d) (cdr d)))))

;; A variable is not read after it has been assigned
(define total 0)
(define (main s d) (let ((old (list total))) (set! total d) (+ (car old) s)))

;; One string stays one object
(define (main s d) (let ((both (list (string-copy d)))) (eq? (car both) (car both))))

;; Record types that only the specializer needed
(define-record-type point (make-point x) point? (x point-x))
(define-record-type label (make-label text) label? (text label-text))
(define (main s d) (make-label (point-x (make-point (+ s d)))))

;; A declared operator keeps those that it uses
(defprim (double x) (twice x))
(defprim (twice x) (* 2 x))
(defprim (triple x) (* 3 x))
(define (main s d) (if (= s 2) (double d) (triple d)))

;; A top-level variable that this static argument does not need
(define calls 0)
(define (main s d) (if (= s 2) d (begin (set! calls (+ calls 1)) calls)))

;; A continuation that is called once
(define (main s d) (add d (if (= s 2) (lambda (sum) (* sum sum)) d)))
(define (add x k) (k (+ x x)))

;; A lambda is not moved into a loop unless it is called there
(define (main s d) (let ((made (list (cons d d)))) (lambda () (car made))))

;; Handlers and promises
(define (main s d)
  (let ((both (list (delay (car d)) (delay (cdr d)))))
    (guard (e (#t (list e))) (force (car both)))))

;; Operators that are applications, to any depth
(define (main s d) (if (= s 0) d ((main (- s 1) d) (lambda (x) (list x s)))))

;; A conditional with nothing to do in one branch
(define (main s d) (for-each (lambda (x) (when (car x) (display s) (newline))) (list (car d))))

;; A variable that turns out to be #f is replaced, as any constant is.
(define (main s d)
  (list (eq? (car (list 'pair (+ d d))) 'int) (display d) (let ((x (car d))) (cons x x))))
