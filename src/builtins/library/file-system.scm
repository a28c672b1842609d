;;; Files. No program touches one: in a run, each of these is an error. To the analysis a file holds
;;; unknown input, may or may not exist, and takes whatever is written to it.

(define (open-input-file name . options) (%record 'input-port (%file-access name) #t 0))
(define (open-binary-input-file name) (%record 'input-port (string->utf8 (%file-access name)) #t 0))
(define (open-output-file name . options) (%file-access name) (open-output-string))
(define (open-binary-output-file name) (%file-access name) (open-output-bytevector))
(define (open-file name mode) (if (%starts? "r" mode) (open-input-file name) (open-output-file name)))
(define (call-with-input-file name f . options) (call-with-port (open-input-file name) f))
(define (call-with-output-file name f . options) (call-with-port (open-output-file name) f))

(define (with-input-from-file name thunk . options)
  (parameterize ((current-input-port (open-input-file name))) (thunk)))

(define (with-output-to-file name thunk . options)
  (parameterize ((current-output-port (open-output-file name))) (thunk)))

(define (file-exists? name . options) (string-null? (%file-access name)))
(define (delete-file name . options) (%file-access name) (if (%elsewhere?) (%elsewhere?) (%unspecified)))
(define (rename-file old new . options) (delete-file old))
(define (file->string name . options) (%file-access name))
(define (file->lines name . options) (port->lines (open-input-file name)))
(define (file->list name . options) (port->list (%first-optional options read) (open-input-file name)))

;; Whether opening a file failed. No run opens one, so only the analysis sees that.
(define (file-error? x) (and (error-object? x) (%elsewhere?)))
