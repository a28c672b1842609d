;; A Forth, whose state is a stack and a dictionary that `def` extends.
(define (run words n) (car (car (execute words (list n) '()))))

(define (execute words stack dictionary)
  (if (null? words)
      (cons stack dictionary)
      (let ((state (perform (car words) stack dictionary)))
        (execute (cdr words) (car state) (cdr state)))))

(define (perform word stack dictionary)
  (define (push x rest) (cons (cons x rest) dictionary))
  (cond ((number? word) (push word stack))
        ((eq? word 'dup) (push (car stack) stack))
        ((eq? word '*) (push (* (cadr stack) (car stack)) (cddr stack)))
        ((eq? word '-) (push (- (cadr stack) (car stack)) (cddr stack)))
        ((symbol? word) (execute (cdr (assq word dictionary)) stack dictionary))
        ((eq? (car word) 'def) (cons stack (cons (cdr word) dictionary)))
        ((zero? (car stack)) (execute (caddr word) (cdr stack) dictionary))
        (else (execute (cadr word) (cdr stack) dictionary))))
