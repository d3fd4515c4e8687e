"""Another scanner's findings, read from SARIF."""
