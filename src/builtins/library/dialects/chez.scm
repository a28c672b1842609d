;;; What Chez and R6RS mean by the names that other Schemes have too.

;; With no message in second place it is the call itself that fails, and shows its operands.
(define (%chez:error . parts)
  (%fail (if (and (pair? (%later parts)) (string? (cadr parts))) 'who 'primitive) parts))

(define (%chez:error? x) (and (%component x &error) #t))

(define-syntax %chez:assert
  (syntax-rules ()
    ((_ test) (or test (assertion-violation #f "failed assertion" 'test)))))

(define (%chez:exp x) (if (eq? x 0) 1 (exp x)))
(define (%chez:log x . base) (if (and (eq? x 1) (null? base)) 0 (apply log x base)))
(define (%chez:make-vector count . fill) (%make-vector count (%optional fill 0)))
(define (%chez:make-string count . fill) (%make-string count (%optional fill #\null)))
(define (%chez:make-list count . fill) (make-list count (%optional fill (%unspecified))))

;;; Lists

(define (%chez:remove x items) (delete x items))
(define (%chez:remove! x items) (%filter! (lambda (item) (not (equal? x item))) items))
(define (%chez:remq! x items) (%filter! (lambda (item) (not (eq? x item))) items))
(define %chez:remv! %chez:remq!)
(define (%chez:sort less? items) (list-sort less? items))
(define (%chez:sort! less? items) (%sort! less? items))
(define (%chez:merge less? as bs) (%merge less? as bs))

;;; Copying, from the first operand to the third

(define (%chez:string-copy! source start target at count)
  (string-copy! target at source start (+ start count)))

(define (%chez:bytevector-copy! source start target at count)
  (bytevector-copy! target at source start (+ start count)))

;;; Tables. Chez's old kind compares with `eq?`. Its operand asks for weak keys, which no program
;;; here can tell from strong ones.

(define (%chez:make-hash-table . weak?) (%optional weak? #f) (make-eq-hashtable))

;;; Ports

;; It empties the port.
(define (%chez:get-output-string port)
  (let ((text (get-output-string port)))
    (%record-set! port 'output-port 0 '())
    text))

(define (%chez:get-string-all port)
  (let ((text (get-string-all port))) (if (string-null? text) (eof-object) text)))

(define %chez:pretty-print %guile:pretty-print)

;; Chez's promises are thunks, so it forces any procedure.
(define (%chez:force promise) (if (procedure? promise) (promise) (force promise)))
