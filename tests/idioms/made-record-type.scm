;; A type that a macro makes, as nanopass's are, can be input.
;;= options --entry gen
;;= check (got #s(node 1)) => member
;;= check (got 1) => not a member
(define-syntax is-node?
  (lambda (x)
    (syntax-case x ()
      ((_ e) #`(record? e '#,(make-record-type-descriptor 'node #f #f #f #f '#((immutable value))))))))

(define (gen e) (if (is-node? e) (list 'got e) 'other))
