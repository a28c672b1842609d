;;; The procedures that only Chez and R6RS have, apart from their tables and records.

(define (nonnegative? n) (not (negative? n)))
(define (nonpositive? n) (not (positive? n)))
(define (div-and-mod n d) (values (div n d) (mod n d)))
(define (fxneg n) (- n))
(define fxlength integer-length)
(define fxlogxor bitwise-xor)
(define fxlognot bitwise-not)
(define fxarithmetic-shift arithmetic-shift)
(define (fxsrl n count) (arithmetic-shift (%bitwise-and n (- (expt 2 (fixnum-width)) 1)) (- count)))
(define (bitwise-bit-set? n index) (logbit? index n))
(define fxbit-set? bitwise-bit-set?)
(define bitwise-length integer-length)
(define (bitwise-if mask a b) (%bitwise-ior (%bitwise-and mask a) (%bitwise-and (bitwise-not mask) b)))
(define (bitwise-copy-bit n index bit) (bitwise-if (expt 2 index) (arithmetic-shift bit index) n))
(define (bitwise-bit-field n start end) (arithmetic-shift (%bitwise-and n (- (expt 2 end) 1)) (- start)))
(define fxbit-field bitwise-bit-field)
(define greatest-fixnum most-positive-fixnum)
(define least-fixnum most-negative-fixnum)

(define (bitwise-bit-count n)
  (cond ((negative? n) (bitwise-not (bitwise-bit-count (bitwise-not n))))
        ((zero? n) 0)
        (else (+ (%bitwise-and n 1) (bitwise-bit-count (arithmetic-shift n -1))))))
(define fxbit-count bitwise-bit-count)

(define (bitwise-first-bit-set n) (if (zero? n) -1 (integer-length (- (%bitwise-and n (- n)) 1))))
(define fxfirst-bit-set bitwise-first-bit-set)

(define (fxreverse-bit-field n start end)
  (let more ((index start) (result (%bitwise-and n (bitwise-not (- (expt 2 end) (expt 2 start))))))
    (cond ((>= index end) result)
          ((logbit? index n) (more (+ index 1) (%bitwise-ior result (expt 2 (- (+ start end) index 1)))))
          (else (more (+ index 1) result)))))

(define (enumerate items) (iota (length items)))
(define (subst new old tree) (%substitute equal? new old tree))
(define (substq new old tree) (%substitute eq? new old tree))

(define (%substitute same? new old tree)
  (cond ((same? tree old) new)
        ((pair? tree) (cons (%substitute same? new old (car tree)) (%substitute same? new old (cdr tree))))
        (else tree)))

(define (display-string text . port) (%put (string-copy text) port))
(define (put-datum port x) (write x port))
(define (get-string-n port count) (read-string count port))
(define open-string-input-port open-input-string)

(define (open-string-output-port)
  (let ((port (open-output-string))) (values port (lambda () (%chez:get-output-string port)))))

(define (warningf who template . operands)
  (fprintf (current-error-port) "Warning in ~a: ~a~%" who (%format template operands)))

(define (warning who message . irritants) (warningf who "~a~{ ~s~}" message irritants))

;; A gensym is interned here, so it is known by its name: one that was read as `#{name unique}` has
;; both parts in it, and one that was made ends in its number.
(define (gensym? x)
  (and (symbol? x)
       (let ((name (symbol->string x)))
         (or (and (%search name %unique-mark 0) #t)
             (let digits ((start (string-length name)))
               (if (and (> start 0) (char<=? #\0 (string-ref name (- start 1)) #\9))
                   (digits (- start 1))
                   (>= (- (string-length name) start) 4)))))))
(define %unique-mark "~")
(define (gensym->unique-string symbol) (symbol->string symbol))

;; Settings of Chez's compiler and printer, which programs read and set.
(define optimize-level (make-parameter 2))
(define print-gensym (make-parameter #t))

;; Its old hash tables
(define (get-hash-table table key default) (hash-table-ref/default table key default))
(define put-hash-table! hash-table-set!)
(define remove-hash-table! hash-table-delete!)
(define (hash-table-map table f) (hash-map->list f table))
(define hash-table-for-each hash-table-walk)

(define (scheme-version-number) (values 9 5 8))

;; A trace is not printed.
(define-syntax trace-lambda (syntax-rules () ((_ name . rest) (lambda . rest))))
(define-syntax trace-let (syntax-rules () ((_ . rest) (let . rest))))
(define-syntax trace-define-syntax (syntax-rules () ((_ . rest) (define-syntax . rest))))
