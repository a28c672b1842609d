;;; a pmatch with unquote and the underscore as literals
(define-syntax pmatch
  (syntax-rules (else guard)
    ((_ (f x ...) clause ...) (let ((v (f x ...))) (pmatch v clause ...)))
    ((_ v) (error "no match" v))
    ((_ v (else e ...)) (begin e ...))
    ((_ v (p (guard g ...) e ...) clause ...)
     (let ((next (lambda () (pmatch v clause ...)))) (try v p (if (and g ...) (begin e ...) (next)) (next))))
    ((_ v (p e ...) clause ...) (pmatch v (p (guard) e ...) clause ...))))
(define-syntax try
  (syntax-rules (_ unquote)
    ((try v _ yes no) yes)
    ((try v (unquote x) yes no) (let ((x v)) yes))
    ((try v (a . d) yes no) (if (pair? v) (let ((h (car v)) (t (cdr v))) (try h a (try t d yes no) no)) no))
    ((try v c yes no) (if (equal? v 'c) yes no))))
(define (f e) (pmatch e ((add ,h ,t) (guard (number? h)) (+ h t)) ((_ . ,next) next) (else 'other)))
(define (main) (map f '((add 1 2) (add x 2) 5)))
;=> (3 (x 2) other)

;;; a record-case with nested ellipses
(define-syntax record-case
  (syntax-rules (else)
    ((_ e ((tag ...) formals body ...) ... (else last))
     (let ((r e)) (cond ((memq (car r) '(tag ...)) (apply (lambda formals body ...) (cdr r))) ... (else last))))))
(define (main) (let ((r 9)) (record-case '(b 1 2) ((a) (x) x) ((b c) (x . y) (list r x y)) (else 0))))
;=> (9 1 (2))

;;; a variable repeats with the innermost ellipsis
(define-syntax cross (syntax-rules () ((_ (a ...) (b ...)) '((a b ...) ...))))
(define (main) (cross (1 2) (x y z)))
;=> ((1 x y z) (2 x y z))

;;; a tail after an ellipsis
(define-syntax split (syntax-rules () ((_ a ... z . tail) '((a ...) z tail))))
(define (main) (list (split 1 2 3 . 4) (split 1)))
;=> (((1 2) 3 4) (() 1 ()))

;;; each use has its own top-level definitions
(define-syntax define-counter
  (syntax-rules () ((_ next) (begin (define n 0) (define (next) (set! n (+ n 1)) n)))))
(define n 'mine)
(define-counter a)
(define-counter b)
(define (main) (a) (let* ((x (a)) (y (b))) (list x y n)))
;=> (2 1 mine)

;;; a macro is redefined between its uses
(define-syntax-rule (m) 1)
(define (first) (m))
(define-syntax-rule (m) 2)
(define (main) (list (first) (m)))
;=> (1 2)

;;; a procedure uses a macro that is defined later
(define (main) (later 1))
(define-syntax later (syntax-rules () ((_ x) (list x))))
;=> (1)

;;; let-syntax sees the outer macro, and at top level its definitions stay
(define-syntax m (syntax-rules () ((_) 'outer)))
(let-syntax ((m (syntax-rules () ((_) (list (m)))))) (define spliced (m)))
(define (main) (list spliced (m) (let-syntax ((m (syntax-rules () ((_) (vector (m)))))) (m))))
;=> ((outer) outer #(outer))

;;; a local macro sees a later internal definition
(define (main)
  (define-syntax call (syntax-rules () ((_) (later))))
  (define (use later) (call))
  (define (later) 'inner)
  (use 0))
;=> inner

;;; a macro tests whether its operand is a symbol
(define-syntax symbol??
  (syntax-rules ()
    ((_ (a . b) yes no) no)
    ((_ x yes no) (let-syntax ((test (syntax-rules () ((_ x t f) t) ((_ y t f) f)))) (test probe yes no)))))
(define (main) (list (symbol?? a 1 0) (symbol?? 5 1 0) (symbol?? (a) 1 0)))
;=> (1 0 0)

;;; define-macro is not hygienic, and may call earlier procedures
(define (bind value body) `(let ((it ,value)) ,body))
(define-macro (aif test yes no) (bind test `(if it ,yes ,no)))
(defmacro swap (a b) `(list ,b ,a))
(define (main) (aif (memq 'b '(a b)) (swap it 1) 'none))
;=> (1 (b))

;;; gensym differs between expansions
(define-macro (inner outer) (let ((t (gensym))) `(let ((,t 2)) (list ,outer ,t))))
(define-macro (outer) (let ((t (gensym))) `(let ((,t 1)) (inner ,t))))
(define (main) (outer))
;=> (1 2)

;;; define-macro writes definitions and other macros
(define-macro (define-constant name value)
  `(begin (define-macro (,name) ,value)
          (define (,(string->symbol (string-append "get-" (symbol->string name)))) (,name))))
(define-constant five 5)
(define (main) (list (five) (get-five)))
;=> (5 5)

;;; a transformer keeps state
(define names '())
(define-macro (declare! name) (set! names (cons name names)) (length names))
(define a (declare! x))
(define b (declare! y))
(define (main) (list a b names))
;=> (1 2 (y x))
