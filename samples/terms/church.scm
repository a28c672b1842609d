;; Church numerals. `absint normalize samples/terms/church.scm --entry six` multiplies under lambdas.

(define zero (lambda (f) (lambda (x) x)))
(define successor (lambda (n) (lambda (f) (lambda (x) (f ((n f) x))))))
(define times (lambda (m) (lambda (n) (lambda (f) (m (n f))))))

(define two (successor (successor zero)))
(define three (successor two))
(define six ((times two) three))
