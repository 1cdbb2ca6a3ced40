"""The methods of `bytes`."""

__all__: list[str] = []
