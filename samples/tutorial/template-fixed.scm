;; Fills in a template. The fields have these names, and the record holds their values.
(define (render template names record)
  (fill template names record))

(define (lookup name names record)
  (cond ((null? names) (error "unknown field" name))
        ((eq? name (car names)) (car record))
        (else (lookup name (cdr names) (cdr record)))))

(define (fill t names record)
  (cond ((string? t) t)
        ((symbol? t) (lookup t names record))
        ((eq? (car t) 'upper) (string-upcase (fill (cadr t) names record)))
        ((eq? (car t) 'join)
         (string-append (fill (cadr t) names record) (fill (caddr t) names record)))
        (else (error "unknown template" t))))
