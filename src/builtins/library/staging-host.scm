;;; The part of `staging.scm` that depends on the host. `cogen/portable.scm` is its twin.

(define (hold code) (%record 'held code))
(define (%held? value) (%record? value 'held))
(define (%held-code value) (%record-ref value 'held 0))

(define (%structure parts) (%record 'structure parts))
(define (%structure? value) (%record? value 'structure))
(define (%structure-parts value) (%record-ref value 'structure 0))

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

;; Begins a residual program, and gives the name of its goal.
(define (start-specialization! stem) (car (generate-proc-name! stem '())))

;; The requests for new procedures, newest first: they say what to blame at the limit.
(define %requests '())

(define (request-procedure! stem label names values)
  (let ((entry (generate-proc-name! stem (cons label values))))
    (unless (cdr entry)
      (set! %requests (cons (list stem names values) %requests))
      ;; Keys that grow take ever longer to tell apart, so that work is counted too.
      (if (%exceeds-procedures? (%+ (hash-table-size %procedure-numbers)
                                    (quotient (%+ %key-comparisons %variable-count) 200)))
          (%too-many-procedures %requests)))
    entry))

(define (%forget-procedures!)
  (set! %procedure-numbers (%make-table %same-key? %hash-by-item))
  (set! %residual-definitions '())
  (set! %requests '())
  (set! %key-comparisons 0)
  (set! %variable-count 0))

;; Each round specializes what follows each row again, so that is the work counted.
(define (%limit-shapes! label rows rounds)
  (if (%exceeds-procedures? (%* (%* 4 rounds) (length rows)))
      (%too-many-procedures (map (lambda (row) (list label '(result) (list (%shape (cdr row))))) rows))))
