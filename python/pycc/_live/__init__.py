"""What runs in the user's CPython on behalf of the compiler, which carries a copy of it."""
