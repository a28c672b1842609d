;; Each `double` doubles the normal form as a tree, but adds only one binding to what is printed.

(lambda (f x)
  (let ((double (lambda (y) (f y y))))
    (double (double (double x)))))
