"""Ufuncs, and the other functions that work on each element alone."""

from .functions import *
from .table import *
