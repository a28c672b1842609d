; A case is a title, a source, and residuals that are `right` or `wrong`. Each program is its
; definitions and then the body of its entry, whose parameters are x and y.

("effects"
 (source (begin (display x) (display y) 1))
 (right (let* ((a (display x)) (b (display y))) 1))
 (wrong (begin (display x) 1))
 (wrong (begin (display y) (display x) 1))
 (wrong (begin (display x) (display x) (display y) 1))
 (wrong (begin (display x) (display y) (newline) 1)))
("failures"
 (source (let ((a (car x))) (display y) (+ (cdr x) 1)))
 (right (begin (car x) (display y) (let ((b (cdr x))) (+ b 1))))
 (wrong (begin (display y) (car x) (+ (cdr x) 1)))
 (wrong (begin (car x) (car y) (display y) (+ (cdr x) 1))))
("a failure under a test"
 (source (if x (car y) 0))
 (wrong (let ((a (car y))) (if x a 0))))
("errors"
 (source (if x (error 'main "no" y) 1))
 (right (if (not x) 1 (error 'main "no" y)))
 (right (if x (error 'static-error "no") 1))
 (wrong (if x 1 1))
 (wrong (if x (error 'main "no" y) (error 'static-error "no")))
 (wrong (if x (begin (display 1) (error 'static-error "no")) 1)))
("loops"
 (source (define (spin) (spin)) (if x (spin) 1))
 (right (if x (let again () (again)) 1))
 (wrong 1))
("operand counts"
 (source (if x 1 2))
 (wrong (begin (pair? x y) (if x 1 2)))
 (wrong (begin (eq? x) (if x 1 2)))
 (wrong (if (not x y) 2 1))
 (wrong ((lambda (a b) (if a 1 2)) x)))
("an operator of any arity"
 (source ((if x + car) y y y))
 (wrong ((if x (lambda (a b) (+ a b)) car) y y y)))
("an operator of one arity"
 (source ((if x cdr car) y))
 (right ((if x (lambda (a) (cdr a)) car) y)))
("rest lists"
 (source (if x (lambda (a . r) (cons a r)) y))
 (right (if x (lambda (b . s) (cons b s)) y))
 (wrong (if x (lambda (b . s) (cons s b)) y)))
("fresh pairs"
 (source (let ((p (cons x y))) (eq? p p)))
 (right (let ((q (cons x y))) (eq? q q)))
 (wrong (eq? (cons x y) (cons x y))))
("fresh strings"
 (source (let ((s (symbol->string x))) (eq? s s)))
 (wrong (eq? (symbol->string x) (symbol->string x))))
("fresh procedures from the library"
 (source (let ((f (const x))) (eq? f f)))
 (wrong (eq? (const x) (const x))))
("identity in a declared operator"
 (source (defprim (same? a b) (eq? a b)) (let ((p (cons x y))) (same? p p)))
 (wrong (defprim (same? a b) (eq? a b)) (same? (cons x y) (cons x y))))
("identity of known objects in a declared operator"
 (source (defprim (same? a b) (eq? a b)) (let ((p (cons 1 2))) (same? p p)))
 (wrong #f))
("identity through an operator that is a value"
 (source (let ((p (cons y y))) ((if x eq? eqv?) p p)))
 (wrong ((if x eq? eqv?) (cons y y) (cons y y))))
("equal? on procedures"
 (source (let ((f (lambda () x))) (equal? f f)))
 (wrong (equal? (lambda () x) (lambda () x))))
("equal? on records"
 (source (let ((b (box x))) (equal? b b)))
 (wrong (equal? (box x) (box x))))
("aliasing"
 (source (let* ((a (list x)) (b a)) (set-car! a y) (car b)))
 (right (let ((a (list x))) (set-car! a y) (car a)))
 (right (let ((a (cons x '()))) (set-car! a y) (car a)))
 (wrong (let ((a (list x)) (b (list x))) (set-car! a y) (car b)))
 (wrong (let* ((a (list x)) (old (car a))) (set-car! a y) old)))
("aliasing of what a declared operator makes"
 (source (defprim (wrap . all) all) (let ((a (wrap x))) (set-car! a y) (car a)))
 (wrong (defprim (wrap . all) all) (begin (set-car! (wrap x) y) (car (wrap x)))))
("a list that is mutated"
 (source (let ((a (list x y))) (set-car! a 0) a))
 (right (let ((a (cons x (cons y '())))) (set-car! a 0) a))
 (wrong (let ((a (cons y (cons x '())))) (set-car! a 0) a)))
("promises"
 (source (let ((p (delay (display x)))) (force p) (force p)))
 (wrong (begin (force (delay (display x))) (force (delay (display x))))))
("parameters"
 (source (let ((p (make-parameter x))) (p y) (p)))
 (wrong (begin ((make-parameter x) y) ((make-parameter x)))))
("an effect that the library calls"
 (source (begin (member x y display) 1))
 (wrong (begin (member x y display) (member x y display) 1)))
("assigned variables"
 (source (let ((n x)) (set! n y) n))
 (right (let ((cell (vector x))) (vector-set! cell 0 y) (vector-ref cell 0)))
 (wrong (let* ((n x) (old n)) (set! n y) old)))
("assigned globals"
 (source (define n 0) (begin (set! n (+ n x)) n))
 (right (define m 0) (begin (set! m (+ m x)) m))
 (wrong (define n 1) (begin (set! n (+ n x)) n))
 (wrong (define n 0) (set! n 5) (begin (set! n (+ n x)) n)))
("hidden state"
 (source (random 100))
 (right (random 100))
 (wrong (random 100) (random 100)))
("a global that depends on the path"
 (source (define k (if (read) 1 2)) (define (f x) (if x k 0)) (f x))
 (wrong (define k (if (not (not (read))) 1 1)) (define (f x) (if x 1 0)) (f x)))
("a local procedure before its definition"
 (source x)
 (wrong (letrec* ((a (f)) (f (lambda () x))) a)))
("a library value that is no procedure"
 (source (procedure? *unspecified*))
 (wrong #t))
("redefined operators"
 (source (abs x))
 (wrong (define (abs x) x) (abs x))
 (wrong (defprim (abs x) x) (abs x)))
("a declared operator with a built-in name"
 (source (defprim (abs x) 0) (abs x))
 (right (defprim (abs n) 0) (abs x))
 (wrong (abs x))
 (wrong (defprim (abs x) 1) (abs x)))
("a declared not"
 (source (defprim (not x) x) (if (not x) 1 2))
 (wrong (if x 2 1)))
("what a declaration means"
 (source (defprim (abs x) 0) (defprim (f x) (abs x)) (f x))
 (wrong (defprim (f x) (abs x)) (f x)))
("parameters dropped, added and reordered"
 (source (define (f k l a) (if (null? l) a (f k (cdr l) (+ a k)))) (f 2 x y))
 (right (define (g a l) (if (null? l) a (let ((r (cdr l))) (g (+ a 2) r)))) (g y x))
 (right (define (g l z a) (if (null? l) a (g (cdr l) l (+ a 2)))) (g x 0 y))
 (wrong (define (g l a k) (if (null? l) a (g (cdr l) (+ a k) 3))) (g x y 2))
 (wrong (define (g l a b) (if (null? l) b (g (cdr l) (+ a 2) a))) (g x y y)))
("a lifted if"
 (source (+ 1 (if x (car y) 2)))
 (right (if x (+ 1 (car y)) 3))
 (wrong (if x (+ 1 (car y)) 2)))
("a test that is known"
 (source (if x (if x 1 2) 3))
 (right (if x 1 3))
 (wrong (if x 2 3)))
("a continuation that grows"
 (source (define (f n l k) (if (null? l) (k n) (f n (cdr l) (lambda (v) (k (cons (car l) v))))))
         (f 7 x (lambda (v) v)))
 (right (define (g k l) (if (null? l) (k 7) (g (lambda (w) (k (cons (car l) w))) (cdr l))))
        (g (lambda (w) w) x))
 (wrong (define (g k l) (if (null? l) (k 7) (g (lambda (w) (cons (car l) (k w))) (cdr l))))
        (g (lambda (w) w) x))
 (wrong (define (g k l) (if (null? l) (k 7) (g (lambda (w) (k (cons (car l) w))) (cdr l))))
        (g (lambda (w) 0) x)))
("the spine of a list"
 (source (let ((l (append (list x) (reverse (list 1 y))))) (list (length l) (last l) (take l 2))))
 (right (list 3 1 (list x y)))
 (wrong (list 3 y (list x y)))
 (wrong (list 2 1 (list x y))))
("append on what may be no list"
 (source (append x (list y) '()))
 (right (append x (list y)))
 (wrong (cons x (list y))))
("append whose result is dropped"
 (source (begin (append x y) 1))
 (wrong 1))
("keys"
 (source (cdr (assq 'b (list (cons 'a x) (cons 'b y)))))
 (right y)
 (wrong x))
("an unknown key"
 (source (cdr (assq 'b (list (cons x 1) (cons 'b y)))))
 (wrong y))
("several values"
 (source (receive (a b) (values (car x) y) (cons b a)))
 (right (cons y (car x)))
 (wrong (cons (car x) y)))
("a choice of data, in a loop"
 (source (define (run state n)
           (case state
             ((stop) n)
             ((step) (run 'test (- n 2)))
             (else (run (if (< n 0) 'stop 'step) n))))
         (run 'test x))
 (right (let loop ((n x)) (if (< n 0) n (loop (- n 2)))))
 (wrong (let loop ((n x)) (if (< n 0) x (loop (- n 2)))))
 (wrong (let loop ((n x)) (if (< n 0) 'stop (loop (- n 2))))))
("a procedure that is only called"
 (source (map (lambda (a) (equal? a y)) x))
 (right (map (lambda (b) (equal? b y)) x))
 (wrong (map (lambda (b) (equal? b x)) x)))
("a known list beside an unknown one"
 (source (map (lambda (a b) (cons a b)) '(p) x))
 (right (if (null? x) '() (let ((b (car x))) (cdr x) (list (cons 'p b)))))
 (wrong (list (cons 'p (car x))))
 (wrong (if (null? x) '() (list (cons (car x) 'p)))))
("an escape"
 (source (call/cc (lambda (k) (if x (k 1)) (car y))))
 (right (call/cc (lambda (k) (let ((z x)) (if z (k 1))) (car y))))
 (wrong (call/cc (lambda (k) (car y) (if x (k 1)) (car y)))))
("an object that is only taken apart, beside one that is compared"
 (source (let ((env (list (cons 'a x) (cons 'b y)))) (eq? (cdr (assq 'a env)) (cdadr env))))
 (right (eq? x y))
 (wrong (eq? x x)))
("an object that is only taken apart, beside one that is changed"
 (source (let ((both (cons (cons x 1) y))) (set-car! (car both) (cdr both)) (car both)))
 (right (let ((p (cons x 1))) (set-car! p y) p))
 (wrong (cons x 1))
 (wrong (begin (set-car! (cons x 1) y) (cons x 1))))
("an object that a loop hides"
 (source (define (walk a b n) (if (null? n) (eq? a b) (walk b a (cdr n))))
         (let ((p (list x))) (list (walk x y y) (walk p p y))))
 (wrong (define (walk a b n) (if (null? n) (eq? a b) (walk b a (cdr n))))
        (list (walk x y y) (walk (list x) (list x) y))))
("an object that a loop keeps, and then gives away"
 (source (define (walk a b n) (if (null? n) (x a b) (let ((p (list n))) (walk p p (cdr n)))))
         (if (eq? x y) 0 (let ((p (list y))) (walk p p y))))
 (wrong (define (walk a b n) (if (null? n) (x a b) (walk (list n) (list n) (cdr n))))
        (if (eq? x y) 0 (let ((p (list y))) (walk p p y)))))
("identity in a table"
 (source (let ((t (make-hash-table)) (k (list 1))) (hashq-set! t k x) (hashq-ref t k)))
 (right (let* ((t (make-hash-table)) (k (list 1))) (hashq-set! t k x) (hashq-ref t k)))
 (wrong (let ((t (make-hash-table))) (hashq-set! t (list 1) x) (hashq-ref t (list 1))))
 (wrong (let ((t (make-hash-table))) (hashq-set! t '(1) x) (hashq-ref t '(1)))))
("identity of a constant in a table"
 (source (let ((t (make-eq-hashtable)) (k '(1))) (hashtable-set! t k x) (hashtable-ref t k 0)))
 (right (define k '(1)) (let ((t (make-eq-hashtable))) (hashtable-set! t k x) (hashtable-ref t k 0)))
 (wrong (let ((t (make-eq-hashtable))) (hashtable-set! t '(1) x) (hashtable-ref t '(1) 0))))
("identity of a constant that a test chooses"
 (source (let ((c '(1 2))) (eq? (if x c y) (if y c x))))
 (right (define c '(1 2)) (eq? (if x c y) (if y c x)))
 (wrong (eq? (if x '(1 2) y) (if y '(1 2) x))))
("identity of a part of a constant"
 (source (let ((c '("a" 2))) (eq? (car (if x c y)) (if y (car c) x))))
 (wrong (eq? (car (if x '("a" 2) y)) (if y "a" x))))
("a search among constants"
 (source (let ((c '((1)))) (if (memq (car c) c) x y)))
 (wrong y))
("`eq?` as a value"
 (source (let ((c '(1))) (member c (list x c) eq?)))
 (wrong (member '(1) (list x '(1)) eq?)))
("output to a port as the program loads"
 (source (define out (open-output-string)) (display "head" out)
         (begin (display x out) (get-output-string out)))
 (right (define out (open-output-string)) (display "head" out)
        (begin (display x out) (get-output-string out)))
 (wrong (define out (open-output-string)) (begin (display x out) (get-output-string out))))
("a test call that prints"
 (source (define t (make-hash-table)) (display "loaded") (begin (display x) (hash-ref t y)))
 (right (define t (make-hash-table)) (begin (display x) (hash-ref t y))))
("output that is led elsewhere as the program loads"
 (source (define out (open-output-string)) (current-output-port out) (display "head")
         (get-output-string out))
 (wrong (define out (open-output-string)) (current-output-port out) (get-output-string out))
 (wrong (define out (open-output-string)) (get-output-string out)))
("a parameter that is set as the program loads"
 (source (define p (make-parameter 1)) (p 2) (p))
 (wrong (define p (make-parameter 1)) (p)))
("input that is read as the program loads"
 (source (read-char) (read-char))
 (wrong (read-char)))
("a form that matters only to another"
 (source (define n 0) (random 9) (set! n (random 9)) n)
 (wrong (define n 0) (set! n (random 9)) n))
("the state of a port"
 (source (let* ((p (open-output-string)) (a (get-output-string p))) (write x p) (get-output-string p)))
 (wrong (let* ((p (open-output-string)) (a (get-output-string p))) (write x p) a)))
("an operand that the library changes"
 (source (let* ((b (bytevector 1)) (a (bytevector-u8-ref b 0)))
           (read-bytevector! b (open-input-bytevector x))
           (bytevector-u8-ref b 0)))
 (wrong (let* ((b (bytevector 1)) (a (bytevector-u8-ref b 0)))
          (read-bytevector! b (open-input-bytevector x))
          a)))
("a procedure for an empty list"
 (source (begin (for-each (lambda (a) (display a)) (list x)) y))
 (right (begin (display x) y))
 (wrong y))
("a store that comes back as its parts"
 (source (define (sum store)
           (if (< 0 (cdar store))
               (sum (list (cons 'n (- (cdar store) 1)) (cons 's (+ (cdadr store) (cdar store)))))
               store))
         (* 2 (cdadr (sum (list (cons 'n x) (cons 's y))))))
 (right (define (sum n s) (if (< 0 n) (sum (- n 1) (+ s n)) (vector n s)))
        (* 2 (vector-ref (sum x y) 1)))
 (wrong (define (sum n s) (if (< 0 n) (sum (- n 1) (+ s n)) (vector n s)))
        (* 2 (vector-ref (sum x y) 0)))
 (wrong (define (sum n s) (if (< 0 n) (sum (- n 1) (+ s n)) (vector n s)))
        (begin (sum x y) (* 2 y))))
("tagged results of a recursion"
 (source (define (size t) (if (pair? t) (list 'num (+ (cadr (size (car t))) (cadr (size (cdr t))))) '(num 1)))
         (cadr (size x)))
 (right (define (size t) (if (pair? t) (+ (size (car t)) (size (cdr t))) 1)) (size x))
 (wrong (define (size t) (if (pair? t) (let ((a (size (car t)))) (size (cdr t)) (+ a a)) 1)) (size x))
 (wrong (define (size t) (if (pair? t) (+ (size (car t)) (size (cdr t))) 0)) (size x)))
("a tag for each shape"
 (source (let ((v (if x (list 'a y) (list 'b y y)))) (display y) (length v)))
 (right (let ((v (if x (vector 1) (vector 2)))) (display y) (if (eq? (vector-ref v 0) 1) 2 3)))
 (wrong (let ((v (if x (vector 1) (vector 2)))) (display y) (if (eq? (vector-ref v 0) 1) 3 2)))
 (wrong (let ((v (if x (vector 1) (vector 1)))) (display y) (if (eq? (vector-ref v 0) 1) 2 3))))
("a comparison that another settles"
 (source (if (eqv? x 'a) (if (eqv? x 'b) 1 2) (if (eqv? x 'b) 3 4)))
 (right (if (eqv? x 'a) 2 (if (eqv? x 'b) 3 4)))
 (wrong (if (eqv? x 'a) 2 4)))
("an assigned variable that becomes a parameter"
 (source (let ((s 0)) (let more ((l x)) (when (pair? l) (set! s (+ s (car l))) (more (cdr l)))) s))
 (right (let more ((l x) (s 0)) (if (pair? l) (more (cdr l) (+ s (car l))) s)))
 (wrong (let more ((l x) (s 0)) (if (pair? l) (more (cdr l) (+ 0 (car l))) s)))
 (wrong (let more ((l x) (s 0)) (if (pair? l) (more (cdr l) (+ s (car l))) 0))))
("a table that becomes parameters"
 (source (let ((t (make-hash-table)))
           (hash-set! t 'k y)
           (hash-set! t 'n x)
           (let more () (when (< 0 (hash-ref t 'n)) (hash-set! t 'n (- (hash-ref t 'n) 2)) (more)))
           (+ (hash-ref t 'n) (hash-ref t 'k))))
 (right (+ (let more ((n x)) (if (< 0 n) (more (- n 2)) n)) y))
 (wrong (begin (let more ((n x)) (if (< 0 n) (more (- n 2)) n)) (+ x y))))
("a table with an unknown key"
 (source (let ((t (make-hash-table))) (hash-set! t 'a 1) (hash-set! t x 2) (hash-ref t 'a)))
 (wrong (let ((t (make-hash-table))) (hash-set! t 'a 1) (hash-set! t x 2) 1)))
("two names for a changed pair"
 (source (let* ((p (cons 1 2)) (q (if x p (cons 1 2)))) (set-car! q y) (car p)))
 (right (if x y 1))
 (wrong (if x 1 1))
 (wrong (if x y y)))
("a changed object that a procedure holds"
 (source (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
 (wrong (lambda () 1)))
("a variable that a continuation finds changed"
 (source (let ((n 0)) (let ((k (call/cc (lambda (k) k)))) (set! n (+ n 1)) (display n) (k x))))
 (wrong (let ((k (call/cc (lambda (k) k)))) (display 1) (k x))))
("a global that a later call finds changed"
 (source (define n 0) (begin (set! n (+ n 1)) n))
 (wrong 1))
("a loop that only a continuation leaves"
 (source (call/cc (lambda (k) (let more ((l x)) (when (null? l) (k y)) (more (cdr l))))))
 (right (define (more l k y) (when (null? l) (k y)) (more (cdr l) k y))
        (call/cc (lambda (k) (more x k y))))
 (wrong (define (more l k y) (when (null? l) (k y)) (more (cddr l) k y))
        (call/cc (lambda (k) (more x k y)))))
("a record type that the residual has lost"
 (source (define-record-type a (make-a p) a? (p a-p)) (define-record-type b (make-b q) b? (q b-q))
         (make-b (a-p (make-a x))))
 (right (define-record-type b (make-b q) b? (q b-q)) (make-b x))
 (wrong (define-record-type a (make-a p) a? (p a-p)) (make-a x)))
