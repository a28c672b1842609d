;;; Raising and handling exceptions.

;; #f, or a procedure of the raised object and of whether it may return. All the machinery is in
;; that procedure, so a program that installs no handler pays only for this test.
(define %handler #f)

;; An error object holds the operands of `error` as they were given. If a message comes second,
;; the first names the culprit, as in R6RS.
(define (error . parts)
  (if %handler (%handler (%record 'error parts) #f))
  (%abort-with parts))
(define assertion-violation error)

(define (errorf who template . operands) (error who (%format template operands)))
(define assertion-violationf errorf)

(define (%signal message) (error message))

(define (%abort-with parts)
  (cond ((%names-culprit? parts)
         (%abort (if (car parts)
                     (%format "~a: ~a" (cons (car parts) (cons (car (cdr parts)) '())))
                     (car (cdr parts)))
                 (cdr (cdr parts))))
        ((null? parts) (%abort "error" '()))
        (else (%abort (%show (car parts) 0) (cdr parts)))))

(define (%names-culprit? parts)
  (and (pair? parts)
       (or (symbol? (car parts)) (not (car parts)))
       (pair? (cdr parts))
       (string? (car (cdr parts)))))

(define (raise object)
  (if %handler (%handler object #f))
  (%uncaught object))
(define raise-exception raise)

(define (raise-continuable object) (if %handler (%handler object #t) (%uncaught object)))

(define (%uncaught object)
  (cond ((%record? object 'error) (%abort-with (%record-ref object 'error 0)))
        ((%record? object 'throw) (%abort "uncaught throw:" (%record-ref object 'throw 0)))
        (else (%abort "uncaught exception:" (cons object '())))))

(define (with-exception-handler handler thunk)
  (let ((outer %handler))
    (define (handle object continuable?)
      (let ((inner %handler))
        (set! %handler outer)
        (let ((result (handler object)))
          (cond (continuable? (set! %handler inner) result)
                ((%record? object 'error) (raise object))
                (else (error "the handler returned from a non-continuable `raise` of" object))))))
    (set! %handler handle)
    (let ((result (thunk)))
      (set! %handler outer)
      result)))

;; `clauses` takes the raised object and a thunk that raises it again where it was first raised.
(define (%guard body clauses)
  ((call-with-current-continuation
    (lambda (leave)
      (with-exception-handler
       (lambda (object)
         (call-with-current-continuation
          (lambda (resume) (leave (lambda () (clauses object resume)))))
         (raise-continuable object))
       (lambda () (let ((result (body))) (lambda () result))))))))

;;; Error objects

(define (error-object? x) (%record? x 'error))
(define error? error-object?)
(define condition? error-object?)
(define message-condition? error-object?)
(define irritants-condition? error-object?)

(define (%error-message-and-irritants object)
  (let ((parts (%record-ref object 'error 0)))
    (cond ((%names-culprit? parts) (cdr parts)) ((null? parts) '("")) (else parts))))

(define (error-object-message object) (car (%error-message-and-irritants object)))
(define condition-message error-object-message)
(define exception-message error-object-message)
(define (error-object-irritants object) (cdr (%error-message-and-irritants object)))
(define condition-irritants error-object-irritants)
(define exception-irritants error-object-irritants)

(define (condition-who object)
  (let ((parts (%record-ref object 'error 0))) (and (%names-culprit? parts) (car parts))))

(define (read-error? x) (and (error-object? x) (eq? (condition-who x) 'read)))

;; Programs have no files.
(define (file-error? x) #f)

;;; Guile's keyed exceptions

(define (throw key . operands) (raise (%record 'throw (cons key operands))))

(define (catch key thunk handler)
  (%guard thunk
          (lambda (object reraise)
            (let ((thrown (%as-thrown object)))
              (if (or (eq? key #t) (eq? key (car thrown))) (%apply handler thrown) (reraise))))))

;; The key and operands that Guile's `catch` hands its handler.
(define (%as-thrown object)
  (cond ((%record? object 'throw) (%record-ref object 'throw 0))
        ((%record? object 'error)
         (let ((template (%fold (lambda (irritant template) (%string-append template " ~S"))
                                "~A"
                                (error-object-irritants object))))
           (list 'misc-error #f template (%error-message-and-irritants object) #f)))
        (else (list '%exception object))))
