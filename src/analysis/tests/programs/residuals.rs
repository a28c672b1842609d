//! Expressions that build well-formed Scheme, of which the claims about control can be judged.

/// `o` builds a whole program, `c` an expression, and `m` a name.
pub fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('o', _) => &[
            "%c",
            "(build-def %m (list %m) %c)",
            "(let ((!m %m) (!m %m)) {(list (build-def &0 '() %c) (build-def &1 (list %m) %c))})",
            "(let !w ((!a x))
               (let ((name (generate-proc-name! 'f &1)))
                 (unless (cdr name)
                   (let ((!m (car name)))
                     {(add-residual-definition! (build-def &2 (list %m) %c))})
                   (when (pair? &1) (&0 (cdr &1))))
                 (get-residual-program!)))",
        ],
        ('c', true) => &["@c", "@c", "(build-var %m)", "0", "(build-cst %q)", "(list @m)"],
        ('c', false) => &[
            "(if %t %c %c)",
            "(if %t %c %c)",
            "(build-cst %a)",
            "(build-cond %c %c %c)",
            "(let ((!m %m)) {(build-let &0 %c %c)})",
            "(let ((!c %c)) {%c})",
            "(build-begin %c %c)",
            "(build-primop 'car (list %c))",
            "(build-primop '+ (map (lambda (!a) {%c}) %l))",
            "(build-pcall %m (list %c))",
            "(build-app (build-abs (list %m) %c) (list %c))",
            "(let ((!m %m)) {(build-abs (list &0) %c)})",
            "(let ((!m %m)) {`(let ,&0 () ,%c)})",
            "(let ((!m %m)) {`(letrec ((,&0 (lambda () ,%c))) ,%c)})",
            "`(cond (,%c ,%c) (else ,%c))",
            "`(and ,@(map (lambda (!a) {%c}) %l) ,%c)",
            "`(do ((,%m 0)) (,%c ,%c))",
            "(let ((!c %c)) (when %t (set! &0 %c)) &0)",
            "(let ((form (list 'if %c 0 0))) (when %t (set-car! (cddr form) %c)) form)",
            "(call/cc (lambda (return) (build-begin (if %t (return %c) %c) %c)))",
            "(let !w ((!a %q)) (if (pair? &1) (let ((!c (&0 (cdr &1)))) {%c}) %c))",
        ],
        ('m', _) => &["@m", "@m", "@m", "'f", "'z", "'car", "(generate-var-name! 'z)", "(gensym)"],
        _ => unreachable!("no type is written `{kind}`"),
    }
}
