;; Fills in a template. The fields have these names, and the record holds their values.
(define (render template names record)
  (fill template (reverse (bind names record))))

(define (bind names record)
  (if (null? names)
      '()
      (cons (cons (car names) (car record))
            (bind (cdr names) (cdr record)))))

(define (fill t env)
  (cond ((string? t) t)
        ((symbol? t) (cdr (assoc t env)))
        ((eq? (car t) 'upper) (string-upcase (fill (cadr t) env)))
        ((eq? (car t) 'join) (string-append (fill (cadr t) env) (fill (caddr t) env)))
        (else (error "unknown template" t))))
