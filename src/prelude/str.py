"""The methods of `str`."""

__all__: list[str] = []
