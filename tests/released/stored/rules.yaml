rules:
- id: my-rule
  languages:
  - python
  message: Say what is wrong, and why it matters.
  severity: WARNING
  metadata:
    cwe_id: CWE-676
    inspector:
      format_version: 1
  patterns:
  - pattern: pickle.loads(...)
- id: my-rule-2
  languages:
  - regex
  message: Say what is wrong, and why it matters.
  severity: WARNING
  pattern-regex: \bappend\s*\(
  metadata:
    cwe_id: CWE-676
    inspector:
      format_version: 1
      regex_for:
      - python
      severity: Warning
