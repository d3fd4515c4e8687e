"""The Triage tab."""
