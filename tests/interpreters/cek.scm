;; A CEK machine: closures and continuations are tagged lists.
(define (run program n) (evaluate program (list (cons 'n n)) '(halt)))

(define (evaluate e env k)
  (cond ((number? e) (continue k e))
        ((symbol? e) (continue k (cdr (assq e env))))
        ((eq? (car e) 'if0) (evaluate (cadr e) env (list 'choose (caddr e) (cadddr e) env k)))
        ((eq? (car e) 'let) (evaluate (caddr e) env (list 'bind (cadr e) (cadddr e) env k)))
        (else (evaluate (cadr e) env (list 'left (car e) (caddr e) env k)))))

(define (continue k v)
  (case (car k)
    ((halt) v)
    ((choose) (evaluate (if (zero? v) (cadr k) (caddr k)) (cadddr k) (list-ref k 4)))
    ((bind) (evaluate (caddr k) (cons (cons (cadr k) v) (cadddr k)) (list-ref k 4)))
    ((left) (evaluate (caddr k) (cadddr k) (list 'right (cadr k) v (list-ref k 4))))
    ((right) (continue (cadddr k) (if (eq? (cadr k) '+) (+ (caddr k) v) (* (caddr k) v))))))
