;;; The primitives of Similix's generating extensions.
;;;
;;; Code is a record with a thunk that gives its text. Nothing is forced until the program is
;;; finished, by when each variable knows whether its `let` only renames another. Such a `let` is
;;; left out. The analysis follows the thunks like any closures, so it leaves them out too.

(define-syntax %code
  (syntax-rules ()
    ((_ text) (%record 'code (lambda () text) #f))))

(define-syntax %text
  (syntax-rules ()
    ((_ value) ((%record-ref value 'code 0)))))

;; `map`, unrolled so that operand and parameter lists keep their lengths in the grammar.
(define-syntax %each
  (syntax-rules ()
    ((_ (item items) value) (%each (item items) value (1 2 3 4 5 6 7 8 9 10)))
    ((_ (item items) value ()) (%map (lambda (item) value) items))
    ((_ (item items) value (step more ...))
     (let ((rest items))
       (if (null? rest)
           '()
           (cons (let ((item (car rest))) value) (%each (item (cdr rest)) value (more ...))))))))

;;; Variables. A name is its stem and a cell, whose meaning is a symbol or the code of another
;;; variable once the name is bound.

(define (_sim-generate-var-name! stem) (cons stem (%record 'name (generate-var-name! stem) #f)))
(define (_sim-varname->name name) (car name))

(define-syntax %bind-name!
  (syntax-rules ()
    ((_ variable)
     (let ((cell (cdr variable))) (%record-set! cell 'name 1 (%record-ref cell 'name 0))))))

(define-syntax %name-text
  (syntax-rules ()
    ((_ variable) (%record-ref (cdr variable) 'name 0))))

(define (_sim-build-var name)
  (let ((cell (cdr name)))
    (%record 'code
             (lambda ()
               (let ((meaning (%record-ref cell 'name 1)))
                 (cond ((symbol? meaning) meaning)
                       (meaning (%text meaning))
                       (else (%abort "the residual program does not bind" (list (%name-text name)))))))
             #t)))

(define (_sim-isresidvar? code) (%record-ref code 'code 1))
(define (_sim-select-value code name) (if (_sim-isresidvar? code) code (_sim-build-var name)))

;;; Builders

(define (_sim-build-cst value) (%code (build-cst value)))
(define (_sim-build-cond test yes no) (%code (list 'if (%text test) (%text yes) (%text no))))
(define (_sim-build-begin first second) (%code (list 'begin (%text first) (%text second))))

(define (_sim-build-let name effects value body)
  (cond ((%record-ref value 'code 1) (%record-set! (cdr name) 'name 1 value) body)
        (else (%bind-name! name)
              (%code (list 'let (list (list (%name-text name) (%text value))) (%text body))))))

(define (_sim-conditional-build-let name effects value body)
  (if (%record-ref value 'code 1) body (_sim-build-let name effects value body)))

(define (_sim-build-primop operator operands)
  (cond ((eq? operator '_sim-memoize) (car operands))
        ((symbol? operator) (%code (cons operator (%each (code operands) (%text code)))))
        (else (error "expected an operator's name, found" operator))))

(define (_sim-build-primop-l operator . operands) (_sim-build-primop operator operands))
(define (_sim-build-cstr operator operands) (_sim-build-primop operator operands))
(define (_sim-build-sel operator index constructor code) (_sim-build-primop operator (list code)))
(define (_sim-build-pred operator constructor code) (_sim-build-primop operator (list code)))
(define (_sim-build-pcall name operands) (%code (cons name (%each (code operands) (%text code)))))

(define (_sim-build-app operator operands)
  (%code (cons (%text operator) (%each (code operands) (%text code)))))

(define (_sim-build-abs names body)
  (%for-each (lambda (name) (%bind-name! name)) names)
  (%code (list 'lambda (%each (name names) (%name-text name)) (%text body))))

;; It gives its text under its own name, or under the one that the goal gets.
(define (_sim-build-def name names body)
  (define (text name)
    (list 'define (cons name (%each (name names) (%name-text name))) (%text body)))
  (%for-each (lambda (name) (%bind-name! name)) names)
  (%record 'definition name (lambda () (text name)) (lambda (goal) (text goal))))

;;; The residual program

(define %goal-definition #f)
(define %other-definitions '())

;; If the residual program is itself an extension: the files whose primitives it runs.
(define %source-files '())

(define (_sim-initialize-magic! files)
  (set! %variable-count 0)
  (hash-table-clear! %procedure-numbers)
  (set! %source-files '())
  (set! %other-definitions '()))

(define (_sim-generate-proc-name! stem key)
  (let ((entry (request-procedure! stem stem '(arguments) (list key))))
    (if (eq? stem '_sim-goal) (cons '_sim-goal-0 (cdr entry)) entry)))

(define (_sim-add-residual-definition! definition)
  (if (eq? (%record-ref definition 'definition 0) '_sim-goal-0)
      (set! %goal-definition definition)
      (set! %other-definitions (cons definition %other-definitions))))

(define (_sim-get-residual-program!) (cons %goal-definition %other-definitions))
(define (_sim-pcall-test-output! name) name)

;; Only what it takes to run the raw program: its `loadt` lines, and its goal's name.
(define (_sim-postprocess! files definitions goal residual-goal)
  (let ((name (if (null? residual-goal) (%numbered goal "-" 0) residual-goal)))
    (append (%each (file (%after-scheme-adt files)) (list 'loadt file))
            (%map (lambda (file) (list 'loadt file)) (%after-scheme-adt %source-files))
            (cons ((%record-ref (car definitions) 'definition 2) name)
                  (%map (lambda (other) ((%record-ref other 'definition 1))) (cdr definitions))))))

(define (%after-scheme-adt files)
  (if (and (pair? files)
           (pair? (car files))
           (pair? (cdar files))
           (pair? (cddar files))
           (equal? (caddar files) "scheme.adt"))
      (cdr files)
      files))

;;; Static closures and structures

;; Extensions take a closure apart only to hand its parts to its own procedures. The parts are
;; paired up here, as the analysis would otherwise hand each procedure those of every closure.
(define (_sim-make-closure index values projection activation)
  (define-syntax own
    (syntax-rules ()
      ((_ given)
       (if (eq? given values)
           values
           (%abort "a closure's procedure needs its own values, not" (list given))))))
  (%record 'closure index values
           (lambda (same-index given itself same-activation formal names codes at cache k)
             (projection index (own given) projection activation formal names codes at cache k))
           (lambda (given arguments k) (activation (own given) arguments k))))

(define (_sim-get-closure-index closure) (%record-ref closure 'closure 0))
(define (_sim-get-closure-values closure) (%record-ref closure 'closure 1))
(define (_sim-get-closure-projection closure) (%record-ref closure 'closure 2))
(define (_sim-get-closure-activation closure) (%record-ref closure 'closure 3))

(define (_sim-make-psds projection value) (%record 'psds projection value))
(define (_sim-get-psds-projection structure) (%record-ref structure 'psds 0))
(define (_sim-get-psds-value structure) (%record-ref structure 'psds 1))

(define (_sim-make-constr-val name fields) (cons name fields))
(define (_sim-get-constr-val-cstr-name value) (and (pair? value) (car value)))
(define (_sim-get-constr-val-args value) (cdr value))

;; The operator is always a constant, so it is found by its name where the extension uses it.
(define-syntax _sim-delta-reduce
  (syntax-rules (quote)
    ((_ '(operator index) values) (apply operator values))))

(define (_sim-cstr-reduce operator values) (cons (car operator) values))

(define (_sim-pred-reduce operator value) (and (pair? value) (eq? (car value) (caddr operator))))

(define (_sim-sel-reduce operator value)
  (if (and (pair? value) (eq? (car value) (cadddr operator)))
      (list-ref (cdr value) (caddr operator))
      (error (car operator) "wrong constructor in" value)))

(define (_sim-coerce value) value)
(define (_sim-name-value-cons name value rest) (list '_sim-name-value-cons name value rest))

;;; The cache of one call's arguments. Extensions spell the empty one as the constant below, and
;;; entries are consed on to it: (key new pattern position) for each argument, and
;;; (#f position . earlier-position) where one is found again.
;;;
;;; The analysis finds a hit only where two keys may be one object. It sees less of the rest, so that
;;; a cache is only passed along: its `assv` passes over what is no pair, and the shared positions,
;;; which only tell residual procedures apart, are any datum.

(define (_sim-init-cache) '(() () () ()))

(define (_sim-pos-pairs-in-cache cache)
  (if (%concrete?)
      (filter-map (lambda (entry) (and (pair? entry) (not (car entry)) (cdr entry))) cache)
      (%widen '())))

(define (_sim-lookup-cache-d key position cache)
  (let ((entry (assv key (if (%concrete?) (filter pair? cache) cache))))
    (if entry
        (cons (cdr entry) (if (%concrete?) (cons (cons* #f position (cadddr entry)) cache) cache))
        'not-found)))

(define (_sim-upd-cache-d key new pattern position cache)
  (cons (list key new pattern position) cache))

(define _sim-lookup-cache-ps _sim-lookup-cache-d)
(define _sim-upd-cache-ps _sim-upd-cache-d)

;; Closures with no values all have the same empty list, so their index is the key.
(define (_sim-lookup-cache-cl index values position cache)
  (_sim-lookup-cache-d (if (null? values) index values) position cache))

(define (_sim-upd-cache-cl index values new pattern position cache)
  (_sim-upd-cache-d (if (null? values) index values) new pattern position cache))
