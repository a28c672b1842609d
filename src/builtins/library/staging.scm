;;; What the generating extensions that `cogen` writes use besides the builders. It is portable
;;; Scheme, since `--standalone` copies it; `staging-host.scm` has the rest. Macros expand to
;;; public names only, so that an extension can itself be specialized.

;;; Let insertion

(define (constant-code? code) (if (pair? code) (eq? (car code) 'quote) (not (symbol? code))))
(define (trivial-code? code) (or (not (pair? code)) (eq? (car code) 'quote)))

;; In the body, each variable holds code that may be copied or dropped.
(define-syntax residual-let
  (syntax-rules ()
    ((_ () body) body)
    ((_ ((variable value) binding ...) body)
     (let* ((code value)
            (name (and (not (trivial-code? code)) (generate-var-name! 'variable)))
            (variable (or name (trivial-part code))))
       (build-binding name code (residual-let (binding ...) body))))))

(define (trivial-part code) (if (trivial-code? code) code (error 'trivial-part "not trivial")))

(define (build-binding name code body)
  (cond ((or (not name) (trivial-code? code)) body)
        (else (build-let name code body))))

(define (build-sequence first second) (if (%idle-code? first) second (build-begin first second)))

;; Effects come in long runs, which read better in one `begin`.
(define (%prepend-effect first second)
  (if (and (pair? second) (eq? (car second) 'begin))
      (cons 'begin (cons first (cdr second)))
      (build-begin first second)))

(define (%idle-code? code) (or (trivial-code? code) (equal? code '(if #f #f))))

;; Residual bindings that wait for the end of the code around them, newest first. This is how a
;; static value leaves a dynamic `let`. Each is a list of a `let` clause, or of #f, a statement and
;; what joins it to the rest, or else a procedure from the code that follows it to the whole.
(define %bindings '())

(define (bind-code! stem code) (if (trivial-code? code) code (bind-effect! stem code)))

(define (bind-effect! stem code)
  (let ((name (generate-var-name! stem)))
    (set! %bindings (cons (cons (list name code) '()) %bindings))
    name))

(define (emit-code! code) (%emit! code build-begin))
(define (emit-effect! code) (%emit! code %prepend-effect))

(define (%emit! code join)
  (if (not (%idle-code? code)) (set! %bindings (cons (list #f code join) %bindings))))

(define (%on-close! finish) (set! %bindings (cons finish %bindings)))

(define-syntax with-bindings
  (syntax-rules ()
    ((_ body) (let* ((mark (open-bindings)) (code body)) (close-bindings! mark code)))))

(define (open-bindings) %bindings)

(define (close-bindings! mark code)
  (%wrap-bindings! mark
                   (if (and %open-call (eq? code %open-call))
                       (cons (car %open-call) (%inline-operands! mark (cdr %open-call) '()))
                       code)))

;; If this call turns out to be all that some pure bindings are for, they become its operands.
(define %open-call #f)
(define (open-call! code) (set! %open-call code) code)

;; From the right, so that the newest binding comes first.
(define (%inline-operands! mark operands earlier)
  (if (null? operands)
      '()
      (let* ((operand (car operands))
             (later (%inline-operands! mark (cdr operands) (cons operand earlier)))
             (clause (and (not (eq? %bindings mark)) (car (car %bindings)))))
        (if (and clause
                 (eq? (car clause) operand)
                 (not (%mentions? (%widen (cons earlier later)) operand)))
            (begin (set! %bindings (cdr %bindings)) (cons (cadr clause) later))
            (cons operand later)))))

(define (%mentions? code name)
  (cond ((not (pair? code)) (eq? code name))
        ((eq? (car code) 'quote) #f)
        (else (or (%mentions? (car code) name) (%mentions? (cdr code) name)))))

(define (%wrap-bindings! mark code)
  (if (eq? %bindings mark)
      code
      (let* ((binding (car %bindings)) (clause (and (pair? binding) (car binding))))
        (set! %bindings (cdr %bindings))
        (%wrap-bindings! mark
                         (cond ((procedure? binding) (binding code))
                               ((not clause) ((caddr binding) (cadr binding) code))
                               ((and (symbol? code) (eq? code (car clause))) (cadr clause))
                               (else (list 'let (list clause) code)))))))

;;; Conditionals and failures

;; A test that turns out to be a constant picks its branch.
(define-syntax residual-if
  (syntax-rules ()
    ((_ test yes no) (build-choice test (lambda () yes) (lambda () no)))))

(define (build-choice test yes no)
  (cond ((not test) (no))
        ((constant-code? test) (yes))
        (else (let* ((yes (yes)) (no (no))) (build-cond test yes no)))))

;; Likewise, for the first operand of an `and` or an `or`.
(define-syntax residual-and
  (syntax-rules ()
    ((_ first second) (build-connective 'and first (lambda () second)))))

(define-syntax residual-or
  (syntax-rules ()
    ((_ first second) (build-connective 'or first (lambda () second)))))

(define (build-connective name first second)
  (cond ((not first) (if (eq? name 'and) #f (second)))
        ((constant-code? first) (if (eq? name 'and) (second) first))
        (else (list name first (second)))))

(define (build-guard name body handler) (list 'guard (list name (list 'else handler)) body))

;; Builds code that may never run, so a static error in it becomes a residual one.
(define-syntax speculate
  (syntax-rules ()
    ((_ body) (call-speculatively (lambda () body)))))

;; Likewise, keeping what was bound before the error.
(define-syntax speculate-in-order
  (syntax-rules ()
    ((_ body) (with-bindings (call-catching (lambda () body))))))

(define (call-speculatively thunk)
  (let* ((mark %bindings) (code (call-catching thunk)))
    (set! %bindings mark)
    code))

(define (call-catching thunk)
  (call-with-current-continuation
   (lambda (leave)
     (with-exception-handler
      (lambda (object)
        (leave (if (%held? object)
                   (%held-code object)
                   (list 'error ''static-error (%report-failure object)))))
      thunk))))

;; The code, which never returns, replaces all that is being built up to the nearest `speculate`.
(define (escape! code) (%raise (hold code)))

;;; Partly static values. They are pairs and structures, in which code is held in a box.

;; Widening keeps the insides of such values out of the grammar, which says `C`.
(define (release value) (if (%held? value) (%held-code value) (build-cst (%widen value))))

(define (release-each items)
  (if (null? items) '() (cons (release (car items)) (release-each (cdr items)))))

(define (build-value value) (%build-value value '(if #f #f)))

(define (%build-value value unspecified)
  (cond ((%held? value) (%held-code value))
        ((eq? value (if #f #f)) unspecified)
        ((and (pair? value) (not (%literal? value)))
         (list 'cons (%build-value (car value) unspecified) (%build-value (cdr value) unspecified)))
        (else (build-cst (%widen value)))))

(define (%literal? value)
  (if (pair? value)
      (and (%literal? (car value)) (%literal? (cdr value)))
      (not (or (%held? value) (%structure? value) (eq? value (if #f #f))))))

(define (make-structure . parts) (%structure parts))
(define (structure? value tag) (and (%structure? value) (eq? (car (%structure-parts value)) tag)))

(define (structure-ref value tag index)
  (if (structure? value tag)
      (list-ref (cdr (%structure-parts value)) index)
      (error tag "expected a record of this type")))

;; The value with each box replaced by what `f` makes of its code. The rest is shared.
(define (%map-held f rebuild value)
  (cond ((%held? value) (f (%held-code value)))
        ((%structure? value) (rebuild (%map-held f rebuild (%structure-parts value))))
        ((pair? value)
         (let* ((head (%map-held f rebuild (car value))) (tail (%map-held f rebuild (cdr value))))
           (if (and (eq? head (car value)) (eq? tail (cdr value))) value (cons head tail))))
        (else value)))

(define (static-part value)
  (%map-held (lambda (code) %hole) (lambda (parts) (cons %structure-mark parts)) value))

(define (rename-parts stem value)
  (%map-held (lambda (code) (hold (generate-var-name! stem))) %structure value))

(define (dynamic-parts value) (%parts-onto value '()))

(define (%parts-onto value tail)
  (cond ((%held? value) (cons (%held-code value) tail))
        ((%structure? value) (%parts-onto (%structure-parts value) tail))
        ((pair? value) (%parts-onto (car value) (%parts-onto (cdr value) tail)))
        (else tail)))

;; The same parts, once they have been renamed.
(define (parameter-parts value) (%names-among (dynamic-parts value)))

(define (%names-among parts)
  (cond ((null? parts) '())
        ((symbol? (car parts)) (cons (car parts) (%names-among (cdr parts))))
        (else (%names-among (cdr parts)))))

;;; Memo points

;; Gives (name . seen-before?). `names` are those of the static `values`, for a limit's message.
(define (request-procedure! stem label names values) (%request! stem (cons label values) names values))

;; A call of the residual procedure for these static values, which is defined if it is new. The
;; label tells the memo points of one procedure apart. With the word `by-identity` after it, equal
;; values share a procedure only if `eq?` cannot tell them apart.
(define-syntax residual-call
  (syntax-rules ()
    ((_ (stem label) (_1 static ...) (_2 dynamic ...) (_3 mixed ...) body)
     (%residual-call stem 'label (static ...) (dynamic ...) (mixed ...) body))
    ((_ (stem label _0) (_1 static ...) (_2 dynamic ...) (_3 mixed ...) body)
     (%residual-call stem (cons 'label (sharing (list static ... (static-part mixed) ...)))
                     (static ...) (dynamic ...) (mixed ...) body))))

(define-syntax %residual-call
  (syntax-rules ()
    ((_ stem label (static ...) (dynamic ...) (mixed ...) body)
     (let* ((entry (request-procedure! 'stem label '(static ... mixed ...)
                                       (list static ... (static-part mixed) ...)))
            (arguments (append (list dynamic ...) (dynamic-parts mixed) ...)))
       (if (not (cdr entry))
           (let* ((dynamic (generate-var-name! 'dynamic)) ...
                  (mixed (rename-parts 'mixed mixed)) ...
                  (parameters (append (list dynamic ...) (parameter-parts mixed) ...)))
             (add-residual-definition! (build-def (car entry) parameters body))))
       (build-pcall (car entry) arguments)))))
