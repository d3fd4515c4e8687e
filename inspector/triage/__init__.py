"""Verdicts on findings, and the rates that follow from them."""
