# Weaknesses of C and C++ that one call or a short sequence shows.
rules:
- id: weak-key
  languages: [c, cpp]
  severity: WARNING
  message: An RSA, DSA or Diffie-Hellman key under 2048 bits is too short. Use 2048 bits or more.
  metadata: {cwe: CWE-326, confidence: high}
  pattern-either:
  - pattern-regex: '"[^"\n]*(?:rsa_keygen_bits:|dsa_paramgen_bits:|rsa:|openssl (?:genrsa|dsaparam|dhparam)[^"\n]* |ssh-keygen[^"\n]* -b )(?:512|768|1024|1536)\b'
  - patterns:
    - pattern-either:
      - pattern: RSA_generate_key($BITS, ...)
      - pattern: DSA_generate_parameters($BITS, ...)
      - pattern: EVP_RSA_gen($BITS)
      - pattern: EVP_PKEY_Q_keygen($LIBRARY, $PROPERTIES, "RSA", $BITS)
      - patterns:
        - pattern: $MAKE($KEY, $BITS, ...)
        - metavariable-regex:
            metavariable: $MAKE
            regex: (RSA_generate_key_ex|(DSA|DH)_generate_parameters_ex|EVP_PKEY_CTX_set_(rsa_keygen_bits|dsa_paramgen_bits|dh_paramgen_prime_len))$
    - metavariable-comparison: {metavariable: $BITS, comparison: $BITS < 2048}

- id: weak-hash
  languages: [c, cpp]
  severity: WARNING
  message: MD4, MD5 and SHA-1 have known collisions. Use SHA-256, or scrypt or Argon2 for passwords.
  metadata: {cwe: CWE-328, confidence: medium}
  pattern-either:
  - patterns:
    - pattern: $HASH(...)
    - metavariable-regex: {metavariable: $HASH, regex: '((MD[45]|SHA1)(_Init)?|EVP_(md[45]|sha1))$'}
  - pattern: EVP_get_digestbyname("=~/(?i)(md[45]|sha-?1)$/")
  - pattern: EVP_MD_fetch($LIBRARY, "=~/(?i)(md[45]|sha-?1)$/", ...)

- id: weak-cipher
  languages: [c, cpp]
  severity: WARNING
  message: This cipher is broken, or its ECB mode shows patterns in the text. Use AES-GCM or ChaCha20-Poly1305.
  metadata: {cwe: CWE-327, confidence: high}
  patterns:
  - pattern: $CIPHER(...)
  - metavariable-regex:
      metavariable: $CIPHER
      regex: (EVP_((des|rc2|rc4|bf)(_\w+)?|\w+_ecb)|(DES|BF|RC2)_\w*encrypt|AES_ecb_encrypt|RC4)$

- id: static-iv
  languages: [c, cpp]
  severity: WARNING
  message: A fixed IV makes equal texts encrypt alike. Fill it with RAND_bytes for each message.
  metadata: {cwe: CWE-329, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: EVP_EncryptInit_ex($CONTEXT, $CIPHER, $ENGINE, $KEY, $IV)
    - pattern: EVP_EncryptInit($CONTEXT, $CIPHER, $KEY, $IV)
    - pattern: AES_cbc_encrypt($IN, $OUT, $SIZE, $KEY, $IV, AES_ENCRYPT)
  - pattern-either:
    - patterns: [pattern: $CALL(...), pattern-inside: 'memset($IV, $BYTE, $LENGTH); ...']
    - pattern-inside: $TYPE $IV[...] = {...}; ...
    - pattern-inside: $TYPE $IV[...] = "..."; ...
    - pattern-inside: $TYPE $IV = "..."; ...
    - pattern-inside: $TYPE $IV = ($CAST) "..."; ...
  - pattern-not-inside:
      pattern-regex: '(?s)\A(?=.*(RAND_(priv_)?bytes|getrandom|randombytes_buf|arc4random_buf|urandom|BytesToKey)).*'

- id: static-salt
  languages: [c, cpp]
  severity: WARNING
  message: With a fixed salt, one table of guesses serves for every password. Fill it with RAND_bytes for each.
  metadata: {cwe: CWE-760, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: PKCS5_PBKDF2_HMAC($PASSWORD, $SIZE, $SALT, ...)
    - pattern: PKCS5_PBKDF2_HMAC_SHA1($PASSWORD, $SIZE, $SALT, ...)
    - pattern: EVP_PBE_scrypt($PASSWORD, $SIZE, $SALT, ...)
    - pattern: crypt($PASSWORD, $SALT)
  - pattern-either:
    - pattern-inside: memset($SALT, ...); ...
    - pattern-inside: std::memset($SALT, ...); ...
    - pattern-inside: $TYPE $SALT[...] = {...}; ...
    - pattern-inside: $TYPE $SALT[...] = "..."; ...
    - pattern-inside: $TYPE $SALT = "..."; ...
    - pattern: crypt($PASSWORD, "...")
  - pattern-not-inside:
      pattern-regex: '(?s)\A(?=.*(RAND_(priv_)?bytes|getrandom|randombytes_buf|arc4random|urandom|random_device|gensalt)).*'

- id: unverified-certificate
  languages: [c, cpp]
  severity: ERROR
  message: The peer's certificate is not checked, so anyone on the way can pose as it. Leave verification on.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - patterns:
    - pattern: curl_easy_setopt($HANDLE, $OPTION, $OFF)
    - metavariable-regex: {metavariable: $OPTION, regex: CURLOPT_SSL_VERIFY(PEER|HOST)$}
    - metavariable-regex: {metavariable: $OFF, regex: '(0[lL]?|false|FALSE)$'}
  - pattern: SSL_CTX_set_verify($CONTEXT, SSL_VERIFY_NONE, ...)
  - pattern: SSL_set_verify($CONNECTION, SSL_VERIFY_NONE, ...)
  - pattern: mbedtls_ssl_conf_authmode($CONFIG, MBEDTLS_SSL_VERIFY_NONE)
  - pattern: $CLIENT.enable_server_certificate_verification(false)

- id: unverified-signature
  languages: [c, cpp]
  severity: ERROR
  message: >-
    A signature is accepted without a sound check. Verify it with a fixed algorithm and a key, and accept
    only OpenSSL's result 1, since an error gives -1.
  metadata: {cwe: CWE-347, confidence: medium}
  pattern-either:
  - pattern: jwt_decode($TOKEN, $TEXT, NULL, ...)
  - pattern: jwt::algorithm::none()
  - patterns:
    - pattern: jwt::decode($TOKEN)
    - pattern-not-inside:
        pattern-regex: '(?s)\A(?=.*verify\().*'
  - patterns:
    - pattern-either: [pattern: 'if ($VERIFY(...)) ...', pattern: 'if (!$VERIFY(...)) ...']
    - metavariable-regex: {metavariable: $VERIFY, regex: '(EVP_VerifyFinal|EVP_PKEY_verify|(EC)?DSA_(do_)?verify)$'}
    - focus-metavariable: $VERIFY

- id: xml-external-entity
  languages: [c, cpp]
  severity: ERROR
  message: The parser loads entities that a document names, such as local files. Drop XML_PARSE_NOENT and XML_PARSE_DTDLOAD.
  metadata: {cwe: CWE-611, confidence: high}
  pattern-either:
  - pattern: xmlSubstituteEntitiesDefault(1)
  - patterns:
    - pattern: $READ(..., $OPTIONS)
    - metavariable-regex: {metavariable: $READ, regex: 'xml(Ctxt)?(Read|UseOptions)'}
    - metavariable-regex: {metavariable: $OPTIONS, regex: '(?s)(?!.*NO_XXE).*XML_PARSE_(NOENT|DTDLOAD)'}

- id: loose-permissions
  languages: [c, cpp]
  severity: WARNING
  message: Every user may write to this file. Give it a mode such as 0600 or 0644.
  metadata: {cwe: CWE-732, confidence: medium}
  pattern-either:
  - patterns:
    - pattern-either:
      - pattern: chmod($FILE, $MODE)
      - pattern: fchmod($FILE, $MODE)
      - pattern: $SPACE::permissions($FILE, $MODE)
    - metavariable-regex: {metavariable: $MODE, regex: '(?s)0[0-7]{2}[2367]$|[^~]*(S_IWOTH|S_IRWXO|perms::(all|others_write|others_all))'}
  - patterns:
    - pattern: umask(0);
    - pattern-not-inside:
        pattern-regex: '(?s)\A(?=.*(setsid\(|=\s*umask\()).*'

- id: use-after-free
  languages: [c, cpp]
  severity: ERROR
  message: This memory was already freed. Free it once, after its last use, and set the pointer to NULL.
  metadata: {cwe: CWE-416, confidence: medium}
  # Only the very next statement: further on, a branch or a call may have set the pointer again.
  patterns:
  - pattern: free(...)
  - pattern-inside:
      pattern-regex: '(?m)^[ \t]*free\((\w+)\);\s*(free\(\1\)|return \1;|(\w+ = )?\1->|\1\[|printf\([^;]*%s[^;]*, \1\))'

- id: stack-address-returned
  languages: [c, cpp]
  severity: ERROR
  message: This array ends with the function, so the caller gets a dangling pointer. Allocate it, or take a buffer.
  metadata: {cwe: CWE-562, confidence: high}
  patterns:
  - pattern: return $ARRAY;
  - pattern-inside: char *$FUNCTION(...) { ... char $ARRAY[$SIZE]; ... }
  - pattern-not-inside: static char $ARRAY[$SIZE]; ...

- id: terminator-overflow
  languages: [c, cpp]
  severity: ERROR
  message: The buffer has no room for the string's closing zero. Allocate strlen + 1 bytes.
  metadata: {cwe: CWE-193, confidence: high}
  patterns:
  - pattern: strcpy($BUFFER, $TEXT)
  - pattern-either:
    - pattern-inside: $BUFFER = malloc(strlen($TEXT)); ...
    - pattern-inside: $BUFFER = ($TYPE) malloc(strlen($TEXT)); ...
