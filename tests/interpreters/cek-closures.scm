;; A CEK machine with closures.
(use-modules (ice-9 match))
(define (ev e env k)
  (match e
    ((? number?) (cont k `(num ,e)))
    ((? symbol?) (cont k (cdr (assq e env))))
    (('lambda (x) b) (cont k `(clo ,x ,b ,env)))
    (('if0 c a b) (ev c env `(if-k ,a ,b ,env ,k)))
    (('+ a b) (ev a env `(add1-k ,b ,env ,k)))
    ((f a) (ev f env `(arg-k ,a ,env ,k)))))
(define (cont k v)
  (match k
    (('halt) (match v (('num n) n) (_ 'function)))
    (('if-k a b env k) (match v (('num n) (if (zero? n) (ev a env k) (ev b env k)))))
    (('add1-k b env k) (ev b env `(add2-k ,v ,k)))
    (('add2-k u k) (match u (('num a) (match v (('num b) (cont k `(num ,(+ a b))))))))
    (('arg-k a env k) (ev a env `(fun-k ,v ,k)))
    (('fun-k f k) (match f (('clo x b env) (ev b (cons (cons x v) env) k))))))
(define (run program n) (ev program `((n . (num ,n))) '(halt)))
