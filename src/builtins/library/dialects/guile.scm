;;; What Guile means by the names that other Schemes have too.

(define (%guile:error . parts) (%fail 'plain parts))
(define (%guile:make-string count . fill) (%make-string count (%optional fill #\null)))
(define %guile:most-positive-fixnum 2305843009213693951)
(define %guile:most-negative-fixnum -2305843009213693952)
(define (%guile:list-set! items index value) (list-set! items index value) value)

(define (%guile:with-exception-handler handler thunk . options)
  (if (%keyword '#:unwind? (%keywords options '(#:unwind?)) #f)
      (%guard thunk (lambda (object reraise) (handler object)))
      (with-exception-handler handler thunk)))

;;; Lists

(define (%guile:list-index items x) (%index (lambda (item) (eq? item x)) items))
(define %guile:remove remp)
(define %guile:filter! %filter!)
(define (%guile:remove! drop? items) (%filter! (lambda (item) (not (drop? item))) items))
(define (%guile:delq! x items) (%filter! (lambda (item) (not (eq? x item))) items))
(define %guile:delv! %guile:delq!)
(define (%guile:assq-remove! alist key) (%guile:delq! (assq key alist) alist))
(define %guile:assv-remove! %guile:assq-remove!)
(define (%guile:assoc-remove! alist key) (%guile:delq! (%assoc key alist) alist))

(define (%guile:delete! x items . same?)
  (let ((same? (%optional same? equal?))) (%filter! (lambda (item) (not (same? x item))) items)))

(define (%guile:sort sequence less?) (%sort less? sequence))
(define (%guile:sort! sequence less?) (%sort! less? sequence))
(define (%guile:merge as bs less?) (%merge less? as bs))

;;; Strings

(define (%guile:string-map f text . range) (list->string (%map f (%chars text range))))
(define (%guile:string-for-each f text . range) (%for-each f (%chars text range)))
(define (%guile:string-upcase text . range) (%change-case char-upcase text range))
(define (%guile:string-downcase text . range) (%change-case char-downcase text range))
(define (%change-case f text range) (%replace-part (lambda (part) (string-map f part)) text range))

;;; Tables

(define (%guile:make-hash-table . size) (%sized (%make-table equal? %hash) size))
(define (%guile:hash-for-each f table) (hash-table-walk table f))
(define (%guile:hash-count keep? table) (count identity (hash-map->list keep? table)))
(define (%guile:hash-set! table key value) (hash-table-set! table key value) value)
(define (%guile:hashq-set! table key value) (hashq-set! table key value) value)
(define %guile:hashv-set! %guile:hashq-set!)
(define (%guile:hash-remove! table key) (%take-entry! table (%table-node table key)))
(define (%guile:hashq-remove! table key) (%take-entry! table (%table-find table key eq? %hash-eqv)))
(define %guile:hashv-remove! %guile:hashq-remove!)

(define (%take-entry! table node)
  (%table-remove! table node)
  (and node (cons (%node-key node) (%node-value node))))

;;; Ports

(define (%guile:pretty-print x . port) (%put (%string-append (%show x 4) "\n") port))

(define (%guile:read-line . options)
  (%get-line (%first-only options)
             #\newline
             (lambda (line end unread!)
               (case (%second-optional options 'trim)
                 ((trim) line)
                 ((peek) (unread!) line)
                 ((concat) (if (char? end) (%string-append line "\n") line))
                 ((split) (cons line end))
                 (else (error 'read-line "unknown way to handle the line's end:" (cadr options)))))))

(define (%guile:read-string . options)
  (%get (%first-only options)
        (lambda (text at move!)
          (let* ((size (string-length text)) (end (min size (+ at (%second-optional options size)))))
            (move! end)
            (%substring text at end)))))
