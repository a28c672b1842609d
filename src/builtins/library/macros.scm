;;; Procedural macros: syntax objects, and a transformer's talk with the expander.
;;;
;;; While a `syntax-case` transformer runs, a syntax object is plain data with a record in place of
;;; each symbol. Its fields are the name, then numbers that only the expander understands: for the
;;; marks, the scope and the place. Everywhere else an identifier is just its symbol, so a macro
;;; that is the entry is analysed as any generator is.

;; The number of the conversation with the expander that is under way, or #f.
(define %conversation #f)
;; Whether identifiers are records. It is `program` while a form of the program runs.
(define %wrapped? #f)
;; Where a reply or a question goes.
(define %expander #f)
;; The conversations that wait for an answer, each with its continuation.
(define %waiting '())

;; Macros and the program's forms have separate counters for `gensym`, so that expansion does not
;; change the names that the program generates. This holds the counter that is not in use.
(define %other-gensym-count 1000)
(define (%start-expanding) (set! %gensym-count 1000000))

(define (%converse number wrapped? procedure . operands)
  (set! %expander (%continuation))
  (%set-conversation! number wrapped? #f '())
  (list 'done (apply procedure operands)))

(define (%set-conversation! number wrapped? handler winds)
  (if (not (eq? (eq? wrapped? 'program) (eq? %wrapped? 'program)))
      (let ((count %gensym-count))
        (set! %gensym-count %other-gensym-count)
        (set! %other-gensym-count count)))
  (set! %conversation number)
  (set! %wrapped? wrapped?)
  (set! %handler handler)
  (set! %winds winds))

;; The expander may hold other conversations before it answers.
(define (%ask . question)
  (let* ((state (list %conversation %wrapped? %handler %winds)) (answer (%suspend question)))
    (apply %set-conversation! state)
    answer))

(define (%suspend question)
  (set! %waiting (cons (cons %conversation (%continuation)) %waiting))
  (%throw %expander question))

(define (%answer number answer)
  (let ((latest (car %waiting)))
    (set! %waiting (cdr %waiting))
    (if (eq? (car latest) number) (%throw (cdr latest) answer) (%answer number answer))))

(define (%for-effect thunk) (thunk) #f)

;;; One step of expansion, for each way of writing a transformer

(define (%expand-operands transformer form) (%apply transformer (cdr form)))
(define (%expand-closures transformer form) (transformer form 'use 'macro))

;; In Chez, a transformer may return a procedure, to be handed the compile-time environment.
(define (%expand-syntax transformer form)
  (let ((result ((%transformer-procedure transformer) form)))
    (if (and %conversation (procedure? result)) (result %compile-time-value) result)))

(define (%transformer-procedure transformer)
  (cond ((%record? transformer 'variable-transformer)
         (%record-ref transformer 'variable-transformer 0))
        ((procedure? transformer) transformer)
        (else (lambda (form) (%invalid-syntax form)))))

(define (%expand-assignment transformer form)
  (if (%record? transformer 'variable-transformer)
      (%expand-syntax transformer form)
      (syntax-violation 'set! "the name is syntax, not a variable" form)))

(define (make-variable-transformer procedure) (%record 'variable-transformer procedure))
(define make-set!-transformer make-variable-transformer)
(define (make-compile-time-value value) (%record 'compile-time-value value))

(define (%compile-time-value name . key)
  (let ((value (and %conversation (apply %ask 'value name key))))
    (if (%record? value 'compile-time-value) (%record-ref value 'compile-time-value 0) value)))

(define (syntax-local-value name . otherwise)
  (or (%compile-time-value name)
      (if (and (pair? otherwise) (car otherwise))
          ((car otherwise))
          (syntax-violation 'syntax-local-value "the name is not bound to syntax" name))))

;;; Syntax objects

(define (%identifier name marks scope) (if %wrapped? (%record 'identifier name marks scope -1) name))
(define (%identifier-name x) (%record-ref x 'identifier 0))
(define (identifier? x) (if %wrapped? (%record? x 'identifier) (symbol? x)))

(define (%map-leaves f x)
  (cond ((pair? x) (let ((first (%map-leaves f (car x)))) (cons first (%map-leaves f (cdr x)))))
        ((vector? x) (list->vector (%map-leaves f (%vector->list x))))
        (else (f x))))

(define (syntax->datum x)
  (if %wrapped?
      (%map-leaves (lambda (x) (if (%record? x 'identifier) (%identifier-name x) x)) x)
      x))
(define syntax-object->datum syntax->datum)

;; Racket's takes any syntax object or #f as the context, and then a place.
(define (datum->syntax context datum . place)
  (if %wrapped?
      (let ((model (or (%first-identifier context) (%identifier #f 0 0))))
        (%map-leaves (lambda (x)
                       (if (symbol? x)
                           (%record 'identifier x (%record-ref model 'identifier 1)
                                    (%record-ref model 'identifier 2) -1)
                           x))
                     datum))
      datum))
(define datum->syntax-object datum->syntax)

(define (%first-identifier x)
  (if (pair? x)
      (or (%first-identifier (car x)) (%first-identifier (cdr x)))
      (and (%record? x 'identifier) x)))

(define (generate-temporaries items) (map (lambda (item) (%identifier (gensym 't) 0 0)) items))

(define (generate-temporary . stem) (car (generate-temporaries '(t))))

(define (bound-identifier=? a b)
  (if %wrapped?
      (and (eq? (%identifier-name a) (%identifier-name b))
           (eq? (%record-ref a 'identifier 1) (%record-ref b 'identifier 1)))
      (eq? a b)))

(define (free-identifier=? a b) (if %conversation (%ask 'same? a b) (eq? a b)))
(define literal-identifier=? free-identifier=?)

(define (%is-literal? x literal)
  (if %conversation (and (identifier? x) (%ask 'same? x literal)) (eq? x literal)))

(define (syntax-violation who message . forms)
  (if (and %conversation (not %handler))
      (%ask 'violation who message (filter (lambda (form) form) forms))
      (apply error who message (syntax->datum forms))))

(define (%invalid-syntax form) (syntax-violation #f "no clause matches this" form))

(define (raise-syntax-error who message . forms) (apply syntax-violation who message forms))

(define (%chez:syntax-error form . texts)
  (syntax-violation #f (if (null? texts) "invalid syntax" (apply string-append texts)) form))

;;; Racket's and Chez's views of syntax objects, whose lists are open already

(define (syntax? x)
  (or (identifier? x) (not (or (symbol? x) (procedure? x)))))
(define (syntax-e x) (if (identifier? x) (syntax->datum x) x))
(define (syntax->list x) (and (list? x) x))
(define (syntax->vector x) x)
(define (syntax->annotation x) #f)
(define (syntax-source x) #f)
(define (syntax-line x) #f)
(define (syntax-column x) #f)

(define (format-id context template . operands)
  (datum->syntax context (string->symbol (%format template (syntax->datum operands)))))

;;; What patterns and templates with ellipses are compiled to

(define (%pairs-at-least? x count)
  (or (%= count 0) (and (pair? x) (%pairs-at-least? (cdr x) (%- count 1)))))

;; All but the last `count` pairs of a list that may be dotted, and those pairs.
(define (%leading x count)
  (if (%pairs-at-least? x (%+ count 1)) (cons (car x) (%leading (cdr x) count)) '()))
(define (%trailing x count) (if (%pairs-at-least? x (%+ count 1)) (%trailing (cdr x) count) x))

(define (%each-matches? matches? x)
  (if (pair? x) (and (matches? (car x)) (%each-matches? matches? (cdr x))) (null? x)))

(define (%check-repeats first . others)
  (if (not (%each-matches? (lambda (other) (%= (length other) (length first))) others))
      (syntax-violation #f "the macro repeats together parts that differ in length")))

;;; Derived forms

(define-syntax with-syntax
  (syntax-rules ()
    ((_ () body ...) (let () body ...))
    ((_ ((pattern value)) body ...) (syntax-case value () (pattern (let () body ...))))
    ((_ ((pattern value) ...) body ...)
     (syntax-case (list value ...) () ((pattern ...) (let () body ...))))))

(define-syntax with-syntax*
  (syntax-rules ()
    ((_ () body ...) (let () body ...))
    ((_ (first more ...) body ...) (with-syntax (first) (with-syntax* (more ...) body ...)))))

(define-syntax with-implicit
  (syntax-rules ()
    ((_ (context name ...) body ...)
     (with-syntax ((name (datum->syntax (syntax context) 'name)) ...) body ...))))

(define-syntax %chez:datum (syntax-rules () ((_ template) (syntax->datum (syntax template)))))
(define-syntax syntax/loc (syntax-rules () ((_ place template) (syntax template))))
(define-syntax quasisyntax/loc (syntax-rules () ((_ place template) (quasisyntax template))))

(define-syntax identifier-syntax
  (syntax-rules (set!)
    ((_ template)
     (lambda (form)
       (syntax-case form ()
         ((head . operands) (syntax (template . operands)))
         (name (syntax template)))))
    ((_ (name template) ((set! target pattern) assignment))
     (make-variable-transformer
      (lambda (form)
        (syntax-case form (set!)
          ((set! target pattern) (syntax assignment))
          ((name . operands) (syntax (template . operands)))
          (name (syntax template))))))))

(define-syntax make-rename-transformer (syntax-rules () ((_ (_ name)) (identifier-syntax name))))

(define-syntax syntax-parser
  (syntax-rules () ((_ . clauses) (lambda (form) (syntax-parse form . clauses)))))

(define-syntax define-syntax-parser
  (syntax-rules () ((_ name . clauses) (define-syntax name (syntax-parser . clauses)))))

(define-syntax define-syntax-parse-rule
  (syntax-rules ()
    ((_ (name . pattern) directive ... template)
     (define-syntax-parser name ((_ . pattern) directive ... (syntax template))))))

(define-syntax define-simple-macro (syntax-rules () ((_ . parts) (define-syntax-parse-rule . parts))))

;; Each definition is there in every phase, and every one may be reached through a macro.
(define-syntax begin-for-syntax (syntax-rules () ((_ form ...) (begin form ...))))
(define-syntax define-for-syntax (syntax-rules () ((_ . parts) (define . parts))))
(define-syntax %chez:meta (syntax-rules () ((_ . definition) definition)))
(define-syntax indirect-export (syntax-rules () ((_ name ...) (begin))))

;;; Syntactic closures, and explicit and implicit renaming. Their identifiers are symbols. An
;;; environment is `use` or `macro`.

(define (%rename x) (if %conversation (%ask 'rename x) x))
(define (%inject x) (if %conversation (%ask 'inject x) x))
(define (%close x) (if %conversation (%ask 'close x) x))
(define (%compare a b) (if (and (symbol? a) (symbol? b)) (free-identifier=? a b) (eq? a b)))

(define (er-macro-transformer f) (lambda (form use macro) (f form %rename %compare)))
(define (ir-macro-transformer f)
  (lambda (form use macro)
    (%close (f (%inject form) %inject (lambda (a b) (%compare (%close a) (%close b)))))))
(define (rsc-macro-transformer f) (lambda (form use macro) (f form macro)))
(define (sc-macro-transformer f) (lambda (form use macro) (%close (f form use))))

(define (make-syntactic-closure environment free form)
  (define (close x) (if (eq? environment 'use) (%inject x) (%rename x)))
  (if (null? free) (close form) (%map-leaves (lambda (x) (if (memq x free) x (close x))) form)))

(define (close-syntax form environment) (make-syntactic-closure environment '() form))
(define (identifier=? a-environment a b-environment b) (%compare a b))
(define (syntactic-closure-set-rename! closure rename) (%unspecified))
(define (strip-syntax x) (if %conversation (%ask 'strip x) x))
(define strip-syntactic-closures strip-syntax)
(define identifier->symbol strip-syntax)

;;; `eval`. Every environment is the top level of the module that is being expanded.

;; For each call to come: a thunk for its operand, and one for that operand's value.
(define %evaluations '())
(define (%expect-evaluations all) (set! %evaluations all))

(define (eval form . environment)
  (let ((expected %evaluations))
    (cond (%conversation ((%ask 'eval form)))
          ((and (pair? expected) (equal? form ((car (car expected)))))
           (set! %evaluations (cdr expected))
           ((cdr (car expected))))
          (else (%unknown eval "`eval` is not supported on a form that depends on unknown input")))))
(define primitive-eval eval)
(define (interaction-environment) 'environment)
(define (environment . imports) 'environment)
(define (scheme-report-environment . version) 'environment)
(define (current-module) 'environment)
(define (make-base-namespace) 'environment)
(define system-global-environment 'environment)
