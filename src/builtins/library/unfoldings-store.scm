;;; What the partial evaluator unfolds in place of the procedures of a hash table or a vector that it
;;; keeps static. `%hash-ref/store3` is `hash-ref` with three operands. Each such object is a cell,
;;; which holds a list that never changes.

;; The partial evaluator knows these three by name, and treats them as it does an assigned variable.
(define (%cell value) (%record 'cell value))
(define (%cell-ref cell) (%record-ref cell 'cell 0))
(define (%cell-set! cell value) (%record-set! cell 'cell 0 value))

;;; Hash tables. The list says whether keys are compared by identity, and then has the entries.

(define (%same-key/store by-identity? a b) (if by-identity? (eqv? a b) (equal? a b)))

(define (%entry/store by-identity? key entries)
  (cond ((null? entries) #f)
        ((%same-key/store by-identity? key (caar entries)) (car entries))
        (else (%entry/store by-identity? key (cdr entries)))))

(define (%with-entry/store by-identity? key value entries)
  (cond ((null? entries) (list (cons key value)))
        ((%same-key/store by-identity? key (caar entries)) (cons (cons key value) (cdr entries)))
        (else (cons (car entries) (%with-entry/store by-identity? key value (cdr entries))))))

;; Guile's `hashq` procedures compare by identity in any table.
(define (%find/store table by-identity? key)
  (let ((state (%cell-ref table))) (%entry/store (or by-identity? (car state)) key (cdr state))))

(define (%get/store table by-identity? key default)
  (let ((entry (%find/store table by-identity? key))) (if entry (cdr entry) default)))

(define (%put/store table by-identity? key value)
  (let ((state (%cell-ref table)))
    (%cell-set! table
                (cons (car state)
                      (%with-entry/store (or by-identity? (car state)) key value (cdr state))))))

(define (%make-hash-table/store0) (%cell (list #f)))
(define (%guile:make-hash-table/store0) (%cell (list #f)))
(define (%srfi-69:make-hash-table/store0) (%cell (list #f)))
(define (%make-equal-hash-table/store0) (%cell (list #f)))
(define (%make-hash/store0) (%cell (list #f)))
(define (%make-hasheq/store0) (%cell (list #t)))
(define (%make-eq-hashtable/store0) (%cell (list #t)))
(define (%make-eqv-hashtable/store0) (%cell (list #t)))
(define (%make-strong-eqv-hash-table/store0) (%cell (list #t)))

(define (%hash-ref/store2 table key) (%get/store table #f key #f))
(define (%hash-ref/store3 table key default) (%get/store table #f key default))
(define (%hashq-ref/store2 table key) (%get/store table #t key #f))
(define (%hashq-ref/store3 table key default) (%get/store table #t key default))
(define (%hashv-ref/store2 table key) (%get/store table #t key #f))
(define (%hashv-ref/store3 table key default) (%get/store table #t key default))
(define (%hashtable-ref/store3 table key default) (%get/store table #f key default))
(define (%hash-table-ref/default/store3 table key default) (%get/store table #f key default))

(define (%hash-table-ref/store2 table key)
  (let ((entry (%find/store table #f key)))
    (if entry (cdr entry) (error "the hash table has no key" key))))

(define (%hash-table-ref/store3 table key fail)
  (let ((entry (%find/store table #f key))) (if entry (cdr entry) (fail))))

(define (%racket:hash-ref/store2 table key) (%hash-table-ref/store2 table key))

(define (%racket:hash-ref/store3 table key default)
  (%hash-table-ref/store3 table key (lambda () (if (procedure? default) (default) default))))

(define (%hash-has-key?/store2 table key) (pair? (%find/store table #f key)))
(define (%hash-table-exists?/store2 table key) (pair? (%find/store table #f key)))
(define (%hash-table-contains?/store2 table key) (pair? (%find/store table #f key)))
(define (%hashtable-contains?/store2 table key) (pair? (%find/store table #f key)))

(define (%hash-set!/store3 table key value) (%put/store table #f key value))
(define (%hashq-set!/store3 table key value) (%put/store table #t key value))
(define (%hashv-set!/store3 table key value) (%put/store table #t key value))
(define (%guile:hash-set!/store3 table key value) (%put/store table #f key value) value)
(define (%guile:hashq-set!/store3 table key value) (%put/store table #t key value) value)
(define (%guile:hashv-set!/store3 table key value) (%put/store table #t key value) value)
(define (%hashtable-set!/store3 table key value) (%put/store table #f key value))
(define (%hash-table-set!/store3 table key value) (%put/store table #f key value))

(define (%hash-table-update!/default/store4 table key f default)
  (%put/store table #f key (f (%get/store table #f key default))))

;;; Vectors. The list has the elements.

(define (%copies/store count fill)
  (if (= count 0) '() (cons fill (%copies/store (- count 1) fill))))

(define (%with-item/store items index value)
  (if (eqv? index 0)
      (cons value (cdr items))
      (cons (car items) (%with-item/store (cdr items) (- index 1) value))))

(define (%make-vector/store2 size fill)
  (if (< size 0) (error "a vector cannot have this size" size) (%cell (%copies/store size fill))))

(define (%vector-ref/store2 vector index) (%list-ref/spine2 (%cell-ref vector) index))
(define (%vector-length/store1 vector) (%length/spine1 (%cell-ref vector)))

(define (%vector-set!/store3 vector index value)
  (%cell-set! vector (%with-item/store (%cell-ref vector) index value)))
