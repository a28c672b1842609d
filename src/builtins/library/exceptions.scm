;;; Raising and handling exceptions.

;; #f, or a procedure of the raised object and of whether it may return. All the machinery is in
;; that procedure, so a program that installs no handler pays only for this test.
(define %handler #f)

;; An error object holds the operands of `error` as they were given, and their kind:
;; - `plain`: a message and irritants, as in R7RS;
;; - `who`: a culprit before those, as in R6RS; `assertion` is the same, but is no R6RS `error?`;
;; - `either`: with a culprit if a message comes second;
;; - `primitive`: the message of a primitive that failed.
(define (%fail kind parts)
  (if %handler (%handler (%record 'error parts kind) #f))
  (%abort-with parts))

(define (error . parts) (%fail 'either parts))
(define (assertion-violation who message . irritants) (%fail 'assertion (cons* who message irritants)))

(define (errorf who template . operands) (%fail 'who (list who (%format template operands))))

(define (assertion-violationf who template . operands)
  (assertion-violation who (%format template operands)))

(define (%signal message) (%fail 'primitive (cons message '())))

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

(define (raise-exception object . options)
  (if (%keyword '#:continuable? (%keywords options '(#:continuable?)) #f)
      (raise-continuable object)
      (raise object)))

(define (raise-continuable object) (if %handler (%handler object #t) (%uncaught object)))

(define (%uncaught object)
  (cond ((%record? object 'error) (%abort-with (%record-ref object 'error 0)))
        ((%record? object 'conditions) (%abort-with (%record-ref object 'conditions 1)))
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

(define (%error-message-and-irritants object)
  (let ((parts (%record-ref object 'error 0)))
    (cond ((%has-culprit? object) (cdr parts)) ((null? parts) '("")) (else parts))))

(define (%has-culprit? object)
  (case (%record-ref object 'error 1)
    ((who assertion) #t)
    ((either) (%names-culprit? (%record-ref object 'error 0)))
    (else #f)))

(define (error-object-message object) (car (%error-message-and-irritants object)))
(define exception-message error-object-message)
(define (error-object-irritants object) (cdr (%error-message-and-irritants object)))
(define exception-irritants error-object-irritants)

(define (read-error? x)
  (and (error-object? x) (%has-culprit? x) (eq? (car (%record-ref x 'error 0)) 'read)))

;;; Guile's keyed exceptions

(define (throw key . operands) (raise (%record 'throw (cons key operands))))

;; A further handler is called before the stack is unwound.
(define (catch key thunk handler . early)
  (define (when-caught object handler otherwise)
    (let ((thrown (%as-thrown object)))
      (if (or (eq? key #t) (eq? key (car thrown))) (%apply handler thrown) (otherwise))))
  (define (look object)
    (when-caught object (%only early) void)
    (raise-continuable object))
  (%guard (if (null? early) thunk (lambda () (with-exception-handler look thunk)))
          (lambda (object reraise) (when-caught object handler reraise))))

;; The key and operands that Guile's `catch` hands its handler.
(define (%as-thrown object)
  (cond ((%record? object 'throw) (%record-ref object 'throw 0))
        ((%record? object 'error)
         (let ((template (%fold (lambda (irritant template) (%string-append template " ~S"))
                                "~A"
                                (error-object-irritants object))))
           (list (%error-key object) #f template (%error-message-and-irritants object) #f)))
        (else (list '%exception object))))

;; Guile's key for a primitive's failure, by the words of absint's message.
(define (%error-key object)
  (define (says? words) (%search (error-object-message object) words 0))
  (cond ((not (eq? (%record-ref object 'error 1) 'primitive)) 'misc-error)
        ((or (says? "index") (says? "the range") (says? "the start")) 'out-of-range)
        ((says? "by zero") 'numerical-overflow)
        ((says? "argument") 'wrong-number-of-args)
        (else 'wrong-type-arg)))
