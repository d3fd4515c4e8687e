# Weak cryptography and unsafe settings.
shared:
- &constant
  pattern-either:
  - pattern: '[]byte("...")'
  - patterns:
    - pattern: '[]byte{$FIRST, ...}'
    - pattern-regex: '\[\]byte\{[^}]*\}'

rules:
- id: weak-hash
  languages: [go]
  severity: WARNING
  message: MD5 and SHA-1 are broken. Use SHA-256, or scrypt, bcrypt or Argon2 for a password.
  metadata: {cwe: CWE-328, confidence: medium}
  pattern-either:
  - pattern: md5.New()
  - pattern: md5.Sum(...)
  - pattern: md4.New()
  - pattern: sha1.New()
  - pattern: sha1.Sum(...)

- id: weak-password-hash
  languages: [go]
  severity: WARNING
  message: A fast hash lets passwords be guessed cheaply. Use scrypt, bcrypt or Argon2 with a random salt.
  metadata: {cwe: CWE-916, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: sha256.Sum256($SECRET)
    - pattern: sha512.Sum512($SECRET)
    - patterns:
      - pattern-inside: |
          $HASH := sha256.New()
          ...
      - pattern: $HASH.Write($SECRET)
  - metavariable-regex: {metavariable: $SECRET, regex: '(?i).*(passw|pwd)'}

- id: static-salt
  languages: [go]
  severity: WARNING
  message: With a constant salt, one table cracks every password. Draw a salt for each from crypto/rand.
  metadata: {cwe: CWE-760, confidence: high}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*constant]
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: pbkdf2.Key($PASSWORD, $SALT, ...)
      - pattern: scrypt.Key($PASSWORD, $SALT, ...)
      - pattern: argon2.$KEY($PASSWORD, $SALT, ...)
    - focus-metavariable: $SALT

- id: static-iv
  languages: [go]
  severity: WARNING
  message: A constant IV or nonce gives away the plain text. Fill one for each message from crypto/rand.
  metadata: {cwe: CWE-329, confidence: high}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources:
  - *constant
  - pattern: make([]byte, ...)
  pattern-sanitizers:
  - by-side-effect: true
    patterns:
    - pattern-either:
      - pattern: $RANDOM.Read($FILLED)
      - pattern: io.ReadFull($RANDOM, $FILLED)
      - pattern: copy($FILLED, ...)
    - focus-metavariable: $FILLED
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: cipher.NewCBCEncrypter($BLOCK, $IV)
      - pattern: cipher.NewCFBEncrypter($BLOCK, $IV)
      - pattern: cipher.NewCTR($BLOCK, $IV)
      - pattern: cipher.NewOFB($BLOCK, $IV)
      - pattern: $AEAD.Seal($OUT, $IV, $TEXT, $EXTRA)
    - focus-metavariable: $IV

- id: hard-coded-key
  languages: [go]
  severity: WARNING
  message: Anyone who reads the code has this key. Load it from the environment or a key store.
  metadata: {cwe: CWE-321, confidence: medium}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*constant]
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: aes.NewCipher($KEY)
      - pattern: hmac.New($HASH, $KEY)
      - pattern: $TOKEN.SignedString($KEY)
    - focus-metavariable: $KEY

- id: weak-cipher
  languages: [go]
  severity: WARNING
  message: This cipher is broken. Use AES with cipher.NewGCM and a random nonce.
  metadata: {cwe: CWE-327, confidence: high}
  pattern-either:
  - pattern: des.NewCipher(...)
  - pattern: des.NewTripleDESCipher(...)
  - pattern: rc4.NewCipher(...)
  - pattern: blowfish.NewCipher(...)

- id: ecb-mode
  languages: [go]
  severity: WARNING
  message: Encrypting block by block is ECB, which shows repeated text. Wrap the block in cipher.NewGCM.
  metadata: {cwe: CWE-327, confidence: medium}
  patterns:
  - pattern-inside: |
      $BLOCK, $ERROR := aes.NewCipher(...)
      ...
  - pattern: $BLOCK.Encrypt($OUT, $TEXT)

- id: weak-key
  languages: [go]
  severity: WARNING
  message: A key of this size can be broken. Use at least 2048 bits.
  metadata: {cwe: CWE-326, confidence: high}
  pattern-either:
  - patterns:
    - pattern: rsa.GenerateKey($RANDOM, $BITS)
    - metavariable-comparison: {comparison: $BITS < 2048}
  - pattern: dsa.L1024N160

- id: unverified-signature
  languages: [go]
  severity: ERROR
  message: This token's signature is not checked. Use jwt.Parse with a key and jwt.WithValidMethods.
  metadata: {cwe: CWE-347, confidence: high}
  pattern-either:
  - pattern: $PARSER.ParseUnverified(...)
  - pattern: jwt.UnsafeAllowNoneSignatureType
  - pattern: jwt.Parse($TOKEN, nil)
  - pattern: $TOKEN.UnsafeClaimsWithoutVerification(...)

- id: unverified-certificate
  languages: [go]
  severity: ERROR
  message: Any server can pose as this one. Leave the check on, and give it your authority or the known host keys.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - pattern: 'tls.Config{..., InsecureSkipVerify: true, ...}'
  - pattern: $CONFIG.InsecureSkipVerify = true
  - pattern: ssh.InsecureIgnoreHostKey()

- id: xml-external-entity
  languages: [go]
  severity: ERROR
  message: Expanding entities lets a document read local files. Leave this option off, or use encoding/xml.
  metadata: {cwe: CWE-611, confidence: high}
  pattern-either:
  - pattern: $PARSER.XMLParseNoEnt
  - pattern: $PARSER.XML_PARSE_NOENT

- id: insecure-temporary-file
  languages: [go]
  severity: WARNING
  message: Another process can take this name in the shared folder first. Use os.CreateTemp.
  metadata: {cwe: CWE-377, confidence: medium}
  mode: taint
  pattern-sources:
  - pattern: os.TempDir()
  - pattern: '"=~/^(\/var)?\/tmp\b/"'
  pattern-sanitizers:
  - pattern: os.CreateTemp(...)
  - pattern: os.MkdirTemp(...)
  - pattern: ioutil.TempFile(...)
  - pattern: ioutil.TempDir(...)
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: os.Create($PATH)
      - pattern: os.WriteFile($PATH, ...)
      - pattern: ioutil.WriteFile($PATH, ...)
      - patterns:
        - pattern: os.OpenFile($PATH, $FLAGS, ...)
        - metavariable-regex: {metavariable: $FLAGS, regex: '^(?!.*O_EXCL).*O_CREATE'}
    - focus-metavariable: $PATH

- id: loose-permissions
  languages: [go]
  severity: WARNING
  message: Every user may write to this file. Give it a mode such as 0600.
  metadata: {cwe: CWE-732, confidence: high}
  patterns:
  - pattern-either:
    - pattern: $FILE.Chmod(..., $MODE)
    - pattern: $PACKAGE.WriteFile($PATH, $DATA, $MODE)
  - metavariable-regex: {metavariable: $MODE, regex: '^(0o?[0-7]{2}[2367]|os\.ModePerm)$'}

- id: truncated-integer
  languages: [go]
  severity: WARNING
  message: A parsed number wraps round in this smaller type. Give ParseInt that size in bits, or check the range first.
  metadata: {cwe: CWE-681, confidence: medium}
  patterns:
  - pattern: $TYPE($NUMBER)
  - metavariable-regex: {metavariable: $TYPE, regex: '^u?int(8|16|32)$'}
  - pattern-either:
    - pattern-inside: |
        $NUMBER, $ERROR := strconv.Atoi(...)
        ...
    - pattern-inside: |
        $NUMBER, $ERROR := strconv.ParseInt($TEXT, $BASE, 64)
        ...
  - pattern-not-inside: |
      if <... $NUMBER > $LIMIT ...> { ... }
      ...
  - pattern-not-inside: |
      if <... $NUMBER >= $LIMIT ...> { ... }
      ...
  - pattern-not-inside: if <... $NUMBER < $LIMIT ...> { ... }
  - pattern-not-inside: if <... $NUMBER <= $LIMIT ...> { ... }
