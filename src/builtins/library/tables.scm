;;; Hash tables, under the names of SRFI 69, R6RS, Guile and Racket. Entries are visited in the
;;; order in which they were added, so no result depends on a hash.

;; The operations are closures, so that the analysis allocates a table's entries in the context of
;; its constructor and keeps them apart from those of other tables. A node is a key, a value, the
;; key's hash and whether it is still in the table. A Racket table has its kind, `equal` or
;; `eq`, in field 7; `equal?` then compares the nodes that field 8 holds.
(define (%make-table same? hash)
  (let ((buckets (%make-vector 8 '())) (all (%record 'nodes '())) (size 0) (used 0))
    (define (nodes) (%record-ref all 'nodes 0))
    (define (find key code same?)
      (let more ((key key) (bucket (vector-ref buckets (modulo code (vector-length buckets)))))
        (and (pair? bucket)
             (let ((node (car bucket)))
               (if (and (%= code (%record-ref node 'node 2))
                        (%record-ref node 'node 3)
                        (same? key (%record-ref node 'node 0)))
                   node
                   (more key (cdr bucket)))))))
    (define (index-of node) (modulo (%record-ref node 'node 2) (vector-length buckets)))
    (define (link! node)
      (let ((index (index-of node)))
        (vector-set! buckets index (cons node (vector-ref buckets index)))))
    (define (live rest)
      (cond ((null? rest) '())
            ((%record-ref (car rest) 'node 3) (cons (car rest) (live (cdr rest))))
            (else (live (cdr rest)))))
    (define (rebuild!)
      (%record-set! all 'nodes 0 (live (nodes)))
      (set! used size)
      (set! buckets (%make-vector (%+ (%* size 3) 8) '()))
      (do ((rest (nodes) (cdr rest))) ((null? rest)) (link! (car rest))))
    (define (add! key value code)
      (if (%>= used (vector-length buckets)) (rebuild!))
      (let ((node (%record 'node key value code #t)))
        (link! node)
        (%record-set! all 'nodes 0 (cons node (nodes)))
        (set! size (%+ size 1))
        (set! used (%+ used 1))))
    (define (remove! node)
      (%record-set! node 'node 3 #f)
      (vector-set! buckets (index-of node) (live (vector-ref buckets (index-of node))))
      (set! size (%- size 1)))
    (%record 'hash-table same? hash find add! remove!
             (lambda () (live (nodes))) (lambda () size) #f all)))

(define (hash-table-equivalence-function table) (%record-ref table 'hash-table 0))
(define (hash-table-hash-function table) (%record-ref table 'hash-table 1))
(define (%node-key node) (%record-ref node 'node 0))
(define (%node-value node) (%record-ref node 'node 1))

(define (%table-find table key same? hash)
  ((%record-ref table 'hash-table 2) key (hash key) same?))

(define (%table-node table key)
  (%table-find table key (%record-ref table 'hash-table 0) (%record-ref table 'hash-table 1)))

(define (%table-set! table key value same? hash)
  (let* ((code (hash key)) (node ((%record-ref table 'hash-table 2) key code same?)))
    (cond ((not (%record-ref table 'hash-table 3)) (error "the hash table is immutable"))
          (node (%record-set! node 'node 1 value))
          (else ((%record-ref table 'hash-table 3) key value code)))))

(define (%table-remove! table node) (if node ((%record-ref table 'hash-table 4) node)))
(define (%table-nodes table) (reverse ((%record-ref table 'hash-table 5))))

;;; SRFI 69

;; Guile's takes a size in place of the equivalence.
(define (make-hash-table . options)
  (if (and (pair? options) (procedure? (car options)))
      (apply %srfi-69:make-hash-table options)
      (apply %guile:make-hash-table options)))

;; A table grows as it must, so the size that it should start with is only checked.
(define (%sized table size)
  (%check-count (%optional size 0))
  table)

;; Of an unknown equivalence nothing can be assumed, so all its keys share a bucket.
(define (%hash-for same?)
  (cond ((or (eq? same? eq?) (eq? same? eqv?) (eq? same? char=?)) %hash-eqv)
        ((or (eq? same? equal?) (eq? same? string=?)) %hash)
        ((eq? same? =) (lambda (n) (if (zero? n) 0 (%hash (inexact n)))))
        (else (lambda (key) 0))))

(define (hash-table? x) (%record? x 'hash-table))
(define (hash-table-size table) ((%record-ref table 'hash-table 6)))
(define hash-table-count hash-table-size)
(define (hash-table-exists? table key) (and (%table-node table key) #t))
(define hash-table-contains? hash-table-exists?)
(define (hash-table-delete! table key) (%table-remove! table (%table-node table key)))

(define (hash-table-set! table key value)
  (%table-set! table key value (%record-ref table 'hash-table 0) (%record-ref table 'hash-table 1)))
(define hash-table-put! hash-table-set!)

(define (hash-table-ref/default table key default)
  (let ((node (%table-node table key))) (if node (%record-ref node 'node 1) default)))
(define hash-table-get hash-table-ref/default)

(define (hash-table-ref table key . thunks)
  (let ((node (%table-node table key)))
    (cond (node ((%second-optional thunks identity) (%node-value node)))
          ((null? thunks) (error "the hash table has no key" key))
          (else ((%first-optional thunks #f))))))

(define (hash-table-update! table key f . thunks)
  (hash-table-set! table key (f (apply hash-table-ref table key thunks))))

(define (hash-table-update!/default table key f default)
  (hash-table-set! table key (f (hash-table-ref/default table key default))))

(define (hash-table-clear! table)
  (%for-each (lambda (node) (%table-remove! table node)) (%table-nodes table)))

(define (hash-table-keys table) (%map %node-key (%table-nodes table)))
(define (hash-table-values table) (%map %node-value (%table-nodes table)))
(define (hash-table->alist table) (hash-map->list cons table))

(define (hash-table-fold table f seed)
  (%fold (lambda (node seed) (f (%node-key node) (%node-value node) seed))
         seed
         (%table-nodes table)))

(define (hash-table-walk table f)
  (%for-each (lambda (node) (f (%node-key node) (%node-value node))) (%table-nodes table)))

(define (alist->hash-table alist . options)
  (%table-add-all! (apply %srfi-69:make-hash-table options) (reverse alist)))

(define (%table-add-all! table alist)
  (%for-each (lambda (entry) (hash-table-set! table (car entry) (cdr entry))) alist)
  table)

(define (hash-table-merge! table other) (%table-add-all! table (hash-table->alist other)))

;; It keeps each node's hash, which may have come from `hashq-set!` and not from the table.
(define (hash-table-copy table . mutable?)
  (%optional mutable? #t)
  (let ((copy (%make-table (hash-table-equivalence-function table)
                           (hash-table-hash-function table))))
    (%record-set! copy 'hash-table 7 (%record-ref table 'hash-table 7))
    (%for-each (lambda (node)
                 ((%record-ref copy 'hash-table 3)
                  (%node-key node) (%node-value node) (%record-ref node 'node 2)))
               (%table-nodes table))
    copy))

(define (%bounded code bound) (if (null? bound) code (modulo code (%only bound))))
(define (equal-hash key . bound) (%bounded (%hash key) bound))
(define hash equal-hash)
(define string-hash equal-hash)
(define symbol-hash equal-hash)
(define (string-ci-hash text . bound) (%bounded (%hash (string-foldcase text)) bound))
(define (hash-by-identity key . bound) (%bounded (%hash-eqv key) bound))

;;; R6RS

(define (make-hashtable hash same? . size)
  (%sized (%make-table same? (lambda (key) (abs (hash key)))) size))

(define (make-eq-hashtable . size) (%sized (%make-table eq? %hash-eqv) size))
(define make-weak-eq-hashtable make-eq-hashtable)
(define make-eqv-hashtable make-eq-hashtable)
(define make-strong-eqv-hash-table make-eq-hashtable)
(define (make-equal-hash-table . size) (%sized (%make-table equal? %hash) size))
(define make-string-hash-table make-equal-hash-table)
(define hashtable? hash-table?)
(define hashtable-size hash-table-size)
(define hashtable-ref hash-table-ref/default)
(define hashtable-set! hash-table-set!)
(define hashtable-delete! hash-table-delete!)
(define hashtable-contains? hash-table-exists?)
(define hashtable-update! hash-table-update!/default)
(define eq-hashtable-ref hashtable-ref)
(define eq-hashtable-set! hashtable-set!)
(define eq-hashtable-delete! hashtable-delete!)
(define eq-hashtable-contains? hashtable-contains?)
(define eq-hashtable-update! hashtable-update!)
(define (hashtable-clear! table . size) (hash-table-clear! (%sized table size)))

;; An immutable copy has nothing that adds or removes a node, and setting one checks for that.
(define (hashtable-copy table . mutable?)
  (let ((copy (hash-table-copy table)))
    (unless (%optional mutable? #f)
      (%record-set! copy 'hash-table 3 #f)
      (%record-set! copy 'hash-table 4 #f))
    copy))

(define (hashtable-mutable? table) (and (%record-ref table 'hash-table 3) #t))

;; Chez's take a limit on the number of entries.
(define (%at-most items limit)
  (list->vector (if (null? limit) items (take items (min (%only limit) (length items))))))

(define (hashtable-keys table . limit) (%at-most (hash-table-keys table) limit))
(define (hashtable-values table . limit) (%at-most (hash-table-values table) limit))

(define (hashtable-entries table . limit)
  (values (apply hashtable-keys table limit) (apply hashtable-values table limit)))

;;; Guile, where the accessor says how keys are compared

;; A table made by one of Racket's constructors fails without a default, and calls a procedure.
(define (hash-ref table key . default)
  (let ((node (%table-node table key)) (given (%optional default #f)))
    (cond (node (%node-value node))
          ((not (%record-ref table 'hash-table 7)) given)
          (else (%racket-default key default)))))

(define (%racket-default key default)
  (cond ((null? default) (error "the hash table has no key" key))
        ((procedure? (%only default)) ((car default)))
        (else (car default))))

(define hash-set! hash-table-set!)
(define hash-remove! hash-table-delete!)
(define hash-clear! hash-table-clear!)

(define (hashq-ref table key . default)
  (let ((node (%table-find table key eq? %hash-eqv)) (default (%optional default #f)))
    (if node (%node-value node) default)))
(define hashv-ref hashq-ref)

(define (hashq-set! table key value) (%table-set! table key value eq? %hash-eqv))
(define hashv-set! hashq-set!)
(define (hashq-remove! table key) (%table-remove! table (%table-find table key eq? %hash-eqv)))
(define hashv-remove! hashq-remove!)
(define (hash-fold f seed table) (hash-table-fold table f seed))

(define (hash-map->list f table)
  (%map (lambda (node) (f (%node-key node) (%node-value node))) (%table-nodes table)))

;; These two take Racket's operands as well.
(define (hash-for-each a b) (if (procedure? a) (hash-table-walk b a) (hash-table-walk a b)))

(define (hash-count first . table)
  (if (null? table)
      (hash-table-size first)
      (count identity (hash-map->list first (%only table)))))

;;; Gambit

(define (make-table . options)
  (%srfi-69:make-hash-table (%keyword 'test: (%keywords options '(test: size:)) equal?)))

(define (list->table alist . options) (%table-add-all! (apply make-table options) (reverse alist)))
(define table? hash-table?)
(define table-length hash-table-size)
(define table->list hash-table->alist)
(define table-copy hash-table-copy)
(define (table-for-each f table) (hash-table-walk table f))

(define (table-ref table key . default)
  (if (null? default) (hash-table-ref table key) (hash-table-ref/default table key (%only default))))

;; With no value, it removes the key.
(define (table-set! table key . value)
  (if (null? value) (hash-table-delete! table key) (hash-table-set! table key (%only value))))
