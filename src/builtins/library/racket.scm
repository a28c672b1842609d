;;; The procedures and forms that only Racket has, apart from its loops and collections.

(define (false? x) (not x))
(define (natural? x) (and (exact-integer? x) (>= x 0)))
(define (bytes? x) (bytevector? x))
(define bytes->list bytevector->u8-list)
(define bytes bytevector)
(define (path-string? x) (non-empty-string? x))
(define eof (eof-object))
(define (exact-round x) (exact (round x)))
(define (exact-floor x) (exact (floor x)))
(define (exact-ceiling x) (exact (ceiling x)))
(define (quotient/remainder n d) (truncate/ n d))

;;; Lists and vectors

(define (append* . parts) (apply append (apply cons* parts)))
(define (takef items keep?) (take-while keep? items))
(define (dropf items drop?) (drop-while drop? items))
(define (splitf-at items keep?) (span keep? items))
(define (index-where items found?) (%index found? items))
(define (list-set items index x) (list-update items index (lambda (old) x)))
(define (remq* unwanted items) (remove* unwanted items eq?))
(define (argmin f items) (%best < f items))
(define (argmax f items) (%best > f items))

(define (%best better? f items)
  (let ((scored (%map (lambda (item) (cons (f item) item)) items)))
    (cdr (%fold (lambda (a b) (if (better? (car a) (car b)) a b)) (car scored) (cdr scored)))))

(define (list-update items index f)
  (append (list-head items index) (cons (f (list-ref items index)) (list-tail items (+ index 1)))))

(define (remove* unwanted items . same?)
  (let ((same? (%optional same? equal?)))
    (remp (lambda (item) (%any (lambda (x) (same? x item)) unwanted)) items)))

(define (remove-duplicates items . options)
  (if (null? options)
      (delete-duplicates items)
      (let ((same? (%optional (%positional options '(#:key)) equal?))
            (key (or (%keyword '#:key (%later-keywords options '(#:key)) #f) identity)))
        (delete-duplicates items (lambda (earlier item) (same? (key item) (key earlier)))))))

(define (check-duplicates items . options)
  (let* ((known '(#:key #:default))
         (same? (%optional (%positional options known) equal?))
         (options (%later-keywords options known))
         (key (%keyword '#:key options identity))
         (default (%keyword '#:default options #f)))
    (let more ((items items) (seen '()))
      (cond ((null? items) (if (procedure? default) (default) default))
            ((member (key (car items)) seen same?) (car items))
            (else (more (cdr items) (cons (key (car items)) seen)))))))

(define (group-by key items . same?)
  (let ((same? (%optional same? equal?)))
    (let more ((rest (%map (lambda (item) (cons (key item) item)) items)))
      (if (null? rest)
          '()
          (receive (alike others) (partition (lambda (entry) (same? (car entry) (caar rest))) (cdr rest))
            (cons (%map cdr (cons (car rest) alike)) (more others)))))))

(define (cartesian-product . lists)
  (%fold-right (lambda (items rows)
                 (append-map (lambda (item) (%map (lambda (row) (cons item row)) rows)) items))
               '(())
               lists))

(define (add-between items separator . options)
  (let* ((options (%keywords options '(#:before-first #:before-last #:after-last #:splice?)))
         (wrap (if (%keyword '#:splice? options #f) identity list))
         (last-separator (%keyword '#:before-last options separator)))
    (append (%keyword '#:before-first options '())
            (let more ((items items))
              (cond ((or (null? items) (null? (cdr items))) items)
                    (else (cons (car items)
                                (%append (wrap (if (null? (cddr items)) last-separator separator))
                                         (more (cdr items)))))))
            (%keyword '#:after-last options '()))))

(define (vector-take vector count) (vector-copy vector 0 count))
(define (vector-drop vector count) (vector-copy vector count))

;;; Mutable pairs

(define (mcons a b) (%record 'mpair= a b))
(define (mpair? x) (%record? x 'mpair=))
(define (mcar pair) (%record-ref pair 'mpair= 0))
(define (mcdr pair) (%record-ref pair 'mpair= 1))
(define (set-mcar! pair x) (%record-set! pair 'mpair= 0 x))
(define (set-mcdr! pair x) (%record-set! pair 'mpair= 1 x))
(define (mlist . items) (list->mlist items))
(define (list->mlist items) (%fold-right mcons '() items))
(define (mlist->list items) (if (null? items) '() (cons (mcar items) (mlist->list (mcdr items)))))
(define in-mlist mlist->list)

(define (mappend items . rest)
  (if (null? rest) items (%fold-right mcons (apply mappend rest) (mlist->list items))))

(define (mappend! items . rest)
  (cond ((null? rest) items)
        ((null? items) (apply mappend! rest))
        (else (let more ((pair items))
                (if (null? (mcdr pair)) (set-mcdr! pair (apply mappend! rest)) (more (mcdr pair))))
              items)))

;;; Procedures

;; The first operands are enough only if the procedure could take no more.
(define (curry f . early)
  (cond ((null? early) (lambda early (%curry f early)))
        (else (%curry f early))))

(define (%curry f early)
  (if (eq? (%arity f) (length early))
      (%apply f early)
      (lambda late
        (let ((all (%append early late)))
          (if (%enough? f all) (%apply f all) (%await f all))))))

(define (%await f early)
  (lambda late
    (let ((all (%append early late))) (if (%enough? f all) (%apply f all) (%await f all)))))

(define (%enough? f operands)
  (let ((arity (%arity f))) (>= (length operands) (if (< arity 0) (- -1 arity) arity))))

(define (curryr f . late)
  (define (await late)
    (lambda early
      (let ((all (%append early late))) (if (%enough? f all) (%apply f all) (await all)))))
  (define (start late) (if (eq? (%arity f) (length late)) (%apply f late) (await late)))
  (if (null? late) (lambda late (start late)) (start late)))

(define-syntax local (syntax-rules () ((_ (form ...) . body) (let () form ... (let () . body)))))

(define-syntax letrec-values
  (syntax-rules ()
    ((_ ((names value) ...) . body) (let () (define-values names value) ... (let () . body)))))

(define-syntax thunk (syntax-rules () ((_ . body) (lambda () . body))))

;; The contract is not checked.
(define-syntax define/contract
  (syntax-rules () ((_ header contract . body) (define header . body))))

;; Contracts, in their common use as predicates.
(define (%contract test) (if (procedure? test) test (lambda (x) (equal? x test))))
(define (not/c test) (lambda (x) (not ((%contract test) x))))
(define (and/c . tests) (lambda (x) (%every (lambda (test) ((%contract test) x)) tests)))
(define (or/c . tests) (lambda (x) (%any (lambda (test) ((%contract test) x)) tests)))
(define (listof test) (lambda (x) (and (list? x) (%every (%contract test) x))))

;;; Matching several values

(define-syntax match*
  (syntax-rules ()
    ((_ (value ...) ((pattern ...) . body) ...)
     (%match-values (value ...) () ((pattern ...) . body) ...))))

(define-syntax define/match
  (syntax-rules ()
    ((_ (name parameter ...) . clauses) (define (name parameter ...) (match* (parameter ...) . clauses)))))

(define-syntax %match-values
  (syntax-rules ()
    ((_ () (name ...) ((pattern ...) . body) ...)
     (match (list name ...) (`(,pattern ...) . body) ...))
    ((_ (value . values) (name ...) . clauses)
     (let ((new value)) (%match-values values (name ... new) . clauses)))))

;;; Text

(define (string-append* . parts) (string-concatenate (apply cons* parts)))
(define (string-contains? text part) (and (%search text part 0) #t))
(define (non-empty-string? x) (and (string? x) (not (string-null? x))))
(define (build-string count make) (string-tabulate make count))
(define (print x . port) (%put (%show x 3) port))
(define (println x . port) (%put (%string-append (%show x 3) "\n") port))
(define (eprintf template . operands) (apply fprintf (current-error-port) template operands))
(define (~a . operands) (%racket-text 0 "" "" operands))
(define (~s . operands) (%racket-text 1 " " "..." operands))
(define (~v . operands) (%racket-text 3 " " "..." operands))

(define (port->string . port) (get-string-all (%optional port (current-input-port))))
(define (port->lines . port) (apply port->list (lambda (port) (%racket:read-line port 'any)) port))

(define (port->list . options)
  (let ((item ((%first-optional options read) (%second-optional options (current-input-port)))))
    (if (eof-object? item) '() (cons item (apply port->list options)))))

(define %text-keywords
  '(#:separator #:width #:max-width #:min-width #:limit-marker #:limit-prefix? #:align #:pad-string
    #:left-pad-string #:right-pad-string))

(define (%racket-text mode separator marker operands)
  (define (shown items) (%map (lambda (x) (%show x mode)) items))
  (cond ((%any (lambda (operand) (memq operand %text-keywords)) operands)
         (let ((options (%later-keywords operands %text-keywords)))
           (%fit (string-join (shown (%positional operands %text-keywords))
                              (%keyword '#:separator options separator))
                 (%keyword '#:limit-marker options marker)
                 options)))
        ((eq? mode 0) (string-concatenate (shown operands)))
        (else (string-join (shown operands) separator))))

;; Cuts or pads a text to the widths among the options.
(define (%fit text marker options)
  (define (option key default) (%keyword key options default))
  (define (padding key count take)
    (let ((piece (option key (option '#:pad-string " "))))
      (take (string-concatenate (make-list count piece)) count)))
  (let* ((width (option '#:width #f))
         (most (option '#:max-width width))
         (missing (max 0 (- (option '#:min-width (or width 0)) (string-length text))))
         (left (case (option '#:align 'left) ((left) 0) ((right) missing) (else (quotient missing 2)))))
    (cond ((not (and most (> (string-length text) most)))
           (string-append (padding '#:left-pad-string left string-take)
                          text
                          (padding '#:right-pad-string (- missing left) string-take-right)))
          ((option '#:limit-prefix? #f)
           (%string-append marker (string-take-right text (- most (string-length marker)))))
          (else (%string-append (string-take text (- most (string-length marker))) marker)))))

;;; Exceptions

(define exn? error-object?)
(define exn:fail? error-object?)
(define exn:fail:contract? assertion-violation?)
(define exn-message error-object-message)
(define (raise-user-error . parts) (apply %racket:error parts))

(define (raise-argument-error who expected given)
  (%signal (%format "~a: contract violation\n  expected: ~a\n  given: ~e" (list who expected given))))

(define-syntax with-handlers
  (syntax-rules ()
    ((_ ((test handler) ...) . body)
     (let ((handlers (list (cons test handler) ...)))
       (guard (object ((assp (lambda (wanted?) (wanted? object)) handlers)
                       => (lambda (entry) ((cdr entry) object))))
         . body)))))

;;; Modules

(define-syntax provide/contract (syntax-rules () ((_ clause ...) (provide (contract-out clause ...)))))
