;;; One round of shrinking. It copies the trees without what is unused, replaces variables that only
;;; rename, inlines, and merges blocks. Nothing is evaluated in another order, or more often.

;; Whether this round may have left work for another.
(define %is-rewritten #f)

(define (%rewrite-items items)
  (define (variable item)
    (cond ((eq? (%kind-of (car item)) 'procedure) item)
          ((not (car item)) (cons #f (%rewrite (cdr item) 0)))
          (else (and (%used? (car item)) (cons (%image! (car item)) (%rewrite (cdr item) 0))))))
  (define (keep item kept)
    (cond ((not item) kept)
          ((not (eq? (%kind-of (car item)) 'procedure)) (cons item kept))
          ((%has-image? (car item))
           (let ((name (%name-image (car item)))) (cons (cons name (%name-value name)) kept)))
          (else kept)))
  (set! %is-rewritten #f)
  (%image! (caar items))
  (let ((items (%map-in-order variable items)))
    (%rewrite-procedures!)
    (let gather ((items (reverse items)) (kept '()))
      (if (null? items) kept (gather (cdr items) (keep (car items) kept))))))

;; Those that are called and not yet copied. One that is always inlined never comes here.
(define %waiting-procedures '())

(define (%rewrite-procedures!)
  (if (pair? %waiting-procedures)
      (let* ((name (car %waiting-procedures)) (old (%name-value name)))
        (set! %waiting-procedures (cdr %waiting-procedures))
        (%set-name-value! (%name-image name)
                          (%rewrite-lambda (%of-used (cadr old) (cadr old)) (caddr old) 0))
        (%rewrite-procedures!))))

(define (%used? name) (and name (> (%name-uses name) 0)))

(define (%copy-name name value) (%make-name (%name-symbol name) (%kind-of name) value))

(define (%rename! name)
  (%set-name-image! name (%copy-name name #f))
  (%name-image name))

(define (%image! name)
  (if (%has-image? name)
      (%name-image name)
      (case (%kind-of name)
        ((global) (%rename! name))
        ((procedure) (set! %waiting-procedures (cons name %waiting-procedures)) (%rename! name))
        (else name))))

;; The items that stand where the used names do.
(define (%of-used names items)
  (cond ((null? names) '())
        ((%used? (car names)) (cons (car items) (%of-used (cdr names) (cdr items))))
        (else (%of-used (cdr names) (cdr items)))))

(define (%rewrite-lambda formals body depth)
  (let ((formals (%map-in-order %rename! formals)))
    (list 'lambda formals (%rewrite body depth))))

(define (%rewrite tree depth)
  (let ((flat (%flatten tree '() depth)))
    (if (null? (cdr flat)) (car flat) (list 'let* (reverse (cdr flat)) (car flat)))))

(define (%rewrite-each trees depth) (%map-in-order (lambda (tree) (%rewrite tree (+ depth 1))) trees))

;; Adds a tree's steps to these, which are newest first. Gives its last part, paired with them all.
(define (%flatten tree steps depth)
  (cond ((%name? tree) (cons (%image! tree) steps))
        ((%leaf? tree) (cons tree steps))
        ((%form? tree 'lambda) (cons (%rewrite-lambda (cadr tree) (caddr tree) (+ depth 1)) steps))
        ((%form? tree 'let*)
         (let next ((old (cadr tree)) (steps steps))
           (if (null? old)
               (%flatten (caddr tree) steps depth)
               (next (cdr old) (%bind! (list (caar old)) (list (cdar old)) steps depth)))))
        ((%inlined-call? tree depth)
         (set! %is-rewritten #t)
         (let ((callee (%callee tree)))
           (%flatten (caddr callee) (%bind! (cadr callee) (cdr tree) steps depth) depth)))
        ((%procedure-call? tree) (%flatten-call tree (cadr (%callee tree)) steps depth))
        (else (cons (%rewrite-each tree depth) steps))))

;; If an operand that is dropped has effects, all become steps, which keeps their order.
(define (%flatten-call tree parameters steps depth)
  (define (is-kept? parameter operand) (or (%used? parameter) (%inert? operand)))
  (if (%all? values (map is-kept? parameters (cdr tree)))
      (cons (%rewrite-each (cons (car tree) (%of-used parameters (cdr tree))) depth) steps)
      (let* ((names (map (lambda (name) (and (%used? name) (%temporary name))) parameters))
             (steps (%bind! names (cdr tree) steps depth)))
        (cons (%rewrite-each (cons (car tree) (%of-used names names)) depth) steps))))

(define (%temporary parameter)
  (let ((name (%copy-name parameter #f)))
    (%set-name-uses! name 1)
    name))

;; Adds a step for each name that needs one. The names get their images last, since a procedure that
;; is inlined at each call may be inlined in its own operands.
(define (%bind! names trees steps depth)
  (cond ((null? names) steps)
        ((not (%used? (car names)))
         (%bind! (cdr names) (cdr trees) (%add-effects (car trees) steps depth) depth))
        ((%lambda-called-once? (car names)) (%bind! (cdr names) (cdr trees) steps depth))
        (else
         (let* ((flat (%flatten (car trees) steps (+ depth 1)))
                (is-alias (%may-be-copied? (car flat)))
                (image (if is-alias (car flat) (%copy-name (car names) (car flat))))
                (steps (if is-alias (cdr flat) (cons (cons image (car flat)) (cdr flat))))
                (steps (%bind! (cdr names) (cdr trees) steps depth)))
           (if is-alias (set! %is-rewritten #t))
           (%set-name-image! (car names) image)
           steps))))

;; A string or a quoted list is one object, and a global may be assigned.
(define (%may-be-copied? tree)
  (let ((value (if (%form? tree 'quote) (cadr tree) tree)))
    (or (eq? (%kind-of tree) 'local) (and (%leaf? tree) (not (%object? value))))))

(define (%add-effects tree steps depth)
  (cond ((%safe-call? tree)
         (%bind! (map (lambda (operand) #f) (cdr tree)) (cdr tree) steps depth))
        ((%inert? tree) steps)
        (else (let ((flat (%flatten tree steps depth)))
                (if (or (%safe-call? (car flat)) (%inert? (car flat))) (set! %is-rewritten #t))
                (cons (cons #f (car flat)) (cdr flat))))))

;;; What is inlined

(define (%inlined-call? tree depth)
  (let ((operator (car tree)))
    (and (%callee tree)
         (case (%kind-of operator)
           ((procedure)
            (or (and (= (%name-uses operator) 1) (%may-nest? tree depth)) (%hands-on? operator)))
           ((local) (%lambda-called-once? operator))
           (else #t)))))

;; Deep nesting is hard to read. A call that only hands variables on was probably the middle of one
;; expression, and is let in further.
(define (%may-nest? call depth) (< depth (if (%all? %leaf? (cdr call)) 8 2)))

(define (%lambda-called-once? name) (and (%name-called? name) (= (%name-uses name) 1)))

;; Whether a procedure only passes its parameters to another, which will itself stay.
(define (%hands-on? name)
  (define (body name) (caddr (%name-value name)))
  (define (is-plain-call? tree) (and (%procedure-call? tree) (%all? %may-be-copied? (cdr tree))))
  (and (is-plain-call? (body name))
       (> (%name-uses (car (body name))) 1)
       (not (is-plain-call? (body (car (body name)))))))
