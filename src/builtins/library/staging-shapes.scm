;;; How static values come back from dynamic conditionals and residual procedures. It is portable
;;; Scheme, like `staging.scm`.
;;;
;;; A *table* has a *row* for each shape that one place can give. That shape covers the value and
;;; the slots that were in reach, so the static store comes back too. The residual passes only the
;;; holes that have changed and are needed, with a tag if there are several rows, and what comes after
;;; is specialized once for each row. Tables only grow, and `until-stable` starts again until none does.

;; For each table's number, its rows, oldest first.
(define %tables (%make-identity-table))
(define (%table-rows table) (or (%known-as %tables (car table)) '()))

;; A row's graph is a pair of the slots and the value. It has a box and a *source* for each hole.
(define (%row-tag row) (car row))
(define (%row-graph row) (cadr row))
(define (%row-boxes row) (caddr row))
(define (%row-sources row) (cadddr row))

;; A list of the number of a table, and the slots and boxes that are in reach where it is used.
(define (request-shapes! label statics mixed)
  (if (%concrete?)
      (let ((survey (%survey mixed)))
        (cons (%shape-number! (list (shape-number (cons label statics)) (car survey) 'table))
              (cdr survey)))
      (%model-table mixed)))

;; The same table, for copies of the values that it was requested with.
(define (shapes-within table mixed) (if (%concrete?) (cons (car table) (cdr (%survey mixed))) table))

;; A call of a residual procedure that gives a static value. The body packs it into `table`.
(define-syntax shaped-return
  (syntax-rules ()
    ((_ (stem label) table (_1 static ...) dynamic (_3 mixed ...) body)
     (let* ((outer (request-shapes! 'label (list static ...) (list mixed ...)))
            (call (shaped-call (stem label) (_1 static ...) dynamic (_3 mixed ...)
                    (let ((table (shapes-within outer (list mixed ...)))) body))))
       (unpack! outer call)))))

;;; Sources. A hole that is always the same as one of the boxes in reach has its index. One that is
;;; always a constant has a list of it. Any other is `unused` until code needs it, and then `passed`.

(define (%source code boxes index)
  (cond ((null? boxes)
         (cond ((not (constant-code? code)) 'unused)
               ((pair? code) (cdr code))
               (else (list code))))
        ((eqv? code (%held-code (car boxes))) index)
        (else (%source code (cdr boxes) (+ index 1)))))

(define (%set-source! source new)
  (%set-field-value! source new)
  (set! %has-grown #t))

;; A need travels back by one table in each round, so after a few every hole is taken to be needed.
(define (%is-passed? source)
  (or (eq? (%field-value source) 'passed) (and (eq? (%field-value source) 'unused) (> %rounds 6))))

(define (%passed sources parts)
  (cond ((null? sources) '())
        ((%is-passed? (car sources)) (cons (car parts) (%passed (cdr sources) (cdr parts))))
        (else (%passed (cdr sources) (cdr parts)))))

(define (%passed-count row) (length (%passed (%row-sources row) (%row-sources row))))

;; What the residual passes: `parts`, a `tag`, or `both`.
(define (%layout rows)
  (if (null? (cdr rows))
      'parts
      (let more ((rows rows))
        (cond ((null? rows) 'tag) ((> (%passed-count (car rows)) 0) 'both) (else (more (cdr rows)))))))

;;; Packing

;; The code that was last unpacked, the bindings just after that, and what the code passes.
(define %unpacked #f)

(define (%contents layout row parts) (list layout (if (eq? layout 'parts) 0 (%row-tag row)) parts))

;; Code for a value's holes. What has just been unpacked is handed on as it came, which keeps a tail
;; call one.
(define (pack! table value) (if (%concrete?) (%pack! table value) (%model-pack table value)))

(define (%pack! table value)
  (let* ((graph (cons (cadr table) value))
         (survey (%survey graph))
         (all (%codes (caddr survey)))
         (row (%note-row! table (car survey) graph
                          (map (lambda (code) (%source code (caddr table) 0)) all)))
         (parts (%passed (%row-sources row) all))
         (layout (%layout (%table-rows table))))
    (cond ((and %unpacked
                (eq? (cadr %unpacked) %bindings)
                (equal? (caddr %unpacked) (%contents layout row parts)))
           (car %unpacked))
          ((eq? layout 'tag) (%row-tag row))
          ((eq? layout 'both) (cons 'vector (cons (%row-tag row) parts)))
          ((null? parts) #f)
          ((null? (cdr parts)) (car parts))
          (else (cons 'vector parts)))))

;; A shape has the same tag in every table.
(define (%note-row! table tag graph sources)
  (let ((row (assv tag (%table-rows table))))
    (if row
        (for-each (lambda (old new)
                    (if (not (or (symbol? (%field-value old)) (equal? (%field-value old) new)))
                        (%set-source! old 'unused)))
                  (%row-sources row)
                  sources)
        (let* ((own (%copy-graph! (start-copying) 'part graph))
               (new (list tag own (caddr (%survey own)) (map make-slot sources)))
               (rows (append (%table-rows table) (list new))))
          (set! %has-grown #t)
          (%set-entry! %tables (car table) rows)
          (%watch-rows! (map %row-graph rows))))
    (assv tag (%table-rows table))))

;;; Unpacking

;; Returns once for each row, as far as the nearest `with-bindings`.
(define (unpack! table code) (if (%concrete?) (%unpack! table code) (%model-unpack table code)))

(define (%unpack! table code)
  (let ((rows (%table-rows table)))
    (if (null? rows) (escape! code))
    (let* ((layout (%layout rows))
           (whole (bind-code! 'result (if (eq? layout 'tag) (%chosen-tag! code) code)))
           (row (or (and (eq? layout 'tag) (assv whole rows))
                    (%choose-row! (if (eq? layout 'tag) whole (list 'vector-ref whole 0)) rows)))
           (parts (%bind-parts! table row whole layout))
           (value (%restore! table row parts)))
      (set! %unpacked
            (list whole %bindings (%contents layout row (%passed (%row-sources row) parts))))
      value)))

;; A conditional that only chooses between two tags is as good as a dispatch.
(define (%chosen-tag! code)
  (if (and (pair? code) (eq? (car code) 'if) (= (length code) 4)
           (integer? (caddr code)) (integer? (cadddr code)))
      (begin (%note-fork!) (if (%fork! (cadr code) #f) (caddr code) (cadddr code)))
      code))

(define (%choose-row! tag rows)
  (if (pair? (cdr rows)) (%note-fork!))
  (if (or (null? (cdr rows)) (%fork! (list 'eq? tag (%row-tag (car rows))) #t))
      (car rows)
      (%choose-row! tag (cdr rows))))

;; The code for each hole of a row.
(define (%bind-parts! table row whole layout)
  (let more ((sources (%row-sources row)) (index (if (eq? layout 'both) 1 0)))
    (if (null? sources)
        '()
        (let* ((source (car sources))
               (own (%field-value source))
               (code (cond ((number? own) (%held-code (list-ref (caddr table) own)))
                           ((pair? own) (build-cst (car own)))
                           ((not (%is-passed? source)) (%unused-part! source))
                           ((and (= index 0) (= (%passed-count row) 1)) whole)
                           (else (%bind-part! whole index)))))
          (cons code (more (cdr sources) (if (%is-passed? source) (+ index 1) index)))))))

(define (%unused-part! source)
  (let ((name (generate-var-name! 'part)))
    (%on-close! (lambda (rest)
                  (if (%mentions? rest name) (%set-source! source 'passed))
                  rest))
    name))

(define (%bind-part! whole index)
  (let ((name (generate-var-name! 'part)) (code (list 'vector-ref whole index)))
    (if (%concrete?) (%note-safe-selection! code))
    (%on-close! (lambda (rest)
                  (if (if (%concrete?) (%mentions? rest name) (%any-boolean))
                      (build-let name code rest)
                      rest)))
    name))

;; A row's value with this code in its holes. The slots in reach get the contents that the row has.
(define (%restore! table row parts)
  (let ((copies (start-copying)) (graph (%row-graph row)))
    (for-each (lambda (box code) (%set-entry! copies box (hold code))) (%row-boxes row) parts)
    (for-each (lambda (own slot) (%set-entry! copies own slot)) (car graph) (cadr table))
    (for-each (lambda (own slot) (assign! slot (%copy-graph! copies 'part (%field-value own))))
              (car graph)
              (cadr table))
    (%copy-graph! copies 'part (cdr graph))))

;;; Forks

;; Returns true and then false, and makes one conditional of the code that follows each time.
(define (%fork! test may-drop?)
  (call-with-current-continuation
   (lambda (resume)
     (%on-close! (lambda (yes)
                   (%on-close! (lambda (no)
                                 (if (and may-drop? (if (%concrete?) (equal? yes no) (%any-boolean)))
                                     yes
                                     (build-cond test yes no))))
                   (resume #f)))
     #t)))

;; How many dispatches the code being built is under. A call that follows one is a memo point, since
;; it may be met again in each case, or go round for ever.
(define %forks 0)
(define (fork-count) %forks)
(define (forked-since? count) (if (%concrete?) (> %forks count) (%any-boolean)))

(define (%note-fork!)
  (set! %forks (+ %forks 1))
  (%undo-on-close! (lambda () (set! %forks (- %forks 1)))))

;;; Tests that are remembered

;; Each test that the code being built is under, with its outcome.
(define %outcomes '())

;; The outcome of a dynamic test: both in turn, unless earlier ones settle it. Those are consulted
;; only if every variable is local, since a residual procedure renames them.
(define (split! test remembers?)
  (cond ((constant-code? test) (and test #t))
        ((and remembers? (%known-outcome test %outcomes)) => car)
        (else (let* ((earlier %outcomes) (outcome (%fork! test #f)))
                (%undo-on-close! (lambda () (set! %outcomes earlier)))
                (set! %outcomes (cons (cons test outcome) earlier))
                outcome))))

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

;; A list of the outcome, if one of these tests settles it.
(define (%known-outcome test outcomes)
  (and (pair? outcomes)
       (let* ((own (%comparison test))
              (other (and own (%comparison (caar outcomes))))
              (has-held (cdar outcomes)))
         (if (and other
                  (eq? (car own) (car other))
                  (eq? (car test) (caaar outcomes))
                  (or has-held (eqv? (cdr own) (cdr other))))
             (list (and has-held (eqv? (cdr own) (cdr other))))
             (%known-outcome test (cdr outcomes))))))

;;; Sharing

(define %unfoldings (%make-key-table))

;; Notes an unfolding of a call, and says whether it has had one with these static values.
(define (unfolded-before! . key)
  (let ((seen (%known-as %unfoldings key)))
    (%set-entry! %unfoldings key #t)
    (and seen #t)))
