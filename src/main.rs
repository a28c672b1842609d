fn main() -> std::process::ExitCode {
    absint::main()
}
