;;; What Racket means by the names that other Schemes have too. Those of its tables are with them,
;;; in `collections.scm`.

(define (%racket:make-vector count . fill) (%make-vector count (%optional fill 0)))
(define (%racket:make-string count . fill) (%make-string count (%optional fill #\null)))
(define (%racket:format template . operands) (%format template operands))
(define (%racket:pretty-print x . port) (apply println x port))
(define (%racket:last-pair items) (last-pair (cons (car items) (cdr items))))

(define %racket:exp %chez:exp)
(define %racket:log %chez:log)

;; The guard does not see the initial value.
(define (%racket:make-parameter initial . guard)
  (let ((guard (%optional guard #f)) (is-made #f))
    (if guard
        (let ((parameter (make-parameter initial (lambda (x) (if is-made (guard x) x)))))
          (set! is-made #t)
          parameter)
        (make-parameter initial))))

(define (%racket:random . limits)
  (cond ((null? limits) (random 1.0))
        ((null? (cdr limits)) (random (car limits)))
        (else (+ (car limits) (random (- (%only (cdr limits)) (car limits)))))))

;;; Errors

(define (%racket:error first . rest)
  (%fail 'plain
         (list (cond ((string? first)
                      (%fold (lambda (x text) (%format "~a ~e" (list text x))) first rest))
                     ((null? rest) (%format "error: ~a" (list first)))
                     (else (%format "~a: ~a" (list first (%format (car rest) (cdr rest)))))))))

;; No handler can return to a `raise`, with or without a barrier.
(define (%racket:raise object . barrier?) (%optional barrier? #t) (raise object))

;;; Lists

;; Only the first goes.
(define (%racket:remove x items . same?)
  (let ((same? (%optional same? equal?)))
    (let more ((items items))
      (cond ((null? items) '())
            ((same? x (car items)) (cdr items))
            (else (cons (car items) (more (cdr items))))))))

(define (%racket:remq x items) (%racket:remove x items eq?))
(define %racket:remv %racket:remq)

(define (%racket:sort items less? . options)
  (let* ((options (%keywords options '(#:key #:cache-keys?))) (key (%keyword '#:key options #f)))
    (cond ((not key) (list-sort less? items))
          ((%keyword '#:cache-keys? options #f)
           (%map cdr (list-sort (lambda (a b) (less? (car a) (car b)))
                                (%map (lambda (item) (cons (key item) item)) items))))
          (else (list-sort (lambda (a b) (less? (key a) (key b))) items)))))

(define (%racket:vector-sort vector less? . options)
  (let ((known '(#:key #:cache-keys?)))
    (list->vector (apply %racket:sort
                         (%vector-part vector (%positional options known))
                         less?
                         (%later-keywords options known)))))

(define (%racket:vector-sort! vector less? . options)
  (vector-copy! vector
                (%first-optional (%positional options '(#:key #:cache-keys?)) 0)
                (apply %racket:vector-sort vector less? options)))

;;; Strings

(define (%racket:string-prefix? text part) (%starts? part text))
(define (%racket:string-suffix? text part) (%ends? part text))

(define (%racket:string-join texts . options)
  (let* ((known '(#:before-first #:before-last #:after-last))
         (separator (%optional (%positional options known) " "))
         (options (%later-keywords options known)))
    (if (null? options)
        (string-join texts separator)
        (string-append (%keyword '#:before-first options "")
                       (string-concatenate
                        (add-between texts separator
                                     '#:before-last (%keyword '#:before-last options separator)))
                       (%keyword '#:after-last options "")))))

(define (%racket:string-trim text . options)
  (let* ((known '(#:left? #:right? #:repeat?))
         (separator (%positional options known))
         (options (%later-keywords options known))
         (left? (%keyword '#:left? options #t))
         (right? (%keyword '#:right? options #t)))
    (if (null? separator)
        (%trim text '() left? right?)
        (%trim-text text (%only separator) left? right? (%keyword '#:repeat? options #f)))))

;; Where the two ends overlap, only the left one goes.
(define (%trim-text text part left? right? repeat?)
  (define (count found?)
    (let more ((count 0))
      (if (and (or repeat? (zero? count)) (not (string-null? part)) (found? count))
          (more (+ count (string-length part)))
          count)))
  (let* ((size (string-length text))
         (start (if left? (count (lambda (at) (%occurs-at? part text at))) 0))
         (end (- size
                 (if right?
                     (count (lambda (at) (%occurs-at? part text (- size at (string-length part)))))
                     0))))
    (%substring text start (cond ((<= start end) end) ((zero? end) start) (else size)))))

(define (%split-at-text text part repeat?)
  (let ((size (string-length part)))
    (if (zero? size)
        (append '("") (%map string (string->list text)) '(""))
        (let more ((start 0))
          (let ((end (%search text part start)))
            (if end
                (cons (%substring text start end)
                      (more (let skip ((next (+ end size)))
                              (if (and repeat? (%occurs-at? part text next)) (skip (+ next size)) next))))
                (list (string-drop text start))))))))

(define (%racket:string-split text . options)
  (let* ((known '(#:trim? #:repeat?))
         (separator (%positional options known))
         (options (%later-keywords options known))
         (trim? (%keyword '#:trim? options #t))
         (repeat? (%keyword '#:repeat? options #f)))
    (define (split text part repeat?)
      (let ((rest (if trim? (%trim-text text part #t #t repeat?) text)))
        (if (string-null? rest) '() (%split-at-text rest part repeat?))))
    (if (null? separator)
        (split (string-map (lambda (char) (if (char-whitespace? char) #\space char)) text) " " #t)
        (split text (%only separator) repeat?))))

(define (%racket:string-replace text from to . options)
  (cond ((%keyword '#:all? (%keywords options '(#:all?)) #t)
         (string-join (%split-at-text text from #f) to))
        ((%search text from 0)
         => (lambda (at)
              (string-append (string-take text at) to (string-drop text (+ at (string-length from))))))
        (else text)))

;;; Ports

(define (%racket:write-string text . rest)
  (apply write-string text rest)
  (string-length (%string-part text (%later rest))))

(define (%racket:peek-char . options)
  (%get (%first-only options)
        (lambda (text at move!)
          (let ((at (+ at (%second-optional options 0))))
            (if (< at (string-length text)) (string-ref text at) (eof-object))))))

(define (%racket:read-line . options)
  (let ((port (%first-only options)) (mode (%second-optional options 'linefeed)))
    (define (line-only line end unread!) (if (eof-object? line) line (string-copy line)))
    (define (either? char) (memv char '(#\newline #\return)))
    (case mode
      ((linefeed) (%get-line port #\newline line-only))
      ((return) (%get-line port #\return line-only))
      ((any-one) (%get-line port either? line-only))
      ((any) (%get-line port
                        either?
                        (lambda (line end unread!)
                          (if (and (eqv? end #\return) (eqv? (apply peek-char port) #\newline))
                              (apply read-char port))
                          line)))
      (else (%unknown "this mode of `read-line` is not supported")))))
