;;; Bytevectors. A `range` is an optional start and an optional end.

(define (make-bytevector count . fill) (%make-bytevector count (%optional fill 0)))
(define (bytevector . bytes) (u8-list->bytevector bytes))

(define (u8-list->bytevector bytes)
  (let ((result (%make-bytevector (length bytes) 0)))
    (%copy! bytevector-u8-set! result (length bytes) 0 bytes)
    result))

(define (%bytes-part bytes range)
  (%map-range (lambda (i) (bytevector-u8-ref bytes i)) range (bytevector-length bytes)))

(define (bytevector->u8-list bytes) (%bytes-part bytes '()))
(define (bytevector-copy bytes . range) (u8-list->bytevector (%bytes-part bytes range)))
(define (bytevector-append . parts) (u8-list->bytevector (append-map bytevector->u8-list parts)))

(define (bytevector-copy! target at source . range)
  (%copy! bytevector-u8-set! target (bytevector-length target) at (%bytes-part source range)))

(define (bytevector-fill! bytes fill . range)
  (%for-range (lambda (i) (bytevector-u8-set! bytes i fill)) range (bytevector-length bytes)))

(define (utf8->string bytes . range)
  (%utf8->string (if (null? range) bytes (u8-list->bytevector (%bytes-part bytes range)))))

(define (string->utf8 text . range) (%string->utf8 (%string-part text range)))

;;; SRFI 4's names for them

(define u8vector bytevector)
(define u8vector? bytevector?)
(define u8vector-length bytevector-length)
(define u8vector-ref bytevector-u8-ref)
(define u8vector-set! bytevector-u8-set!)
(define u8vector->list bytevector->u8-list)
(define (list->u8vector bytes) (apply bytevector bytes))
