;;; What generating extensions build residual programs with, and the makers of fresh names.

(define (build-cst value)
  (if (or (number? value) (string? value) (char? value) (boolean? value))
      value
      (list 'quote value)))

(define (build-var name) name)
(define (build-cond test consequent alternative) (list 'if test consequent alternative))
(define (build-let name value body) (list 'let (list (list name value)) body))
(define (build-begin first second) (list 'begin first second))
(define (build-primop operator operands) (cons operator operands))
(define (build-pcall name operands) (cons name operands))
(define (build-abs parameters body) (list 'lambda parameters body))
(define (build-app operator operands) (cons operator operands))
(define (build-def name parameters body) (list 'define (cons name parameters) body))

(define %variable-count 0)

(define (generate-var-name! stem)
  (let ((number %variable-count))
    (set! %variable-count (%+ number 1))
    (%numbered stem "_" number)))

;; It holds numbers and not names, so that the analysis never mixes one caller's stem with another's.
(define %procedure-numbers (%make-table %same-key? %hash-by-item))

(define %key-comparisons 0)

(define (%same-key? a b)
  (or (equal? a b) (begin (set! %key-comparisons (%+ %key-comparisons 10)) #f)))

;; `%hash` looks at only the start of a large value, and a key often starts with a whole static
;; program. So each of its first items gets a hash of its own.
(define (%hash-by-item key)
  (let more ((key key) (left 32) (code 0))
    (if (and (pair? key) (%> left 0))
        (more (cdr key) (%- left 1) (modulo (%+ (%* code 31) (%hash (car key))) 4294967291))
        (%+ code (%hash key)))))

;; Gives (name . seen-before?). An equal stem and key give the same name again.
(define (generate-proc-name! stem key)
  (let* ((key (cons stem key))
         (seen (hash-table-ref/default %procedure-numbers key #f)))
    (if seen
        (cons (%numbered stem "-" seen) #t)
        (let ((number (hash-table-size %procedure-numbers)))
          (hash-table-set! %procedure-numbers key number)
          (cons (%numbered stem "-" number) #f)))))

;; The last one added comes first: that is the goal, which is finished last.
(define %residual-definitions '())

(define (add-residual-definition! definition)
  (set! %residual-definitions (cons definition %residual-definitions)))

(define (get-residual-program!) %residual-definitions)

;; These symbols are interned, so the count starts above the suffixes that people write.
(define %gensym-count 1000)

(define (gensym . prefix)
  (let ((number %gensym-count) (prefix (if (null? prefix) 'g (car prefix))))
    (set! %gensym-count (%+ number 1))
    (%numbered (if (string? prefix) (string->symbol prefix) prefix) "" number)))
(define generate-uninterned-symbol gensym)
(define make-symbol gensym)
(define string->uninterned-symbol gensym)
