# Weak cryptography and unsafe settings.
rules:
- id: unsafe-deserialisation
  languages: [java]
  severity: WARNING
  message: >-
    This reader builds whatever types the data names, which can run code. Read plain data into a fixed type.
  metadata: {cwe: CWE-502, confidence: medium}
  pattern-either:
  - pattern: new XMLDecoder(...)
  - pattern: $MAPPER.enableDefaultTyping(...)
  - pattern: $STREAM.addPermission(AnyTypePermission.ANY)
  - patterns:
    - pattern: '(ObjectInputStream $IN).readObject()'
    - pattern-inside: $IN = new ObjectInputStream(...); ...
    - pattern-not-inside: $IN.setObjectInputFilter(...); ...

- id: xml-external-entity
  languages: [java]
  severity: WARNING
  message: >-
    This parser resolves external entities, so a document can read files. Forbid DTDs before parsing.
  metadata: {cwe: CWE-611, confidence: medium}
  pattern-either:
  - patterns:
    - pattern: $FACTORY.newDocumentBuilder().parse(...)
    - pattern-inside: $FACTORY = DocumentBuilderFactory.newInstance(); ...
    - pattern-not-inside: $FACTORY.setFeature(...); ...
    - pattern-not-inside: $FACTORY.setAttribute(...); ...
  - patterns:
    - pattern: $BUILDER.parse(...)
    - pattern-inside: $FACTORY = DocumentBuilderFactory.newInstance(); ... $BUILDER = $FACTORY.newDocumentBuilder(); ...
    - pattern-not-inside: $FACTORY.setFeature(...); ...
    - pattern-not-inside: $FACTORY.setAttribute(...); ...
  - pattern: DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(...)

- id: weak-hash
  languages: [java]
  severity: WARNING
  message: >-
    MD5 and SHA-1 have known collisions. Use SHA-256, or a password hash such as PBKDF2 for passwords.
  metadata: {cwe: CWE-328, confidence: high}
  pattern-either:
  - pattern: MessageDigest.getInstance("=~/(?i)^(MD[245]|SHA-?1?)$/", ...)
  - patterns:
    - pattern: DigestUtils.$HASH(...)
    - metavariable-regex: {metavariable: $HASH, regex: '(md[25]|sha1)'}
  - pattern: Hashing.md5()
  - pattern: Hashing.sha1()

- id: weak-cipher
  languages: [java]
  severity: WARNING
  message: >-
    This cipher or mode does not keep data secret. Use AES in GCM mode.
  metadata: {cwe: CWE-327, confidence: high}
  pattern-either:
  - pattern: Cipher.getInstance("=~/(?i)^(AES$|AES.ECB|DES|RC[24]|ARCFOUR|Blowfish)/", ...)

- id: weak-key
  languages: [java]
  severity: WARNING
  message: >-
    This key is short enough to break. Use at least 2048 bits for RSA, DSA and Diffie-Hellman.
  metadata: {cwe: CWE-326, confidence: high}
  pattern-either:
  - patterns:
    - pattern: $KEYS.initialize($BITS, ...)
    - pattern-inside: $KEYS = KeyPairGenerator.getInstance("=~/RSA|DSA$|DH|Diffie/", ...); ...
    - metavariable-comparison: {comparison: $BITS < 2048}

- id: static-iv
  languages: [java]
  severity: WARNING
  message: >-
    A fixed IV makes equal messages encrypt alike. Draw a new one from a secure generator for each message.
  metadata: {cwe: CWE-329, confidence: high}
  pattern-either:
  - pattern: new IvParameterSpec("...".getBytes(...))
  - pattern: new IvParameterSpec(new byte[$SIZE])
  - pattern: new GCMParameterSpec($BITS, "...".getBytes(...))
  - pattern: new GCMParameterSpec($BITS, new byte[$SIZE])
  - patterns:
    - pattern: new IvParameterSpec($IV)
    - pattern-inside: $IV = "...".getBytes(...); ...

- id: hard-coded-key
  languages: [java]
  severity: WARNING
  message: >-
    Anyone with the program has this key. Load it from a key store or the environment.
  metadata: {cwe: CWE-321, confidence: high}
  pattern-either:
  - pattern: new SecretKeySpec("...".getBytes(...), ...)
  - pattern: Keys.hmacShaKeyFor("...".getBytes(...))

- id: unverified-certificate
  languages: [java]
  severity: WARNING
  message: >-
    Every certificate or host name is accepted, so the connection can be intercepted. Keep the default checks.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - pattern: void checkServerTrusted(...) { }
  - pattern: NoopHostnameVerifier.INSTANCE
  - pattern: new NoopHostnameVerifier()
  - pattern: new TrustAllStrategy()
  - patterns:
    - pattern: $CONNECTION.$SET(($HOST, $SESSION) -> true)
    - metavariable-regex: {metavariable: $SET, regex: '.*[hH]ostnameVerifier$'}

- id: unverified-signature
  languages: [java]
  severity: WARNING
  message: >-
    A token is accepted without a valid signature. Require one, and verify it with the key.
  metadata: {cwe: CWE-347, confidence: high}
  pattern-either:
  - pattern: $PARSER.parseClaimsJwt(...)
  - pattern: $PARSER.parseUnsecuredClaims(...)
  - pattern: Algorithm.none()
  - pattern: Jwts.parser().setSigningKey(...).parse(...)

- id: insecure-temporary-file
  languages: [java]
  severity: WARNING
  message: >-
    Other users can take or read this temporary file. Create it under a random name that only its owner can
    open.
  metadata: {cwe: CWE-377, confidence: low}
  pattern-either:
  - pattern: File.createTempFile($PREFIX, $SUFFIX)
  - pattern: new FileWriter("=~/^.tmp\//", ...)
  - pattern: new FileOutputStream("=~/^.tmp\//", ...)

- id: loose-permissions
  languages: [java]
  severity: WARNING
  message: >-
    Every user may write to this file. Grant access to its owner only.
  metadata: {cwe: CWE-732, confidence: high}
  pattern-either:
  - pattern: $FILE.setWritable(true, false)
  - pattern: PosixFilePermissions.fromString("=~/^.{7}w.$/")
  - pattern: $SET.add(PosixFilePermission.OTHERS_WRITE)
