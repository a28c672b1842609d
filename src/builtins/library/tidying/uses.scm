;;; Counts the uses of each name that the result or an effect depends on: strong liveness. A parameter
;;; that is only handed on to itself, or put in a pair that nothing uses, thus has none.

;; Whether the program does more than compute and fail.
(define %has-effects #f)

;; A top-level form that may do something stays whole.
(define (%need-items! items)
  (define (is-idle? tree) (if (%safe-call? tree) (%all? is-idle? (cdr tree)) (%inert? tree)))
  (set! %has-effects #f)
  (for-each (lambda (item)
              (cond ((not (car item)) (%need! (cdr item)))
                    (else (%need-binding! (car item) (cdr item))
                          (if (not (is-idle? (cdr item))) (%use! (car item))))))
            items)
  (%need! (caar items)))

;; A tree's effects are needed in any case, and the rest of it once its name is used.
(define (%need-binding! name tree)
  (%need-effects! tree)
  (cond ((not name) #f)
        ((> (%name-uses name) 0) (%need-value! tree))
        (else (%set-name-waiting! name (cons tree (%name-waiting name))))))

(define (%need-effects! tree)
  (cond ((%safe-call? tree) (for-each %need-effects! (cdr tree)))
        ((not (%inert? tree)) (%need! tree))))

(define (%need-value! tree)
  (cond ((%safe-call? tree) (for-each %need-value! (cdr tree)))
        ((%inert? tree) (%need! tree))))

(define (%use! name)
  (%set-name-uses! name (+ (%name-uses name) 1))
  (if (= (%name-uses name) 1) (for-each %need-value! (%name-waiting name))))

(define (%need! tree)
  (cond ((eq? (%kind-of tree) 'procedure)
         ;; Its callers are unknown, so it must stay as it is.
         (%use! tree)
         (%use! tree)
         (for-each %use! (cadr (%name-value tree))))
        ((%name? tree) (%use! tree))
        ((%leaf? tree) #f)
        ((%form? tree 'lambda) (%need! (caddr tree)))
        ((%form? tree 'let*)
         (for-each (lambda (step) (%need-binding! (car step) (cdr step))) (cadr tree))
         (%need! (caddr tree)))
        ((%procedure-call? tree)
         (%use! (car tree))
         (for-each %need-binding! (cadr (%callee tree)) (cdr tree)))
        (else (if (not (%pure-operator? (car tree))) (set! %has-effects #t))
              (if (and (%name? (car tree)) (%callee tree)) (%set-name-called! (car tree)))
              (for-each %need! tree))))

(define (%pure-operator? tree) (memq (%kind-of tree) '(safe pure conditional)))
