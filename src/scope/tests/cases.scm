(define count 0)
(define (fresh stem)
  (set! count (+ count 1))
  (string->symbol (string-append stem (number->string count))))

;;; closed proved, arity proved, hygienic refuted, fresh proved: a temporary around copied code
(define (main a b) (let ((t (gensym))) `(let ((,t ,a)) (if ,t ,t (car ,b)))))

;;; closed proved, hygienic refuted, fresh refuted: a literal binder has no excuse
(define (main a b) `(let ((t ,a)) (if t t ,b)))

;;; fresh refuted: a variable from the input captures the generator's `car`
(define (main x e) (if (symbol? x) `(lambda (,x) (car ,x)) (error "no variable")))

;;; hygienic proved: quoted input is no code
(define (main e) `(lambda (x) (equal? x ',e)))

;;; closed refuted: the value of a `let` is outside its scope
(define (main) (let ((f (fresh "f"))) `(let ((,f (lambda () (,f)))) (,f))))

;;; closed proved, arity proved: that of a `letrec` is inside
(define (main) (let ((f (fresh "f"))) `(letrec ((,f (lambda () (,f)))) (,f))))

;;; closed proved: builders, and a continuation that binds what it has captured
(define (make-let name value body) (list 'let (list (list name value)) body))
(define (walk e k)
  (if (pair? e)
      (let ((t (gensym)))
        (walk (car e) (lambda (a) (walk (cdr e) (lambda (d) (make-let t `(cons ,a ,d) (k t)))))))
      (k 0)))
(define (main e) (walk e values))

;;; closed proved: bindings come back as a second value, and are folded into `let`s
(define (flatten-sum e bindings)
  (if (pair? e)
      (let*-values (((a bindings) (flatten-sum (car e) bindings))
                    ((b bindings) (flatten-sum (cdr e) bindings)))
        (let ((t (gensym))) (values t (cons `(,t (+ ,a ,b)) bindings))))
      (values 1 bindings)))
(define (main e)
  (let-values (((atom bindings) (flatten-sum e '())))
    (fold (lambda (binding body) `(let (,binding) ,body)) atom bindings)))

;;; closed refuted: the same, folded the wrong way
(define (flatten-sum e bindings)
  (if (pair? e)
      (let*-values (((a bindings) (flatten-sum (car e) bindings))
                    ((b bindings) (flatten-sum (cdr e) bindings)))
        (let ((t (gensym))) (values t (cons `(,t (+ ,a ,b)) bindings))))
      (values 1 bindings)))
(define (main e)
  (let-values (((atom bindings) (flatten-sum e '())))
    (fold-right (lambda (binding body) `(let (,binding) ,body)) atom bindings)))

;;; closed proved: each part returns its own bindings, which are appended
(define (part e)
  (if (pair? e)
      (let* ((a (part (car e))) (b (part (cdr e))) (t (gensym)))
        (cons t (append (cdr a) (cdr b) `((,t (+ ,(car a) ,(car b)))))))
      (list 1)))
(define (main e) (let ((all (part e))) `(let* ,(cdr all) ,(car all))))

;;; closed proved, arity proved: definitions are gathered in a local variable
(define (main e)
  (let ((definitions '()))
    (define (lift! e)
      (let* ((name (fresh "part")) (x (fresh "x")) (body (if (pair? e) `(,(lift! (cdr e)) ,x) x)))
        (set! definitions (cons `(define (,name ,x) ,body) definitions))
        name))
    (let ((first (lift! e))) `(begin ,@(reverse definitions) (,first 0)))))

;;; closed refuted: a lifted procedure mentions a variable of its caller
(define lifted '())
(define (walk e env)
  (cond ((symbol? e) (cdr (assq e env)))
        ((eq? (car e) 'fn)
         (let* ((name (fresh "f")) (x (fresh "x")) (body (walk (caddr e) `((,(cadr e) . ,x) ,@env))))
           (set! lifted (cons `(define (,name ,x) ,body) lifted))
           name))
        (else 0)))
(define (main e) (let ((code (walk e '()))) (append lifted (list code))))

;;; closed proved: a list of names, taken from an environment
(define (main xs)
  (let ((env (map (lambda (x) (cons x (gensym))) xs)))
    `(lambda ,(map cdr env) (list ,@(map (lambda (x) (cdr (assq x env))) xs)))))

;;; closed proved: a name for each operand
(define (main operands)
  (let ((names (map (lambda (operand) (gensym)) operands)))
    `((lambda ,names (list ,@names)) ,@operands)))

;;; closed refuted: a peephole rule drops a binder
(define (walk e) (if (pair? e) (let ((t (gensym))) `(let ((,t 1)) (+ ,t ,(walk (cdr e))))) 0))
(define (main e) (let ((code (walk e))) (if (and (pair? code) (equal? e '(1 2))) (caddr code) code)))

;;; closed proved: to test the head of a form is harmless
(define (walk e) (if (pair? e) (let ((t (gensym))) `(let ((,t 1)) (+ ,t ,(walk (cdr e))))) 0))
(define (main e) (let ((code (walk e))) (if (and (pair? code) (eq? (car code) 'let)) `(begin ,code) code)))

;;; closed refuted: a name is thrown out of its scope
(define (main e)
  (call/cc (lambda (leave) (let ((x (gensym))) `(lambda (,x) ,(if (null? e) (leave x) x))))))

;;; closed refuted: a name is kept in a table
(define table (make-hash-table))
(define (walk e)
  (or (hash-table-ref/default table e #f)
      (let ((t (gensym))) (hash-table-set! table e t) `(let ((,t ',e)) ,t))))
(define (main a b) (let ((first (walk a))) `(cons ,first ,(walk b))))

;;; closed refuted: a name is made while the program is loaded
(define self (gensym))
(define (main) `(lambda () ,self))

;;; closed proved: a test that makes names while the program is loaded keeps none
(define (main) (let ((x (gensym))) `(lambda (,x) ,x)))
(main)

;;; closed unknown: a form that is not followed may bind a name
(define (main) (let ((e (gensym))) `(fluid-let ((,e 1)) ,e)))

;;; closed unknown: under `quasiquote`, a `lambda` binds nothing
(define (main) (let ((x (gensym))) (list 'quasiquote `(lambda (,x) ,(list 'unquote x)))))

;;; arity refuted: a loop is called without its accumulator
(define (main e)
  (let ((loop (fresh "loop")))
    `(let ,loop ((i 0) (sum 0)) ,(if (eq? e 'skip) `(,loop (+ i 1)) `(,loop (+ i 1) sum)))))

;;; arity proved: the input's own mistakes are not the generator's
(define (main f) (let ((t (gensym))) `(let ((,t ,f)) (,t 1 2))))

;;; closed proved, fresh refuted: a definition in the style of `defun`
(define (main x)
  (let ((name (fresh "code")))
    `(program (define-code ,name (self ,(if (symbol? x) x 'y)) self) (main ,name))))

;;; closed proved: local procedures that call one another hold the environment
(define (walk e env)
  (define (one e) (if (pair? e) (many e) (cdr (assq e env))))
  (define (many e)
    (if (eq? (car e) 'fn)
        (let ((x (gensym))) `(lambda (,x) ,(walk (caddr e) (cons (cons (cadr e) x) env))))
        (list (one (car e)) (one (cadr e)))))
  (one e))
(define (main e) (walk e '()))

;;; closed refuted: the analysis answers a test of a name's characters without its body
(define (main x)
  (let* ((t (gensym)) (text (symbol->string x)))
    (if (char<=? #\a (string-ref text (- (string-length text) 1)) #\z) t `(lambda (,t) ,t))))

;;; closed unknown: labels of another language
(define (main) (let ((again (fresh "L"))) `((label ,again) (jump ,again))))

;;; hygienic proved: names of no known stem, and no input among them
(define (main n)
  (let ((t (string->symbol (format #f "<~a>" n)))) `(lambda (,t) (* ,t ,(if (number? n) n 0)))))

;;; closed refuted: dead code is dropped by a test that misses one branch
(define (uses? x e) (if (pair? e) (or (uses? x (cadr e)) (uses? x (caddr e))) (eq? x e)))
(define (walk e env)
  (cond ((number? e) e)
        ((symbol? e) (cdr (assq e env)))
        ((eq? (car e) 'with)
         (let* ((t (gensym)) (body (walk (caddr e) `((,(cadr e) . ,t) ,@env))))
           (if (uses? t body) `(let ((,t 1)) ,body) body)))
        (else `(if ,(walk (car e) env) ,(walk (cadr e) env) ,(walk (caddr e) env)))))
(define (main e) (walk e '()))

;;; fresh refuted: the grammar hides a literal binder behind a symbol from the input
(define (main x y)
  (if (and (symbol? x) (symbol? y)) `(lambda (,(if (eq? x 'none) 'tmp x)) ,y) 0))

;;; closed refuted: only one branch gives the binder its name
(define (main e) (let ((t (gensym))) `(lambda (,(if (null? e) 'x t)) ,t)))

;;; closed refuted: a binder is overwritten
(define (main) (let* ((t (gensym)) (code `(lambda (,t) ,t))) (set-car! (cdr code) '()) code))

;;; closed refuted: a name is raised out of its scope
(define (main e)
  (guard (name (#t name)) (let ((t (gensym))) `(lambda (,t) ,(if (null? e) (raise t) t)))))

;;; arity refuted: a list of operands is spliced in
(define (main xs) (let ((f (gensym))) `(let ((,f (lambda () 0))) (,f ,@(map (lambda (x) 1) xs)))))

;;; closed unknown: a form that Scheme lacks may bind its operands
(define (main) (let ((x (gensym)) (y (gensym))) `(lambda (,y) (fn (,x) ,x))))

;;; closed unknown: or declare them for the code around it
(define (main) (let ((x (gensym))) `(lambda () (declare int ,x) (+ ,x 1))))

;;; closed unknown: or splice a definition into that code
(define (main) (let ((f (gensym))) `(begin (exported (define (,f) 1)) (,f))))

;;; closed unknown: so may a macro that the output defines
(define (main)
  (let ((fn (gensym)) (x (gensym)))
    `(let () (define-syntax ,fn (syntax-rules () ((_ x e) (lambda (x) e)))) (,fn ,x ,x))))

;;; closed refuted: inside such a form, a `lambda` is still code
(define (main) (let ((x (gensym))) `(program (lambda () (+ ,x 1)))))

;;; hygienic unknown: such a form may bind the input's name again
(define (main x) (if (symbol? x) `(let ((t 1)) (+ t (fn (,x) ,x))) 0))

;;; fresh refuted: code that is copied into such a form is still captured
(define (main e) `(let ((t 1)) (log-value t ,e)))

;;; arity unknown: such a form may have a list of parameters that looks like a call
(define (main) '(let ((f (lambda () 0))) (fn (f x) x)))

;;; closed unknown: a keyword is no variable
(define (main) `(lambda () (list ,(symbol->keyword (gensym)) 1)))

;;; arity unknown: a marker is no parameter, so this call is right
(define (main) '(let ((f (lambda (a #!optional b) a))) (f 1)))

;;; arity unknown: and this one is wrong
(define (main) '(let ((f (lambda (a #!optional b) a))) (f 1 2 3)))

;;; arity refuted: what follows `=>` is called with one operand
(define (main) '(let ((f (lambda (a b) a))) (cond (1 => f))))
