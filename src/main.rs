fn main() -> std::process::ExitCode {
    pycc::main()
}
