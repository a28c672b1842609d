;;; What the compilers and macro libraries that were written for Chez take from it.

(define (nonnegative? x) (>= x 0))
(define (nonpositive? x) (<= x 0))
(define (fxsrl x count)
  (arithmetic-shift (if (and (< x 0) (> count 0)) (+ x (expt 2 (fixnum-width))) x) (- count)))
(define (fxlength x) (if (< 0 (if (< x 0) (- -1 x) x)) (+ 1 (fxlength (arithmetic-shift x -1))) 0))
(define (display-string text . port) (apply display text port))
(define (eq-hashtable-ref table key default) (hashtable-ref table key default))
(define (eq-hashtable-set! table key value) (hashtable-set! table key value))
(define (scheme-version-number) (values 9 5 8))
(define optimize-level (make-parameter 2))

(define (warningf who template . operands)
  (format (current-error-port) "Warning in ~a: ~a~%" who (%format template operands)))

;; A trace is not printed.
(define-syntax trace-lambda (syntax-rules () ((_ name . rest) (lambda . rest))))
(define-syntax trace-let (syntax-rules () ((_ . rest) (let . rest))))
(define-syntax trace-define-syntax (syntax-rules () ((_ . rest) (define-syntax . rest))))
