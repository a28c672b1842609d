;;; Console, string and bytevector ports.

;; An output port holds what was written, last first, or for the console whether it is the error
;; port; whether it is open; and whether it is binary.
;; An input port holds its string or bytevector, or #f for a console that
;; has not been read yet; whether it is open; and its position.
(define (open-output-string) (%record 'output-port '() #t #f))
(define (open-output-bytevector) (%record 'output-port '() #t #t))
(define (open-input-string text) (%record 'input-port (string-copy text) #t 0))
(define (open-input-bytevector bytes) (%record 'input-port (bytevector-copy bytes) #t 0))

(define current-output-port (make-parameter (%record 'output-port #f #t #f)))
(define current-error-port (make-parameter (%record 'output-port #t #t #f)))
(define current-input-port (make-parameter (%record 'input-port #f #t 0)))

(define (input-port? x) (%record? x 'input-port))
(define (output-port? x) (%record? x 'output-port))
(define (port? x) (or (input-port? x) (output-port? x)))
(define (textual-port? x) (and (port? x) (not (binary-port? x))))

(define (binary-port? x)
  (cond ((input-port? x) (bytevector? (%record-ref x 'input-port 0)))
        ((output-port? x) (%record-ref x 'output-port 2))
        (else #f)))

(define (input-port-open? port) (%record-ref port 'input-port 1))
(define (output-port-open? port) (%record-ref port 'output-port 1))
(define (close-input-port port) (%record-set! port 'input-port 1 #f))
(define (close-output-port port) (%record-set! port 'output-port 1 #f))
(define (close-port port) (if (input-port? port) (close-input-port port) (close-output-port port)))

(define (call-with-port port f)
  (let ((result (f port)))
    (close-port port)
    result))

;;; Output

(define (%put piece optional-port)
  (let* ((port (if (null? optional-port) (current-output-port) (%only optional-port)))
         (pieces (%record-ref port 'output-port 0)))
    (cond ((not (%record-ref port 'output-port 1)) (error "the port is closed"))
          ((not (eq? (%record-ref port 'output-port 2) (bytevector? piece)))
           (error "text goes to a textual port, and bytes to a binary one"))
          ((boolean? pieces) (%console-write piece pieces))
          (else (%record-set! port 'output-port 0 (cons piece pieces))))))

(define (display x . port) (%put (%show x 0) port))
(define (write x . port) (%put (%show x 1) port))
(define write-simple write)
(define (write-shared x . port) (%put (%show x 2) port))
(define (newline . port) (%put "\n" port))
(define (write-char char . port) (%put (%make-string 1 char) port))
(define (displayln x . port) (%put (%string-append (%show x 0) "\n") port))
(define (writeln x . port) (%put (%string-append (%show x 1) "\n") port))
(define pretty-print writeln)
(define pp writeln)
(define (put-string port text . span) (%put (%string-part text (%span->range span)) (list port)))
(define (put-char port char) (write-char char port))

(define (write-string text . rest)
  (%put (%string-part text (%later rest)) (%first-only rest)))

(define (write-substring text start end . port) (%put (%substring text start end) port))

(define (%first-only rest) (if (null? rest) '() (list (car rest))))

;; R6RS gives a start and a count, where R7RS gives a start and an end.
(define (%span->range span)
  (if (null? (%later span)) span (list (car span) (+ (car span) (%only (cdr span))))))

(define (write-u8 byte . port) (%put (%make-bytevector 1 byte) port))

(define (write-bytevector bytes . rest)
  (%put (apply bytevector-copy bytes (%later rest)) (%first-only rest)))

;; Nothing is buffered here.
(define (flush-output-port . port)
  (if (not (output-port-open? (%optional port (current-output-port))))
      (error "the port is closed")))
(define flush-output flush-output-port)
(define force-output flush-output-port)

(define (get-output-string port) (string-concatenate (reverse (%record-ref port 'output-port 0))))

(define (get-output-bytevector port)
  (apply bytevector-append (reverse (%record-ref port 'output-port 0))))

(define (call-with-output-string f)
  (let ((port (open-output-string)))
    (f port)
    (get-output-string port)))
(define call-with-string-output-port call-with-output-string)

(define (with-output-to-string thunk)
  (call-with-output-string (lambda (port) (parameterize ((current-output-port port)) (thunk)))))

(define (object->string x . printer)
  (if (null? printer) (%show x 1) (call-with-output-string (lambda (port) ((%only printer) x port)))))

;; SRFI 28's starts with the template. Guile's starts with #f for a string, #t or a port.
(define (format first . rest)
  (cond ((string? first) (%format first rest))
        ((not first) (%format (car rest) (cdr rest)))
        (else (%put (%format (car rest) (cdr rest)) (if (eq? first #t) '() (cons first '()))))))
(define simple-format format)

(define (printf template . operands) (%put (%format template operands) '()))
(define (fprintf port template . operands) (%put (%format template operands) (cons port '())))

;;; Input

(define (call-with-input-string text f) (f (open-input-string text)))

(define (with-input-from-string text thunk)
  (parameterize ((current-input-port (open-input-string text))) (thunk)))

;; Calls `take` with the port's contents, its position, and a procedure that moves it on.
(define (%get optional-port take)
  (let ((port (if (null? optional-port) (current-input-port) (%only optional-port))))
    (if (not (input-port-open? port)) (error "the port is closed"))
    (if (not (%record-ref port 'input-port 0)) (%record-set! port 'input-port 0 (%console-read)))
    (take (%record-ref port 'input-port 0)
          (%record-ref port 'input-port 2)
          (lambda (position) (%record-set! port 'input-port 2 position)))))

(define (%get-one port size ref step)
  (%get port
        (lambda (contents at move!)
          (cond ((< at (size contents)) (move! (+ at step)) (ref contents at))
                (else (eof-object))))))

(define (%get-some port size part count)
  (%get port
        (lambda (contents at move!)
          (let ((end (min (+ at count) (size contents))))
            (cond ((and (= at end) (> count 0)) (eof-object))
                  (else (move! end) (part contents at end)))))))

(define (read-char . port) (%get-one port string-length string-ref 1))
(define get-char read-char)
(define (peek-char . port) (%get-one port string-length string-ref 0))
(define lookahead-char peek-char)
(define (read-u8 . port) (%get-one port bytevector-length bytevector-u8-ref 1))
(define (peek-u8 . port) (%get-one port bytevector-length bytevector-u8-ref 0))
(define (read-string count . port) (%get-some port string-length %substring count))
(define (read-bytevector count . port) (%get-some port bytevector-length bytevector-copy count))

;; A port's contents are all in memory.
(define (char-ready? . port)
  (or (input-port-open? (%optional port (current-input-port))) (error "the port is closed")))
(define u8-ready? char-ready?)

(define (read-bytevector! target . rest)
  (let* ((range (%later rest))
         (start (%first-optional range 0))
         (count (- (%second-optional range (bytevector-length target)) start))
         (bytes (%get-some (%first-only rest) bytevector-length bytevector-copy count)))
    (cond ((eof-object? bytes) bytes)
          (else (bytevector-copy! target start bytes) (bytevector-length bytes)))))

;; Gives `finish` the next line, the character that ends it, and a thunk that puts that back. Past
;; the text, either is the end of file.
(define (%get-line port ends? finish)
  (%get port
        (lambda (text at move!)
          (let ((end (string-index text ends? at)) (size (string-length text)))
            (move! (if end (+ end 1) size))
            (finish (if (< at size) (%substring text at (or end size)) (eof-object))
                    (if end (string-ref text end) (eof-object))
                    (lambda () (move! (or end size))))))))

(define (get-line port) (%get-line (list port) #\newline (lambda (line end unread!) line)))

;; Guile's second operand says what to do with the line's end.
(define (read-line . options)
  (if (null? (%later options))
      (%get-line options
                 #\newline
                 (lambda (line end unread!)
                   (if (and (char? end) (%ends? "\r" line)) (string-drop-right line 1) line)))
      (apply %guile:read-line options)))

(define (get-string-all port)
  (%get (list port) (lambda (text at move!) (move! (string-length text)) (string-drop text at))))

(define (read . port)
  (%get port
        (lambda (text at move!)
          (let ((next (%read-datum text at)))
            (cond ((pair? next) (move! (cdr next)) (car next))
                  (else (move! (string-length text)) (eof-object)))))))
(define get-datum read)

;; Gambit's takes the port first, and then the procedure that reads one item.
(define (read-all . options)
  (port->list (%second-optional options read) (%first-optional options (current-input-port))))

;; A failure is marked for `read-error?`, but only a program with a handler can ask.
(define (%read-datum text at)
  (let ((outer %handler))
    (if outer
        (set! %handler
              (lambda (failure continuable?)
                (set! %handler outer)
                (error 'read (error-object-message failure)))))
    (let ((next (%read text at)))
      (set! %handler outer)
      next)))
