;;; The part of `staging.scm` that depends on the host. `cogen/portable.scm` is its twin.

(define (hold code) (%record 'held code))
(define (%held? value) (%record? value 'held))
(define (%held-code value) (%record-ref value 'held 0))

(define (%structure parts) (%record 'structure parts))
(define (%structure? value) (%record? value 'structure))
(define (%structure-parts value) (%record-ref value 'structure 0))

(define (%field origin value) (%record 'field origin value))
(define (%field? value) (%record? value 'field))
(define (%field-origin field) (%record-ref field 'field 0))
(define (%field-value field) (%record-ref field 'field 1))
(define (%set-field-value! field value) (%record-set! field 'field 1 value))

(define %hole (%record 'dynamic))
(define %structure-mark (%record 'static))

(define (%raise object) (raise object))

(define (%object? value) (or (pair? value) (vector? value) (string? value) (bytevector? value)))
(define (%make-identity-table) (%make-table eqv? %hash-eqv))
(define (%make-key-table) (%make-table equal? %hash-by-item))
(define (%known-as table key) (hash-table-ref/default table key #f))
(define (%set-entry! table key value) (hash-table-set! table key value))

;; Racket has no `if` without an alternative.
(define (%racket:build-value value) (%build-value value '(void)))

;; What is read back from a cut may be of a shape that no run gives it there.
(define %warns-of-failures #t)
(define (%allow-failures!) (set! %warns-of-failures #f))

;; Warns of a static error, and gives its message.
(define (%report-failure object)
  (let ((message (if (error-object? object)
                     (%fold (lambda (irritant text) (%format "~a ~s" (list text irritant)))
                            (%show (error-object-message object) 0)
                            (error-object-irritants object))
                     (%show object 1))))
    (if %warns-of-failures (%warn message))
    (string-copy message)))

(define (%report-giving-up reason)
  (%warn (list "the residual program still walks its static input" reason)))

;; Begins a residual program, and gives the name of its goal.
(define (start-specialization! stem) (car (generate-proc-name! stem '())))

;; The requests for new procedures, newest first: they say what to blame at the limit.
(define %requests '())

(define (%request! stem key names values)
  (let ((entry (generate-proc-name! stem key)))
    (unless (cdr entry)
      (set! %requests (cons (list stem names values) %requests))
      (%limit-work! (%procedure-work)))
    entry))

;; Keys that grow take ever longer to tell apart, so that work is counted too.
(define (%procedure-work)
  (%+ (hash-table-size %procedure-numbers) (quotient (%+ %key-comparisons %variable-count) 200)))

(define (%limit-work! count) (if (%exceeds-procedures? count) (%too-many-procedures %requests)))

;; An extension that can give up does so early, since each procedure may take it many steps.
(define (%is-near-limit?) (%exceeds-procedures? (%* 10 (%procedure-work))))

(define (%forget-procedures!)
  (set! %procedure-numbers (%make-table %same-key? %hash-by-item))
  (set! %residual-definitions '())
  (set! %requests '())
  (set! %key-comparisons 0)
  (set! %variable-count 0))
