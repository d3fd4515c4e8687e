"""The insecure rate: audited, corrected by verdicts, and set against labels."""
