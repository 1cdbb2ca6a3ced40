"""Lists, dicts, sets and iterators, as classes over rows."""
