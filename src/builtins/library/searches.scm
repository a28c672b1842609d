;;; Searching and filtering lists, and lists as sets.

(define (member x items . same?)
  (if (null? same?)
      (%member x items)
      (let ((same? (%only same?))) (find-tail (lambda (item) (same? x item)) items))))

(define (find-tail found? items)
  (cond ((null? items) #f)
        ((found? (car items)) items)
        (else (find-tail found? (cdr items)))))
(define memp find-tail)
(define memf find-tail)

(define (find found? items)
  (and (not (null? items))
       (let ((item (car items))) (if (found? item) item (find found? (cdr items))))))
(define findf find)

(define (any f items . rest)
  (cond ((null? rest) (%any f items))
        ((null? (cdr rest))
         (%any (lambda (row) (f (car row) (cdr row))) (%map2 cons items (car rest))))
        (else (%any (lambda (row) (%apply f row)) (%rows (cons items rest))))))
(define exists any)
(define ormap any)
(define or-map any)

(define (%any f items) (and (not (null? items)) (or (f (car items)) (%any f (cdr items)))))

(define (every f items . rest)
  (cond ((null? rest) (%every f items))
        ((null? (cdr rest))
         (%every (lambda (row) (f (car row) (cdr row))) (%map2 cons items (car rest))))
        (else (%every (lambda (row) (%apply f row)) (%rows (cons items rest))))))
(define for-all every)
(define andmap every)
(define and-map every)

(define (%every f items)
  (cond ((null? items) #t)
        ((null? (cdr items)) (f (car items)))
        (else (and (f (car items)) (%every f (cdr items))))))

;; Whether each item is related to the next.
(define (%chain? related? items)
  (or (null? items)
      (let more ((item (car items)) (rest (cdr items)))
        (or (null? rest) (and (related? item (car rest)) (more (car rest) (cdr rest)))))))

;; Guile's own takes a list and an item, where SRFI 1's takes a predicate and lists.
(define (list-index found? items . rest)
  (if (or (procedure? found?) (pair? rest))
      (apply %srfi-1:list-index found? items rest)
      (%guile:list-index found? items)))

(define (index-of items x . same?)
  (let ((same? (%optional same? equal?))) (%index (lambda (item) (same? item x)) items)))

(define (%index found? items)
  (let more ((items items) (index 0))
    (cond ((null? items) #f)
          ((found? (car items)) index)
          (else (more (cdr items) (+ index 1))))))

(define (take-while keep? items)
  (if (and (not (null? items)) (keep? (car items)))
      (cons (car items) (take-while keep? (cdr items)))
      '()))
(define take-while! take-while)

(define (drop-while drop? items)
  (if (and (not (null? items)) (drop? (car items))) (drop-while drop? (cdr items)) items))

(define (span keep? items)
  (let ((front (take-while keep? items))) (values front (list-tail items (length front)))))
(define span! span)
(define (break stop? items) (span (lambda (item) (not (stop? item))) items))
(define break! break)

;;; Filtering

(define (filter keep? items)
  (if (null? items)
      '()
      (let ((item (car items)))
        (if (keep? item) (cons item (filter keep? (cdr items))) (filter keep? (cdr items))))))
(define filter! filter)

(define (remp drop? items)
  (if (null? items)
      '()
      (let ((item (car items)))
        (if (drop? item) (remp drop? (cdr items)) (cons item (remp drop? (cdr items)))))))
(define filter-not remp)

;; SRFI 1's takes a predicate, and R6RS's the item to remove.
(define (remove what items) (if (procedure? what) (remp what items) (delete what items)))
(define remove! remove)

(define (delete x items . same?)
  (if (null? same?)
      (remp (lambda (item) (equal? x item)) items)
      (let ((same? (%only same?))) (remp (lambda (item) (same? x item)) items))))
(define delete! delete)

(define (delq x items) (remp (lambda (item) (eq? x item)) items))
(define delq! delq)
(define delv delq)
(define delv! delq)
(define remq! delq)
(define remv! delq)
(define remq delq)
(define remv delq)

;; Unlinks the other items, for the Schemes whose programs may count on that.
(define (%filter! keep? items)
  (let ((kept (find-tail keep? items)))
    (let more ((last kept))
      (when last
        (let ((next (find-tail keep? (cdr last))))
          (set-cdr! last (or next '()))
          (more next))))
    (or kept '())))

(define (partition keep? items)
  (let ((parts (let more ((items items))
                 (if (null? items)
                     (cons '() '())
                     (let* ((item (car items)) (kept? (keep? item)) (parts (more (cdr items))))
                       (if kept?
                           (cons (cons item (car parts)) (cdr parts))
                           (cons (car parts) (cons item (cdr parts)))))))))
    (values (car parts) (cdr parts))))
(define partition! partition)

(define (delete-duplicates items . same?)
  (define (seen? item seen)
    (if (null? same?)
        (%member item seen)
        (%any (lambda (earlier) ((car same?) earlier item)) seen)))
  (%optional same? equal?)
  (if (null? items)
      '()
      (cons (car items)
            (let more ((items (cdr items)) (seen (list (car items))))
              (cond ((null? items) '())
                    ((seen? (car items) seen) (more (cdr items) seen))
                    (else (cons (car items) (more (cdr items) (cons (car items) seen)))))))))
(define delete-duplicates! delete-duplicates)

;;; Sets

(define (%subset? same? as bs) (%every (lambda (a) (and (member a bs same?) #t)) as))
(define (lset<= same? . sets) (%chain? (lambda (as bs) (%subset? same? as bs)) sets))

(define (lset= same? . sets)
  (%chain? (lambda (as bs)
             (and (%subset? same? as bs) (%subset? (lambda (b a) (same? a b)) bs as)))
           sets))

(define (lset-adjoin same? set . items) (%adjoin-all same? set items))

(define (%adjoin-all same? set items)
  (%fold (lambda (item set) (if (%any (lambda (old) (same? old item)) set) set (cons item set)))
         set
         items))

(define (lset-union same? . sets)
  (reduce (lambda (items set) (if (null? set) items (%adjoin-all same? set items))) '() sets))
(define lset-union! lset-union)

(define (lset-intersection same? set . others)
  (filter (lambda (item) (%every (lambda (other) (member item other same?)) others)) set))
(define lset-intersection! lset-intersection)

(define (lset-difference same? set . others)
  (remp (lambda (item) (%any (lambda (other) (member item other same?)) others)) set))
(define lset-difference! lset-difference)

(define (lset-xor same? . sets)
  (reduce (lambda (bs as)
            (append (lset-difference same? bs as) (lset-difference same? as bs)))
          '()
          sets))
(define lset-xor! lset-xor)

(define (lset-diff+intersection same? set . others)
  (partition (lambda (item) (not (%any (lambda (other) (member item other same?)) others))) set))
(define lset-diff+intersection! lset-diff+intersection)
