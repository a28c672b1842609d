;;; The program for (add (square 3) (sum x)), in the form that Similix's post-processor gives it.

(loadt "calculator.adt")

(define (run-0 x_0)
  (define (sum-0-1 x_0)
    (if (zero? x_0) 0 (+ x_0 (sum-0-1 (- x_0 1)))))
  (+ 9 (sum-0-1 x_0)))
