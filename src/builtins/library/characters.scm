;;; Comparing characters and strings, and sets of characters.

(define (char=? first . rest) (%chain? %char=? (cons first rest)))
(define (char<? first . rest) (%ordered? %< char->integer first rest))
(define (char>? first . rest) (%ordered? %> char->integer first rest))
(define (char<=? first . rest) (%ordered? %<= char->integer first rest))
(define (char>=? first . rest) (%ordered? %>= char->integer first rest))

(define (char-foldcase char) (char-downcase (char-upcase char)))
(define (%folded-code char) (char->integer (char-foldcase char)))
(define (char-ci=? first . rest) (%ordered? %= %folded-code first rest))
(define (char-ci<? first . rest) (%ordered? %< %folded-code first rest))
(define (char-ci>? first . rest) (%ordered? %> %folded-code first rest))
(define (char-ci<=? first . rest) (%ordered? %<= %folded-code first rest))
(define (char-ci>=? first . rest) (%ordered? %>= %folded-code first rest))

(define (%string>? a b) (%string<? b a))
(define (%string<=? a b) (not (%string<? b a)))
(define (%string>=? a b) (not (%string<? a b)))
(define (string=? first . rest) (%chain? %string=? (cons first rest)))
(define (string<? first . rest) (%ordered? %string<? identity first rest))
(define (string>? first . rest) (%ordered? %string>? identity first rest))
(define (string<=? first . rest) (%ordered? %string<=? identity first rest))
(define (string>=? first . rest) (%ordered? %string>=? identity first rest))
(define (string= a b . ranges) (%on-parts %string=? a b ranges))
(define (string< a b . ranges) (%on-parts %string<? a b ranges))
(define (symbol<? first . rest) (%ordered? %string<? symbol->string first rest))

(define (string-foldcase text) (string-map char-foldcase (string-upcase text)))
(define (string-ci=? first . rest) (%ordered? %string=? string-foldcase first rest))
(define (string-ci<? first . rest) (%ordered? %string<? string-foldcase first rest))
(define (string-ci>? first . rest) (%ordered? %string>? string-foldcase first rest))
(define (string-ci<=? first . rest) (%ordered? %string<=? string-foldcase first rest))
(define (string-ci>=? first . rest) (%ordered? %string>=? string-foldcase first rest))

(define (%ordered? before? key first rest)
  (if (and (pair? rest) (null? (cdr rest)))
      (before? (key first) (key (car rest)))
      (%chain? before? (%map key (cons first rest)))))

;;; A set of characters is its predicate.

(define (char-set . chars) (list->char-set chars))
(define (string->char-set text . base) (apply list->char-set (string->list text) base))

(define (list->char-set chars . base)
  (let ((base (%optional base #f)))
    (lambda (char) (cond ((memv char chars) #t) (base (base char)) (else #f)))))

(define (char-set-contains? set char) (set char))
(define (char-set-complement set) (lambda (char) (not (set char))))
(define (char-set-union . sets) (lambda (char) (%any (lambda (set) (set char)) sets)))
(define char-set:whitespace char-whitespace?)
(define char-set:letter char-alphabetic?)
(define char-set:digit char-numeric?)
(define char-set:upper-case char-upper-case?)
(define char-set:lower-case char-lower-case?)
(define (char-set:letter+digit char) (or (char-alphabetic? char) (char-numeric? char)))

;; SRFI 13 takes a character, a set or a predicate.
(define (%char-test criterion)
  (if (char? criterion) (lambda (char) (eq? char criterion)) criterion))
