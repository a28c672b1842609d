;; Writes values in one notation, whatever the Scheme. `bytes-of` is defined before this.

(define (begin-case index) (newline) (display ";case ") (display index) (newline))

(define (answer thunk)
  (let ((text (call-with-values thunk (lambda results (show-items results)))))
    (newline) (display ";is ") (display text) (newline)))

(define (show-value x)
  (cond ((or (pair? x) (null? x)) (string-append "(" (show-items x) ")"))
        ((vector? x) (string-append "#" (show-value (vector->list x))))
        ((boolean? x) (if x "#t" "#f"))
        ((number? x) (number->string x))
        ((symbol? x) (show-text (symbol->string x)))
        ((string? x) (string-append "\"" (show-text x) "\""))
        ((char? x) (if (char=? x #\space) "#\\space" (string-append "#\\" (show-text (string x)))))
        ((bytes-of x) (string-append "#u8" (show-value (bytes-of x))))
        ((eof-object? x) "#<eof>")
        ((eq? x (when #f #f)) "#<void>")
        (else "#<object>")))

(define (show-items x)
  (cond ((null? x) "")
        ((not (pair? x)) (string-append ". " (show-value x)))
        ((null? (cdr x)) (show-value (car x)))
        (else (string-append (show-value (car x)) " " (show-items (cdr x))))))

(define (show-text text)
  (define (show-char char)
    (let ((code (char->integer char)))
      (cond ((memv char '(#\" #\\)) (string #\\ char))
            ((<= 32 code 126) (string char))
            (else (string-append "\\x" (string-downcase (number->string code 16)) ";")))))
  (apply string-append (map show-char (string->list text))))
