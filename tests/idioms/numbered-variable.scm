;; A variable is known by the digit that ends its name, so no keyword can be an operator.
;;= options --entry gen
;;= check (f.1 x.2) => member
;;= check (not x.2) => not a member
;;= prove --never not
(define (variable? x)
  (and (symbol? x)
       (let* ((name (symbol->string x)) (size (string-length name)))
         (define (digit-at? index) (and (fx>= index 0) (char<=? #\0 (string-ref name index) #\9)))
         (digit-at? (fx- size 1)))))

(define (gen e)
  (cond ((variable? e) e)
        ((eq? (car e) 'not) (list 'if (gen (cadr e)) #f #t))
        (else (list (gen (car e)) (gen (cadr e))))))
