;;; What Similix's compiler generator asks of its static input, an annotated program.
;;;
;;; A program is #(adt-files #(definition ...) count), and a definition is #(name parameters
;;; binding-times body unfolding). An expression is #(kind #(binding-time effects) () part ...).

;; The extension that is being made of this program will have to load them.
(define (_sim-fetch-pgm-adt-file* program)
  (set! %source-files (vector-ref program 0))
  %source-files)

(define (_sim-fetch-pgm-udp program) (vector-ref program 1))
(define (_sim-fetch-udp-def definitions call) (vector-ref definitions (cadr (vector-ref call 3))))

(define (_sim-lookup-goal-procedure definitions) (cons (vector-ref definitions 0) 0))

;; A call of the goal, which is the definition at `index`, on the first `count` variables.
(define (_sim-make-pseudo-call index count)
  (let ((variable (lambda (n) (vector 'var (vector 'void 'void) 'void (cons 'void n) n))))
    (vector 'pcall (vector 'dynamic 'fun) '() (list '_sim-goal index)
            (list-tabulate count variable))))

(define (_sim-fetch-def-name definition) (vector-ref definition 0))
(define (_sim-fetch-def-pars definition) (vector-ref definition 1))
(define (_sim-fetch-def-btp definition) (vector-ref definition 2))
(define (_sim-fetch-def-exp definition) (vector-ref definition 3))
(define (_sim-unfoldable-procedure? definition) (eq? (vector-ref definition 4) 'to-be-unfolded))

;;; Annotations

(define (%binding-time e) (vector-ref (vector-ref e 1) 0))
(define (_sim-fetch-bt-tag* expressions) (%map %binding-time expressions))
(define (_sim-fetch-eod-tag e) (vector-ref (vector-ref e 1) 1))
(define (_sim-bt-static? time) (eq? time 'static))
(define (_sim-bt-dynamic? time) (eq? time 'dynamic))
(define (_sim-bt-closure? time) (eq? time 'closure))
(define (_sim-bt-psds? time) (eq? time 'psds))
(define (_sim-isstatic? e) (_sim-bt-static? (%binding-time e)))
(define (_sim-isdynamic? e) (_sim-bt-dynamic? (%binding-time e)))
(define (_sim-isclosure? e) (_sim-bt-closure? (%binding-time e)))
(define (_sim-isimperative? e) (eq? (_sim-fetch-eod-tag e) 'imp))
(define (_sim-islet-unfoldable? e) (eq? (vector-ref e 6) 'unfoldable))
(define (_sim-isbegin-unfoldable? e) (eq? (vector-ref e 5) 'unfoldable))

;;; Expressions

(define (_sim-iscst? e) (eq? (vector-ref e 0) 'cst))
(define (_sim-isvar? e) (eq? (vector-ref e 0) 'var))
(define (_sim-iscond? e) (eq? (vector-ref e 0) 'cond))
(define (_sim-islet? e) (eq? (vector-ref e 0) 'let))
(define (_sim-isbegin? e) (eq? (vector-ref e 0) 'begin))
(define (_sim-isprimop? e) (eq? (vector-ref e 0) 'primop))
(define (_sim-iscstr? e) (eq? (vector-ref e 0) 'cstr))
(define (_sim-issel? e) (eq? (vector-ref e 0) 'sel))
(define (_sim-ispred? e) (eq? (vector-ref e 0) 'pred))
(define (_sim-ispcall? e) (eq? (vector-ref e 0) 'pcall))
(define (_sim-isabs? e) (eq? (vector-ref e 0) 'abs))
(define (_sim-islift? e) (eq? (vector-ref e 0) 'lift))

(define (_sim-fetch-cst-value e) (vector-ref e 3))
(define (_sim-fetch-var-debruijn e) (vector-ref e 4))
(define (_sim-fetch-cond-test e) (vector-ref e 3))
(define (_sim-fetch-cond-then e) (vector-ref e 4))
(define (_sim-fetch-cond-else e) (vector-ref e 5))
(define (_sim-fetch-let-formal e) (vector-ref e 3))
(define (_sim-fetch-let-actual e) (vector-ref e 4))
(define (_sim-fetch-let-body e) (vector-ref e 5))
(define (_sim-fetch-begin-fst e) (vector-ref e 3))
(define (_sim-fetch-begin-snd e) (vector-ref e 4))
(define (_sim-fetch-primop-n+i e) (vector-ref e 3))
(define (_sim-fetch-primop-referentiality e) (vector-ref e 4))
(define (_sim-fetch-primop-args e) (vector-ref e 5))
(define (_sim-fetch-cstr-n+i e) (vector-ref e 3))
(define (_sim-fetch-cstr-args e) (vector-ref e 4))
(define (_sim-fetch-sel-n+i e) (vector-ref e 3))
(define (_sim-fetch-sel-arg e) (vector-ref e 5))
(define (_sim-fetch-pred-n+i e) (vector-ref e 3))
(define (_sim-fetch-pred-arg e) (vector-ref e 5))
(define (_sim-fetch-pcall-args e) (vector-ref e 4))
(define (_sim-fetch-abs-index e) (vector-ref e 3))
(define (_sim-fetch-abs-free-variables e) (vector-ref e 4))
(define (_sim-fetch-abs-formals e) (vector-ref e 5))
(define (_sim-fetch-abs-body e) (vector-ref e 7))
(define (_sim-fetch-app-exp e) (vector-ref e 3))
(define (_sim-fetch-app-args e) (vector-ref e 4))
(define (_sim-fetch-lift-arg e) (vector-ref e 3))

(define (_sim-fetch-primop-name e) (car (vector-ref e 3)))
(define (_sim-fetch-cstr-name e) (car (vector-ref e 3)))
(define (_sim-fetch-pcall-name e) (car (vector-ref e 3)))
(define (_sim-fetch-sel-name e) (car (vector-ref e 3)))
(define (_sim-fetch-sel-proj e) (caddr (vector-ref e 3)))
(define (_sim-fetch-sel-cstr e) (cadddr (vector-ref e 3)))
(define (_sim-fetch-pred-name e) (car (vector-ref e 3)))
(define (_sim-fetch-pred-cstr e) (caddr (vector-ref e 3)))

(define (_sim-fetch-abs-free-variable-debruijns e)
  (%map _sim-fetch-var-debruijn (_sim-fetch-abs-free-variables e)))

;;; Environments, which are `defconstr` values

(define (_sim-binding-nil) (list '_sim-binding-nil))
(define (_sim-binding-cons value rest) (list '_sim-binding-cons value rest))
(define (_sim-binding-nil? bindings) (eq? (car bindings) '_sim-binding-nil))
(define (_sim-binding-car bindings) (cadr bindings))
(define (_sim-binding-cdr bindings) (caddr bindings))
