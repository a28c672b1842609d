;;; A macro is a generator too: `--entry swap!` asks what a use of it can expand to.

(define-syntax swap!
  (lambda (form)
    (syntax-case form ()
      ((_ a b)
       (and (identifier? #'a) (identifier? #'b))
       (with-syntax (((t) (generate-temporaries '(a))))
         #'(let ((t a)) (set! a b) (set! b t)))))))
