;;; Racket's sets and hash tables.
;;;
;;; A set or an immutable table is a transparent record of its kind, `equal` or `eq`, and a sorted
;;; list. So `equal?` compares them by their contents, which is how programs find their fixed points.

(define (%rank x) (cond ((exact-integer? x) 0) ((symbol? x) 1) ((pair? x) 2) (else 3)))

(define (%before? a b)
  (cond ((and (pair? a) (pair? b))
         (if (equal? (car a) (car b)) (%before? (cdr a) (cdr b)) (%before? (car a) (car b))))
        ((and (symbol? a) (symbol? b)) (symbol<? a b))
        ((and (exact-integer? a) (exact-integer? b)) (< a b))
        ((= (%rank a) (%rank b)) (< (%hash a) (%hash b)))
        (else (< (%rank a) (%rank b)))))

(define (%same? kind a b) (if (eq? kind 'eq) (eq? a b) (equal? a b)))

;; The item takes the place of one with the same key.
(define (%insert kind key item items)
  (cond ((null? items) (list item))
        ((%same? kind (key item) (key (car items))) (cons item (cdr items)))
        ((%before? (key item) (key (car items))) (cons item items))
        (else (cons (car items) (%insert kind key item (cdr items))))))

;;; Sets. To most of these procedures, a list is a set too.

(define (set? x) (%record? x 'set=))
(define (set-mutable? x) (%record? x 'mutable-set=))
(define (%set-kind s) (if (set? s) (%record-ref s 'set= 0) 'equal))

(define (set->list s)
  (cond ((set? s) (%record-ref s 'set= 1))
        ((set-mutable? s) (set->list (%record-ref s 'mutable-set= 0)))
        ((or (pair? s) (null? s)) s)
        (else (error "expected a set, found" s))))

(define (%set-like s items) (if (set? s) (%record 'set= (%set-kind s) items) items))

(define (%list->set kind items)
  (%record 'set= kind (%fold (lambda (x all) (%insert kind identity x all)) '() items)))

(define (list->set items) (%list->set 'equal items))
(define (list->seteq items) (%list->set 'eq items))
(define (set . items) (list->set items))
(define (seteq . items) (list->seteq items))
(define (set-empty? s) (null? (set->list s)))
(define (set-count s) (length (set->list s)))
(define (set-first s) (car (set->list s)))
(define (set-rest s) (%set-like s (cdr (set->list s))))
(define (set-map s f) (%map f (set->list s)))
(define (set-for-each s f) (%for-each f (set->list s)))
(define (subset? a b) (%every (lambda (x) (set-member? b x)) (set->list a)))
(define (set=? a b) (and (subset? a b) (subset? b a)))

(define (set-member? s x)
  (and (if (eq? (%set-kind s) 'eq) (memq x (set->list s)) (member x (set->list s))) #t))

(define (set-remove s x)
  (%set-like s (remp (lambda (item) (%same? (%set-kind s) x item)) (set->list s))))

(define (set-add s x)
  (cond ((set? s) (%set-like s (%insert (%set-kind s) identity x (set->list s))))
        ((member x s) s)
        (else (cons x s))))

(define (set-union s . others)
  (%fold (lambda (other s) (%fold (lambda (x s) (set-add s x)) s (set->list other))) s others))

;; Of a list, Racket gives what is kept in reverse.
(define (%set-filter keep? s)
  (let ((items (filter keep? (set->list s)))) (if (set? s) (%set-like s items) (reverse items))))

(define (set-intersect s . others)
  (%set-filter (lambda (x) (%every (lambda (other) (set-member? other x)) others)) s))

(define (set-subtract s . others)
  (%set-filter (lambda (x) (not (%any (lambda (other) (set-member? other x)) others))) s))

(define (mutable-set . items) (%record 'mutable-set= (list->set items)))
(define (%change-set! s f x) (%record-set! s 'mutable-set= 0 (f (%record-ref s 'mutable-set= 0) x)))
(define (set-add! s x) (%change-set! s set-add x))
(define (set-remove! s x) (%change-set! s set-remove x))
(define (set-union! s . others) (%for-each (lambda (other) (%change-set! s set-union other)) others))

;;; Immutable hash tables

(define (%dictionary? x) (%record? x 'hash=))
(define (%dictionary-kind table) (%record-ref table 'hash= 0))
(define (%entries table) (%record-ref table 'hash= 1))
(define (%dictionary-like table entries) (%record 'hash= (%dictionary-kind table) entries))

(define (%entry table key)
  (if (eq? (%dictionary-kind table) 'eq) (assq key (%entries table)) (assoc key (%entries table))))

(define (hash-set table key value)
  (%dictionary-like table (%insert (%dictionary-kind table) car (cons key value) (%entries table))))

(define (hash-remove table key) (%dictionary-like table (delq (%entry table key) (%entries table))))

(define (hash-set* table . parts)
  (let more ((table table) (parts parts))
    (if (null? parts) table (more (hash-set table (car parts) (cadr parts)) (cddr parts)))))

(define (hash-update table key f . default)
  (hash-set table key (f (apply %racket:hash-ref table key default))))

(define (%alist->dictionary kind alist)
  (%fold (lambda (entry table) (hash-set table (car entry) (cdr entry)))
         (%record 'hash= kind '())
         (%optional alist '())))

(define (make-immutable-hash . alist) (%alist->dictionary 'equal alist))
(define (make-immutable-hasheq . alist) (%alist->dictionary 'eq alist))
(define (%racket:hash . parts) (apply hash-set* (make-immutable-hash) parts))
(define (hasheq . parts) (apply hash-set* (make-immutable-hasheq) parts))
(define hasheqv hasheq)

;;; Mutable tables

(define (%racket-table kind alist)
  (let ((table (if (eq? kind 'eq) (%make-table eq? %hash-eqv) (%make-table equal? %hash))))
    (%record-set! table 'hash-table 7 kind)
    (%table-add-all! table (%optional alist '()))))

(define (make-hash . alist) (%racket-table 'equal alist))
(define (make-hasheq . alist) (%racket-table 'eq alist))
(define make-hasheqv make-hasheq)

(define (hash-update! table key f . default)
  (hash-table-set! table key (f (apply hash-ref table key default))))

(define (hash-ref! table key default)
  (let ((value (hash-ref table key default)))
    (hash-table-set! table key value)
    value))

;;; Tables of either kind. An optional operand asks for the keys in order.

(define (hash? x) (or (hash-table? x) (%dictionary? x)))

(define (hash->list table . in-order?)
  (let ((entries (if (hash-table? table) (hash-table->alist table) (alist-copy (%entries table)))))
    (if (%optional in-order? #f)
        (list-sort (lambda (a b) (%key<? (car a) (car b))) entries)
        entries)))

(define (%key<? a b) (if (and (string? a) (string? b)) (%string<? a b) (%before? a b)))
(define (hash-keys table . in-order?) (%map car (apply hash->list table in-order?)))
(define (hash-values table . in-order?) (%map cdr (apply hash->list table in-order?)))
(define (hash-empty? table) (zero? (%racket:hash-count table)))

(define (hash-map table f . in-order?)
  (%map (lambda (entry) (f (car entry) (cdr entry))) (apply hash->list table in-order?)))

(define (hash-copy table)
  (if (hash-table? table)
      (hash-table-copy table)
      (%racket-table (%dictionary-kind table) (list (%entries table)))))

(define (hash-has-key? table key)
  (if (hash-table? table) (hash-table-exists? table key) (and (%entry table key) #t)))

(define (%racket:hash-for-each table f . in-order?) (apply hash-map table f in-order?) (%unspecified))

(define (%racket:hash-count table)
  (if (hash-table? table) (hash-table-size table) (length (%entries table))))

(define (%racket:hash-ref table key . default)
  (%optional default #f)
  (cond ((hash-table? table) (apply hash-ref table key default))
        ((%entry table key) => cdr)
        (else (%racket-default key default))))

;;; Dictionaries: tables and association lists

(define (dict-ref dict key . default)
  (%optional default #f)
  (cond ((hash? dict) (apply %racket:hash-ref dict key default))
        ((assoc key dict) => cdr)
        (else (%racket-default key default))))

(define (dict-set dict key value)
  (if (hash? dict)
      (hash-set dict key value)
      (let more ((entries dict))
        (cond ((null? entries) (list (cons key value)))
              ((equal? (caar entries) key) (cons (cons key value) (cdr entries)))
              (else (cons (car entries) (more (cdr entries))))))))

(define (dict-remove dict key) (if (hash? dict) (hash-remove dict key) (delq (assoc key dict) dict)))
(define (dict-has-key? dict key) (if (hash? dict) (hash-has-key? dict key) (and (assoc key dict) #t)))
(define (dict->list dict) (if (hash? dict) (hash->list dict) dict))
(define (dict-keys dict) (%map car (dict->list dict)))
(define (dict-values dict) (%map cdr (dict->list dict)))
(define dict-set! hash-table-set!)
