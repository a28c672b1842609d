;;; Partly static values as graphs, in an extension that keeps shapes. It is portable Scheme, like
;;; `staging.scm`.
;;;
;;; A value's *shape* is its static part, with a *hole* for each piece of code. A *slot* is a field
;;; that the extension changes, so a graph may be cyclic. A *link* is a field that may come to be
;;; cut, as `staging-growth.scm` explains. Objects are shared as in the source, and each is visited
;;; once, since a chain of closures and environments is exponentially larger as a tree.

(define (make-slot value) (%field #f value))
(define (%slot? value) (and (%field? value) (not (%field-origin value))))
(define (%link? value) (and (%field? value) (%field-origin value) #t))

;; The change lasts until the branch or the residual procedure that is being built ends.
(define (assign! slot value)
  (if (not (%slot? slot)) (give-up! "a constant is changed"))
  (let ((old (%field-value slot)))
    (%undo-on-close! (lambda () (%set-field-value! slot old)))
    (%set-field-value! slot value)))

;; The analysis keeps all that a field has held, so it has nothing to undo.
(define (%undo-on-close! undo) (if (%concrete?) (%on-close! (lambda (code) (undo) code))))

(define (%is-constant? value) (%known-as %constant-numbers value))

(define (%has-children? value)
  (or (pair? value) (vector? value) (%structure? value) (%field? value)))

(define (%children value)
  (cond ((%structure? value) (%structure-parts value))
        ((%field? value) (list (%field-value value)))
        (else (%fields value))))

;; Whether it matters that two parts are this one object. An object that holds only atoms and code
;; counts as two, or a loop would get a procedure for each way in which its variables can share it.
(define (%is-shared? value)
  (or (%slot? value)
      (let more ((children (%children value)))
        (and (pair? children)
             (or (%has-children? (%without-link (car children))) (more (cdr children)))))))

(define (%without-link value) (if (%link? value) (%field-value value) value))

;;; Surveys

;; Equal shapes, and only they, have the same number.
(define %shape-numbers (%make-key-table))
(define %shape-count 0)

(define (%shape-number! tokens)
  (if (not (%known-as %shape-numbers tokens))
      (begin (set! %shape-count (+ %shape-count 1))
             (%set-entry! %shape-numbers tokens %shape-count)))
  (%known-as %shape-numbers tokens))

;; A list of the number of a value's shape, its slots, and the boxes that hold its code. The shape is
;; written out in preorder, without links. A constant, and an object that is met again, are written as numbers.
(define (%survey value)
  (%number-new-constants!)
  (let ((met (%make-identity-table)))
    (let visit ((pending (list value)) (count 1) (sum 0) (tokens '()) (slots '()) (boxes '()))
      (define (next number token)
        (visit (cdr pending) count (%checksum sum number) (cons token tokens) slots boxes))
      (if (null? pending)
          (begin (%note-size! count)
                 (list (%shape-number! (cons sum tokens)) (reverse slots) (reverse boxes)))
          (let* ((own (%without-link (car pending)))
                 (number (cond ((%object? own) (or (%is-constant? own) (%known-as met own)))
                               (else (and (%has-children? own) (%known-as met own))))))
            (cond (number (next number number))
                  ((%held? own)
                   (visit (cdr pending) count sum (cons 'hole tokens) slots (cons own boxes)))
                  ((%has-children? own)
                   (if (%is-shared? own) (%set-entry! met own (- count)))
                   (visit (append (%children own) (cdr pending))
                          (+ count 1)
                          (%checksum sum count)
                          (cons (%kind own) tokens)
                          (if (%slot? own) (cons own slots) slots)
                          boxes))
                  (else (next own (list own)))))))))

;; It heads the key, since a hash function looks at only the start of a long list.
(define (%checksum sum value)
  (modulo (+ (* sum 31) (if (and (integer? value) (exact? value)) value 1)) 16777213))

(define (%kind value)
  (cond ((pair? value) 'pair)
        ((vector? value) (cons 'vector (vector-length value)))
        ((%structure? value) (cons 'structure (length (%structure-parts value))))
        (else 'slot)))

(define (shape-number value) (if (%concrete?) (car (%survey value)) (%any-integer)))
(define (code-parts value) (if (%concrete?) (%codes (caddr (%survey value))) (%model-code-parts value)))
(define (name-parts value) (%names-among (code-parts value)))
(define (%codes boxes) (if (null? boxes) '() (cons (%held-code (car boxes)) (%codes (cdr boxes)))))

;;; Copies in the extension

;; A table from objects to their copies. Values that are copied with one table go on sharing.
(define (start-copying) (and (%concrete?) (%make-identity-table)))

;; A copy with a new variable in each hole.
(define (copy-renaming! copies stem value)
  (if (%concrete?) (%copy-graph! copies stem value) (%model-copy stem value)))

;; Slots are filled last, since every cycle has one.
(define (%copy-graph! copies stem value)
  (define unfilled '())
  (define (note! value new)
    (if (%is-shared? value) (%set-entry! copies value new))
    new)
  (define (copy-each items)
    (if (null? items) '() (let ((item (copy (car items)))) (cons item (copy-each (cdr items))))))
  (define (copy value)
    (cond ((not (or (%has-children? value) (%held? value))) value)
          ((%known-as copies value))
          ((%held? value) (hold (generate-var-name! stem)))
          ((%slot? value) (set! unfilled (cons value unfilled)) (note! value (make-slot #f)))
          ((%field? value) (%field (%field-origin value) (copy (%field-value value))))
          ((%structure? value) (note! value (%structure (copy-each (%structure-parts value)))))
          ((and (pair? value) (not (%is-constant? value)))
           (let* ((head (copy (car value))) (tail (copy (cdr value)))) (note! value (cons head tail))))
          (else value)))
  (let ((whole (copy value)))
    (let fill ()
      (if (null? unfilled)
          whole
          (let ((slot (car unfilled)))
            (set! unfilled (cdr unfilled))
            (%set-field-value! (copy slot) (copy (%field-value slot)))
            (fill))))))

;;; Memo points

;; Like `residual-call`, with shapes for keys.
(define-syntax shaped-call
  (syntax-rules ()
    ((_ (stem label) (_1 static ...) (_2 dynamic ...) (_3 mixed ...) body)
     (let* ((entry (request-by-shape! 'stem 'label '(static ... mixed ...)
                                      (list static ...) (list mixed ...)))
            (arguments (append (list dynamic ...) (code-parts (list mixed ...)))))
       (if (not (cdr entry))
           (let* ((copies (start-copying))
                  (dynamic (generate-var-name! 'dynamic)) ...
                  (mixed (copy-renaming! copies 'mixed mixed)) ...
                  (parameters (append (list dynamic ...) (name-parts (list mixed ...)))))
             (define-shaped! (car entry) parameters body)))
       (build-shaped-call (car entry) arguments)))))

;; For each procedure whose body is a constant, a list of that. Many only give a static value.
(define %constant-bodies (%make-identity-table))

(define (define-shaped! name parameters body)
  (if (and (%concrete?) (constant-code? body)) (%set-entry! %constant-bodies name (list body)))
  (add-residual-definition! (build-def name parameters body)))

(define (build-shaped-call name arguments)
  (let ((body (and (%are-trivial? arguments)
                   (if (%concrete?) (%known-as %constant-bodies name) (%model-constant-body)))))
    (if body (car body) (build-pcall name arguments))))

(define (%are-trivial? codes)
  (or (null? codes) (and (trivial-code? (car codes)) (%are-trivial? (cdr codes)))))

(define (request-by-shape! stem label names statics mixed)
  (let* ((place (shape-number (cons label statics)))
         (entry (%request! stem (list place (shape-number mixed)) names (append statics mixed))))
    (if (and (%concrete?) (not (cdr entry)))
        (begin (set! %unpacked #f) (%watch-keys! place mixed)))
    entry))
