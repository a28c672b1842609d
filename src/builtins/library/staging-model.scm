;;; What the analysis sees in place of shapes and their tables, which would cost it much and tell it
;;; little. None of this is ever run. Each procedure gives all the code that its original can.
;;;
;;; A copy of a value is the value itself, whose boxes may now hold other code too. A table is a field
;;; that has all that was packed into it.

(define (%any-boolean) (pair? (%widen #f)))
(define (%any-integer) (string-length (%widen "")))
(define (%some-list item) (if (%any-boolean) '() (cons (item) (%some-list item))))

;; Any box in a value, or #f.
(define (%any-box value)
  (cond ((%held? value) value)
        ((%field? value) (%any-box (%field-value value)))
        ((%structure? value) (%any-box (%structure-parts value)))
        ((pair? value) (%any-box (if (%any-boolean) (car value) (cdr value))))
        (else #f)))

(define (%may-hold! value code)
  (let ((box (%any-box value))) (if box (%record-set! box 'held 0 code))))

(define (%model-code-parts value)
  (let ((box (%any-box value))) (if box (%some-list (lambda () (%held-code box))) '())))

(define (%model-copy stem value)
  (%may-hold! value (generate-var-name! stem))
  value)

(define (%model-constant-body) (and (%any-boolean) (list (build-cst (%widen #f)))))

;; A table, and the values that are in reach where it is used.
(define (%model-table mixed) (cons (%field #f '()) mixed))

;; What is cut at one origin may come from any call of its constructor.
(define %model-cut-table (%model-table '()))

(define (%model-pack table value)
  (%set-field-value! (car table) (list value))
  (let ((parts (%model-code-parts (cons (cdr table) value))))
    (cond ((and %unpacked (%any-boolean)) (car %unpacked))
          ((%any-boolean) (%any-integer))
          ((%any-boolean) (cons 'vector (cons (%any-integer) parts)))
          ((null? parts) #f)
          ((null? (cdr parts)) (car parts))
          (else (cons 'vector parts)))))

(define (%model-unpack table code)
  (let ((packed (%field-value (car table))))
    (if (or (null? packed) (%any-boolean)) (escape! code))
    (let ((whole (bind-code! 'result (%chosen-tag! code)))
          (graph (cons (cdr table) (car packed))))
      (%some-list (lambda ()
                   (let ((tag (if (%any-boolean) whole (list 'vector-ref whole 0))))
                     (%fork! (list 'eq? tag (%any-integer)) #t))))
      (%some-list (lambda ()
                   (let ((box (%any-box (cdr table))))
                     (%may-hold! graph (cond ((and box (%any-boolean)) (%held-code box))
                                             ((%any-boolean) (build-cst (%widen #f)))
                                             ((%any-boolean) whole)
                                             (else (%bind-part! whole (%any-integer))))))))
      (set! %unpacked (list whole))
      (car packed))))
