;;; What the partial evaluator unfolds in place of a higher-order procedure whose lists are
;;; static. `%map/2` is `map` with two operands. They use only what a source program may.

(define (%map/2 f items)
  (if (null? items) '() (cons (f (car items)) (%map/2 f (cdr items)))))

(define (%map/3 f as bs)
  (cond ((null? as) '())
        ((null? bs) '())
        (else (cons (f (car as) (car bs)) (%map/3 f (cdr as) (cdr bs))))))

(define (%for-each/2 f items)
  (unless (null? items)
    (f (car items))
    (%for-each/2 f (cdr items))))

(define (%for-each/3 f as bs)
  (unless (null? as)
    (unless (null? bs)
      (f (car as) (car bs))
      (%for-each/3 f (cdr as) (cdr bs)))))

(define (%append-map/2 f items)
  (cond ((null? items) '())
        ((null? (cdr items)) (f (car items)))
        (else (append (f (car items)) (%append-map/2 f (cdr items))))))

(define (%fold/3 f seed items)
  (if (null? items) seed (%fold/3 f (f (car items) seed) (cdr items))))

(define (%fold/4 f seed as bs)
  (cond ((null? as) seed)
        ((null? bs) seed)
        (else (%fold/4 f (f (car as) (car bs) seed) (cdr as) (cdr bs)))))

(define (%fold-left/3 f seed items)
  (if (null? items) seed (%fold-left/3 f (f seed (car items)) (cdr items))))

(define (%fold-left/4 f seed as bs)
  (cond ((null? as) seed)
        ((null? bs) seed)
        (else (%fold-left/4 f (f seed (car as) (car bs)) (cdr as) (cdr bs)))))

(define (%fold-right/3 f seed items)
  (if (null? items) seed (f (car items) (%fold-right/3 f seed (cdr items)))))

(define (%fold-right/4 f seed as bs)
  (cond ((null? as) seed)
        ((null? bs) seed)
        (else (f (car as) (car bs) (%fold-right/4 f seed (cdr as) (cdr bs))))))

(define (%foldl/3 f seed items) (%fold/3 f seed items))
(define (%foldr/3 f seed items) (%fold-right/3 f seed items))

(define (%reduce/3 f default items)
  (if (null? items) default (%fold/3 f (car items) (cdr items))))

(define (%filter/2 keep? items)
  (if (null? items)
      '()
      (let* ((is-kept (keep? (car items))) (rest (%filter/2 keep? (cdr items))))
        (if is-kept (cons (car items) rest) rest))))

(define (%find/2 wanted? items)
  (cond ((null? items) #f)
        ((wanted? (car items)) (car items))
        (else (%find/2 wanted? (cdr items)))))

(define (%any/2 holds? items)
  (cond ((null? items) #f)
        ((null? (cdr items)) (holds? (car items)))
        (else (or (holds? (car items)) (%any/2 holds? (cdr items))))))

(define (%every/2 holds? items)
  (cond ((null? items) #t)
        ((null? (cdr items)) (holds? (car items)))
        (else (and (holds? (car items)) (%every/2 holds? (cdr items))))))

(define (%exists/2 holds? items) (%any/2 holds? items))
(define (%ormap/2 holds? items) (%any/2 holds? items))
(define (%for-all/2 holds? items) (%every/2 holds? items))
(define (%andmap/2 holds? items) (%every/2 holds? items))

;;; First-order procedures that look only at the spine of a list, for lists that hold code.
;;; `%append/spine2` is `append` with two operands.

(define (%length/spine1 items) (if (null? items) 0 (+ 1 (%length/spine1 (cdr items)))))
(define (%list?/spine1 items) (if (pair? items) (%list?/spine1 (cdr items)) (null? items)))
(define (%last/spine1 items) (if (pair? (cdr items)) (%last/spine1 (cdr items)) (car items)))
(define (%reverse/spine1 items) (%append-reverse/spine2 items '()))

(define (%append-reverse/spine2 items tail)
  (if (null? items) tail (%append-reverse/spine2 (cdr items) (cons (car items) tail))))

(define (%append/spine2 items tail)
  (if (null? items) tail (cons (car items) (%append/spine2 (cdr items) tail))))

(define (%append/spine3 items more tail) (%append/spine2 items (%append/spine2 more tail)))

(define (%list-tail/spine2 items count)
  (if (eqv? count 0) items (%list-tail/spine2 (cdr items) (- count 1))))

(define (%take/spine2 items count)
  (if (eqv? count 0) '() (cons (car items) (%take/spine2 (cdr items) (- count 1)))))

(define (%list-ref/spine2 items index) (car (%list-tail/spine2 items index)))
(define (%drop/spine2 items count) (%list-tail/spine2 items count))
(define (%list-head/spine2 items count) (%take/spine2 items count))

(define (%assv/spine2 key entries)
  (cond ((null? entries) #f)
        ((eqv? key (caar entries)) (car entries))
        (else (%assv/spine2 key (cdr entries)))))

(define (%assq/spine2 key entries)
  (cond ((null? entries) #f)
        ((eq? key (caar entries)) (car entries))
        (else (%assq/spine2 key (cdr entries)))))

(define (%assoc/spine2 key entries)
  (cond ((null? entries) #f)
        ((equal? key (caar entries)) (car entries))
        (else (%assoc/spine2 key (cdr entries)))))

(define (%acons/spine3 key value entries) (cons (cons key value) entries))
(define (%alist-cons/spine3 key value entries) (cons (cons key value) entries))
(define (%cons*/spine3 first second tail) (cons first (cons second tail)))
