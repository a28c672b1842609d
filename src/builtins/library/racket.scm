;;; Racket's other procedures. In a Racket program, `%racket:NAME` takes the place of `NAME`.

(define (false? x) (not x))
(define (natural? x) (and (exact-integer? x) (>= x 0)))
(define (append* . parts) (apply append (apply cons* parts)))
(define (string-append* . parts) (string-concatenate (apply cons* parts)))
(define (remove* unwanted items) (remp (lambda (item) (member item unwanted)) items))
(define (list-set items index x)
  (append (list-head items index) (cons x (list-tail items (+ index 1)))))
(define (~s . parts) (string-join (%map object->string parts)))

(define (add-between items separator)
  (if (or (null? items) (null? (cdr items)))
      items
      (cons (car items) (cons separator (add-between (cdr items) separator)))))

;; It waits for more operands once, where Racket's waits until the procedure has enough.
(define (curry f . early)
  (if (null? early)
      (lambda early (lambda late (apply f (append early late))))
      (lambda late (apply f (append early late)))))

(define (curryr f . late) (lambda early (apply f (append early late))))

;; Contracts, in their common use as predicates.
(define (%contract test) (if (procedure? test) test (lambda (x) (equal? x test))))
(define (not/c test) (lambda (x) (not ((%contract test) x))))
(define (and/c . tests) (lambda (x) (%every (lambda (test) ((%contract test) x)) tests)))
(define (or/c . tests) (lambda (x) (%any (lambda (test) ((%contract test) x)) tests)))
(define (listof test) (lambda (x) (and (list? x) (%every (%contract test) x))))

(define (%racket:string-prefix? text part) (string-prefix? part text))
(define (%racket:string-suffix? text part) (string-suffix? part text))
(define (string-contains? text part) (and (string-contains text part) #t))

(define (%racket:string-trim text . separator)
  (if (null? separator)
      (string-trim-both text)
      (let* ((part (car separator))
             (size (string-length part))
             (rest (if (string-prefix? part text) (string-drop text size) text)))
        (if (string-suffix? part rest) (string-take rest (- (string-length rest) size)) rest))))

(define (%split-at-text text part)
  (let ((end (string-contains text part)))
    (cond ((string-null? part) (error "expected a separator that is not empty"))
          (end (cons (string-take text end)
                     (%split-at-text (string-drop text (+ end (string-length part))) part)))
          (else (list text)))))

(define (%racket:string-replace text from to) (string-join (%split-at-text text from) to))

(define (%racket:string-split text . separator)
  (if (null? separator)
      (string-tokenize text)
      (let ((rest (%racket:string-trim text (car separator))))
        (if (string-null? rest) '() (%split-at-text rest (car separator))))))

(define (%racket:sort items less? . options)
  (let ((key (cond ((memq '#:key options) => cadr) (else identity))))
    (list-sort (lambda (a b) (less? (key a) (key b))) items)))

;; Only the first goes.
(define (%racket:remove x items . same?)
  (let more ((items items))
    (cond ((null? items) '())
          (((%optional same? equal?) x (car items)) (cdr items))
          (else (cons (car items) (more (cdr items)))))))

(define (%racket:remq x items) (%racket:remove x items eq?))

(define (%racket:error first . rest)
  (if (and (symbol? first) (pair? rest) (string? (car rest)))
      (apply errorf first rest)
      (apply error first rest)))

(define (bytes? x) (bytevector? x))
(define bytes->list bytevector->u8-list)
