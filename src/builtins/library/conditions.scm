;;; R6RS's conditions. An error object stands for the conditions that R6RS's `error` would combine.

;; A type has a parent, and a number of fields with those that it inherits.
(define (%condition-type parent own)
  (%record 'condition-type parent (%+ own (if parent (%record-ref parent 'condition-type 1) 0))))

(define (%condition-constructor type)
  (lambda fields
    (if (= (length fields) (%record-ref type 'condition-type 1))
        (%record 'condition type fields)
        (error "wrong number of fields for a condition:" fields))))

(define (%subtype? type ancestor)
  (and type (or (eq? type ancestor) (%subtype? (%record-ref type 'condition-type 0) ancestor))))

;; The first of its simple conditions that is of the type, or #f.
(define (%component x type)
  (and (condition? x)
       (find (lambda (simple) (%subtype? (%record-ref simple 'condition 0) type)) (simple-conditions x))))

(define (%condition-predicate type) (lambda (x) (and (%component x type) #t)))

;; `later` counts the type's fields that come after this one.
(define (%condition-accessor type later)
  (lambda (x)
    (list-ref (%record-ref (%component x type) 'condition 1)
              (- (%record-ref type 'condition-type 1) later 1))))

(define-syntax define-condition-type
  (syntax-rules ()
    ((_ type parent constructor predicate (field accessor) ...)
     (begin (define type (%condition-type parent (length '(field ...))))
            (define constructor (%condition-constructor type))
            (define predicate (%condition-predicate type))
            (%define-condition-accessors type accessor ...)))))

(define-syntax %define-condition-accessors
  (syntax-rules ()
    ((_ type) (begin))
    ((_ type accessor later ...)
     (begin (define accessor (%condition-accessor type (length '(later ...))))
            (%define-condition-accessors type later ...)))))

(define (condition? x) (or (error-object? x) (%record? x 'condition) (%record? x 'conditions)))

;; It keeps the operands of the `error` that says the same, for when nothing catches it.
(define (condition . conditions)
  (let* ((simples (append-map simple-conditions conditions)) (bare (%record 'conditions simples '())))
    (%record 'conditions
             simples
             (cons* (and (who-condition? bare) (condition-who bare))
                    (if (message-condition? bare) (condition-message bare) "uncaught condition")
                    (if (irritants-condition? bare) (condition-irritants bare) '())))))

(define (simple-conditions x)
  (cond ((%record? x 'condition) (list x))
        ((%record? x 'conditions) (%record-ref x 'conditions 0))
        (else
         (let ((who (and (%has-culprit? x) (car (%record-ref x 'error 0))))
               (kind (if (memq (%record-ref x 'error 1) '(assertion primitive)) &assertion &error))
               (said (list (make-message-condition (error-object-message x))
                           (make-irritants-condition (error-object-irritants x)))))
           (cons (%record 'condition kind '()) (if who (cons (make-who-condition who) said) said))))))

(define &condition (%condition-type #f 0))
(define &warning (%condition-type &condition 0))
(define &serious (%condition-type &condition 0))
(define &error (%condition-type &serious 0))
(define &violation (%condition-type &serious 0))
(define &assertion (%condition-type &violation 0))
(define &who (%condition-type &condition 1))
(define &message (%condition-type &condition 1))
(define &irritants (%condition-type &condition 1))

(define (make-warning) (%record 'condition &warning '()))
(define (make-serious-condition) (%record 'condition &serious '()))
(define (make-error) (%record 'condition &error '()))
(define (make-violation) (%record 'condition &violation '()))
(define (make-assertion-violation) (%record 'condition &assertion '()))
(define (make-who-condition who) (%record 'condition &who (list who)))
(define (make-message-condition message) (%record 'condition &message (list message)))
(define (make-irritants-condition irritants) (%record 'condition &irritants (list irritants)))

(define (warning? x) (and (%component x &warning) #t))
(define (serious-condition? x) (and (%component x &serious) #t))
(define (violation? x) (and (%component x &violation) #t))
(define (assertion-violation? x) (and (%component x &assertion) #t))
(define (who-condition? x) (and (%component x &who) #t))
(define (message-condition? x) (and (%component x &message) #t))
(define (irritants-condition? x) (and (%component x &irritants) #t))

;; Outside R6RS, the failure of a primitive is an error too.
(define (error? x) (or (error-object? x) (and (%component x &error) #t)))

(define (condition-who x) (and (who-condition? x) ((%condition-accessor &who 0) x)))
(define (condition-message x) ((%condition-accessor &message 0) x))
(define (condition-irritants x) ((%condition-accessor &irritants 0) x))
