"""Random numbers, which `random` and `numpy.random` share. Each stream is the original's, bit for bit.

An *engine* is a module that steps an array of words: `mersenne` or `pcg`. A *stream* is a record of
an engine, its words, and an era: NumPy's legacy functions keep older methods for some distributions.
A *sampler* takes a stream and valid parameters, as NumPy scalars, and gives one number.

Samplers call the C library as NumPy does, and the order of their operations decides the last bit.
"""
