;;; Strings and symbols: R7RS and SRFI 13. A `range` is an optional start and an optional end.

(define (string . chars) (list->string chars))
(define (make-string count . fill) (%make-string count (%optional fill #\space)))
(define (string-tabulate make count) (list->string (list-tabulate count make)))
(define (reverse-list->string chars) (list->string (reverse chars)))
(define (string-null? text) (zero? (string-length text)))

(define (%string-part text range)
  (%substring text (%first-optional range 0) (%second-optional range (string-length text))))

;; Calls `f` on parts of two strings. `ranges` is a range of the first, then one of the second.
(define (%on-parts f a b ranges)
  (if (null? ranges)
      (f a b)
      (f (%substring a (car ranges) (%first-optional (cdr ranges) (string-length a)))
         (%string-part b (%later (cdr ranges))))))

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
(define (string-reverse text . range)
  (%replace-part (lambda (part) (reverse-list->string (string->list part))) text range))

;; The text, with what `f` makes of a range in its place.
(define (%replace-part f text range)
  (if (null? range)
      (f text)
      (string-append (string-take text (car range))
                     (f (%string-part text range))
                     (string-drop text (%second-optional range (string-length text))))))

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
  (let ((separator (%first-optional rest " ")) (grammar (%second-optional rest 'infix)))
    (define (prefixed texts) (%map (lambda (text) (%string-append separator text)) texts))
    (string-concatenate
     (cond ((eq? grammar 'prefix) (prefixed texts))
           ((eq? grammar 'suffix) (%map (lambda (text) (%string-append text separator)) texts))
           ((not (memq grammar '(infix strict-infix))) (error "unknown grammar:" grammar))
           ((null? texts) (if (eq? grammar 'infix) '() (error "expected a string to join")))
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

(define (string-pad text width . options)
  (let* ((text (%string-part text (%later options))) (missing (- width (string-length text))))
    (if (< missing 0)
        (string-take-right text width)
        (%string-append (%make-string missing (%first-optional options #\space)) text))))
(define string-pad-left string-pad)

(define (string-pad-right text width . options)
  (let* ((text (%string-part text (%later options))) (missing (- width (string-length text))))
    (if (< missing 0)
        (string-take text width)
        (%string-append text (%make-string missing (%first-optional options #\space))))))

;;; Mapping

(define (string-map f text . rest)
  (list->string (apply map f (string->list text) (%map string->list rest))))

(define (string-for-each f text . rest)
  (apply for-each f (string->list text) (%map string->list rest)))

(define (%chars text range) (string->list (if (null? range) text (%string-part text range))))
(define (string-fold f seed text . range) (%fold f seed (%chars text range)))
(define (string-fold-right f seed text . range) (%fold-right f seed (%chars text range)))
(define (string-any criterion text . range) (%any (%char-test criterion) (%chars text range)))
(define (string-every criterion text . range) (%every (%char-test criterion) (%chars text range)))

(define (string-count text criterion . range)
  (length (filter (%char-test criterion) (%chars text range))))

(define (string-filter criterion text . range)
  (list->string (filter (%char-test criterion) (%chars text range))))

(define (string-delete criterion text . range)
  (list->string (remp (%char-test criterion) (%chars text range))))

;;; Searching

(define (string-index text criterion . range)
  (let ((found? (%char-test criterion))
        (start (%first-optional range 0))
        (end (%second-optional range (string-length text))))
    (%check-range start end (string-length text))
    (let more ((i start)) (and (< i end) (if (found? (string-ref text i)) i (more (+ i 1)))))))

(define (string-index-right text criterion . range)
  (let ((found? (%char-test criterion))
        (start (%first-optional range 0))
        (end (%second-optional range (string-length text))))
    (%check-range start end (string-length text))
    (let more ((i (- end 1))) (and (>= i start) (if (found? (string-ref text i)) i (more (- i 1)))))))
(define string-rindex string-index-right)

(define (%occurs-at? part text start)
  (let ((end (+ start (string-length part))))
    (and (>= start 0)
         (<= end (string-length text))
         (%string=? part (%substring text start end)))))

(define (%starts? part text) (%occurs-at? part text 0))
(define (%ends? part text) (%occurs-at? part text (- (string-length text) (string-length part))))
(define (string-prefix? part text . ranges) (%on-parts %starts? part text ranges))
(define (string-suffix? part text . ranges) (%on-parts %ends? part text ranges))

(define (%search text part start)
  (let more ((i start))
    (and (<= i (string-length text)) (if (%occurs-at? part text i) i (more (+ i 1))))))

(define (string-contains text part . ranges)
  (let ((found (%on-parts (lambda (text part) (%search text part 0)) text part ranges)))
    (and found (+ (%first-optional ranges 0) found))))

(define (string-search-forward part text start) (%search text part start))

;; The options are what to trim, and a range.
(define (%trim text options left? right?)
  (let* ((text (%string-part text (%later options)))
         (kept? (char-set-complement (%char-test (%first-optional options char-whitespace?))))
         (start (if left? (string-index text kept?) 0))
         (last (if right? (string-index-right text kept?) (- (string-length text) 1))))
    (if (and start last) (%substring text start (+ last 1)) (%make-string 0 #\space))))

(define (string-trim text . options) (%trim text options #t #f))
(define (string-trim-right text . options) (%trim text options #f #t))
(define (string-trim-both text . options) (%trim text options #t #t))

(define (string-split text criterion)
  (let more ((start 0))
    (let ((end (string-index text criterion start)))
      (if end
          (cons (%substring text start end) (more (+ end 1)))
          (list (string-drop text start))))))

(define (string-tokenize text . options)
  (remp string-null?
        (string-split (%string-part text (%later options))
                      (if (null? options) char-whitespace? (char-set-complement (car options))))))
