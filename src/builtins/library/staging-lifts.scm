;;; Code for the values of an extension that keeps shapes. It is portable Scheme, like `staging.scm`.

;; Like `build-value`, for a value that may hold records. `constructors` has the name for each tag.
(define (build-copy value constructors)
  (%build-copy value constructors %give-up-lifting!))

(define (%give-up-lifting!) (give-up! "the residual needs an object that it cannot have a copy of"))

;; Likewise, for the message of an error. It leaves out procedures, and what may change.
(define (build-sketch value constructors) (%build-copy value constructors (lambda () ''...)))

(define (%build-copy value constructors instead)
  (define (copy value)
    (cond ((%held? value) (%held-code value))
          ((%slot? value) (instead))
          ((%field? value) (copy (%field-value value)))
          ((%cut? value) (%build-from-cut value copy))
          ((%structure? value)
           (let* ((parts (%structure-parts value)) (entry (assq (car parts) constructors)))
             (if entry (cons (cdr entry) (map copy (cdr parts))) (instead))))
          ((and (pair? value) (not (%is-datum? value)))
           (let* ((head (copy (car value))) (tail (copy (cdr value)))) (list 'cons head tail)))
          ((eq? value (if #f #f)) '(when #f #f))
          (else (build-cst (%widen value)))))
  (copy value))

(define (%is-datum? value)
  (if (pair? value)
      (and (%is-datum? (car value)) (%is-datum? (cdr value)))
      (and (%literal? value) (not (%field? value)))))

;;; Mixed values, each of which is a static value or a box of code

(define (held? value) (%held? value))

;; If `constructors` is #f, the residual could tell a copy, so only a constant can be lifted.
(define (build-mixed value constructors)
  (cond ((%held? value) (%held-code value))
        (constructors (build-copy value constructors))
        ((%is-liftable? value) (build-shared value))
        (else (%give-up-lifting!))))

(define (%is-liftable? value)
  (if (%concrete?)
      (begin (%number-new-constants!)
             (or (eq? value (if #f #f))
                 (and (%is-datum? value) (or (not (%object? value)) (%is-constant? value)))))
      (%any-boolean)))

(define (build-each-mixed items constructors)
  (if (null? items)
      '()
      (let ((code (build-mixed (reopen! (car items)) constructors)))
        (cons code (build-each-mixed (reopen! (cdr items)) constructors)))))

(define (build-truth value) (if (%held? value) (%held-code value) (and value #t)))

(define (assume-static value)
  (if (%held? value)
      (let ((code (%held-code value)))
        (cond ((not (constant-code? code))
               (give-up! "a value that only the residual knows is used here as part of the program"))
              ((pair? code) (cadr code))
              (else code)))
      value))
