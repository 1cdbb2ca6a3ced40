"""`str` and `bytes`, each an array of *codes* that nothing changes: code points, or bytes.

Most functions serve both. `str.py` and `bytes.py` list the methods.
"""
