;;; Vectors. A `range` is an optional start and an optional end.

(define (vector . items) (list->vector items))
(define (make-vector count . fill) (%make-vector count (if (null? fill) (%unspecified) (%only fill))))
(define (build-vector count make) (list->vector (list-tabulate count make)))
(define make-initialized-vector build-vector)

(define (%vector-part vector range)
  (if (null? range)
      (%vector->list vector)
      (%map-range (lambda (i) (vector-ref vector i)) range (vector-length vector))))

(define (vector->list vector . range) (%vector-part vector range))
(define (vector-copy vector . range) (list->vector (%vector-part vector range)))
(define (subvector vector start end) (vector-copy vector start end))
(define (vector-append . vectors) (list->vector (concatenate (%map %vector->list vectors))))

(define (vector-grow vector count)
  (vector-append vector (make-vector (- count (vector-length vector)))))

(define (vector-copy! target at source . range)
  (%copy! vector-set! target (vector-length target) at (%vector-part source range)))

(define (vector-fill! vector fill . range)
  (%for-range (lambda (i) (vector-set! vector i fill)) range (vector-length vector)))

(define (vector-map f vector . rest)
  (list->vector (if (null? rest)
                    (%map f (%vector->list vector))
                    (apply map f (%vector->list vector) (%map %vector->list rest)))))

(define (vector-for-each f vector . rest)
  (if (null? rest)
      (%for-range (lambda (i) (f (vector-ref vector i))) '() (vector-length vector))
      (apply for-each f (%vector->list vector) (%map %vector->list rest))))

(define (vector-fold f seed vector . rest)
  (if (null? rest)
      (fold-left f seed (%vector->list vector))
      (apply fold-left f seed (%vector->list vector) (%map %vector->list rest))))

(define (vector-count keep? . vectors) (apply count keep? (%map %vector->list vectors)))

(define (vector-any f . vectors) (apply any f (%map %vector->list vectors)))
(define (vector-every f . vectors) (apply every f (%map %vector->list vectors)))

(define (vector-index found? . vectors)
  (apply %srfi-1:list-index found? (%map %vector->list vectors)))

;;; Ranges, for strings and bytevectors too

(define (%check-range start end size)
  (if (not (and (<= 0 start) (<= start end) (<= end size)))
      (%signal (%format "the range from ~s to ~s does not fit a length of ~s"
                        (list start end size)))))

(define (%for-range f range size)
  (let ((start (%first-optional range 0)) (end (%second-optional range size)))
    (%check-range start end size)
    (do ((i start (+ i 1))) ((>= i end)) (f i))))

(define (%map-range f range size)
  (let ((start (%first-optional range 0)) (end (%second-optional range size)))
    (%check-range start end size)
    (list-tabulate (- end start) (lambda (i) (f (+ start i))))))

;; The items have been read already, so the source may overlap the target.
(define (%copy! store! target size at items)
  (%check-range at (+ at (length items)) size)
  (do ((items items (cdr items)) (i at (+ i 1))) ((null? items))
    (store! target i (car items))))
