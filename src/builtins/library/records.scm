;;; R6RS's procedural and inspection layers of records.
;;;
;;; A type's descriptor is its tag, a symbol. That is its constructor descriptor too, unless it or
;;; an ancestor has a protocol. Then that is a record of the tag and a *maker*: a procedure that
;;; takes a receiver of the list of fields, and gives a constructor.

(define %type-count 0)

(define (make-record-type-descriptor name parent uid sealed? opaque? fields)
  (set! %type-count (+ %type-count 1))
  (%make-type name
              (and parent (record-type-descriptor parent))
              (or uid (%numbered 'made "-" %type-count))
              (cons* sealed? opaque? (vector->list fields))))

(define (record-type-descriptor type)
  (if (%record? type 'constructor-descriptor)
      (%record-ref type 'constructor-descriptor 0)
      (%type-ref type 'tag 0)))
(define type-descriptor record-type-descriptor)
(define (record-constructor-descriptor type) type)

(define (%type-part type key) (%type-ref (record-type-descriptor type) key 0))
(define (record-type-name type) (%type-part type 'name))
(define (record-type-parent type) (%type-part type 'parent))
(define (record-type-uid type) (%type-part type 'uid))
(define (record-type-sealed? type) (%type-part type 'sealed?))
(define (record-type-opaque? type) (%type-part type 'opaque?))
(define (record-field-mutable? type index) (%type-ref (record-type-descriptor type) 'mutable? index))

(define (record-type-descriptor? x)
  (or (%record? x 'constructor-descriptor) (and (symbol? x) (%type-ref x 'type? 0))))

(define (record-type-field-names type)
  (build-vector (%type-part type 'count)
                (lambda (index) (%type-ref (record-type-descriptor type) 'field index))))

(define (make-record-constructor-descriptor type parent protocol)
  (let* ((tag (record-type-descriptor type))
         (inherited (and (%record? parent 'constructor-descriptor)
                         (%record-ref parent 'constructor-descriptor 1))))
    (define (with-parent receive own operands)
      (if inherited
          (%apply (inherited (lambda (fields) (receive (%append fields own)))) operands)
          (receive (%append operands own))))
    (define (maker receive)
      (cond ((not protocol)
             (lambda operands
               (let ((count (%type-ref tag 'count 0)))
                 (with-parent receive (take-right operands count) (drop-right operands count)))))
            ((%type-ref tag 'parent 0)
             (protocol (lambda operands (lambda own (with-parent receive own operands)))))
            (else (protocol (lambda fields (receive fields))))))
    (if (or protocol inherited) (%record 'constructor-descriptor tag maker) tag)))

(define (record-constructor type)
  (let ((tag (record-type-descriptor type)))
    (if (symbol? type)
        (lambda fields (%list->record tag fields))
        ((%record-ref type 'constructor-descriptor 1) (lambda (fields) (%list->record tag fields))))))

(define (record-predicate type)
  (let ((tag (record-type-descriptor type))) (lambda (x) (%record? x tag))))

(define (record-accessor type index)
  (let* ((tag (record-type-descriptor type)) (place (%type-ref tag 'place index)))
    (lambda (record) (%record-ref record tag place))))

(define (record-mutator type index)
  (let* ((tag (record-type-descriptor type)) (place (%type-ref tag 'place index)))
    (if (not (%type-ref tag 'mutable? index)) (error 'record-mutator "the field is immutable"))
    (lambda (record value) (%record-set! record tag place value))))

;; Chez's may be told the type.
(define (record? x . type)
  (if (null? type)
      (let ((tag (%record-tag x))) (and tag (not (%type-ref tag 'opaque? 0))))
      (%record? x (record-type-descriptor (car type)))))

(define (record-rtd record)
  (if (record? record) (%record-tag record) (error 'record-rtd "expected a record, found" record)))

;; Racket's guards take the type's name after the fields.
(define (%guarded guard name fields) (%apply guard (%append fields (list name))))

;; Chez's. A record that it printed for itself would hold a unique name, which no program can use,
;; so records are never printed as Chez prints them.
(define (record-writer type writer) (record-type-descriptor type) (%unspecified))
