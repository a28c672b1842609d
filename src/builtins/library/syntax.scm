;;; The derived forms that are plain macros.

(define-syntax receive
  (syntax-rules ()
    ((_ formals producer body ...)
     (call-with-values (lambda () producer) (lambda formals body ...)))))

(define-syntax let-values
  (syntax-rules ()
    ((_ (binding) body ...) (let*-values (binding) body ...))
    ((_ (binding ...) body ...) (%let-values (binding ...) () (let () body ...)))))

;; The values are received under new names, so that no producer sees another's.
(define-syntax %let-values
  (syntax-rules ()
    ((_ () renamings body) (let renamings body))
    ((_ ((formals producer) binding ...) renamings body)
     (%let-values formals () producer (binding ...) renamings body))
    ((_ () names producer bindings renamings body)
     (receive names producer (%let-values bindings renamings body)))
    ((_ (formal . formals) (name ...) producer bindings (renaming ...) body)
     (%let-values formals (name ... value) producer bindings (renaming ... (formal value)) body))
    ((_ rest (name ...) producer bindings (renaming ...) body)
     (receive (name ... . value) producer
       (%let-values bindings (renaming ... (rest value)) body)))))

(define-syntax let*-values
  (syntax-rules ()
    ((_ () body ...) (let () body ...))
    ((_ ((formals producer) binding ...) body ...)
     (receive formals producer (let*-values (binding ...) body ...)))))

(define-syntax parameterize
  (syntax-rules ()
    ((_ (binding ...) body ...) (%parameterize (binding ...) () body ...))))

(define-syntax %parameterize
  (syntax-rules ()
    ((_ () () body ...) (let () body ...))
    ((_ () (swap! ...) body ...)
     (let ((swap-all! (lambda () (swap!) ...)))
       (dynamic-wind swap-all! (lambda () body ...) swap-all!)))
    ((_ ((parameter value) binding ...) (earlier ...) body ...)
     (let ((swap! (%parameter-swapper parameter value)))
       (%parameterize (binding ...) (earlier ... swap!) body ...)))))

(define-syntax fluid-let
  (syntax-rules ()
    ((_ () body ...) (let () body ...))
    ((_ ((name value)) body ...)
     (let* ((held value)
            (swap! (lambda () (let ((current name)) (set! name held) (set! held current)))))
       (dynamic-wind swap! (lambda () body ...) swap!)))
    ((_ ((name value) binding ...) body ...)
     (let ((held value)) (fluid-let (binding ...) (fluid-let ((name held)) body ...))))))

(define-syntax guard
  (syntax-rules (else)
    ((_ (name clause ... (else last ...)) body ...)
     (%guard (lambda () body ...) (lambda (name reraise) (cond clause ... (else last ...)))))
    ((_ (name clause ...) body ...)
     (%guard (lambda () body ...) (lambda (name reraise) (cond clause ... (else (reraise))))))))

(define-syntax false-if-exception
  (syntax-rules ()
    ((_ expression) (guard (object (else #f)) expression))))

(define-syntax assert
  (syntax-rules ()
    ((_ test irritant ...) (or test (error "assertion failed:" 'test irritant ...)))))

;; Like an unknown name, it is an error only where it is reached.
(define-syntax syntax-error
  (syntax-rules ()
    ((_ message form ...) (error message 'form ...))))

(define-syntax let/cc
  (syntax-rules ()
    ((_ name body ...) (call-with-current-continuation (lambda (name) body ...)))))

(define-syntax let/ec
  (syntax-rules ()
    ((_ name body ...) (let/cc name body ...))))

(define-syntax delay
  (syntax-rules ()
    ((_ expression) (%delay (lambda () expression)))))

(define-syntax delay-force
  (syntax-rules ()
    ((_ expression) (%lazy (lambda () expression)))))

(define-syntax cons-stream
  (syntax-rules ()
    ((_ head tail) (cons head (delay tail)))))

(define-syntax and-let*
  (syntax-rules ()
    ((_ ()) #t)
    ((_ () body ...) (let () body ...))
    ((_ ((name value))) value)
    ((_ ((test))) test)
    ((_ (test)) test)
    ((_ ((name value) clause ...) body ...)
     (let ((name value)) (and name (and-let* (clause ...) body ...))))
    ((_ ((test) clause ...) body ...) (and test (and-let* (clause ...) body ...)))
    ((_ (test clause ...) body ...) (and test (and-let* (clause ...) body ...)))))

(define-syntax cut
  (syntax-rules ()
    ((_ part ...) (%cut #f () () part ...))))

(define-syntax cute
  (syntax-rules ()
    ((_ part ...) (%cut #t () () part ...))))

;; The first operand says whether the parts that are not slots are evaluated at once.
(define-syntax %cut
  (syntax-rules (<> <...>)
    ((_ now? (slot ...) (done ...)) (lambda (slot ...) (done ...)))
    ((_ now? (slot ...) (done ...) <...>) (lambda (slot ... . rest) (apply done ... rest)))
    ((_ now? (slot ...) (done ...) <> part ...) (%cut now? (slot ... x) (done ... x) part ...))
    ((_ #f slots (done ...) next part ...) (%cut #f slots (done ... next) part ...))
    ((_ #t slots (done ...) next part ...) (let ((x next)) (%cut #t slots (done ... x) part ...)))))

(define-syntax rec
  (syntax-rules ()
    ((_ (name . formals) body ...) (letrec ((name (lambda formals body ...))) name))
    ((_ name value) (letrec ((name value)) name))))

(define-syntax begin0
  (syntax-rules ()
    ((_ first rest ...) (let ((result first)) rest ... result))))

;; Chez's: picks a clause by the head of a list, and binds the clause's formals to the tail.
(define-syntax record-case
  (syntax-rules ()
    ((_ value clause ...) (let ((subject value)) (%record-case subject clause ...)))))

(define-syntax %record-case
  (syntax-rules (else)
    ((_ subject) (%unspecified))
    ((_ subject (else body ...)) (let () body ...))
    ((_ subject ((key ...) formals body ...) clause ...)
     (if (or (eq? (car subject) 'key) ...)
         (%destructure formals (cdr subject) body ...)
         (%record-case subject clause ...)))
    ((_ subject (key formals body ...) clause ...)
     (%record-case subject ((key) formals body ...) clause ...))))

(define-syntax %destructure
  (syntax-rules ()
    ((_ () items body ...) (let () body ...))
    ((_ (name . formals) items body ...)
     (let* ((pair items) (name (car pair))) (%destructure formals (cdr pair) body ...)))
    ((_ name items body ...) (let ((name items)) body ...))))

;; There is no clock to report.
(define-syntax time
  (syntax-rules ()
    ((_ expression) expression)))

;; Guile's reference to what a module exports.
(define-syntax @
  (syntax-rules () ((_ module name) (let () (import (only module (name exported))) exported))))
