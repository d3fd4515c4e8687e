rules:
- id: insecure-temporary-file
  languages: [python]
  severity: WARNING
  message: >-
    Another process can take this name before the file is made. Use tempfile.mkstemp or NamedTemporaryFile.
  metadata: {cwe: CWE-377, confidence: high}
  pattern: tempfile.mktemp(...)
