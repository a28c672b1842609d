;; A register machine. A step gives the instructions that are left, and the new registers.
(define (run program n)
  (let loop ((code program) (registers (list (cons 'a n) (cons 'b 0))))
    (if (null? code)
        (fetch 'b registers)
        (let ((state (step (car code) (cdr code) registers program)))
          (loop (car state) (cdr state))))))

(define (fetch x registers) (if (number? x) x (cdr (assq x registers))))

(define (assign r v registers)
  (map (lambda (entry) (if (eq? (car entry) r) (cons r v) entry)) registers))

(define (step i rest registers program)
  (if (symbol? i)
      (cons rest registers)
      (case (car i)
        ((add) (let ((sum (+ (fetch (cadr i) registers) (fetch (caddr i) registers))))
                 (cons rest (assign (cadr i) sum registers))))
        ((jump) (cons (memq (cadr i) program) registers))
        ((jump-if-zero) (if (zero? (fetch (cadr i) registers))
                            (cons (memq (caddr i) program) registers)
                            (cons rest registers))))))
