;;; Racket's `for` loops.

;; A cursor is a list of the items that remain, or a record of the next natural number.
(define (%cursor sequence)
  (cond ((or (pair? sequence) (null? sequence) (%record? sequence 'naturals)) sequence)
        ((exact-integer? sequence) (iota sequence))
        ((string? sequence) (string->list sequence))
        ((set? sequence) (set->list sequence))
        ((%racket:hash? sequence) (in-hash sequence))
        ((vector? sequence) (vector->list sequence))
        (else (error "expected a sequence, found" sequence))))

(define (%cursor-item cursor) (if (pair? cursor) (car cursor) (%record-ref cursor 'naturals 0)))

(define (%cursor-next cursor)
  (if (pair? cursor) (cdr cursor) (%record 'naturals (+ (%record-ref cursor 'naturals 0) 1))))

(define (in-naturals . start) (%record 'naturals (%optional start 0)))
(define (in-list items) items)
(define (in-value x) (list x))
(define (in-hash table) (%racket:hash-map table values))
(define in-hash-keys %racket:hash-keys)
(define in-hash-values %racket:hash-values)
(define in-range range)
(define in-set set->list)
(define in-string string->list)
(define in-vector vector->list)

(define-syntax %bind
  (syntax-rules ()
    ((_ (name) value body) (let ((name value)) body))
    ((_ (name ...) value body) (receive (name ...) value body))
    ((_ name value body) (let ((name value)) body))))

(define-syntax %bind-items
  (syntax-rules ()
    ((_ () body) body)
    ((_ ((names cursor) more ...) body)
     (%bind names (%cursor-item cursor) (%bind-items (more ...) body)))))

;; The operands: whether clauses nest, the variables, the clauses that advance together, and those
;; still to read. `state` holds all the accumulators, as multiple values are one record.
(define-syntax %loop
  (syntax-rules (#:when #:unless #:break)
    ((_ nest? variables () () body) body)
    ((_ nest? (state done names) () (#:when test clause ...) body)
     (if test (%loop nest? (state done names) () (clause ...) body) state))
    ((_ nest? variables () (#:unless test clause ...) body)
     (%loop nest? variables () (#:when (not test) clause ...) body))
    ((_ nest? (state done names) () (#:break test clause ...) body)
     (if test (begin (set! done #t) state) (%loop nest? (state done names) () (clause ...) body)))
    ((_ #f variables (group ...) ((item sequence) clause ...) body)
     (%loop #f variables (group ... (item cursor sequence)) (clause ...) body))
    ((_ #t variables () ((item sequence) clause ...) body)
     (%loop #t variables ((item cursor sequence)) (clause ...) body))
    ((_ nest? (state done names) ((item cursor sequence) (items cursors sequences) ...) rest body)
     (let again ((state state) (cursor (%cursor sequence)) (cursors (%cursor sequences)) ...)
       (if (or done (null? cursor) (null? cursors) ...)
           state
           (again (%bind names state
                    (%bind-items ((item cursor) (items cursors) ...)
                      (%loop nest? (state done names) () rest body)))
                  (%cursor-next cursor)
                  (%cursor-next cursors) ...))))))

(define-syntax %for/fold
  (syntax-rules (#:result)
    ((_ nest? ((name start) ... #:result result) clauses body ...)
     (%bind (name ...) (%for/fold nest? ((name start) ...) clauses body ...) result))
    ((_ nest? ((name start) ...) clauses body ...)
     (let ((state (values start ...)) (done #f))
       (%bind (name ...) state
         (%loop nest? (state done (name ...)) () clauses (let () body ...)))))))

(define-syntax %for
  (syntax-rules (each list set hash sum and or first)
    ((_ each nest? clauses body)
     (%for/fold nest? ((nothing (%unspecified))) clauses body nothing))
    ((_ list nest? clauses body) (reverse (%for/fold nest? ((all '())) clauses (cons body all))))
    ((_ set nest? clauses body) (list->set (%for list nest? clauses body)))
    ((_ hash nest? clauses body)
     (make-immutable-hash (%for list nest? clauses (receive (key value) body (cons key value)))))
    ((_ sum nest? clauses body) (%for/fold nest? ((total 0)) clauses (+ total body)))
    ((_ and nest? clauses body)
     (let/ec return (%for/fold nest? ((latest #t)) clauses (or body (return #f)))))
    ((_ or nest? clauses body)
     (let/ec return (%for/fold nest? ((none #f)) clauses (cond (body => return) (else #f)))))
    ((_ first nest? clauses body)
     (let/ec return (%for/fold nest? ((none #f)) clauses (return body))))))

(define-syntax for/fold (syntax-rules () ((_ . parts) (%for/fold #f . parts))))
(define-syntax for*/fold (syntax-rules () ((_ . parts) (%for/fold #t . parts))))

(define-syntax for
  (syntax-rules () ((_ clauses . body) (%for each #f clauses (let () . body)))))
(define-syntax for*
  (syntax-rules () ((_ clauses . body) (%for each #t clauses (let () . body)))))

(define-syntax for/list
  (syntax-rules () ((_ clauses . body) (%for list #f clauses (let () . body)))))
(define-syntax for*/list
  (syntax-rules () ((_ clauses . body) (%for list #t clauses (let () . body)))))

(define-syntax for/set
  (syntax-rules () ((_ clauses . body) (%for set #f clauses (let () . body)))))
(define-syntax for*/set
  (syntax-rules () ((_ clauses . body) (%for set #t clauses (let () . body)))))

(define-syntax for/hash
  (syntax-rules () ((_ clauses . body) (%for hash #f clauses (let () . body)))))
(define-syntax for*/hash
  (syntax-rules () ((_ clauses . body) (%for hash #t clauses (let () . body)))))

(define-syntax for/sum
  (syntax-rules () ((_ clauses . body) (%for sum #f clauses (let () . body)))))
(define-syntax for*/sum
  (syntax-rules () ((_ clauses . body) (%for sum #t clauses (let () . body)))))

(define-syntax for/and
  (syntax-rules () ((_ clauses . body) (%for and #f clauses (let () . body)))))
(define-syntax for*/and
  (syntax-rules () ((_ clauses . body) (%for and #t clauses (let () . body)))))

(define-syntax for/or
  (syntax-rules () ((_ clauses . body) (%for or #f clauses (let () . body)))))
(define-syntax for*/or
  (syntax-rules () ((_ clauses . body) (%for or #t clauses (let () . body)))))

(define-syntax for/first
  (syntax-rules () ((_ clauses . body) (%for first #f clauses (let () . body)))))
(define-syntax for*/first
  (syntax-rules () ((_ clauses . body) (%for first #t clauses (let () . body)))))
