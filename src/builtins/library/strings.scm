;;; Strings and symbols: R7RS and SRFI 13. A `range` is an optional start and an optional end.

(define (string . chars) (list->string chars))
(define (make-string count . fill) (%make-string count (%optional fill #\space)))
(define (string-tabulate make count) (list->string (list-tabulate count make)))
(define (reverse-list->string chars) (list->string (reverse chars)))
(define (string-null? text) (zero? (string-length text)))

(define (%string-part text range)
  (%substring text (%optional range 0) (%second-optional range (string-length text))))

(define (substring text start . end) (%substring text start (%optional end (string-length text))))
(define (string-copy text . range) (%string-part text range))
(define (string-take text count) (%substring text 0 count))
(define string-head string-take)
(define (string-drop text count) (%substring text count (string-length text)))
(define string-tail string-drop)
(define (string-take-right text count) (string-drop text (- (string-length text) count)))
(define (string-drop-right text count) (string-take text (- (string-length text) count)))

(define (string->list text . range)
  (let ((text (if (null? range) text (%string-part text range))))
    (list-tabulate (string-length text) (lambda (i) (string-ref text i)))))

(define (string->vector text . range) (list->vector (string->list (%string-part text range))))
(define (vector->string vector . range) (list->string (%vector-part vector range)))
(define (string-reverse text) (reverse-list->string (string->list text)))

(define (string-copy! target at source . range)
  (let ((source (%string-part source range)))
    (%copy! string-set! target (string-length target) at (string->list source))))

(define (string-fill! text char . range)
  (%for-range (lambda (i) (string-set! text i char)) range (string-length text)))

;;; Joining

(define (string-append . texts) (string-concatenate texts))

;; The first two are joined apart from the rest, so that the analysis keeps a known prefix.
(define (string-concatenate texts)
  (cond ((null? texts) (%make-string 0 #\space))
        ((null? (cdr texts)) (%string-append (car texts) ""))
        ((null? (cddr texts)) (%string-append (car texts) (cadr texts)))
        (else (%string-append (%string-append (car texts) (cadr texts))
                              (%reduce-in-pairs %string-append (cddr texts))))))

;; Combines neighbours, round after round, so that each item takes part in log n combinations.
(define (%reduce-in-pairs combine items)
  (if (null? (cdr items))
      (car items)
      (%reduce-in-pairs combine
                        (let more ((items items))
                          (if (or (null? items) (null? (cdr items)))
                              items
                              (cons (combine (car items) (cadr items)) (more (cddr items))))))))

(define (string-join texts . rest)
  (let ((separator (%optional rest " ")) (grammar (%second-optional rest 'infix)))
    (define (prefixed texts) (%map (lambda (text) (%string-append separator text)) texts))
    (string-concatenate
     (cond ((eq? grammar 'prefix) (prefixed texts))
           ((eq? grammar 'suffix) (%map (lambda (text) (%string-append text separator)) texts))
           ((null? texts) '())
           (else (cons (car texts) (prefixed (cdr texts))))))))

;; Unrolled, since names are made this way and each part may be known.
(define (symbol-append . symbols)
  (define (prepend symbol text) (%string-append (symbol->string symbol) text))
  (string->symbol
   (cond ((null? symbols) "")
         ((null? (cdr symbols)) (symbol->string (car symbols)))
         ((null? (cddr symbols)) (prepend (car symbols) (symbol->string (cadr symbols))))
         (else (%string-append (prepend (car symbols) (symbol->string (cadr symbols)))
                               (string-concatenate (%map symbol->string (cddr symbols))))))))

;; A keyword is a symbol that starts with `#:`.
(define (keyword? x)
  (and (symbol? x)
       (let ((text (symbol->string x)))
         (and (> (string-length text) 1)
              (eq? (string-ref text 0) #\#)
              (eq? (string-ref text 1) #\:)))))

(define (keyword->string keyword) (string-drop (symbol->string keyword) 2))
(define (string->keyword text) (string->symbol (%string-append "#:" text)))
(define (keyword->symbol keyword) (string->symbol (keyword->string keyword)))
(define (symbol->keyword symbol) (string->keyword (symbol->string symbol)))

(define (string-pad text width . fill)
  (let ((missing (- width (string-length text))))
    (if (< missing 0)
        (string-take-right text width)
        (%string-append (%make-string missing (%optional fill #\space)) text))))
(define string-pad-left string-pad)

(define (string-pad-right text width . fill)
  (let ((missing (- width (string-length text))))
    (if (< missing 0)
        (string-take text width)
        (%string-append text (%make-string missing (%optional fill #\space))))))

;;; Mapping

(define (string-map f text . rest)
  (list->string (apply map f (string->list text) (%map string->list rest))))

(define (string-for-each f text . rest)
  (apply for-each f (string->list text) (%map string->list rest)))

(define (string-fold f seed text) (%fold f seed (string->list text)))
(define (string-fold-right f seed text) (%fold-right f seed (string->list text)))
(define (string-any criterion text) (%any (%char-test criterion) (string->list text)))
(define (string-every criterion text) (%every (%char-test criterion) (string->list text)))
(define (string-count text criterion) (string-length (string-filter criterion text)))

(define (string-filter criterion text)
  (list->string (filter (%char-test criterion) (string->list text))))

(define (string-delete criterion text)
  (list->string (remp (%char-test criterion) (string->list text))))

;;; Searching

(define (string-index text criterion . range)
  (let ((found? (%char-test criterion)) (end (%second-optional range (string-length text))))
    (let more ((i (%optional range 0)))
      (and (< i end) (if (found? (string-ref text i)) i (more (+ i 1)))))))

(define (string-index-right text criterion . range)
  (let ((found? (%char-test criterion)) (start (%optional range 0)))
    (let more ((i (- (%second-optional range (string-length text)) 1)))
      (and (>= i start) (if (found? (string-ref text i)) i (more (- i 1)))))))
(define string-rindex string-index-right)

(define (%occurs-at? part text start)
  (let ((end (+ start (string-length part))))
    (and (>= start 0)
         (<= end (string-length text))
         (%string=? part (%substring text start end)))))

(define (string-prefix? part text) (%occurs-at? part text 0))

(define (string-suffix? part text)
  (%occurs-at? part text (- (string-length text) (string-length part))))

(define (string-contains text part . start)
  (let more ((i (%optional start 0)))
    (and (<= i (string-length text)) (if (%occurs-at? part text i) i (more (+ i 1))))))

(define (string-search-forward part text start) (string-contains text part start))

(define (%kept-by-trim criterion)
  (char-set-complement (%char-test (%optional criterion char-whitespace?))))

(define (string-trim text . criterion)
  (string-drop text (or (string-index text (%kept-by-trim criterion)) (string-length text))))

(define (string-trim-right text . criterion)
  (string-take text (+ (or (string-index-right text (%kept-by-trim criterion)) -1) 1)))

(define (string-trim-both text . criterion)
  (apply string-trim (apply string-trim-right text criterion) criterion))

(define (string-split text criterion)
  (let more ((start 0))
    (let ((end (string-index text criterion start)))
      (if end
          (cons (%substring text start end) (more (+ end 1)))
          (list (string-drop text start))))))

(define (string-tokenize text . set)
  (remp string-null?
        (string-split text (if (null? set) char-whitespace? (char-set-complement (car set))))))
