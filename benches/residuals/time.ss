;;; `chezscheme --script time.ss FILE ENTRY ARGUMENT...` compiles a program as one unit, and prints
;;; the processor seconds of one call and then its result.

;; What the interpreters use of Guile. `match` expands to plain tests, as Guile's does.
(define guile
  '((define-syntax use-modules (syntax-rules () ((_ module ...) (begin))))
    (define (acons key value rest) (cons (cons key value) rest))
    (define (throw key . details) (error key "thrown" details))
    (define (make-hash-table) (make-hashtable equal-hash equal?))
    (define (hash-ref table key default) (hashtable-ref table key default))
    (define (hash-set! table key value) (hashtable-set! table key value))

    (define-syntax define-srfi-9-record
      (syntax-rules ()
        ((_ type (make _ ...) is? (field get set ...) ...)
         (define-srfi-9-record type make is? () (field get set ...) ...))
        ((_ type make is? (done ...))
         (define-record-type (type make is?) (sealed #t) (fields done ...)))
        ((_ type make is? (done ...) (field get) more ...)
         (define-srfi-9-record type make is? (done ... (immutable field get)) more ...))
        ((_ type make is? (done ...) (field get set) more ...)
         (define-srfi-9-record type make is? (done ... (mutable field get set)) more ...))))

    (define-syntax match
      (syntax-rules ()
        ((_ subject) (error 'match "no matching pattern"))
        ((_ subject (pattern body ...) clause ...)
         (let* ((value subject) (next (lambda () (match value clause ...))))
           (if-matches value pattern (let () body ...) (next))))))

    (define-syntax (if-matches form)
      (syntax-case form (quote quasiquote unquote ? or)
        ((_ value 'datum yes no) #'(if (eq? value 'datum) yes no))
        ((_ value `,pattern yes no) #'(if-matches value pattern yes no))
        ((_ value `(a . d) yes no) #'(if-matches value (`a . `d) yes no))
        ((_ value `datum yes no) #'(if-matches value 'datum yes no))
        ((_ value (? holds?) yes no) #'(if (holds? value) yes no))
        ((_ value (? holds? pattern) yes no) #'(if (holds? value) (if-matches value pattern yes no) no))
        ((_ value (or a b) yes no) #'(if-matches value a yes (if-matches value b yes no)))
        ((_ value () yes no) #'(if (null? value) yes no))
        ((_ value (a . d) yes no)
         #'(if (pair? value)
               (let ((first (car value)) (rest (cdr value)))
                 (if-matches first a (if-matches rest d yes no) no))
               no))
        ((_ value name yes no) (free-identifier=? #'name #'_) #'yes)
        ((_ value name yes no) #'(let ((name value)) yes))))))

(define (read-all port)
  (let ((form (read port))) (if (eof-object? form) '() (cons form (read-all port)))))

(define (for-chez form)
  (if (eq? (car form) 'define-record-type) (cons 'define-srfi-9-record (cdr form)) form))

(define (processor-seconds)
  (let ((now (current-time 'time-process))) (+ (time-second now) (* 1e-9 (time-nanosecond now)))))

;; Calls are doubled until they take a tenth of a second.
(define (seconds-of thunk count)
  (let ((start (processor-seconds)))
    (do ((left count (fx- left 1))) ((fx= left 0)) (thunk))
    (let ((spent (- (processor-seconds) start)))
      (if (> spent 0.1) (/ spent count) (seconds-of thunk (* 2 count))))))

(let* ((words (command-line-arguments))
       (forms (map for-chez (call-with-input-file (car words) read-all)))
       (entry (compile `(let () ,@guile (let () ,@forms ,(string->symbol (cadr words))))))
       (arguments (map (lambda (text) (read (open-input-string text))) (cddr words)))
       (call (lambda () (apply entry arguments))))
  (printf "~a~%~s~%" (min (seconds-of call 1) (seconds-of call 1) (seconds-of call 1)) (call)))
