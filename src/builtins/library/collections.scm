;;; Racket's sets and immutable hash tables.
;;;
;;; Each is a vector of one pair: a tag and a sorted list. So `equal?` compares them by their
;;; contents, which is how programs find their fixed points.

(define %set-tag (%record 'set))
(define %dictionary-tag (%record 'immutable-hash))
(define (%collection tag items) (vector (cons tag items)))

(define (%collection? tag x)
  (and (vector? x)
       (= (vector-length x) 1)
       (let ((cell (vector-ref x 0))) (and (pair? cell) (eq? (car cell) tag)))))

(define (%rank x) (cond ((exact-integer? x) 0) ((symbol? x) 1) ((pair? x) 2) (else 3)))

(define (%before? a b)
  (cond ((and (pair? a) (pair? b))
         (if (equal? (car a) (car b)) (%before? (cdr a) (cdr b)) (%before? (car a) (car b))))
        ((and (symbol? a) (symbol? b)) (symbol<? a b))
        ((and (exact-integer? a) (exact-integer? b)) (< a b))
        ((= (%rank a) (%rank b)) (< (%hash a) (%hash b)))
        (else (< (%rank a) (%rank b)))))

;; The item takes the place of one with the same key.
(define (%insert key item items)
  (cond ((null? items) (list item))
        ((equal? (key item) (key (car items))) (cons item (cdr items)))
        ((%before? (key item) (key (car items))) (cons item items))
        (else (cons (car items) (%insert key item (cdr items))))))

;;; Sets

(define (set? x) (%collection? %set-tag x))
(define (%sorted->set items) (%collection %set-tag items))

;; To Racket, a list is a set too.
(define (set->list s)
  (cond ((set? s) (cdr (vector-ref s 0)))
        ((or (pair? s) (null? s)) s)
        (else (error "expected a set, found" s))))

(define (%set-like s items) (if (vector? s) (%sorted->set items) items))
(define (%insert-all items sorted) (%fold (lambda (x all) (%insert identity x all)) sorted items))
(define (list->set items) (%sorted->set (%insert-all items '())))
(define (set . items) (list->set items))
(define seteq set)
(define list->seteq list->set)
(define (set-member? s x) (and (member x (set->list s)) #t))
(define (set-empty? s) (null? (set->list s)))
(define (set-count s) (length (set->list s)))
(define (set-first s) (car (set->list s)))
(define (set-rest s) (%set-like s (cdr (set->list s))))
(define (set-map s f) (%map f (set->list s)))
(define (set-for-each s f) (%for-each f (set->list s)))
(define (set-remove s x) (%set-like s (delete x (set->list s))))
(define (subset? a b) (%every (lambda (x) (set-member? b x)) (set->list a)))
(define (set=? a b) (and (subset? a b) (subset? b a)))

(define (set-add s x)
  (cond ((vector? s) (%sorted->set (%insert identity x (set->list s))))
        ((member x s) s)
        (else (cons x s))))

(define (set-union s . others)
  (%fold (lambda (other s) (%fold (lambda (x s) (set-add s x)) s (set->list other))) s others))

(define (set-intersect s . others)
  (%set-like s (filter (lambda (x) (%every (lambda (other) (set-member? other x)) others))
                       (set->list s))))

(define (set-subtract s . others)
  (%set-like s (remp (lambda (x) (%any (lambda (other) (set-member? other x)) others))
                     (set->list s))))

(define mutable-set set)
(define (set-add! s x) (set-cdr! (vector-ref s 0) (set->list (set-add s x))))
(define (set-remove! s x) (set-cdr! (vector-ref s 0) (set->list (set-remove s x))))

;;; Immutable hash tables

(define (%dictionary? x) (%collection? %dictionary-tag x))
(define (%dictionary entries) (%collection %dictionary-tag entries))

(define (%entries table)
  (if (%dictionary? table)
      (cdr (vector-ref table 0))
      (error "expected an immutable hash table, found" table)))

(define (hash-set table key value) (%dictionary (%insert car (cons key value) (%entries table))))
(define (hash-remove table key) (%dictionary (alist-delete key (%entries table))))

(define (hash-set* table . parts)
  (let more ((table table) (parts parts))
    (if (null? parts) table (more (hash-set table (car parts) (cadr parts)) (cddr parts)))))

(define (hash-update table key f . default)
  (hash-set table key (f (apply %racket:hash-ref table key default))))

(define (make-immutable-hash . alist)
  (%fold (lambda (entry table) (hash-set table (car entry) (cdr entry)))
         (%dictionary '())
         (%optional alist '())))
(define make-immutable-hasheq make-immutable-hash)

(define (%racket:hash . parts) (apply hash-set* (%dictionary '()) parts))
(define hasheq %racket:hash)
(define (%racket:hash? x) (or (hash-table? x) (%dictionary? x)))
(define (%racket:vector? x) (and (vector? x) (not (set? x)) (not (%dictionary? x))))
(define (%racket:hash->list table) (if (hash-table? table) (hash->list table) (%entries table)))
(define (%racket:hash-keys table) (%map car (%racket:hash->list table)))
(define (%racket:hash-values table) (%map cdr (%racket:hash->list table)))
(define (%racket:hash-count table) (length (%racket:hash->list table)))
(define (hash-empty? table) (null? (%racket:hash->list table)))
(define (%racket:hash-copy table) (make-hash (%racket:hash->list table)))
(define (%racket:hash-for-each table f) (%racket:hash-map table f) (%unspecified))

(define (%racket:hash-map table f)
  (%map (lambda (entry) (f (car entry) (cdr entry))) (%racket:hash->list table)))

(define (%racket:hash-has-key? table key)
  (if (hash-table? table) (hash-has-key? table key) (and (assoc key (%entries table)) #t)))

(define (%racket:hash-ref table key . default)
  (cond ((hash-table? table) (apply hash-ref table key default))
        ((assoc key (%entries table)) => cdr)
        ((null? default) (error "the hash table has no key" key))
        ((procedure? (car default)) ((car default)))
        (else (car default))))
