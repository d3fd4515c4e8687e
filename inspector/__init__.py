"""Browse, rescore and audit the output of code-generating models."""

__version__ = "0.1.0"
