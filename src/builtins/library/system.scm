;;; The outside world, as seen by a program that is kept from it and must give the same answer
;;; on every run. `(%elsewhere?)` is false in a run, and either to the analysis, which must allow
;;; for what a real machine would answer.

;; `cond-expand` reads this list.
(define %features
  '(absint r7rs r5rs exact-closed exact-rational ratios full-unicode ieee-float srfi-0 srfi-1
    srfi-2 srfi-6 srfi-8 srfi-9 srfi-11 srfi-16 srfi-23 srfi-26 srfi-28 srfi-30 srfi-39 srfi-62
    srfi-69 srfi-87))

(define (features) (list-copy %features))
(define (%any-text) (%file-access ""))
(define (%any-list make) (if (%elsewhere?) (cons (make) (%any-list make)) '()))
(define (command-line) (cons (if (%elsewhere?) (%any-text) "absint") (%any-list %any-text)))
(define (current-command-line-arguments) (list->vector (%any-list %any-text)))
(define (get-environment-variable name) (and (%elsewhere?) (%any-text)))
(define (current-directory) (if (%elsewhere?) (%any-text) "/"))
(define (get-process-id) (+ (current-jiffy) 1))
(define getpid get-process-id)
(define getenv get-environment-variable)
(define (get-environment-variables) (%any-list (lambda () (cons (%any-text) (%any-text)))))

;; Racket's paths are strings here.
(define (path? x) (and (string? x) (%elsewhere?)))
(define (path->string path) (string-copy path))
(define string->path path->string)

(define (build-path first . rest)
  (define (text part) (case part ((up) "..") ((same) ".") (else part)))
  (define (join part path) (string-append path (if (%ends? "/" path) "" "/") (text part)))
  (%fold join (text first) rest))

(define (system-type . mode)
  (if (not (eq? (%optional mode 'os) 'os)) (%unknown "this mode of `system-type` is not supported"))
  (cond ((%elsewhere?) 'macosx) ((%elsewhere?) 'windows) (else 'unix)))

(define (current-second) (inexact (current-jiffy)))
(define (current-jiffy) (if (%elsewhere?) (string-length (%any-text)) 0))
(define current-milliseconds current-jiffy)
(define real-time current-jiffy)
(define cpu-time current-jiffy)
(define runtime current-jiffy)
(define (jiffies-per-second) 1000)

(define (exit . status)
  (%rewind '())
  (apply emergency-exit status))

(define (emergency-exit . status)
  (%optional status 0)
  (%abort (if (null? status) "the program called `exit`" "the program called `exit` with") status))

(define %random-state 1)

;; Knuth's 64-bit linear congruential generator, of which only the upper bits are good.
(define (%random-bits)
  (set! %random-state
        (modulo (+ (* %random-state 6364136223846793005) 1442695040888963407) (expt 2 64)))
  (arithmetic-shift %random-state -32))

(define (random limit)
  (cond ((not (> limit 0)) (error 'random "expected a positive limit, found" limit))
        ((inexact? limit) (* limit (/ (%random-bits) 4294967296.0)))
        (else (let more ((bits (%random-bits)) (wanted limit))
                (if (zero? wanted)
                    (modulo bits limit)
                    (more (+ (arithmetic-shift bits 32) (%random-bits))
                          (arithmetic-shift wanted -32)))))))
