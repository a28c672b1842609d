;;; Applying, multiple values, continuations, parameters, promises and boxes.

(define true #t)
(define false #f)
(define (void . ignored) (%unspecified))
(define *unspecified* (%unspecified))
(define (unspecified? x) (eq? x (%unspecified)))
(define void? unspecified?)

(define (boolean=? a b . rest) (%all-same? boolean? 'boolean=? (cons* a b rest)))
(define (symbol=? a b . rest) (%all-same? symbol? 'symbol=? (cons* a b rest)))

(define (%all-same? kind? who items)
  (if (%every kind? items)
      (%chain? eq? items)
      (error who "wrong type of operand among" items)))

(define (apply f first . rest) (%apply f (if (null? rest) first (%spread first rest))))
(define (identity x) x)
(define (const value) (lambda ignored value))
(define (negate f) (lambda operands (not (apply f operands))))
(define (and=> value f) (and value (f value)))

(define (compose . procedures)
  (reduce-right (lambda (f g)
                  (lambda operands (call-with-values (lambda () (%apply g operands)) f)))
                values
                procedures))

;;; Any number of values but one travels as a record.

(define (values . items) (%list->values items))

(define (%list->values items)
  (if (and (pair? items) (null? (cdr items))) (car items) (%record 'values items)))

(define (call-with-values producer consumer)
  (let ((result (producer)))
    (if (%record? result 'values)
        (%apply consumer (%record-ref result 'values 0))
        (consumer result))))

;;; Continuations

;; The calls of `dynamic-wind` that are in progress, innermost first.
(define %winds '())

(define (call-with-current-continuation f)
  (let ((point (%continuation)) (winds %winds) (handler %handler))
    (f (lambda results
         (if (not (eq? winds %winds)) (%rewind winds))
         (set! %handler handler)
         (%throw point (%list->values results))))))
(define call/cc call-with-current-continuation)
(define call/1cc call-with-current-continuation)
(define call/ec call-with-current-continuation)
(define call-with-escape-continuation call-with-current-continuation)

(define (dynamic-wind before thunk after)
  (before)
  (let ((outer %winds))
    (set! %winds (cons (%record 'wind before after %handler (%+ (%wind-depth outer) 1)) outer))
    (let ((result (thunk)))
      (set! %winds outer)
      (after)
      result)))

(define (%wind-depth winds) (if (null? winds) 0 (%record-ref (car winds) 'wind 3)))

;; Leaves the extents that are not among `target`, then enters the rest of those.
(define (%rewind target)
  (let ((here %winds))
    (cond ((eq? here target))
          ((%> (%wind-depth here) (%wind-depth target))
           (set! %winds (cdr here))
           (set! %handler (%record-ref (car here) 'wind 2))
           ((%record-ref (car here) 'wind 1))
           (%rewind target))
          (else (%rewind (cdr target))
                (set! %handler (%record-ref (car target) 'wind 2))
                ((%record-ref (car target) 'wind 0))
                (set! %winds target)))))

;; Follows a top-level form that may fail in the midst of its extents.
(define (%unwind)
  (set! %handler #f)
  (if (pair? %winds)
      (let ((wind (car %winds)))
        (set! %winds (cdr %winds))
        ((%record-ref wind 'wind 1))
        (%unwind))))

;;; Parameters. One operand sets the value, as in Chez and Guile. A second is a procedure from
;;; `parameterize`. The analysis joins all the calls of a parameter, so each of them returns a
;;; value that it has held, and is handed nothing else as its first operand.

(define (make-parameter initial . converter)
  (define (convert value) (if (null? converter) value ((%only converter) value)))
  (let ((value (convert initial)))
    (lambda operands
      (let ((old value))
        (cond ((null? operands))
              ((null? (cdr operands)) (set! value (convert (car operands))))
              (else ((car (cdr operands)) convert (lambda (new) (set! value new)))))
        old))))

;; Gives a thunk that exchanges the parameter's value with the one that it holds.
(define (%parameter-swapper parameter value)
  (if (not (eq? (%arity parameter) -1)) (%no-parameter))
  (let ((swap! #f))
    (parameter (parameter)
               (lambda (convert store!)
                 (let ((held (convert value)))
                   (set! swap!
                         (lambda ()
                           (let ((current (parameter)))
                             (store! held)
                             (set! held current)))))))
    (or swap! (error 'parameterize "expected a parameter, found" parameter))))

;; Chez takes any procedure that gives a value and accepts a new one.
(define (%no-parameter) (%unknown "`parameterize` on a procedure that is no parameter is not supported"))

;; Comes before the error of a `case-lambda` that could be one, if no clause takes the operands.
(define (%doubt-parameter operands)
  (if (and (pair? (%later operands)) (procedure? (cadr operands))) (%no-parameter)))

;;; Promises. A chain of `delay-force` shares one state, so that forcing it takes constant space.
;;; The state holds a list of the result, if there is one yet, and else a thunk giving a promise.

(define (%lazy thunk) (%record 'promise (%record 'promise-state '() thunk)))
(define (%eager value) (%record 'promise (%record 'promise-state (cons value '()) #f)))
(define (%delay thunk) (%lazy (lambda () (%eager (thunk)))))
(define (%promise-state promise) (%record-ref promise 'promise 0))
(define (%promise-result promise) (%record-ref (%promise-state promise) 'promise-state 0))
(define (%promise-thunk promise) (%record-ref (%promise-state promise) 'promise-state 1))
(define (promise? x) (%record? x 'promise))
(define (make-promise value) (if (promise? value) value (%eager value)))

(define (force promise)
  (cond ((not (%record? promise 'promise)) promise)
        ((pair? (%promise-result promise)) (car (%promise-result promise)))
        (else (let* ((next ((%promise-thunk promise))) (state (%promise-state promise)))
                ;; The thunk may itself have forced this promise.
                (when (null? (%promise-result promise))
                  (%record-set! state 'promise-state 0 (%promise-result next))
                  (%record-set! state 'promise-state 1 (%promise-thunk next))
                  (%record-set! next 'promise 0 state))
                (force promise)))))

(define the-empty-stream '())
(define stream-nil '())
(define (stream-null? stream) (null? stream))
(define (stream-pair? x) (and (pair? x) (promise? (cdr x))))
(define (stream-car stream) (car stream))
(define (stream-cdr stream) (force (cdr stream)))

;;; Boxes

(define (box value) (%record 'box= value))
(define (box? x) (%record? x 'box=))
(define (unbox box) (%record-ref box 'box= 0))
(define (set-box! box value) (%record-set! box 'box= 0 value))

;;; Keyword operands, which follow the positional ones

;; The operands before the first of these keywords.
(define (%positional operands known)
  (cond ((or (null? operands) (memq (car operands) known)) '())
        ((or (null? (cdr operands)) (memq (cadr operands) known)) (list (car operands)))
        (else (cons* (car operands) (cadr operands) (%positional (cddr operands) known)))))

;; The operands, if they are just some of these keywords, each with a value.
(define (%keywords operands known)
  (let more ((rest operands))
    (cond ((null? rest) operands)
          ((memq (car rest) known) (more (cddr rest)))
          (else (%unknown "one of the options in this call is not supported")))))

;; Likewise, for those that follow the positional operands.
(define (%later-keywords operands known)
  (%keywords (or (find-tail (lambda (operand) (memq operand known)) operands) '()) known))

(define (%keyword key keywords default)
  (cond ((null? keywords) default)
        ((eq? (car keywords) key) (cadr keywords))
        (else (%keyword key (cddr keywords) default))))
