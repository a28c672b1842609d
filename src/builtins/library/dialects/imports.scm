;;; The names that an import of a standard library gives another meaning than some dialect has.
;;; `%srfi-1:remove` is `remove` as `(srfi 1)` exports it.

(define %srfi-1:remove remp)
(define %srfi-1:remove! %guile:remove!)

(define (%srfi-1:list-index found? items . rest)
  (if (null? rest)
      (%index found? items)
      (%index (lambda (row) (%apply found? row)) (%rows (cons items rest)))))

(define %srfi-13:string-prefix? string-prefix?)
(define %srfi-13:string-suffix? string-suffix?)
(define %srfi-13:string-join string-join)
(define %srfi-13:string-trim string-trim)
(define %srfi-13:string-copy! string-copy!)
(define %srfi-13:string-map %guile:string-map)
(define %srfi-13:string-for-each %guile:string-for-each)

;; SRFI 43 hands the procedure the index before its other operands.
(define (%srfi-43:vector-map f . vectors) (apply vector-map f (%with-indices vectors)))
(define (%srfi-43:vector-for-each f . vectors) (apply vector-for-each f (%with-indices vectors)))
(define (%srfi-43:vector-count keep? . vectors) (apply vector-count keep? (%with-indices vectors)))

(define (%srfi-43:vector-fold f seed . vectors)
  (apply vector-fold
         (lambda (seed index . items) (apply f index seed items))
         seed
         (%with-indices vectors)))

(define (%with-indices vectors)
  (cons (build-vector (vector-length (car vectors)) identity) vectors))

(define %srfi-69:hash equal-hash)

(define (%srfi-69:make-hash-table . options)
  (let ((same? (%first-optional options equal?)) (hash (%second-optional options #f)))
    (%make-table same? (if (procedure? hash) hash (%hash-for same?)))))

(define %srfi-95:sort %guile:sort)
(define %srfi-95:sort! %guile:sort!)
(define %srfi-95:merge %guile:merge)

(define %rnrs-base:error %chez:error)
(define %rnrs-base:string-for-each string-for-each)
(define %rnrs-lists:remove %chez:remove)
(define %rnrs-bytevectors:bytevector-copy! %chez:bytevector-copy!)

(define %scheme-base:error %r7rs:error)
(define %scheme-base:string-map string-map)
(define %scheme-base:string-for-each string-for-each)
(define %scheme-base:string-copy! string-copy!)
(define %scheme-base:bytevector-copy! bytevector-copy!)
(define %scheme-base:read-string read-string)
