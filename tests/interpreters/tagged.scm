;; Values are tagged lists, and environments are association lists.
(define (num? v) (eq? (car v) 'num))
(define (closure? v) (eq? (car v) 'closure))
(define (number-of v) (if (num? v) (cadr v) (error "not a number" v)))

(define (interp e env)
  (cond ((number? e) (list 'num e))
        ((symbol? e) (cdr (assoc e env)))
        (else
         (case (car e)
           ((+) (list 'num (+ (number-of (interp (cadr e) env)) (number-of (interp (caddr e) env)))))
           ((if0) (if (zero? (number-of (interp (cadr e) env)))
                      (interp (caddr e) env)
                      (interp (cadddr e) env)))
           ((fun) (list 'closure (cadr e) (caddr e) env))
           (else (let ((f (interp (car e) env)) (v (interp (cadr e) env)))
                   (if (closure? f)
                       (interp (caddr f) (cons (cons (cadr f) v) (cadddr f)))
                       (error "not a function" f))))))))

(define (run program n) (number-of (interp program (list (cons 'n (list 'num n))))))
