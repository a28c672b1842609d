;;; A residual program as trees, in which each variable is an object of its own. A tree is
;;;
;;; - a *name*, or a constant as code has it;
;;; - `(lambda formals tree)`;
;;; - a *block*, `(let* steps tree)`, where a step is `(name . tree)`, or `(#f . tree)` for a statement;
;;; - an *application*, `(tree tree ...)`. Other special forms are applications of their keywords.
;;;
;;; A program is a list of *items*, which are like steps. The goal comes first. Only top-level
;;; variables are ever assigned.

;; The kind of a variable is `local`, `global` or `procedure`. That of an operator is `safe`, `pure`,
;; `effect` or `conditional`.
(define (%make-name symbol kind value) (vector symbol kind value 0 '() #f '()))
(define (%name? tree) (vector? tree))
(define (%name-symbol name) (vector-ref name 0))
(define (%set-name-symbol! name symbol) (vector-set! name 0 symbol))
(define (%kind-of tree) (and (%name? tree) (vector-ref tree 1)))

;; The tree that a variable is bound to, if that is known, or a safe operator's number of operands.
(define (%name-value name) (vector-ref name 2))
(define (%set-name-value! name value) (vector-set! name 2 value))

;; What `uses.scm` finds.
(define (%name-uses name) (vector-ref name 3))
(define (%set-name-uses! name count) (vector-set! name 3 count))
(define (%name-waiting name) (vector-ref name 4))
(define (%set-name-waiting! name trees) (vector-set! name 4 trees))
(define (%name-called? name) (vector-ref name 5))
(define (%set-name-called! name) (vector-set! name 5 #t))

;; What stands for it in the next round, once that is known. It may be the constant #f.
(define (%has-image? name) (not (null? (%name-image name))))
(define (%name-image name) (vector-ref name 6))
(define (%set-name-image! name tree) (vector-set! name 6 tree))

(define (%form? tree keyword) (and (pair? tree) (eq? (car tree) keyword)))
(define (%application? tree) (and (pair? tree) (not (symbol? (car tree)))))
(define (%leaf? tree) (or (not (pair? tree)) (eq? (car tree) 'quote)))

(define (%all? holds? items) (or (null? items) (and (holds? (car items)) (%all? holds? (cdr items)))))

;; From left to right in every Scheme. The list may be the formals of a lambda.
(define (%map-in-order f items)
  (cond ((pair? items) (let ((first (f (car items)))) (cons first (%map-in-order f (cdr items)))))
        ((null? items) '())
        (else (f items))))

;; The lambda that an application calls, if it is known and takes as many operands.
(define (%callee tree)
  (let ((callee (if (%name? (car tree)) (%name-value (car tree)) (car tree))))
    (and (%form? callee 'lambda)
         (list? (cadr callee))
         (= (length (cadr callee)) (length (cdr tree)))
         callee)))

(define (%procedure-call? tree)
  (and (pair? tree) (eq? (%kind-of (car tree)) 'procedure) (%callee tree)))

;; Whether a tree does no more than evaluate its operands.
(define (%safe-call? tree)
  (and (pair? tree)
       (eq? (%kind-of (car tree)) 'safe)
       (let ((count (%name-value (car tree)))) (or (not count) (= count (length (cdr tree)))))))

;;; Questions about a tree look at only so many of its parts, so that the passes stay linear.

(define %parts-left 0)
(define (%start-looking!) (set! %parts-left 60))
(define (%may-look!) (set! %parts-left (- %parts-left 1)) (> %parts-left 0))

;; Whether a tree has no block, and `holds?` is true of its applications. Lambdas are not entered.
(define (%made-of? holds? tree)
  (and (%may-look!)
       (if (%application? tree)
           (and (holds? tree) (%all? (lambda (part) (%made-of? holds? part)) tree))
           (not (%form? tree 'let*)))))

(define (%conditional? tree) (eq? (%kind-of (car tree)) 'conditional))

;; Whether a tree can be dropped whole. Safe calls are not included: their operands are asked instead.
(define (%inert? tree)
  (%start-looking!)
  (and (not (%safe-call? tree))
       (%made-of? (lambda (part) (or (%conditional? part) (%safe-call? part))) tree)))

;;; Reading

(define %names #f)

(define (%name! symbol kind value)
  (let ((name (%make-name symbol kind value)))
    (%set-entry! %names symbol name)
    name))

(define (%name-operators! safe pure)
  (set! %names (%make-identity-table))
  (for-each (lambda (symbol) (%name! symbol 'pure #f)) (append '(error vector-ref) pure))
  (for-each (lambda (row) (%name! (car row) 'safe (cadr row)))
            (append '((cons 2) (eq? 2) (list #f) (vector #f) (delay 1)) safe))
  (for-each (lambda (symbol) (%name! symbol 'conditional #f)) '(if when and or)))

;; The calls of `vector-ref` that only take apart what the specializer packed, and so cannot fail.
(define %safe-selections (%make-identity-table))
(define (%note-safe-selection! code) (%set-entry! %safe-selections code #t))

(define (%read-items forms)
  (define (declare! form)
    (cond ((not (%form? form 'define)) #f)
          ((pair? (cadr form)) (%name! (caadr form) 'procedure #f))
          (else (or (%known-as %names (cadr form)) (%name! (cadr form) 'global #f)))))
  (define (item name form)
    (cond ((not name) (cons #f (%read-tree form)))
          ((pair? (cadr form))
           (%set-name-value! name (%read-lambda (cdadr form) (caddr form)))
           (cons name (%name-value name)))
          (else (cons name (%read-tree (caddr form))))))
  (map item (map declare! forms) forms))

;; Code may bind a name twice, but never within its own scope, so the table needs no undoing.
(define (%read-tree code)
  (cond ((symbol? code) (or (%known-as %names code) (%name! code 'effect #f)))
        ((%leaf? code) code)
        (else
         (case (car code)
           ((lambda) (%read-lambda (cadr code) (caddr code)))
           ((let let*) (%read-block (%map-in-order %read-binding (cadr code)) (cddr code)))
           ((begin) (%read-block '() (cdr code)))
           ((delay) (list (%read-tree 'delay) (%read-lambda '() (cadr code))))
           ((vector-ref)
            (cons (if (%known-as %safe-selections code)
                      (%make-name 'vector-ref 'safe 2)
                      (%read-tree 'vector-ref))
                  (%map-in-order %read-tree (cdr code))))
           ((guard)
            (let ((handler (%read-lambda (list (caadr code)) (cadr (cadadr code)))))
              (list (%read-tree 'guard) handler (%read-lambda '() (caddr code)))))
           (else (%map-in-order %read-tree code))))))

(define (%read-lambda formals body)
  (let ((formals (%map-in-order (lambda (symbol) (%name! symbol 'local #f)) formals)))
    (list 'lambda formals (%read-tree body))))

(define (%read-binding clause)
  (let ((value (%read-tree (cadr clause))))
    (cons (%name! (car clause) 'local value) value)))

(define (%read-block bindings body)
  (let ((trees (reverse (%map-in-order %read-tree body))))
    (list 'let*
          (append bindings (map (lambda (tree) (cons #f tree)) (reverse (cdr trees))))
          (car trees))))
