;;; The last step of a generating extension: it makes a residual program what a person would write.
;;; It is portable Scheme, since `--standalone` copies it.
;;;
;;; The program is read into trees (`trees.scm`). Each round finds what is used (`uses.scm`), and
;;; then drops the rest and inlines what is called once (`rewrites.scm`). Last, values that are
;;; used once are moved (`substitution.scm`), and the trees are written out (`writing.scm`). Each pass
;;; takes time in proportion to the program.
;;;
;;; `src/tidying` closes a grammar under these same rewrites, so a new one must be added there too.

;; `declared` has an item for each form before the goal: the names that it declares, or () if it must
;; stay. `safe` has the operators that cannot fail, each with its number of operands. `pure` has those
;; that change nothing. The analysis does not look inside, and takes the result to be any datum.
(define (tidy-residual declared safe pure program)
  (if (%concrete?) (%tidy declared safe pure program) (%widen program)))

;; A round can uncover work for the next, as when it inlines a procedure that is handed a lambda.
(define %most-tidying-rounds 8)

(define (%tidy declared safe pure program)
  (%name-operators! safe pure)
  (let again ((items (%read-items (list-tail program (length declared)))) (round 0))
    (%need-items! items)
    (if (or (= round 0) (and %is-rewritten (< round %most-tidying-rounds)))
        (again (%rewrite-items items) (+ round 1))
        (let ((forms (%write-items items)))
          (append (%used-declarations declared program) forms)))))

;; Those that declare a name which has been written, or which another of them mentions.
(define (%used-declarations declared forms)
  (define (mention! form)
    (cond ((symbol? form) (%set-entry! %written form #t))
          ((pair? form) (mention! (car form)) (mention! (cdr form)))))
  (define (used declared forms)
    (cond ((null? declared) '())
          ((and (pair? (car declared))
                (%all? (lambda (name) (not (%known-as %written name))) (car declared)))
           (used (cdr declared) (cdr forms)))
          (else (mention! (car forms)) (cons (car forms) (used (cdr declared) (cdr forms))))))
  (let again ((count -1))
    (let ((kept (used declared forms)))
      (if (= (length kept) count) kept (again (length kept))))))
