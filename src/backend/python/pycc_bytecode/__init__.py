"""Assembles a bytecode module, and runs it.

`assembler` writes the `.pyc`. The file holds `loader` as its own code, and the modules that
`assembler.RUNTIME` lists, so it needs nothing of pycc. `support` and `classes` are shared with
extension modules.
"""
