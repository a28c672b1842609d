;;; What keeps the identity of static objects, in the extension of a program that compares objects.
;;; It is portable Scheme, like `staging.scm`. A *constant* is an object that exists once for the
;;; whole program, such as a part of a static argument or of a literal.

(define (%fields object)
  (cond ((pair? object) (list (car object) (cdr object)))
        ((vector? object) (vector->list object))
        (else '())))

;;; Keys of memo points

;; Constants are numbered only once a memo point needs them.
(define %unnumbered '())
(define %constant-numbers (%make-identity-table))
(define %constant-count 0)

(define (constant! value)
  (set! %unnumbered (cons value %unnumbered))
  value)

(define (%number-constants! value)
  (if (and (%object? value) (not (%known-as %constant-numbers value)))
      (begin (set! %constant-count (+ %constant-count 1))
             (%set-entry! %constant-numbers value %constant-count)
             (for-each %number-constants! (%fields value)))))

(define (%number-new-constants!)
  (for-each %number-constants! %unnumbered)
  (set! %unnumbered '()))

;; Two equal lists of values have the same sharing only if `eq?` cannot tell them apart. It lists
;; each constant by its number, and each other object by the order in which it was first met.
(define (sharing values)
  (%number-new-constants!)
  (let ((met (%make-identity-table)))
    (let visit ((pending values) (count 1) (sharing '()))
      (cond ((null? pending) sharing)
            ((not (%object? (car pending))) (visit (cdr pending) count sharing))
            ((or (%known-as %constant-numbers (car pending)) (%known-as met (car pending)))
             => (lambda (number) (visit (cdr pending) count (cons number sharing))))
            (else (%set-entry! met (car pending) (- count))
                  (visit (append (%fields (car pending)) (cdr pending))
                         (+ count 1)
                         (cons 0 sharing)))))))

;;; Constants in the residual. Each is built once, at top level, since a literal would be a copy.

(define %constant-names (%make-identity-table))

;; The constants that code refers to, newest first.
(define %named-constants '())

(define (build-shared value)
  (cond ((%held? value) (%held-code value))
        ((eq? value (if #f #f)) '(when #f #f))
        ((not (%object? value)) (build-cst (%widen value)))
        (else (if (not (%known-as %constant-names value))
                  (set! %named-constants (cons value %named-constants)))
              (%constant-name! value))))

(define (build-each-shared items)
  (if (null? items) '() (let ((code (build-shared (car items)))) (cons code (build-each-shared (cdr items))))))

;; The test tells the analysis that it is a name, whatever other tables hold.
(define (%constant-name object)
  (let ((name (%known-as %constant-names object))) (and (symbol? name) name)))

(define (%constant-name! object)
  (or (%constant-name object)
      (let ((name (generate-var-name! 'constant)))
        (%set-entry! %constant-names object name)
        name)))

;; The top-level forms that build them: definitions, then the assignments that close cycles.
(define (get-constants!)
  (let ((objects (reverse %named-constants)) (states (%make-identity-table)))
    (for-each (lambda (object) (%name-shared! object states)) objects)
    (for-each (lambda (object) (%build-constant! object states)) objects)
    (let ((forms (append (reverse %constant-definitions) %cycle-assignments)))
      (set! %constant-names (%make-identity-table))
      (set! %named-constants '())
      (set! %constant-definitions '())
      (set! %cycle-assignments '())
      forms)))

(define %constant-definitions '())
(define %cycle-assignments '())

;; Names each object that is reached twice, and each that points back to one around it.
(define (%name-shared! object states)
  (cond ((not (%object? object)) #f)
        ((%known-as states object) (%constant-name! object))
        (else (%set-entry! states object "open")
              (for-each (lambda (field)
                          (if (equal? (%known-as states field) "open") (%constant-name! object))
                          (%name-shared! field states))
                        (%fields object))
              (%set-entry! states object "named"))))

;; It meets the objects in the order in which `%name-shared!` did.
(define (%build-constant! value states)
  (cond ((not (%object? value)) (build-cst (%widen value)))
        ((equal? (%known-as states value) "built") (%constant-name! value))
        (else (%set-entry! states value "open")
              (let ((code (%build-object! value states)) (name (%constant-name value)))
                (%set-entry! states value "built")
                (if name
                    (set! %constant-definitions (cons (list 'define name code) %constant-definitions)))
                (or name code)))))

(define (%build-object! object states)
  (define (field! value assignment)
    (if (equal? (%known-as states value) "open")
        (let ((code (assignment (%constant-name! object) (%constant-name! value))))
          (set! %cycle-assignments (cons code %cycle-assignments))
          #f)
        (%build-constant! value states)))
  (define (elements! index)
    (if (= index (vector-length object))
        '()
        (let ((code (field! (vector-ref object index)
                            (lambda (name value) (list 'vector-set! name index value)))))
          (cons code (elements! (+ index 1))))))
  (cond ((pair? object)
         (let* ((head (field! (car object) (lambda (name value) (list 'set-car! name value))))
                (tail (field! (cdr object) (lambda (name value) (list 'set-cdr! name value)))))
           (cond ((null? (cdr object)) (list 'list head))
                 ((and (pair? tail) (eq? (car tail) 'list)) (cons 'list (cons head (cdr tail))))
                 (else (list 'cons head tail)))))
        ((vector? object) (cons 'vector (elements! 0)))
        ((string? object) (list 'string-copy object))
        (else (build-cst (%widen object)))))
