"""Random programs, run natively and in CPython. See "Fuzzing" in docs/development.md."""
