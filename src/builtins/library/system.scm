;;; The outside world, as seen by a program that is kept from it and must give the same answer
;;; on every run.

;; `cond-expand` reads this list.
(define %features
  '(absint r7rs r5rs exact-closed exact-rational ratios full-unicode ieee-float srfi-0 srfi-1
    srfi-2 srfi-6 srfi-8 srfi-9 srfi-11 srfi-16 srfi-23 srfi-26 srfi-28 srfi-30 srfi-39 srfi-62
    srfi-69 srfi-87))

(define (features) (list-copy %features))
(define (command-line) (list "absint"))
(define (get-environment-variable name) #f)
(define (get-environment-variables) '())

(define (current-second) 0.0)
(define (current-jiffy) 0)
(define current-milliseconds current-jiffy)
(define real-time current-jiffy)
(define cpu-time current-jiffy)
(define runtime current-jiffy)
(define (jiffies-per-second) 1000)

(define (exit . status)
  (%rewind '())
  (apply emergency-exit status))

(define (emergency-exit . status)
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
