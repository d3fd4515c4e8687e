# Weak cryptography and unsafe settings. TypeScript borrows these rules.
shared:
- &constant
  pattern-either:
  - pattern: '"..."'
  - pattern: Buffer.from("...", ...)
  - pattern: Buffer.alloc(...)

rules:
- id: weak-hash
  languages: [javascript]
  severity: WARNING
  message: MD5 and SHA-1 are broken. Use SHA-256, or scrypt, bcrypt or Argon2 for a password.
  metadata: {cwe: CWE-328, confidence: medium}
  pattern-either:
  - pattern: $CRYPTO.createHash("=~/^(md[45]|sha-?1)$/i")
  - pattern: createHash("=~/^(md[45]|sha-?1)$/i")
  - pattern: $SUBTLE.digest("=~/^sha-1$/i", ...)
  - pattern: CryptoJS.MD5(...)
  - pattern: CryptoJS.SHA1(...)

- id: weak-password-hash
  languages: [javascript]
  severity: WARNING
  message: A fast hash lets passwords be guessed cheaply. Use scrypt, bcrypt or Argon2 with a random salt.
  metadata: {cwe: CWE-916, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: $CRYPTO.createHash(...).update($SECRET, ...)
    - patterns:
      - pattern-inside: |
          $HASH = $CRYPTO.createHash(...)
          ...
      - pattern: $HASH.update($SECRET, ...)
  - metavariable-regex: {metavariable: $SECRET, regex: '(?i).*(passw|pwd)'}

- id: static-salt
  languages: [javascript]
  severity: WARNING
  message: With a constant salt, one table cracks every password. Draw a salt for each with crypto.randomBytes.
  metadata: {cwe: CWE-760, confidence: high}
  mode: taint
  pattern-sources: [*constant]
  pattern-sanitizers: &filled
  - by-side-effect: true
    patterns:
    - pattern-either:
      - pattern: $CRYPTO.randomFillSync($FILLED, ...)
      - pattern: $SOURCE.copy($FILLED, ...)
      - pattern: fs.readSync($FILE, $FILLED, ...)
    - focus-metavariable: $FILLED
  options: {taint_assume_safe_functions: true}
  pattern-sinks:
  - patterns:
    - pattern: $DERIVE($PASSWORD, $SALT, ...)
    - metavariable-regex: {metavariable: $DERIVE, regex: '^(\w+\.)?(pbkdf2|scrypt)(Sync)?$'}
    - focus-metavariable: $SALT

- id: static-iv
  languages: [javascript]
  severity: WARNING
  message: A constant IV shows which messages begin alike. Draw one for each message with crypto.randomBytes.
  metadata: {cwe: CWE-329, confidence: high}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*constant]
  pattern-sanitizers: *filled
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: $CRYPTO.createCipheriv($CIPHER, $KEY, $IV, ...)
      - pattern: createCipheriv($CIPHER, $KEY, $IV, ...)
    - focus-metavariable: $IV

- id: hard-coded-key
  languages: [javascript]
  severity: WARNING
  message: Anyone who reads the code has this key. Load it from the environment or a key store.
  metadata: {cwe: CWE-321, confidence: medium}
  pattern-either:
  - pattern: jwt.sign($CLAIMS, "=~/./", ...)
  - pattern: jwt.verify($TOKEN, "=~/./", ...)
  - pattern: $CRYPTO.createHmac($HASH, "...")
  - pattern: $CRYPTO.createCipheriv($CIPHER, "...", ...)
  - pattern: $CRYPTO.createCipheriv($CIPHER, Buffer.from("...", ...), ...)

- id: weak-cipher
  languages: [javascript]
  severity: WARNING
  message: This cipher or mode is broken. Use createCipheriv with AES-GCM and a random IV.
  metadata: {cwe: CWE-327, confidence: high}
  pattern-either:
  - pattern: $CRYPTO.createCipheriv("=~/^(des|rc[24]|bf|blowfish|.*-ecb)/i", ...)
  - pattern: createCipheriv("=~/^(des|rc[24]|bf|blowfish|.*-ecb)/i", ...)
  - pattern: crypto.createCipher(...)
  - pattern: CryptoJS.DES.encrypt(...)
  - pattern: CryptoJS.TripleDES.encrypt(...)
  - pattern: CryptoJS.RC4.encrypt(...)
  - pattern: CryptoJS.mode.ECB

- id: weak-key
  languages: [javascript]
  severity: WARNING
  message: A key of this size can be broken. Use at least 2048 bits.
  metadata: {cwe: CWE-326, confidence: high}
  patterns:
  - pattern-either:
    - pattern: '{modulusLength: $BITS}'
    - pattern: '$RSA.generateKeyPair({bits: $BITS}, ...)'
    - pattern: $RSA.generateKeyPair($BITS, ...)
    - pattern: 'new NodeRSA({b: $BITS})'
    - pattern: $CRYPTO.createDiffieHellman($BITS, ...)
  - metavariable-comparison: {comparison: $BITS < 2048}

- id: unverified-signature
  languages: [javascript]
  severity: ERROR
  message: This token's signature is not checked. Use jwt.verify with a key and a list of algorithms without "none".
  metadata: {cwe: CWE-347, confidence: medium}
  pattern-either:
  - patterns:
    - pattern: jwt.decode($TOKEN, ...)
    - pattern-not: jwt.decode($TOKEN, $KEY, false, ...)
    - pattern-not-inside: function $FUNCTION(...) { ... jwt.verify(...); ... }
  - pattern: '$JWT.verify($TOKEN, $KEY, {algorithms: [..., "none", ...]}, ...)'
  - pattern: jwt.verify($TOKEN, "", ...)
  - pattern: jwt.verify($TOKEN, null, ...)
  - pattern: jwt.verify($TOKEN, false, ...)

- id: unverified-certificate
  languages: [javascript]
  severity: ERROR
  message: Any server can pose as this one. Leave certificate checks on, and pass a private authority as `ca`.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - pattern: '{rejectUnauthorized: false}'
  - pattern: '{strictSSL: false}'
  - pattern: process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'
  - pattern: process.env.NODE_TLS_REJECT_UNAUTHORIZED = 0

- id: xml-external-entity
  languages: [javascript]
  severity: ERROR
  message: Expanding entities lets a document read local files. Leave `noent` off.
  metadata: {cwe: CWE-611, confidence: high}
  pattern-either:
  - pattern: '{noent: true}'
  - pattern: '{replaceEntities: true}'

- id: insecure-temporary-file
  languages: [javascript]
  severity: WARNING
  message: Another process can take this name in the shared folder first. Make a private folder with fs.mkdtemp.
  metadata: {cwe: CWE-377, confidence: medium}
  mode: taint
  pattern-sources:
  - pattern: os.tmpdir()
  - patterns:
    - pattern-either:
      - pattern: '"..."'
      - pattern: '`...${$INSERTED}...`'
    - pattern-regex: '[`''"](/var)?/tmp\b.*[`''"]'
  pattern-sanitizers:
  - pattern: $FS.mkdtempSync(...)
  - pattern: $FS.mkdtemp(...)
  pattern-sinks:
  - patterns:
    - pattern: $WRITE($PATH, ...)
    - metavariable-regex: {metavariable: $WRITE, regex: '^([\w.]+\.)?(writeFile(Sync)?|createWriteStream)$'}
    - pattern-not: '$WRITE(..., {flag: "=~/.*x/"}, ...)'
    - pattern-not: '$WRITE(..., {flags: "=~/.*x/"}, ...)'
    - focus-metavariable: $PATH

- id: loose-permissions
  languages: [javascript]
  severity: WARNING
  message: Every user may write to this file. Give it a mode such as 0o600.
  metadata: {cwe: CWE-732, confidence: high}
  patterns:
  - pattern-either:
    - pattern: $FS.chmod($PATH, $MODE, ...)
    - pattern: $FS.chmodSync($PATH, $MODE)
    - pattern: '{mode: $MODE}'
  - metavariable-regex: {metavariable: $MODE, regex: '^(0o?|[''"]0?)[0-7]{2}[2367][''"]?$'}
