;; Data-directed dispatch, as in SICP exercise 4.3: each form installs its rule in a table.
;; `return` and `throw` are exceptions of the host, as in Crafting Interpreters.
(import (scheme base))

(define rules '())
(define (put! tag rule) (set! rules (cons (cons tag rule) rules)))
(define (get tag) (cond ((assq tag rules) => cdr) (else #f)))

(define-record-type scope (make-scope bindings parent) scope?
  (bindings scope-bindings set-scope-bindings!)
  (parent scope-parent))
(define-record-type function (make-function parameters body scope) function?
  (parameters function-parameters) (body function-body) (scope function-scope))
(define-record-type returned (make-returned value) returned? (value returned-value))
(define-record-type thrown (make-thrown value) thrown? (value thrown-value))

(define (declare! name value scope)
  (set-scope-bindings! scope (cons (cons name value) (scope-bindings scope))))
(define (binding name scope)
  (cond ((not scope) (error "undefined variable" name))
        ((assq name (scope-bindings scope)))
        (else (binding name (scope-parent scope)))))

(define (evaluate node scope)
  (cond ((number? node) node)
        ((symbol? node) (cdr (binding node scope)))
        ((get (car node)) => (lambda (rule) (apply rule scope (cdr node))))
        (else (call (evaluate (car node) scope)
                    (map (lambda (operand) (evaluate operand scope)) (cdr node))))))

(define (execute statements scope)
  (for-each (lambda (statement) (evaluate statement scope)) statements))

(define (call callee arguments)
  (let ((scope (make-scope (map cons (function-parameters callee) arguments) (function-scope callee))))
    (guard (signal ((returned? signal) (returned-value signal)))
      (execute (function-body callee) scope)
      'nil)))

(for-each (lambda (tag operator)
            (put! tag (lambda (scope a b) (operator (evaluate a scope) (evaluate b scope)))))
          '(+ - * % < ==)
          (list + - * remainder < equal?))
(put! 'var (lambda (scope name value) (declare! name (evaluate value scope) scope)))
(put! '= (lambda (scope name value) (set-cdr! (binding name scope) (evaluate value scope))))
(put! 'fun (lambda (scope name parameters . body) (declare! name (make-function parameters body scope) scope)))
(put! 'if (lambda (scope test then . else)
            (if (evaluate test scope) (evaluate then scope) (execute else scope))))
(put! 'while (lambda (scope test . body)
               (do () ((not (evaluate test scope))) (execute body (make-scope '() scope)))))
(put! 'return (lambda (scope value) (raise (make-returned (evaluate value scope)))))
(put! 'throw (lambda (scope value) (raise (make-thrown (evaluate value scope)))))
(put! 'try (lambda (scope body name handler)
             (guard (signal ((thrown? signal)
                             (evaluate handler (make-scope (list (cons name (thrown-value signal))) scope))))
               (evaluate body scope))))

(define (run program n)
  (let ((globals (make-scope '() #f)))
    (execute program globals)
    (call (cdr (binding 'main globals)) (list n))))
