;;; A blank line starts a case. Each may use the prelude of `sources.rs`.

; A library procedure that stores a procedure does not call it back.
(define (main a b) ((vector-ref (vector (lambda (x) (+ x 1)) -) (modulo b 2)) a))

(define (main a b) ((car (cons* (lambda (x) (+ x 1)) - '())) b))

(define (main a b) ((cdar (acons 'p (lambda (x) (* x a)) '())) b))

(define (main a b) ((car (make-list 2 -)) b))

; What a library procedure makes has an identity too.
(define (main a b) (let ((v (vector a 1))) (eq? v (if (odd? b) v (vector a 1)))))

(define (main a b) (let ((l (reverse (list a 1)))) (eq? l (if (odd? b) l '()))))

(define (main a b) (let ((l (map - (list a 1)))) (eq? l (if (odd? b) l '()))))

; Equal keys at a memo point may be different objects.
(define (main a b)
  (let ((p (cons a a)))
    (let loop ((n b) (q p)) (if (= n 0) (eq? p q) (loop (- n 1) (cons a a))))))

; A definition that the entry does not need may change state that it does.
(define unused (begin (set! total 5) 1))
(define (main a b) (+ total b))

; Objects that are changed, however they were made.
(define (main a b) (let ((v (apply vector (list a a)))) (vector-set! v 0 b) v))

(define (main a b) (let ((l ((lambda all all) a a))) (set-car! l b) l))

(define (main a b) (let ((l (map - '(1 2)))) (set-car! l b) l))

(define (main a b) (let ((l (map list '(1 2)))) (set-car! (car l) b) l))

(define (main a b) (let ((l (map vector '(1 2)))) (vector-set! (car l) 0 b) l))

(define (main a b) (let ((l (fold cons '() '(1 2)))) (set-car! l b) l))

(define (main a b) (let ((p (vector-ref (vector-map list '#(1 2)) 0))) (set-car! p b) p))

(define (main a b) (let ((l (append (list a) (list a)))) (set-cdr! l b) l))

; Procedures that the library calls may have effects.
(define (main a b) (list (vector-map (lambda (x) (display x) x) (vector a b)) (begin (display 'p) 1)))

(define (main a b) (let ((l (unfold zero? (lambda (x) (display x) x) (lambda (x) (- x 1)) b))) (display 'p) (car l)))

(define (main a b) (list (car (list-tabulate a (lambda (x) (display x) x))) (car (if (odd? b) '() '(1)))))

(define (main a b) (second-of (map (lambda (x) (display x) x) '(1 2)) b))

(define (main a b) (apply (lambda (x y) (display x) y) '(1 2)))

(define (main a b) (sort '(2 1) (lambda (x y) (display x) (< x y))))

(define (main a b) (sort '(2 1) (lambda (x y) (tick b) (< x y))))

(define (main a b) (if (odd? b) (begin (display b) (sort '(2 1) (lambda (x y) (error "no" b)))) 1))

; Static errors under dynamic tests keep the output that came before them.
(define (main a b) (if (odd? b) (+ (begin (display b) b) (car a)) 1))

(define (main a b) (if (odd? b) (+ (car a) (begin (display b) b)) 1))

(define (main a b) (if (odd? b) (list (if (= b 1) (display b)) (display a) (car a)) 1))

(define (main a b) (if (odd? b) (second-of (begin (display b) (car a)) (display a)) 1))

(define (main a b) (let ((x (quotient 1 b))) (display b) (if (= a 2) (error "no" x) 1)))

(define (main a b) (if (odd? b) (+ (quotient 1 (- b 1)) (begin (display b) (car a))) 1))

(define (main a b) (list (display b) (if (= a 2) (error "no") 1)))

; A residual `if` whose test turns out constant.
(define (main a b) (let ((x (if (= a 2) #f b))) (if x (car a) (begin (display b) 1))))

(define (main a b) (let ((x (if (= a 2) '() b))) (if x 1 2)))

(define (main a b) (let ((x (if (= a 2) (not a) b))) (if (car (list x)) 1 2)))

; An assigned global is read where the source reads it.
(define (main a b) (let ((x total)) (set! total b) (list x total)))

(define (main a b) (let ((p (cons total b))) (set! total 7) (car p)))

(define (main a b) (second-of (set! total 1) (- total (begin (set! total b) 1))))

(define (old) total)
(define (main a b) (let ((x (old))) (set! total b) (list x (old) (set! total 9))))

(define (main a b) (let ((x (if (= a 2) total b))) (set! total 7) x))

; A loop that builds closures or structures under dynamic control.
(define (main a b)
  (let loop ((n b) (k same)) (if (= n 0) (k a) (loop (- n 1) (lambda (x) (k (+ x n)))))))

(define (main a b) (let loop ((n b) (f -)) (if (= n 0) (f a) (loop (- n 1) (twice f)))))

(define (main a b) (let loop ((n b) (p (cons 0 0))) (if (= n 0) p (loop (- n 1) (cons (+ (car p) 1) n)))))

(define (main a b) (let loop ((n b) (c (leaf a))) (if (= n 0) (weigh c) (loop (- n 1) (fork c (leaf n))))))

(define (main a b) (let loop ((n b) (x 0)) (if (= n 0) x (loop (- n 1) (if (odd? x) (+ x 1) (+ x 3))))))

(define (main a b) (let loop ((n b) (x 0)) (if (= n 0) x (loop (- n 1) (let ((y (+ x 1))) y)))))

; Values with no written form.
(define (main a b) (length (if (odd? b) (map (lambda (x) (if #f #f)) '(1 2)) '())))

(define (main a b) (vector-length (if (odd? b) (make-vector 2) (vector (if #f #f)))))

(define (main a b) (equal? (make-point a a) (make-point a a)))

(define (main a b) (eq? same same))

(define (main a b) (let ((f (lambda (x) (+ x b)))) (eq? f f)))

(define (main a b) (let ((f (lambda (x) (+ x b)))) (eq? f (if (odd? b) f same))))

(define (main a b) (let ((f (twice -))) (list (eq? f f) (eq? f (twice -)))))

; The source's names are not the residual's.
(define (main a b) (let ((cons b) (if a) (error 1)) (list cons if (vector error))))

(define (list x) (tick x))
(define (main a b) ((lambda all all) (list a) b))

(define b_0 (vector 1))
(define (main a b) (vector-set! b_0 0 b) b_0)

; A loop can grow a value by way of another procedure, or of a variable.
(define (next x) (+ x 1))
(define (main a b) (let loop ((n b) (x 0)) (if (= n 0) x (loop (- n 1) (next x)))))

(define (main a b) (let loop ((n b) (x 0) (y 1)) (if (= n 0) x (loop (- n 1) y (+ x y)))))

(define (main a b) (let loop ((n b) (l '())) (if (= n 0) l (loop (- n 1) (cons (length l) l)))))

; A loop may end only by an effect or an error.
(define (main a b) (let loop ((n b)) (display n) (if (= n 0) (error "done")) (loop (- n 1))))

(define (main a b) (let loop () (set! total (+ total 1)) (if (< total b) (loop) total)))

; Recursion through a closure that is handed to itself.
(define (main a b) ((lambda (f) (f f b)) (lambda (f n) (if (= n 0) a (+ 1 (f f (- n 1)))))))

; A procedure among data is not handed to the library as a structure.
(define (main a b) (apply (if (= a 2) - 0) (list a 1)))

(define (main a b) ((fold (lambda (x f) f) - '(1 2)) b))

(define (main a b) (length (map procedure? (list - 1))))

(define (main a b) (apply map (list - '(1 2))))

(define (main a b) (if (odd? b) (sort (list a 1) (car (list <))) (member 1 (list a 1) =)))

; What is built inside a static list or vector is changed later.
(define (main a b) (let ((l (list (make-cell a)))) (set-cell-x! (car l) b) (cell-x (car l))))

(define (main a b) (let ((s (string-append "a" "b"))) (string-set! s 0 #\c) (list s b)))

(define (main a b) (let ((c (leaf a))) (set-car! (cdr c) b) (leaf.0 c)))

; Top-level forms run in order.
(define first-total (begin (set! total 1) total))
(set! total 2)
(define second-total total)
(define (main a b) (list second-total first-total b))

; Lists that hold code, and the library procedures that need only their spines.
(define (main a b)
  (let ((l (append (list (tick b) a) (reverse (list 1 (tick (+ b 1)))) (list b))))
    (+ (length l) (list-ref l a) (last l) (car (take l 1)) (second (drop l 1)))))

(define (main a b) (let ((e (acons 'x b (acons 'y (tick a) '())))) (if (assq 'z e) 0 (cdr (assq 'x e)))))

(define (main a b) (assv b (list (cons a b) (cons 1 a))))

(define (main a b) (cdr (assv 2 (list (cons b 1) (cons a b)))))

(define (main a b) (length (cons a (iota b))))

(define (main a b) (if (odd? b) (list-ref (list b a) 2) (list? (cons b a))))

(define (main a b) (append-map (lambda (x) (if (= x 1) (list b) b)) (list 1 2)))

; `apply` of whichever procedure a table holds.
(define table (list + list (lambda (x y) (- x y)) (lambda (x . r) (cons r x)) (lambda (x) x)))
(define (use n b) (apply (list-ref table n) (list (tick b) n)))
(define (main a b) (if (= b 3) (use 4 b) (list (use 0 b) (use 1 b) (use a b) (use 3 b))))

(define (main a b) (apply (if (= a 2) + (lambda r r)) (iota b)))

(define (main a b) ((car (list apply)) (lambda (x) (+ x a)) (list b)))

; Several values.
(define (both x y) (values (tick (+ x y)) (tick (- x y))))
(define (main a b) (receive (p q) (both a b) (receive () (values) (list q q))))

(define (main a b) (receive (p q) (if (odd? b) (values a b) (values b 1)) (list p q)))

(define (main a b) (receive (p q) (if (= a 2) (values a b) (floor/ b 2)) (list p q)))

(define (main a b) (let-values (((a b) (values b a)) ((c . d) (values a b 1))) (list a b c d)))

(define (main a b) (if (odd? b) (receive (p q) (values a b 1) p) 0))

; What a dynamic test chooses stays static.
(define (walk e b)
  (cond ((number? e) e)
        ((null? (cdr e)) b)
        (else (walk (if (< (tick b) (car e)) (cadr e) (caddr e)) (+ b 1)))))
(define (main a b) (walk (list a '(1 7 (0)) 9) b))

; Lists and counters that grow round an interpreted loop.
(define (run code pc stack)
  (case (list-ref code pc)
    ((copy) (run code (+ pc 1) (cons (- (car stack) 1) stack)))
    ((test) (if (< (car stack) 0) (cadr stack) (run code (+ pc 1) stack)))
    (else (run code 0 stack))))
(define (main a b) (run '(copy test jump) 0 (list b a)))

(define (repeat e n i k)
  (if (null? e)
      (and (< i n) (k (+ i 1)))
      (let loop ((i i)) (or (repeat (cdr e) n i (lambda (j) (and (> j i) (loop j)))) (k i)))))
(define (main a b) (repeat '(*) b 0 (lambda (i) (and (= i b) i))))

; Handlers and promises.
(define (main a b)
  (guard (e ((number? e) (display e) (+ e a)))
    (display "in")
    (guard (e ((symbol? e) e)) (+ (tick a) (if (odd? b) (raise b) (raise 'even))))))

(define (main a b) (let ((x (quotient a b))) (guard (e (#t 'caught)) x)))

(define (main a b) (guard (e (#t b)) (car a)))

(define (main a b)
  (let ((p (delay (begin (display a) (tick b)))) (s (cons-stream b (car a))))
    (if (odd? b) (+ (force p) (force p)) (stream-car s))))

; A list that grows at its end, or inside a state, round an interpreted loop.
(define (run code rest n seen)
  (case (car rest)
    ((note) (run code (cdr rest) (- n 1) (append seen (list n))))
    ((test) (if (< n 0) (length seen) (run code (cdr rest) n seen)))
    (else (run code code n seen))))
(define (main a b) (let ((code '(note test jump))) (run code code b '())))

(define (run code rest state)
  (case (car rest)
    ((note) (run code (cdr rest) (list (- (car state) 1) (cons (car state) (cadr state)))))
    ((test) (if (< (car state) 0) (caadr state) (run code (cdr rest) state)))
    (else (run code code state))))
(define (main a b) (let ((code '(note test jump))) (run code code (list b '()))))

; An object is one object: in tables, through `eq?` as a value, and out of what the library built.
(define (main a b) (let ((t (make-hash-table)) (k (list a 'x))) (hashq-set! t k b) (hashq-ref t k 'new)))

(define (main a b) (let ((t (make-eq-hashtable)) (k (list a))) (hashtable-set! t k b) (hashtable-ref t k 'new)))

(define (main a b) (let ((t (make-hash-table eq?)) (k "key")) (hash-table-set! t k b) (hash-table-ref/default t k 'new)))

(define (main a b) (let ((p (list a))) ((if (odd? b) eq? equal?) p (if (< b 2) p (list a)))))

(define (main a b) (let ((p (list a))) (pair? (member p (if (odd? b) (list p) (list (list a))) eq?))))

(define (main a b) (let ((p (list a))) (apply eq? (list p (if (odd? b) p (list a))))))

(define (main a b) (let ((p (list a))) (delete-duplicates (list p (if (odd? b) p (list a))) eq?)))

(define (main a b) (let ((s (number->string a))) (eq? s (if (odd? b) s (number->string a)))))

(define (main a b) (let ((s "text")) (eq? s (if (odd? b) s (string-copy s)))))

(define (main a b) (let* ((p (list a)) (v (vector p))) (eq? (vector-ref v 0) (if (odd? b) p 1))))

(define (main a b) (let ((l (map list (list a a)))) (eq? (car l) (list-ref l (modulo b 2)))))

(define (main a b) (let ((l (reverse (list (list a) (list a))))) (eq? (car l) (if (odd? b) (car l) (cadr l)))))

(define (main a b) (let ((x '((1) (1) . #((1))))) (map (lambda (y) (eq? y (if (odd? b) (car x) (vector-ref (cddr x) 0)))) (list (car x) (cadr x) (vector-ref (cddr x) 0)))))

(define (main a b) (let ((x '(1 2 3))) (eq? (cdr (if (odd? b) x '(1 2 3))) (cdr x))))

(define (main a b) (let ((x '#0=(1 2 . #0#))) (eq? (cdr (if (odd? b) x (cdr x))) x)))

(define (main a b) (let ((x (cdr '(0 . #0=#(1 #0# (#0#)))))) (eq? (car (vector-ref (if (odd? b) x '#(1 2 (3))) 2)) x)))

(define (main a b) (let ((p (list a))) (guard (c (#t (eq? c p))) (raise (if (odd? b) p (list a))))))

(define (main a b) (let ((p (list a))) (guard (c (#t (eq? c p))) (raise p))))

(define (main a b) (let ((p (list a b))) (guard (c (#t (eq? c p))) (raise p))))

(defprim (identical? x y) (eq? x y))
(define (main a b) (let ((p (list a))) (identical? p (if (odd? b) p (list a)))))

; What is built anew on each round of a loop is a new object each time.
(define (main a b)
  (let loop ((n b) (last (if (< b 0) 1 2)))
    (let ((new (car (map list (list a))))) (if (= n 0) (eq? new last) (loop (- n 1) (if (< n 0) 1 new))))))

(define (main a b)
  (let loop ((n b) (last (if (< b 0) 1 2)))
    (let ((new (string-append "a" "b"))) (if (= n 0) (eq? new last) (loop (- n 1) (if (< n 0) 1 new))))))

; Equal constants are different keys.
(define (main a b)
  (let ((all '((1) (1))))
    (let loop ((n b) (x (car all)) (y (car all))) (if (= n 0) (eq? x y) (loop (- n 1) x (cadr all))))))

(define (first-one) '(1))
(define (main a b) (let loop ((n b) (x (first-one))) (if (= n 0) (eq? x (first-one)) (loop (- n 1) '(1)))))

(define (main a b)
  (let ((p (if (< a 0) 'none (list a))))
    (let loop ((n b) (q p)) (if (= n 0) (eq? p q) (loop (- n 1) (if (< a 0) 'none (list a)))))))

; A procedure is one object, however often it is named.
(define (named) same)
(define (main a b) (eq? (if (odd? b) (named) car) (if (< b 2) (named) same)))

(define (main a b) (list (equal? same same) (pair? (member same (list car (if (odd? b) same car))))))

(define (main a b) (define (f x) (+ x y)) (define y a) (eq? (if (odd? b) f car) (if (< b 2) f cdr)))

(define (main a b) (define (f n) (if (= n 0) f (f (- n 1)))) (eq? (f b) (f a)))

(define (main a b) (let ((t (make-hash-table))) (hash-set! t same b) (hash-ref t same 'new)))

; No name of the source hides one that the residual needs.
(define-record-type <pair> (make-pair a b) pair? (a fst) (b snd))
(define (main a b) (match (iota b) ((x . y) (fst (if (odd? b) (make-pair x y) (make-pair y x)))) (_ 'atom)))

(define-record-type thing (hold a b) procedure? (a b_0) (b main-0))
(define (main a b) (let ((t (if (odd? b) (hold a b) (hold b a)))) (list (procedure? t) (b_0 t) (main-0 t))))

(define-record-type let (vector a) void (a lambda))
(define (main a b) (set! b (+ b 1)) (lambda (if (odd? b) (vector a) (vector b))))

(define lambda 1)
(define car 2)
(define (main a b) (set! lambda b) (set! car a) (match (iota (+ b 1)) ((x . y) (+ x lambda car))))

(define-syntax define-counter
  (syntax-rules () ((_ next) (begin (define n 0) (define (next) (set! n (+ n 1)) n)))))
(define-counter one)
(define n 10)
(define (main a b) (set! n (+ n b)) (one) (list (one) n))

; State inside the library is state.
(define out (open-output-string))
(display "head" out)
(define (main a b) (display b out) (get-output-string out))

(define in (open-input-string "1 2 3"))
(read in)
(define (main a b) (+ b (read in)))

(putprop 'x 'colour 'red)
(define (main a b) (list b (getprop 'x 'colour)))

(define (main a b) (let ((n (or (getprop 'x 'calls) 0))) (putprop 'x 'calls (+ n 1)) (+ n b)))
(main 1 2)

(define later (delay (begin (display "now") 1)))
(force later)
(define (main a b) (+ b (force later)))

(define (main a b) (let ((parts (string-split "a b" #\space))) (string-set! (car parts) 0 #\x) (cons b parts)))

; A record is of its parent's type too.
(define-record-type shape (fields (mutable size)))
(define-record-type square (parent shape) (fields side))
(define (main a b) (let ((s (make-square a b))) (list (shape? s) (shape-size s) (square? (make-shape a)))))

; The elements of a static list keep their identity under `apply`.
(define (main a b) (let ((x '((1) (1)))) (apply eq? (list (car x) (list-ref x (modulo b 2))))))

; What comes back from a dynamic conditional is the same object, and its effects happen once.
(define (main a b) (let* ((p (list a b)) (q (list a b)) (r (if (odd? b) (same p) (same q)))) (eq? r p)))

(define (main a b) (let* ((all '((1) (1))) (r (if (odd? b) (same (car all)) (same (cadr all))))) (eq? r (car all))))

(define (main a b)
  (let* ((x (if (odd? b) (begin (display 1) (list 'one b)) (begin (display 2) (list 'two b a))))
         (y (if (< b 2) 'small 'large)))
    (display (car x))
    (list (length x) y (if (eq? y 'small) (car (cddr (append x '(0)))) (cadr x)))))

(define (main a b) (let ((x (if (odd? b) (list a) '()))) (display 'p) (+ b (if (= b 0) 0 (car x)))))

; A test is remembered only of the same variable, and not into a residual procedure.
(define (main a b) (let* ((x (if (eqv? b 1) 'p 'q)) (y (if (eqv? b 3) 'p 'q)) (z (if (eqv? 1 b) 'p 'q))) (list x y z)))

(define (main a b)
  (set! total b)
  (let* ((x (if (eqv? total 1) 'p 'q)) (y (begin (set! total 1) (if (eqv? total 1) 'p 'q)))) (list x y)))

(define (main a b)
  (let loop ((n b) (last 'none)) (let ((now (if (eqv? n 0) 'stop 'go))) (if (eq? now 'stop) last (loop (- n 1) now)))))

; A change in one branch is not seen in the other, nor by the other row of a dispatch.
(define (main a b)
  (let ((p (cons a 1)))
    (let ((r (if (< b 1) (begin (set-car! p 5) (leaf b)) (fork (car p) b))))
      (if (leaf? r) (set-cdr! p (+ (car p) (cdr p))))
      (list (car p) (cdr p)))))

; An object is one object before and after a residual procedure that changes it.
(define (bump! c n) (if (< n 1) c (begin (set-cell-x! c (+ (cell-x c) n)) (bump! c (- n 1)))))
(define (main a b)
  (let* ((c (make-cell a)) (d (bump! c b)))
    (set-cell-x! d (* (cell-x d) 2))
    (cell-x c)))

; Two parameters are one object in one call, and two in the next.
(define (swap! p q n) (if (> n 0) (let ((x (car p))) (set-car! p (+ (car q) n)) (set-car! q (* x (car q))) (swap! p q (- n 1)))))
(define (main a b)
  (let ((p (list b)) (q (list b)))
    (swap! p p b)
    (swap! p q b)
    (list (car p) (car q))))

; A shape may be cyclic.
(define (main a b)
  (let ((ring (list a b)))
    (set-cdr! (cdr ring) ring)
    (let loop ((at ring) (n b)) (if (< n 1) (car at) (loop (cdr at) (- n 1))))))

; A residual lambda sees a change that is made after it, and makes one of its own.
(define (main a b)
  (let* ((x a) (f (if (< b 1) (lambda () x) (lambda () (set! x (+ x b)) x))) (v (vector f f)))
    (set! x 7)
    (let ((y ((vector-ref v (modulo b 2))))) (list x y))))

; What is changed after it has been handed to the residual is no copy.
(define (main a b)
  (let* ((p (list a)) (v (vector p p)))
    (set-car! (vector-ref v (modulo b 2)) b)
    (car p)))

; A key is added under a dynamic test, and in a loop.
(define (main a b)
  (let ((t (make-hash-table)))
    (if (< b 1) (hash-set! t 'p a))
    (do ((i b (- i 1))) ((< i 2)) (hash-set! t 'q (+ i (hash-ref t 'q 0))))
    (list (hash-ref t 'p) (hash-ref t 'q))))

; A table whose keys are dynamic stays in the residual, and a vector is still one.
(define (main a b)
  (let ((t (make-hash-table)) (v (make-vector 2 a)))
    (hash-set! t 1 a)
    (vector-set! v 1 b)
    (list (hash-ref t b 'none) (vector? v) (vector-ref v 1))))

; A static counter in the store grows without end, so the extension gives up.
(define (main a b)
  (let ((p (list 0)))
    (let loop ((n b)) (when (> n 0) (set-car! p (+ (car p) 1)) (loop (- n 1))))
    (car p)))

; What comes back nests without end, and is the program's result.
(define (nest n) (if (< n 1) (list 'int n) (list 'wrap (nest (- n 1)))))
(define (main a b) (let ((u (nest b))) (if (eq? (car u) 'wrap) (cadr u) u)))

; A tag that is changed tells nothing.
(define (main a b)
  (let ((u (if (< b 1) (list 'int b) (list 'call same))))
    (set-car! u (if (eq? (car u) 'int) 'call 'int))
    (if (eq? (car u) 'call) (cadr u) ((cadr u) a))))

; A continuation that is resumed sees the store as it is now.
(define (main a b)
  (let ((n 0) (again #f))
    (call/cc (lambda (k) (set! again k)))
    (set! n (+ n 1))
    (if (< n b) (again #f) n)))

; A vector, a box and a table in the store are still of three types.
(define (main a b)
  (let ((v (make-vector 1 a)) (t (make-hash-table)))
    (vector-set! v 0 b)
    (hash-set! t 'p b)
    (cond ((= b 0) (unbox v)) ((= b 1) (vector-length t)) (else (vector-ref v 0)))))

; Several values do not fit in the hole of a shape.
(define (main a b)
  (receive all (let ((x 'p)) (if (odd? b) (begin (set! x 'q) (floor/ b a)) (values a b))) all))

; A recursive call tests a tag in the callee's variable, and not in the caller's.
(define (inner-p? x)
  (let ((y (cadr x)))
    (and (begin (if (pair? (cadr y)) (if (inner-p? y) (display (caddr y)))) #t) (eq? (car y) 'p))))
(define (main a b) (inner-p? (list 'top (list 'q (list 'p 0 a) b))))

; No name of the source hides one that the static store needs.
(define-record-type slot (make-slot x) held? (x fork-count))
(define (main a b) (let ((n a)) (set! n b) (list n (held? b) (fork-count (make-slot a)))))

; A loop over an empty list changes no constant.
(define (main a b) (for-each (lambda (p) (set-cdr! p b)) '()) a)

; Either of two lists may be the static one.
(define (main a b) (map (lambda (x y) (* x y)) (list a 5) (iota b)))

(define (main a b) (fold (lambda (x y sum) (+ (* x y) sum)) 0 (list a 5) (iota b)))

; A top-level form may hold a handler.
(define safely (list (lambda (f) (guard (e (#t e)) (f)))))
(define (main a b) ((car safely) (lambda () (if (odd? b) (raise a) b))))

; An object is itself, though it reaches one operand in a value that may be code.
(define top (vector))
(define (main a b) (let ((v top)) (eq? v (if a v b))))

(define (main a b) (let ((v (list a 1))) (list (eq? v (if a v b)) (memq v (list b (if a v b))))))

(define (main a b) (let ((v (string #\a))) (eq? (if a v b) (if (= a 2) v b))))
