;; Closures are records, numbers are untagged, and a frame is a hash table.
(use-modules (srfi srfi-9) (ice-9 match))
(define-record-type closure (make-closure params body env) closure?
  (params closure-params) (body closure-body) (env closure-env))

(define (lookup x env)
  (cond ((null? env) (error "unbound" x))
        ((hash-ref (car env) x #f) => car)
        (else (lookup x (cdr env)))))

(define (assign! x v env)
  (cond ((null? env) (error "unbound" x))
        ((hash-ref (car env) x #f) (hash-set! (car env) x (list v)))
        (else (assign! x v (cdr env)))))

(define (extend names vals env)
  (let ((frame (make-hash-table)))
    (for-each (lambda (x v) (hash-set! frame x (list v))) names vals)
    (cons frame env)))

(define (ev e env)
  (match e
    ((? number?) e)
    ((? symbol?) (lookup e env))
    (('if c a b) (if (ev c env) (ev a env) (ev b env)))
    (('lambda params . body) (make-closure params body env))
    (('define x e) (hash-set! (car env) x (list (ev e env))) 0)
    (('set! x e) (assign! x (ev e env) env) 0)
    (('begin . es) (ev-body es env))
    ((f . args) (let ((p (ev f env))) (call p (map (lambda (a) (ev a env)) args))))))

(define (ev-body es env)
  (if (null? (cdr es)) (ev (car es) env) (begin (ev (car es) env) (ev-body (cdr es) env))))

(define (call p args)
  (if (closure? p)
      (ev-body (closure-body p) (extend (closure-params p) args (closure-env p)))
      (apply p args)))

(define (run program n) (ev-body program (extend '(+ - * < n) (list + - * < n) '())))
