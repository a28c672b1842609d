;;; What makes an extension that keeps shapes end. It is portable Scheme, like `staging.scm`.
;;;
;;; Each field by which objects can nest is a link. Its *origin* is its constructor and the static
;;; data at hand there, such as the return address beside it. When one place has met many shapes, the
;;; origins that nest ever deeper in them are *cut*, and specialization starts again. Their fields are
;;; then packed when they are built and unpacked when they are read, so a stack keeps its addresses.
;;; Growth that no cut can stop makes the extension give up, if it has a division to fall back on.

;;; Rounds

(define %has-grown #f)
(define %rounds 0)
(define %leave-round #f)
(define %has-fallback #f)

;; Specializes until no table grows. `fallback` is #f, or a thunk to call on giving up.
(define (until-stable specialize fallback)
  (cond ((%concrete?) (%until-stable specialize fallback))
        ((and fallback (%any-boolean)) (fallback))
        (else (specialize))))

(define (%until-stable specialize fallback)
  (set! %has-fallback (and fallback #t))
  (set! %cut-origins '())
  (set! %cut-labels '())
  (set! %total-size 0)
  (%forget-tables!)
  (let again ()
    (let ((program (call-with-current-continuation
                    (lambda (leave) (set! %leave-round leave) (%start-round!) (specialize)))))
      (cond (%has-grown (again))
            (program program)
            (else (%start-round!) (fallback))))))

(define (%start-round!)
  (set! %rounds (+ %rounds 1))
  (set! %has-grown #f)
  (set! %bindings '())
  (set! %forks 0)
  (set! %outcomes '())
  (set! %unpacked #f)
  (set! %unfoldings (%make-key-table))
  (set! %keys (%make-identity-table))
  (set! %constant-bodies (%make-identity-table))
  (set! %constant-names (%make-identity-table))
  (set! %named-constants '())
  (%forget-procedures!))

(define (%forget-tables!)
  (set! %rounds 0)
  (set! %tables (%make-identity-table)))

(define (give-up! reason)
  (if (not %has-fallback) (error 'give-up! reason))
  (%report-giving-up reason)
  (set! %has-grown #f)
  (%leave-round #f))

;;; Links and cuts

;; Each is a pair of an origin's number and its constructor's label.
(define %cut-origins '())

;; The constructors that are cut at several origins. Each has one table for all of them, since the
;; shapes of one table would otherwise be multiplied by those of the next.
(define %cut-labels '())

(define (%cut-origin! number label)
  (let count ((earlier %cut-origins) (alike 0))
    (cond ((> alike 1) (set! %cut-labels (cons label %cut-labels)))
          ((pair? earlier) (count (cdr earlier) (if (eq? (cdar earlier) label) (+ alike 1) alike)))))
  (set! %cut-origins (cons (cons number label) %cut-origins)))

;; The last part of an origin is the label.
(define (link! value . origin)
  (let ((number (%cut-number origin)))
    (if number
        (make-structure 0 number (hold (bind-code! 'rest (pack! (%cut-table number) value))))
        (%field origin value))))

(define (%cut-number origin)
  (cond ((not (%concrete?)) (and (%any-boolean) (%any-integer)))
        ((null? %cut-origins) #f)
        ((memq (%origin-label origin) %cut-labels) (shape-number (%origin-label origin)))
        (else (let ((number (shape-number origin))) (and (assv number %cut-origins) number)))))

(define (%origin-label origin) (if (null? (cdr origin)) (car origin) (%origin-label (cdr origin))))

(define (%cut? value) (structure? value 0))
(define (%cut-table number) (if (%concrete?) (list number '() '()) %model-cut-table))

;; The value of a field that may be a slot, a link or a cut.
(define (reopen! field)
  (cond ((%field? field) (%field-value field))
        ((%cut? field)
         (%allow-failures!)
         (unpack! (%cut-table (structure-ref field 0 0)) (%held-code (structure-ref field 0 1))))
        (else field)))

;; A call of the residual procedure that builds what was packed. `build` gives the code for a value.
(define (%build-from-cut cut build)
  (let* ((number (structure-ref cut 0 0)) (entry (%request! 'rebuild (list number) '() '())))
    (if (not (cdr entry))
        (let* ((name (generate-var-name! 'rest))
               (body (with-bindings (build (unpack! (%cut-table number) name)))))
          (add-residual-definition! (build-def (car entry) (list name) body))))
    (build-pcall (car entry) (list (%held-code (structure-ref cut 0 1))))))

;;; Watching for growth

;; For each memo point and its static data, the size of its first key, and the partly static values
;; that it has met.
(define %keys (%make-identity-table))

;; The objects in the last survey, and in all of them, where a survey itself counts as five.
(define %last-size 0)
(define %total-size 0)

;; The bound leaves most of the default limit on steps to the division that is fallen back on.
(define (%note-size! objects)
  (set! %last-size objects)
  (set! %total-size (+ %total-size objects 5))
  (if (and %has-fallback (> %total-size 100000)) (%give-up-growing!)))

(define (%watch-keys! place graph)
  (let* ((earlier (or (%known-as %keys place) (list %last-size)))
         (graphs (cons graph (cdr earlier)))
         (has-swollen (and (> (length graphs) 16) (> %last-size (+ (* 2 (car earlier)) 100)))))
    (%set-entry! %keys place (cons (car earlier) graphs))
    (%cut-growth! graphs)
    (if (and %has-fallback (or has-swollen (> (length graphs) 1000) (%is-near-limit?)))
        (%give-up-growing!))))

;; Each round specializes what follows each row again, so rows cost more than keys.
(define (%watch-rows! graphs)
  (%cut-growth! graphs)
  (if (and %has-fallback (> (length graphs) 100)) (%give-up-growing!))
  (%limit-work! (* %rounds (length graphs))))

(define (%give-up-growing!) (give-up! "static values take too many shapes here"))

;; After this many shapes, an origin is cut if its depth varies this much and has been this great.
;; A cut costs a dispatch, so it takes strong evidence at first, and in the end none.
(define %stages '((8 5 2) (16 4 2) (32 2 2) (64 1 2) (256 0 1)))

(define (%cut-growth! graphs)
  (let ((stage (assv (length graphs) %stages)) (before %cut-origins))
    (if stage
        (let ((nestings (map %nestings graphs)))
          (define (judge! entry)
            (let* ((depths (map (lambda (own) (%nesting-depth (car entry) own)) nestings))
                   (deepest (apply max depths)))
              (if (and (>= (- deepest (apply min depths)) (cadr stage))
                       (>= deepest (caddr stage))
                       (not (assv (car entry) %cut-origins)))
                  (%cut-origin! (car entry) (caddr entry)))))
          (for-each (lambda (own) (for-each judge! own)) nestings)))
    (if (not (eq? before %cut-origins))
        (begin (%forget-tables!) (set! %has-grown #t) (%leave-round #f)))))

(define (%nesting-depth number entries) (cond ((assv number entries) => cadr) (else 0)))

;; Lists of an origin's number, how deep its links nest in a graph, and its label. The deepest is first.
(define (%nestings graph)
  (let ((met (%make-identity-table)) (deepest '()))
    (define (inside origin around)
      (let* ((number (shape-number origin))
             (entry (list number (+ (%nesting-depth number around) 1) (%origin-label origin))))
        (if (> (cadr entry) (%nesting-depth number deepest)) (set! deepest (cons entry deepest)))
        (cons entry around)))
    (let visit ((value graph) (around '()))
      (if (and (%has-children? value) (not (%is-constant? value)) (not (%known-as met value)))
          (let ((around (if (%link? value) (inside (%field-origin value) around) around)))
            (%set-entry! met value #t)
            (for-each (lambda (child) (visit child around)) (%children value)))))
    deepest))
