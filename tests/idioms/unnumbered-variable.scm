;; None of these tests shows that a name ends in a digit.
;;= options --entry gen
;;= check (second-last a1b) => member
;;= check (letter ab) => member
;;= check (other abc) => member
;;= check (failed ab) => member
(define (gen x y)
  (let* ((name (symbol->string x)) (size (string-length name)))
    (cond ((char<=? #\0 (string-ref name (- size 2)) #\9) (list 'second-last x))
          ((char<=? #\0 (string-ref name (- (string-length (symbol->string y)) 1)) #\9) (list 'other x))
          ((char<=? #\0 (string-ref name (- size 1)) #\z) (list 'letter x))
          ((char<=? #\0 (string-ref name (- size 1)) #\9) x)
          (else (list 'failed x)))))
