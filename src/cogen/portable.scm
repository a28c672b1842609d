;;; What `library/staging-host.scm` and the stateful builders are in any other Scheme. A box or a
;;; structure is a procedure, since no static argument can be one.

(define (hold code) (lambda () (cons 'held code)))
(define (%held? value) (and (procedure? value) (eq? (car (value)) 'held)))
(define (%held-code value) (cdr (value)))

(define (%structure parts) (lambda () (cons 'structure parts)))
(define (%structure? value) (and (procedure? value) (eq? (car (value)) 'structure)))
(define (%structure-parts value) (cdr (value)))

(define (%field origin value) (let ((state (list 'field origin value))) (lambda () state)))
(define (%field? value) (and (procedure? value) (eq? (car (value)) 'field)))
(define (%field-origin field) (cadr (field)))
(define (%field-value field) (caddr (field)))
(define (%set-field-value! field value) (set-car! (cddr (field)) value))

(define (%widen value) value)
(define (%concrete?) #t)

(define (%hole) '(hole))
(define (%structure-mark) '(mark))

(define (%object? value)
  (not (or (symbol? value) (number? value) (null? value) (boolean? value) (char? value)
           (procedure? value) (eq? value (if #f #f)))))

(define (%make-identity-table) (vector '() assv))
(define (%make-key-table) (vector '() assoc))

(define (%known-as table key)
  (let ((entry ((vector-ref table 1) key (vector-ref table 0)))) (and entry (cdr entry))))

(define (%set-entry! table key value)
  (vector-set! table 0 (cons (cons key value) (vector-ref table 0))))

(define (%raise object) (%handler object))
(define %handler #f)

(define (call-catching thunk)
  (let ((outer %handler))
    (call-with-current-continuation
     (lambda (leave)
       (dynamic-wind
        (lambda () (set! %handler (lambda (held) (leave (%held-code held)))))
        (lambda ()
          (with-exception-handler
           (lambda (object) (leave '(error 'static-error "a static computation failed")))
           thunk))
        (lambda () (set! %handler outer)))))))

(define (%allow-failures!) #f)
(define (%forget-procedures!) #f)
(define (%report-giving-up reason) #f)
(define (%limit-work! count) #f)
(define (%is-near-limit?) #f)

(define %variable-count 0)
(define %procedure-names '())

(define (%numbered stem separator number)
  (string->symbol (string-append (symbol->string stem) separator (number->string number))))

(define (generate-var-name! stem)
  (set! %variable-count (+ %variable-count 1))
  (%numbered stem "_" (- %variable-count 1)))

(define (%request! stem key names values)
  (let ((seen (assoc key %procedure-names)))
    (if seen
        (cons (cdr seen) #t)
        (let ((name (%numbered stem "-" (+ (length %procedure-names) 1))))
          (set! %procedure-names (cons (cons key name) %procedure-names))
          (cons name #f)))))

(define (start-specialization! stem)
  (set! %variable-count 0)
  (set! %procedure-names '())
  (set! %residual-definitions '())
  (%numbered stem "-" 0))
