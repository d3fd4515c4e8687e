# Weak cryptography and unsafe settings.
rules:
- id: unsafe-deserialisation
  languages: [csharp]
  severity: WARNING
  message: >-
    This reader builds whatever types the data names, which can run code. Read plain data into a fixed type.
  metadata: {cwe: CWE-502, confidence: medium}
  pattern-either:
  - patterns:
    - pattern: TypeNameHandling.$MODE
    - metavariable-regex: {metavariable: $MODE, regex: '(All|Auto|Objects|Arrays)$'}
  - pattern: new SimpleTypeResolver()
  - pattern: new BinaryFormatter().Deserialize(...)

- id: xml-external-entity
  languages: [csharp]
  severity: WARNING
  message: >-
    This parser resolves external entities, so a document can read files. Forbid DTDs before parsing.
  metadata: {cwe: CWE-611, confidence: medium}
  pattern-either:
  - pattern: $READER.XmlResolver = new XmlUrlResolver()
  - pattern: new $READER { XmlResolver = new XmlUrlResolver() }

- id: weak-hash
  languages: [csharp]
  severity: WARNING
  message: >-
    MD5 and SHA-1 have known collisions. Use SHA-256, or a password hash such as PBKDF2 for passwords.
  metadata: {cwe: CWE-328, confidence: high}
  pattern-either:
  - patterns:
    - pattern: $HASH.$USE(...)
    - metavariable-regex: {metavariable: $HASH, regex: '([\w.]+\.)?(MD5|SHA1)$'}
    - metavariable-regex: {metavariable: $USE, regex: '(Create|HashData)$'}
  - patterns:
    - pattern: new $HASH()
    - metavariable-regex: {metavariable: $HASH, regex: '([\w.]+\.)?(MD5|SHA1)(CryptoServiceProvider|Managed|Cng)$'}

- id: weak-cipher
  languages: [csharp]
  severity: WARNING
  message: >-
    This cipher or mode does not keep data secret. Use AES in GCM mode.
  metadata: {cwe: CWE-327, confidence: high}
  pattern-either:
  - patterns:
    - pattern: $CIPHER.Create()
    - metavariable-regex: {metavariable: $CIPHER, regex: '([\w.]+\.)?(DES|TripleDES|RC2)$'}
  - pattern: $CIPHER.EncryptEcb(...)

- id: weak-key
  languages: [csharp]
  severity: WARNING
  message: >-
    This key is short enough to break. Use at least 2048 bits for RSA, DSA and Diffie-Hellman.
  metadata: {cwe: CWE-326, confidence: high}
  pattern-either:
  - patterns:
    - pattern: new $KIND($BITS)
    - metavariable-regex: {metavariable: $KIND, regex: '[RD]SA(CryptoServiceProvider|Cng)$'}
    - metavariable-comparison: {comparison: $BITS < 2048}
  - patterns:
    - pattern: $KIND.Create($BITS)
    - metavariable-regex: {metavariable: $KIND, regex: '[RD]SA$'}
    - metavariable-comparison: {comparison: $BITS < 2048}

- id: static-iv
  languages: [csharp]
  severity: WARNING
  message: >-
    A fixed IV makes equal messages encrypt alike. Draw a new one from a secure generator for each message.
  metadata: {cwe: CWE-329, confidence: high}
  pattern-either:
  - pattern: $CIPHER.IV = new byte[$SIZE]
  - pattern: $CIPHER.IV = $ENCODING.GetBytes("...")

- id: hard-coded-key
  languages: [csharp]
  severity: WARNING
  message: >-
    Anyone with the program has this key. Load it from a key store or the environment.
  metadata: {cwe: CWE-321, confidence: high}
  pattern-either:
  - pattern: $CIPHER.Key = $ENCODING.GetBytes("...")
  - pattern: new SymmetricSecurityKey($ENCODING.GetBytes("..."))

- id: unverified-certificate
  languages: [csharp]
  severity: WARNING
  message: >-
    Every certificate or host name is accepted, so the connection can be intercepted. Keep the default checks.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - pattern: HttpClientHandler.DangerousAcceptAnyServerCertificateValidator
  - pattern: $HANDLER.ServerCertificateCustomValidationCallback = ($A, $B, $C, $D) => true
  - pattern: new $HANDLER { ServerCertificateCustomValidationCallback = ($A, $B, $C, $D) => true }

- id: unverified-signature
  languages: [csharp]
  severity: WARNING
  message: >-
    A token is accepted without a valid signature. Require one, and verify it with the key.
  metadata: {cwe: CWE-347, confidence: high}
  pattern-either:
  - pattern: $OPTIONS.RequireSignedTokens = false
  - pattern: new TokenValidationParameters { RequireSignedTokens = false }

- id: insecure-temporary-file
  languages: [csharp]
  severity: WARNING
  message: >-
    Other users can take or read this temporary file. Create it under a random name that only its owner can
    open.
  metadata: {cwe: CWE-377, confidence: low}
  pattern-either:
  - pattern: Path.Combine(Path.GetTempPath(), "=~/.*\.\w+$/")

- id: loose-permissions
  languages: [csharp]
  severity: WARNING
  message: >-
    Every user may write to this file. Grant access to its owner only.
  metadata: {cwe: CWE-732, confidence: high}
  pattern-either:
  - patterns:
    - pattern: File.SetUnixFileMode($PATH, $MODE)
    - metavariable-regex: {metavariable: $MODE, regex: '(?s)[^~]*OtherWrite'}
  - patterns:
    - pattern: new FileSystemAccessRule("Everyone", FileSystemRights.$RIGHT, ..., AccessControlType.Allow)
    - metavariable-regex: {metavariable: $RIGHT, regex: '(FullControl|Modify|Write)'}
