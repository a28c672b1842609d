;;; Association lists, and the property lists of symbols.

(define (assoc key alist . same?)
  (if (null? same?)
      (%assoc key alist)
      (let ((same? (%only same?))) (assp (lambda (other) (same? key other)) alist))))

(define (assp found? alist) (find (lambda (entry) (found? (car entry))) alist))
(define assf assp)

(define (acons key value alist) (cons (cons key value) alist))
(define alist-cons acons)

(define (alist-copy alist)
  (%map (lambda (entry) (if (pair? entry) (cons (car entry) (cdr entry)) entry)) alist))

(define (alist-delete key alist . same?)
  (let ((same? (%optional same? equal?)))
    (remp (lambda (entry) (same? key (car entry))) alist)))
(define alist-delete! alist-delete)

(define (del-assq key alist) (alist-delete key alist eq?))
(define del-assv del-assq)
(define (del-assoc key alist) (alist-delete key alist))

(define (assq-ref alist key) (let ((entry (assq key alist))) (and entry (cdr entry))))
(define assv-ref assq-ref)
(define (assoc-ref alist key) (let ((entry (%assoc key alist))) (and entry (cdr entry))))

(define (assq-set! alist key value) (%alist-set! alist (assq key alist) key value))
(define assv-set! assq-set!)
(define (assoc-set! alist key value) (%alist-set! alist (%assoc key alist) key value))

(define (%alist-set! alist entry key value)
  (cond (entry (set-cdr! entry value) alist)
        (else (acons key value alist))))

(define (assq-remove! alist key) (delq (assq key alist) alist))
(define assv-remove! assq-remove!)
(define (assoc-remove! alist key) (delq (%assoc key alist) alist))

;;; Chez's property lists

(define %properties (%make-table equal? %hash))
(define (putprop symbol key value) (hash-table-set! %properties (cons symbol key) value))
(define (remprop symbol key) (hash-table-delete! %properties (cons symbol key)))

(define (getprop symbol key . default)
  (hash-table-ref/default %properties (cons symbol key) (%optional default #f)))
