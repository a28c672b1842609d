;;; syntax-case is hygienic both ways
(define-syntax either
  (lambda (x) (syntax-case x () ((_ a b) #'(let ((t a)) (if t t b))))))
(define (main) (let ((t 5) (if list)) (either #f t)))
;=> 5

;;; datum->syntax breaks hygiene on purpose, through another macro too
(define-syntax aif
  (lambda (x)
    (syntax-case x ()
      ((k test yes) (with-syntax ((it (datum->syntax #'k 'it))) #'(let ((it test)) (and it yes)))))))
(define-syntax inner (syntax-rules () ((_ e) (aif 1 (list it e)))))
(define (main) (aif 2 (inner it)))
;=> (1 2)

;;; fenders, literals, vectors, and parts after an ellipsis
(define-syntax sort-of
  (lambda (x)
    (syntax-case x (=>)
      ((_ a) (identifier? #'a) #''name)
      ((_ a => b) #''arrow)
      ((_ #(a ...)) #''(vector a ...))
      ((_ (a b ...) ... z . tail) #''((a ...) (b ... ...) z tail)))))
(define (main)
  (list (sort-of x) (sort-of 1 => 2) (sort-of #(1 2)) (sort-of (1 2 3) (4 5) 6 . 7)))
;=> (name arrow (vector 1 2) ((1 4) (2 3 5) 6 7))

;;; a literal that is bound locally does not match
(define-syntax else? (lambda (x) (syntax-case x (else) ((_ else) #'#t) ((_ other) #'#f))))
(define (main) (list (else? else) (let ((else 1)) (else? else))))
;=> (#t #f)

;;; quasisyntax and temporaries
(define-syntax rotate!
  (lambda (x)
    (syntax-case x ()
      ((_ a b ...)
       (let ((temporaries (generate-temporaries #'(a b ...))))
         #`(let #,(map list temporaries #'(b ... a))
             #,@(map (lambda (name value) #`(set! #,name #,value)) #'(a b ...) temporaries)
             . #,#'(#t)))))))
(define (main) (let ((a 1) (b 2) (t 3)) (rotate! a b t) (list a b t)))
;=> (2 3 1)

;;; the two comparisons of identifiers
(define-syntax compare
  (lambda (x)
    (syntax-case x ()
      ((_ a b) #`'(#,(bound-identifier=? #'a #'b) #,(free-identifier=? #'a #'b)
                   #,(bound-identifier=? #'a #'car) #,(free-identifier=? #'a #'car))))))
(define-syntax with-own (syntax-rules () ((_ a) (compare a car))))
(define (main) (list (compare car car) (with-own car) (let ((car 1)) (with-own car))))
;=> ((#t #t #f #t) (#f #t #f #t) (#f #f #f #f))

;;; identifier macros, with and without assignment
(define cell (list 1))
(define-syntax first (identifier-syntax car))
(define-syntax head (identifier-syntax (_ (car cell)) ((set! _ e) (set-car! cell e))))
(define (main) (set! head (+ head 1)) (list head (first cell) (map first '((3)))))
;=> (2 2 (3))

;;; a transformer is made once, and keeps its state
(define-syntax next (let ((n 0)) (lambda (x) (set! n (+ n 1)) n)))
(define (main) (let* ((a (next)) (b (next))) (list a b)))
;=> (1 2)

;;; what a transformer assigns at top level is there when the program runs
(define seen '())
(define-syntax note!
  (lambda (x) (syntax-case x () ((_ a) (begin (set! seen (cons (syntax->datum #'a) seen)) #'#t)))))
(note! one)
(note! two)
(define (main) seen)
;=> (two one)

;;; a local transformer uses the macros around it, and writes a local name
(define (main)
  (define-syntax twice (syntax-rules () ((_ e) (* 2 e))))
  (let ((y 1))
    (let-syntax ((m (lambda (x) #`(+ y #,(twice 3)))))
      (let ((y 100)) (m)))))
;=> 7

;;; a transformer may catch its own errors
(define-syntax safely (lambda (x) (guard (e (#t #''caught)) (car 5))))
(define (main) (safely))
;=> caught

;;; explicit renaming
(define-syntax swap!
  (er-macro-transformer
   (lambda (form r compare)
     (let ((a (cadr form)) (b (caddr form)))
       `(,(r 'let) ((,(r 'tmp) ,a)) (,(r 'set!) ,a ,b) (,(r 'set!) ,b ,(r 'tmp))
          ,(compare a (r 'car)))))))
(define (main) (let ((tmp 1) (let 2)) (if (swap! tmp let) 'wrong (list tmp let))))
;=> (2 1)

;;; implicit renaming
(define-syntax with-it
  (ir-macro-transformer
   (lambda (form inject compare) `(let ((,(inject 'it) 1) (tmp 2)) (list tmp ,@(cdr form))))))
(define (main) (let ((tmp 3) (list vector)) (with-it it tmp)))
;=> (2 1 3)

;;; syntactic closures
(define-syntax pair-up
  (sc-macro-transformer
   (lambda (form env) `(let ((t 1)) (cons t ,(make-syntactic-closure env '() (cadr form)))))))
(define (main) (let ((t 2) (cons list)) (pair-up t)))
;=> (1 . 2)

;;; compile-time values and properties
(import (chezscheme))
(define-syntax colour (make-compile-time-value 'red))
(define size 0)
(define-property colour size 3)
(define-syntax (describe x)
  (lambda (lookup)
    (syntax-case x ()
      ((k name) #`'#,(datum->syntax #'k (list (lookup #'name) (lookup #'name #'size)))))))
(define (main) (list (describe colour) (describe car)))
;=> ((red 3) (#f #f))

;;; a module hides its definitions, but not the templates in them
(import (chezscheme))
(define-syntax bind-x
  (lambda (form)
    (module (use) (define (use) #'x))
    #`(let ((x 1)) #,(use))))
(define (main)
  (define hidden 'outer)
  (module (get) (define hidden 'inner) (define (get) hidden))
  (module named (other) (define other (list hidden)))
  (list hidden (get) (let () (import (prefix named n:)) n:other) (bind-x)))
;=> (outer inner (outer) 1)

;;; in R6RS a local let-syntax is spliced
(import (rnrs))
(define (main)
  (let-syntax ((one (syntax-rules () ((_) 1)))) (define a (one)) (define (b) (+ a (one))))
  (define (one) 'procedure)
  (list a (b) (one)))
;=> (1 2 procedure)

;;; an ellipsis that is bound is a plain name
(define (main)
  (let ((... #f))
    (define-syntax width (syntax-rules () ((_ a ...) 'two) ((_ . others) 'other)))
    (list (width 1 2) (width 1 2 3))))
;=> (two other)

;;; eval defines a helper while the file is expanded
(define-macro (early . forms) (eval `(begin ,@forms)) #f)
(early (define (negate e) `(- ,e)))
(define-macro (minus e) (list '+ (eval '(* 2 5)) (negate e)))
(define (main) (minus 3))
;=> 7

;;; eval defines and calls while the file is loaded
(define log '())
(for-each (lambda (name)
            (set! log (cons name log))
            (eval `(define (,name ,(gensym)) (cons ',name log)) (interaction-environment)))
          '(push pop))
(define answer (guard (e (#t (eval '(push 1) (interaction-environment)))) (eval '(car '()) (interaction-environment))))
(define (main) (list answer (pop 2)))
;=> ((push pop push) (pop pop push))

;;; an identifier that a macro keeps can bind the user's names in a later step
(import (chezscheme))
(define-syntax (with-rebinder x)
  (syntax-case x ()
    ((k body ...)
     (let ((it (datum->syntax #'k 'it)))
       #`(let-syntax ((#,(datum->syntax #'k 'rebind)
                       '#,(lambda (y) (syntax-case y () ((_ value e) #`(let ((#,it value)) e))))))
           body ...)))))
(define (main)
  (define it 'outer)
  (with-rebinder (define inner (rebind 'inner it)))
  (list it inner))
;=> (outer inner)
