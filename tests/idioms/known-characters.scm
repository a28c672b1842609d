;; A known string gives only its own characters, whatever the index.
;;= options --entry gen
;;= check (digit #\c) => member
;;= check (digit #\z) => not a member
(define (gen n) (list 'digit (string-ref "0123456789abcdef" n)))
