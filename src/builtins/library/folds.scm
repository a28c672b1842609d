;;; Mapping, folding and unfolding lists. Procedures are applied from left to right, and several
;;; lists end with the shortest.

(define (map f items . rest)
  (cond ((null? rest) (%map f items))
        ((null? (cdr rest)) (%map2 f items (car rest)))
        ((null? (cdr (cdr rest))) (%map3 f items (car rest) (car (cdr rest))))
        (else (%map (lambda (row) (%apply f row)) (%rows (cons items rest))))))
(define map-in-order map)
(define map! map)

(define (%map f items)
  (if (null? items)
      '()
      (cons (f (car items))
            (let more ((items (cdr items)))
              (if (null? items) '() (cons (f (car items)) (more (cdr items))))))))

(define (%map2 f as bs)
  (if (or (null? as) (null? bs))
      '()
      (cons (f (car as) (car bs))
            (let more ((as (cdr as)) (bs (cdr bs)))
              (if (or (null? as) (null? bs))
                  '()
                  (cons (f (car as) (car bs)) (more (cdr as) (cdr bs))))))))

(define (%map3 f as bs cs)
  (if (or (null? as) (null? bs) (null? cs))
      '()
      (cons (f (car as) (car bs) (car cs))
            (let more ((as (cdr as)) (bs (cdr bs)) (cs (cdr cs)))
              (if (or (null? as) (null? bs) (null? cs))
                  '()
                  (cons (f (car as) (car bs) (car cs)) (more (cdr as) (cdr bs) (cdr cs))))))))

;; The first items of the lists, then their second items, and so on.
(define (%rows lists)
  (if (memq '() lists) '() (cons (%map car lists) (%rows (%map cdr lists)))))

(define (for-each f items . rest)
  (cond ((null? rest) (%for-each f items))
        ((null? (cdr rest))
         (let more ((as items) (bs (car rest)))
           (unless (or (null? as) (null? bs))
             (f (car as) (car bs))
             (more (cdr as) (cdr bs)))))
        (else (%for-each (lambda (row) (%apply f row)) (%rows (cons items rest))))))

(define (%for-each f items)
  (unless (null? items)
    (f (car items))
    (%for-each f (cdr items))))

(define (pair-for-each f items . rest)
  (%for-each (lambda (row) (%apply f row)) (%tail-rows (cons items rest))))

(define (append-map f items . rest)
  (concatenate (if (null? rest) (%map f items) (apply map f items rest))))
(define append-map! append-map)

(define (filter-map f items . rest)
  (let more ((results (if (null? rest) (%map f items) (apply map f items rest))))
    (if (null? results)
        '()
        (let ((result (car results)))
          (if result (cons result (more (cdr results))) (more (cdr results)))))))

(define (count keep? items . rest) (length (apply filter-map keep? items rest)))

;;; Folds

(define (fold f seed items . rest)
  (cond ((null? rest) (%fold f seed items))
        ((null? (cdr rest))
         (%fold (lambda (row seed) (f (car row) (cdr row) seed))
                seed
                (%map2 cons items (car rest))))
        (else (%fold (lambda (row seed) (%apply f (%append row (list seed))))
                     seed
                     (%rows (cons items rest))))))
(define foldl fold)

(define (%fold f seed items)
  (if (null? items)
      seed
      (let more ((seed (f (car items) seed)) (items (cdr items)))
        (if (null? items) seed (more (f (car items) seed) (cdr items))))))

(define (fold-left f seed items . rest)
  (cond ((null? rest) (%fold (lambda (item seed) (f seed item)) seed items))
        ((null? (cdr rest))
         (%fold (lambda (row seed) (f seed (car row) (cdr row)))
                seed
                (%map2 cons items (car rest))))
        (else (%fold (lambda (row seed) (%apply f (cons seed row)))
                     seed
                     (%rows (cons items rest))))))

(define (fold-right f seed items . rest)
  (cond ((null? rest) (%fold-right f seed items))
        ((null? (cdr rest))
         (%fold-right (lambda (row seed) (f (car row) (cdr row) seed))
                      seed
                      (%map2 cons items (car rest))))
        (else (%fold-right (lambda (row seed) (%apply f (%append row (list seed))))
                           seed
                           (%rows (cons items rest))))))
(define foldr fold-right)

(define (%fold-right f seed items)
  (if (null? items)
      seed
      (f (car items)
         (let more ((items (cdr items)))
           (if (null? items) seed (f (car items) (more (cdr items))))))))

(define (reduce f default items) (if (null? items) default (%fold f (car items) (cdr items))))

(define (reduce-left f default items)
  (reduce (lambda (item seed) (f seed item)) default items))

(define (reduce-right f default items)
  (if (null? items)
      default
      (let more ((item (car items)) (rest (cdr items)))
        (if (null? rest) item (f item (more (car rest) (cdr rest)))))))

;; The lists, then their tails, and so on. The procedure of a fold may cut the pairs that it gets.
(define (%tail-rows lists)
  (if (memq '() lists) '() (cons lists (%tail-rows (%map cdr lists)))))

(define (pair-fold f seed items . rest)
  (%fold (lambda (row seed) (%apply f (%append row (list seed))))
         seed
         (%tail-rows (cons items rest))))

(define (pair-fold-right f seed items . rest)
  (%fold-right (lambda (row seed) (%apply f (%append row (list seed))))
               seed
               (%tail-rows (cons items rest))))

(define (unfold stop? make next seed . finish)
  (let more ((seed seed))
    (cond ((not (stop? seed)) (cons (make seed) (more (next seed))))
          ((null? finish) '())
          (else ((%only finish) seed)))))

(define (unfold-right stop? make next seed . tail)
  (let more ((seed seed) (items (%optional tail '())))
    (if (stop? seed)
        items
        (let ((item (make seed))) (more (next seed) (cons item items))))))
