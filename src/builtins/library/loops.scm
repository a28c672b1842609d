;;; Racket's `for` loops.

;; A cursor is a list of the items that remain, or a record of a range that is not empty: its next
;; number, its end if it has one, and its step.
(define (%cursor sequence)
  (cond ((or (pair? sequence) (null? sequence) (%record? sequence 'range)) sequence)
        ((exact-integer? sequence) (in-range sequence))
        ((string? sequence) (string->list sequence))
        ((vector? sequence) (vector->list sequence))
        ((or (set? sequence) (set-mutable? sequence)) (set->list sequence))
        ((hash? sequence) (in-hash sequence))
        ((bytevector? sequence) (bytevector->u8-list sequence))
        ((or (input-port? sequence) (mpair? sequence))
         (%unknown "a port or a mutable list as a sequence is not supported"))
        (else (error "expected a sequence, found" sequence))))

(define (%range next end step)
  (if (and end (if (< step 0) (<= next end) (>= next end))) '() (%record 'range next end step)))

(define (%cursor-item cursor) (if (pair? cursor) (car cursor) (%record-ref cursor 'range 0)))

(define (%cursor-next cursor)
  (if (pair? cursor)
      (cdr cursor)
      (let ((step (%record-ref cursor 'range 2)))
        (%range (+ (%record-ref cursor 'range 0) step) (%record-ref cursor 'range 1) step))))

(define (in-range first . rest)
  (%range (if (null? rest) 0 first) (%first-optional rest first) (%second-optional rest 1)))

(define (in-naturals . start) (%record 'range (%optional start 0) #f 1))
(define (in-list items) items)
(define (in-value x) (list x))
(define (in-hash table) (hash-map table values))
(define (in-hash-keys table) (hash-keys table))
(define (in-hash-values table) (hash-values table))
(define (in-dict dict) (%map (lambda (entry) (values (car entry) (cdr entry))) (dict->list dict)))
(define in-dict-keys dict-keys)
(define in-dict-values dict-values)
(define in-set set->list)
(define (in-string text . slice) (%slice (list->vector (string->list text)) slice))
(define (in-vector vector . slice) (%slice vector slice))
(define (sequence->list sequence) (for/list ((item sequence)) item))

;; A slice is an optional start, end and step.
(define (%slice vector slice)
  (if (null? slice)
      (%vector->list vector)
      (%map (lambda (index) (vector-ref vector index))
            (range (car slice)
                   (or (%first-optional (cdr slice) #f) (vector-length vector))
                   (%second-optional (cdr slice) 1)))))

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
  (syntax-rules (#:when #:unless #:break #:final #:do)
    ((_ nest? variables () () body) body)
    ((_ nest? (state done names) () (#:when test clause ...) body)
     (if test (%loop nest? (state done names) () (clause ...) body) state))
    ((_ nest? variables () (#:unless test clause ...) body)
     (%loop nest? variables () (#:when (not test) clause ...) body))
    ((_ nest? (state done names) () (#:break test clause ...) body)
     (if test (begin (set! done #t) state) (%loop nest? (state done names) () (clause ...) body)))
    ((_ nest? (state done names) () (#:final test clause ...) body)
     (let ((last? test))
       (%loop nest? (state done names) () (clause ...) (begin0 body (if last? (set! done #t))))))
    ((_ nest? variables () (#:do (form ...) clause ...) body)
     (let () form ... (%loop nest? variables () (clause ...) body)))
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

;; Turns each `#:break` or `#:final` of a body into a clause, and goes on with `(next ... clauses body)`.
(define-syntax %lift-breaks
  (syntax-rules (#:break #:final)
    ((_ (next ...) clauses (form ...)) (next ... clauses (let () form ...)))
    ((_ next (clause ...) forms #:break test . rest)
     (%lift-breaks next (clause ... #:do forms #:break test) () . rest))
    ((_ next (clause ...) forms #:final test . rest)
     (%lift-breaks next (clause ... #:do forms #:final test) () . rest))
    ((_ next clauses (form ...) first . rest) (%lift-breaks next clauses (form ... first) . rest))))

(define-syntax %for/fold
  (syntax-rules (#:result)
    ((_ nest? ((name start) ... #:result result) clauses body)
     (%bind (name ...) (%for/fold nest? ((name start) ...) clauses body) result))
    ((_ nest? ((name start) ...) clauses body)
     (let ((state (values start ...)) (done #f))
       (%bind (name ...) state (%loop nest? (state done (name ...)) () clauses body))))))

(define-syntax %for
  (syntax-rules (each list vector set hash sum product and or first last)
    ((_ each nest? clauses body)
     (%for/fold nest? ((nothing (%unspecified))) clauses (begin body nothing)))
    ((_ list nest? clauses body) (reverse (%for/fold nest? ((all '())) clauses (cons body all))))
    ((_ vector nest? clauses body) (list->vector (%for list nest? clauses body)))
    ((_ set nest? clauses body) (list->set (%for list nest? clauses body)))
    ((_ hash nest? clauses body)
     (make-immutable-hash (%for list nest? clauses (receive (key value) body (cons key value)))))
    ((_ sum nest? clauses body) (%for/fold nest? ((total 0)) clauses (+ total body)))
    ((_ product nest? clauses body) (%for/fold nest? ((total 1)) clauses (* total body)))
    ((_ last nest? clauses body) (%for/fold nest? ((latest #f)) clauses body))
    ((_ and nest? clauses body)
     (let/ec return (%for/fold nest? ((latest #t)) clauses (or body (return #f)))))
    ((_ or nest? clauses body)
     (let/ec return (%for/fold nest? ((none #f)) clauses (cond (body => return) (else #f)))))
    ((_ first nest? clauses body)
     (let/ec return (%for/fold nest? ((none #f)) clauses (return body))))))

(define-syntax for/fold
  (syntax-rules () ((_ names clauses . body) (%lift-breaks (%for/fold #f names) clauses () . body))))
(define-syntax for*/fold
  (syntax-rules () ((_ names clauses . body) (%lift-breaks (%for/fold #t names) clauses () . body))))

;; The accumulators hold their lists in reverse.
(define-syntax for/lists
  (syntax-rules () ((_ names clauses . body) (%lift-breaks (%for/lists names) clauses () . body))))

(define-syntax %for/lists
  (syntax-rules ()
    ((_ (name ...) clauses body)
     (%for/fold #f ((name '()) ... #:result (values (reverse name) ...)) clauses
       (receive items body (apply values (%map2 cons items (list name ...))))))))

(define-syntax for
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for each #f) clauses () . body))))
(define-syntax for*
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for each #t) clauses () . body))))

(define-syntax for/list
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for list #f) clauses () . body))))
(define-syntax for*/list
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for list #t) clauses () . body))))

(define-syntax for/vector
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for vector #f) clauses () . body))))
(define-syntax for*/vector
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for vector #t) clauses () . body))))

(define-syntax for/set
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for set #f) clauses () . body))))
(define-syntax for*/set
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for set #t) clauses () . body))))

(define-syntax for/hash
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for hash #f) clauses () . body))))
(define-syntax for*/hash
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for hash #t) clauses () . body))))

(define-syntax for/sum
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for sum #f) clauses () . body))))
(define-syntax for*/sum
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for sum #t) clauses () . body))))

(define-syntax for/product
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for product #f) clauses () . body))))
(define-syntax for*/product
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for product #t) clauses () . body))))

(define-syntax for/and
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for and #f) clauses () . body))))
(define-syntax for*/and
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for and #t) clauses () . body))))

(define-syntax for/or
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for or #f) clauses () . body))))
(define-syntax for*/or
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for or #t) clauses () . body))))

(define-syntax for/first
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for first #f) clauses () . body))))
(define-syntax for*/first
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for first #t) clauses () . body))))

(define-syntax for/last
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for last #f) clauses () . body))))
(define-syntax for*/last
  (syntax-rules () ((_ clauses . body) (%lift-breaks (%for last #t) clauses () . body))))
