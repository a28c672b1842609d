;;; How static values come back from dynamic conditionals and residual procedures. It is portable
;;; Scheme, like `staging.scm`.
;;;
;;; A value's *shape* is its static part. A *table* lists the shapes that one place can give. The
;;; residual passes just the dynamic parts, with a tag if there are several shapes, and what comes
;;; after is specialized once for each shape. Tables only grow, and specialization starts again
;;; until none does.

(define %tables-by-key (%make-key-table))
(define %shape-tags (%make-key-table))
(define %key-count 0)

;; For each table: its label, whether it tells equal objects apart, and its rows, newest first.
;; A row is a tag and a value of that shape.
(define %tables (%make-identity-table))
(define (%shape-rows table) (cddr (%known-as %tables table)))

(define %has-grown #f)
(define %rounds 0)

(define (until-stable specialize)
  (set! %has-grown #f)
  (set! %unfoldings (%make-key-table))
  (set! %rounds (+ %rounds 1))
  (let ((program (specialize)))
    (if %has-grown (begin (%forget-procedures!) (until-stable specialize)) program)))

;; The sum tells the analysis that it is a number, whatever other tables hold.
(define (%key-number! numbers key)
  (if (not (%known-as numbers key))
      (begin (set! %key-count (+ %key-count 1)) (%set-entry! numbers key %key-count)))
  (+ (%known-as numbers key) 0))

(define (%exact-key values by-identity?) (if by-identity? (cons (sharing values) values) values))

;; A table is known by an object that prints like any other, so that a limit never blames it.
(define (request-shapes! label keys by-identity?) (%table! label keys by-identity? (make-structure)))

(define (%table! label keys by-identity? new)
  (let ((key (cons label (%exact-key keys by-identity?))))
    (or (%known-as %tables-by-key key)
        (begin (%set-entry! %tables-by-key key new)
               (%set-entry! %tables new (list label by-identity?))
               new))))

;; A constant holds no code, and may be cyclic, so it is not searched for any.
(define (%is-constant? value)
  (%number-new-constants!)
  (%known-as %constant-numbers value))

(define (%code-parts value) (if (%is-constant? value) '() (dynamic-parts value)))
(define (%shape value) (if (%is-constant? value) value (static-part value)))

;;; Packing

(define-syntax residual-pack
  (syntax-rules ()
    ((_ table expression)
     (let* ((mark (open-bindings)) (value expression)) (pack! table mark value)))))

;; The last value that was unpacked, its code, its table, and the bindings just after that.
(define %unpacked #f)

;; Code for a value's dynamic parts. What was unpacked since `mark` is handed on as it came, which
;; keeps a tail call one.
(define (pack! table mark value)
  (let ((tag (%add-row! table value)) (parts (%code-parts value)))
    (cond ((and %unpacked
                (eq? (cadddr %unpacked) %bindings)
                (not (eq? mark %bindings))
                (eq? (car %unpacked) value)
                (eq? (%is-tagged? (caddr %unpacked)) (%is-tagged? table)))
           (cadr %unpacked))
          ((%is-tagged? table) (cons 'vector (cons tag parts)))
          ((null? parts) #f)
          ((null? (cdr parts)) (car parts))
          (else (cons 'vector parts)))))

(define (%is-tagged? table) (pair? (cdr (%shape-rows table))))

;; A shape has the same tag in every table.
(define (%add-row! table value)
  (let* ((entry (%known-as %tables table))
         (tag (%key-number! %shape-tags (%exact-key (list (%shape value)) (cadr entry)))))
    (if (not (assv tag (cddr entry)))
        (let ((rows (cons (cons tag value) (cddr entry))))
          (set! %has-grown #t)
          (%set-entry! %tables table (cons (car entry) (cons (cadr entry) rows)))
          (%limit-shapes! (car entry) rows %rounds)))
    tag))

;;; Unpacking

;; Returns once for each row, as far as the nearest `with-bindings`.
(define (unpack! table code)
  (if (null? (%shape-rows table))
      (escape! code)
      (let* ((whole (bind-code! 'result code))
             (value (%unpack-row! table whole (%choose-row! whole (reverse (%shape-rows table))))))
        (set! %unpacked (list value whole table %bindings))
        value)))

(define (%choose-row! whole rows)
  (if (or (null? (cdr rows))
          (%fork! (list 'eq? (list 'vector-ref whole 0) (+ (caar rows) 0))
                  (lambda (test yes no) (if (eq? yes no) yes (build-cond test yes no)))))
      (cdar rows)
      (%choose-row! whole (cdr rows))))

(define (%unpack-row! table whole value)
  (let ((index (if (%is-tagged? table) 0 -1)) (count (length (%code-parts value))))
    (define (part! code)
      (set! index (+ index 1))
      (hold (if (and (= index 0) (= count 1)) whole (%bind-part! whole index))))
    (if (= count 0) value (%map-held part! %structure value))))

(define (%bind-part! whole index)
  (let ((name (generate-var-name! 'part)))
    (%emit! (list 'vector-ref whole index)
            (lambda (code rest)
              (cond ((eq? rest name) code)
                    ((%mentions? (%widen rest) name) (build-let name code rest))
                    (else rest))))
    name))

;; Returns true and then false. `join` makes one conditional of the code that follows each time.
(define (%fork! test join)
  (call-with-current-continuation
   (lambda (resume)
     (let ((outer %bindings))
       (define (assume! outcome finish)
         (set! %bindings (cons (list #f test finish outcome) outer))
         outcome)
       (assume! #t (lambda (test yes) (resume (assume! #f (lambda (test no) (join test yes no))))))))))

;;; Tests that are remembered

;; The outcome of a dynamic test: both in turn, unless earlier ones settle it. Those are consulted
;; only if every variable is local, since a residual procedure renames them.
(define (split! test remembers?)
  (if (constant-code? test)
      (and test #t)
      (let ((known (and remembers? (%known-outcome test %bindings))))
        (if known (car known) (%fork! test build-cond)))))

;; The variable and the atom, if this code compares the two.
(define (%comparison test)
  (define (atom code)
    (cond ((or (char? code) (and (integer? code) (exact? code))) (list code))
          ((and (pair? code) (eq? (car code) 'quote) (symbol? (cadr code))) (cdr code))
          (else #f)))
  (define (ordered variable code)
    (let ((own (and (symbol? variable) (atom code))))
      (and own
           (if (eq? (car test) 'char=?) (char? code) (memq (car test) '(eq? eqv? equal?)))
           (cons variable (car own)))))
  (and (pair? test)
       (= (length test) 3)
       (or (ordered (cadr test) (caddr test)) (ordered (caddr test) (cadr test)))))

;; A list of the outcome, if one of these bindings is a test that settles it.
(define (%known-outcome test bindings)
  (and (pair? bindings)
       (let* ((binding (car bindings))
              (own (and (= (length binding) 4) (%comparison test)))
              (other (and own (%comparison (cadr binding)))))
         (if (and other
                  (eq? (car own) (car other))
                  (eq? (car test) (car (cadr binding)))
                  (or (cadddr binding) (eqv? (cdr own) (cdr other))))
             (list (and (cadddr binding) (eqv? (cdr own) (cdr other))))
             (%known-outcome test (cdr bindings))))))

;;; Cuts. The rest of a stack that grows is packed when it is pushed, and unpacked when it is read.

(define (cut! value label by-identity?)
  (let ((table (%table! label '() by-identity? label)))
    (make-structure 0 table (hold (bind-code! 'rest (pack! table %bindings value))))))

(define (reopen! value)
  (if (structure? value 0)
      (begin (%allow-failures!)
             (unpack! (structure-ref value 0 0) (%held-code (structure-ref value 0 1))))
      value))

;;; Sharing

(define %unfoldings (%make-key-table))

;; Notes an unfolding of a call, and says whether it has had one with these static values.
(define (unfolded-before! . key)
  (let ((seen (%known-as %unfoldings key)))
    (%set-entry! %unfoldings key #t)
    (and seen #t)))

;;; Copies

;; Like `build-value`, for a value that may hold records. `constructors` has the name for each tag.
(define (build-copy value constructors)
  (define (copy value)
    (cond ((%structure? value)
           (let ((parts (%structure-parts value)))
             (cons (cdr (assq (car parts) constructors)) (map copy (cdr parts)))))
          ((and (pair? value) (not (%literal? value))) (list 'cons (copy (car value)) (copy (cdr value))))
          ((%held? value) (%held-code value))
          ((eq? value (if #f #f)) '(when #f #f))
          (else (build-cst (%widen value)))))
  (copy value))
