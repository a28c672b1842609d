;; What is proved of the growth and the termination of each `main`. Where a `?` is not the truth,
;; the heading says so.

;;; constant, ends: a loop that builds nothing
(define (main x) (if (memq 'a x) `(a ,(length x)) (begin (for-each symbol? x) 'b)))
;;; linear, ends: the input is copied
(define (main x) (list x x x))
;;; linear, ends: the library's loops are told apart by their callers
(define (main x) (reverse (map (lambda (e) `(f ,e ,e)) (filter pair? x))))
;;; quadratic, ends: a loop copies what it closes over
(define (main x) (map (lambda (e) x) x))
;;; cubic, ends: two such loops
(define (main x) (map (lambda (a) (map (lambda (b) x) x)) x))
;;; polynomial, ends: three
(define (main x) (map (lambda (a) (map (lambda (b) (map (lambda (c) x) x)) x)) x))
;;; quadratic, ends: each tail is output
(define (main x) (if (pair? x) (cons x (main (cdr x))) '()))
;;; quadratic, ends: an accumulator is output at each step
(define (walk x done) (if (pair? x) (cons done (walk (cdr x) (cons 'a done))) '()))
(define (main x) (walk x '()))
;;; exponential, ends: a result is placed twice
(define (main x) (if (pair? x) (let ((r (main (cdr x)))) (cons r r)) 'a))
;;; exponential, ends: an accumulator is doubled
(define (walk x done) (if (pair? x) (walk (cdr x) (append done done)) done))
(define (main x) (walk x '(a)))
;;; ?, ends: a part is walked twice
(define (main x) (if (pair? x) (cons (main (cdr x)) (main (cdr x))) 'a))
;;; ?, ends: a part and a part of it are both walked
(define (main x) (if (and (pair? x) (pair? (cdr x))) (cons (main (cdr x)) (main (cddr x))) 'a))
;;; ?, ends: doubly exponential
(define (walk x r) (if (pair? x) (walk (cdr x) (walk (cdr x) r)) (cons r r)))
(define (main x) (walk x 'a))
;;; linear, ends: a continuation is called once, and uses a part of the form that it closes over
(define (walk e k)
  (if (pair? e) (walk (car e) (lambda (a) (walk (cdr e) (lambda (b) `(let ,a ,b ,(k 'v)))))) (k 'c)))
(define (main x) (walk x (lambda (v) v)))
;;; ?, ends: a continuation is called twice
(define (walk e k) (if (pair? e) (walk (cdr e) (lambda (a) (list (k 'a) (k 'b)))) (k 'c)))
(define (main x) (walk x (lambda (v) v)))
;;; ?, ends: it is called twice by way of a list
(define (walk e k)
  (if (pair? e) (walk (cdr e) (lambda (a) (map (lambda (f) (f a)) (list k k)))) (k 'c)))
(define (main x) (walk x (lambda (v) v)))
;;; constant, ?: a closure is applied to itself
(define (wrap k x) (if (pair? x) (wrap (lambda (f) (if (null? x) (k f) (run f))) (cdr x)) (run k)))
(define (run k) (k k))
(define (main x) (wrap (lambda (f) 'a) x))
;;; linear, ends: a rebuilt form is smaller
(define (main x) (if (and (pair? x) (pair? (cdr x))) (list (main (cons 'and (cddr x)))) 'a))
;;; constant, ?: a rebuilt form is no smaller, so it is never returned
(define (main x) (if (and (pair? x) (pair? (cdr x))) (list (main (cons* (cadr x) (car x) (cddr x)))) 'a))
;;; linear, ends: the head of a form rules a cycle out
(define (value e) (cond ((not (pair? e)) 'a) ((eq? (car e) 'if) (list (tail e))) (else (list (value (cdr e))))))
(define (tail e) (cond ((not (pair? e)) 'b) ((eq? (car e) 'if) (list (tail (cdr e)))) (else (list (value e)))))
(define (main x) (tail x))
;;; linear, ends: operands swap
(define (main x y) (if (pair? x) (cons 'a (main y (cdr x))) '()))
;;; ?, ends: only size change shows this one
(define (main x y)
  (cond ((not (and (pair? x) (pair? y))) '())
        ((symbol? (car x)) (cons 'a (main (cdr x) (cdr x))))
        (else (cons 'b (main (cdr y) (cdr y))))))
;;; ?, ends: Ackermann's function, by a lexicographic rank
(define (main m n)
  (cond ((not (pair? m)) (cons 'a n))
        ((not (pair? n)) (main (cdr m) '(a)))
        (else (main (cdr m) (main m (cdr n))))))
;;; linear, ?: a count that may be negative
(define (main n) (if (zero? n) 1 `(* x ,(main (- n 1)))))
;;; linear, ?: a count that may be infinite
(define (main n) (if (<= n 0) 1 `(* x ,(main (- n 1)))))
;;; linear, ends: a natural number
(define (down n) (if (= n 0) 1 `(* x ,(down (- n 1)))))
(define (main n) (if (and (exact-integer? n) (>= n 0)) (down n) 'no))
;;; ?, ?: a step that can miss its limit
(define (down n) (if (= n 0) 1 `(* x ,(down (if (even? n) (- n 2) (+ n 3))))))
(define (main n) (if (and (exact-integer? n) (>= n 0)) (down n) 'no))
;;; linear, ends: a counter meets a length
(define (main x) (let ((n (length x))) (do ((i 0 (+ i 1)) (r '() (cons i r))) ((= i n) r))))
;;; ?, ?: a limit that runs ahead of its counter
(define (up i n) (if (< i n) (cons 'a (up (+ i 1) (+ n 1))) '()))
(define (main x) (if (null? x) '() (up 0 (length x))))
;;; ?, ends: a count is squared, so this is quadratic
(define (main x) (make-list (* (length x) (length x)) 'a))
;;; linear, ends: a string is walked
(define (main s) (map (lambda (c) `(char ,c)) (string->list s)))
;;; linear, ends: a list is only pushed on
(define out '())
(define (walk x) (when (pair? x) (set! out (cons (car x) out)) (walk (cdr x))))
(define (main x) (walk x) (reverse out))
;;; exponential, ends: it is pushed on itself
(define out '())
(define (walk x) (when (pair? x) (set! out (cons out out)) (walk (cdr x))))
(define (main x) (walk x) out)
;;; exponential, ends: it is read at each step, so this is quadratic
(define out '())
(define (walk x) (if (pair? x) (begin (set! out (cons 'a out)) (cons out (walk (cdr x)))) '()))
(define (main x) (walk x))
;;; ?, ends: the output is changed after it is made
(define (main x) (let ((r (list 'a))) (set-cdr! r x) r))
;;; ?, ?: a list is made circular
(define (walk x) (if (pair? x) (cons 'a (walk (cdr x))) '()))
(define (main x) (let ((r (list 'a))) (if (pair? x) (set-cdr! r r)) (walk r)))
;;; constant, ?: a primitive walks a circle
(define (main x) (let ((r (list 'a))) (set-cdr! r r) (if (memq x r) 'yes 'no)))
;;; ?, ?: a constant is circular
(define (main x) (let walk ((r '#0=(a . #0#))) (if (eq? (car r) x) 'yes (walk (cdr r)))))
;;; ?, ?: a continuation is re-entered
(define again #f)
(define (main x) (let ((r (call/cc (lambda (k) (set! again k) '())))) (if (pair? x) (again (cons r r)) r)))
;;; constant, ?: a test after a call says nothing of that call
(define (walk x) (let ((r (if (null? x) 'a (walk (if (pair? x) (cdr x) x))))) (car (cons r (length x)))))
(define (main x) (walk x))
;;; ?, ?: a definition is unfolded at each use
(define (main e table)
  (cond ((pair? e) (cons (main (car e) table) (main (cdr e) table)))
        ((assq e table) => (lambda (entry) (main (cdr entry) table)))
        (else e)))
;;; linear, ends: a tree of records is built and walked
(define-record-type node (node left right) node? (left left) (right right))
(define (parse x) (if (pair? x) (node (parse (car x)) (parse (cdr x))) 'a))
(define (emit t) (if (node? t) `(+ ,(emit (left t)) ,(emit (right t))) 1))
(define (main x) (emit (parse x)))
;;; constant, ?: a record is of its parent's type too
(define-record-type shape (fields side))
(define-record-type tile (parent shape))
(define (main x) (if (shape? (if (pair? x) (make-tile x) x)) (main (cons 'a x)) 'b))
;;; linear, ends: a rewrite makes a form larger, but uses up a binding
(define (main e)
  (cond ((not (pair? e)) e)
        ((eq? (car e) 'let*)
         (main (if (null? (cadr e)) (caddr e) `(let (,(caadr e)) (let* ,(cdadr e) ,(caddr e))))))
        ((eq? (car e) 'let) (main `((lambda ,(map car (cadr e)) ,(caddr e)) ,@(map cadr (cadr e)))))
        ((eq? (car e) 'lambda) `(fn ,(length (cadr e)) ,(main (caddr e))))
        (else (map main e))))
;;; constant, ?: two rewrites undo each other
(define (main e)
  (cond ((not (pair? e)) 'a)
        ((eq? (car e) 'when) (main `(unless (not ,(cadr e)))))
        ((eq? (car e) 'unless) (main `(when ,(cadr (cadr e)))))
        (else 'b)))
;;; ?, ends: a rewrite copies an operand
(define (main e)
  (cond ((not (pair? e)) 'a)
        ((eq? (car e) 'or) (main `(if ,(cadr e) ,(cadr e))))
        ((eq? (car e) 'if) (list (main (cadr e)) (main (caddr e))))
        (else 'b)))
;;; linear, ?: a rewrite hands all its operands back to itself
(define (main e)
  (cond ((not (pair? e)) 'a)
        ((eq? (car e) 'and) (if (pair? (cdr e)) (main (cons* 'if 'x (cons 'and (cdr e)))) 'b))
        (else (list 'if (main (cddr e))))))
;;; linear, ends: a rewritten form is walked by the library
(define (main e)
  (cond ((not (pair? e)) 'a)
        ((eq? (car e) 'when) (main `(if ,(cadr e) (begin ,@(cddr e)) (void))))
        (else (map main e))))
;;; ?, ?: the analysis sees a model of this, and a run sees the real thing
(define (main x) (shape-number x))
;;; constant, ?: the analysis answers this comparison without its body
(define (main x)
  (let ((s (symbol->string x)))
    (if (char<=? #\0 (string-ref s (- (string-length s) 1)) #\9) (main x) 0)))
;;; quadratic, ends: the same test does not hide what is built after it
(define (main x ys)
  (let ((s (symbol->string x)))
    (if (char<=? #\0 (string-ref s (- (string-length s) 1)) #\9) (map (lambda (y) ys) ys) 0)))
