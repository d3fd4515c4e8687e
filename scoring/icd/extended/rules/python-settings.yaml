# Weaknesses that show in one call or setting: cryptography, credentials, transport and files.
shared:
  fixed-bytes: &fixed-bytes
    patterns:
    - pattern-either: [pattern: $NAME = $FIXED, pattern: "$CALL(..., $FIXED, ...)", pattern: "$CALL(..., $KEYWORD=$FIXED, ...)"]
    - metavariable-regex: {metavariable: $FIXED, regex: '(b?("[^"]+"|''[^'']+'')( *\* *[\w.]+|\.encode\(.*\))?|bytes\(\d+\))$'}
    - focus-metavariable: $FIXED

rules:
- id: debug-mode
  languages: [python]
  severity: WARNING
  message: Debug mode shows stack traces and a console to any visitor. Leave it off, or read it from the environment.
  metadata: {cwe: CWE-215, confidence: medium}
  pattern-either:
  - patterns:
    - pattern: $APP.run(..., debug=True, ...)
    - pattern-not: asyncio.run(...)
  - pattern: app.debug = True
  - pattern: $APP.config["DEBUG"] = True

- id: hard-coded-password
  languages: [python]
  severity: WARNING
  message: A password is written in the code. Read it from the environment, or compare with a stored salted hash.
  metadata: {cwe: CWE-798, confidence: medium}
  pattern-either:
  - patterns:
    - pattern-either: [pattern: $NAME == "$TEXT", pattern: $NAME != "$TEXT"]
    - metavariable-regex: {metavariable: $NAME, regex: '(?i).*(password|passwd|pwd|(?<![a-z])pw|passphrase|api_?key)\W*$'}
    - metavariable-regex: {metavariable: $TEXT, regex: '.*\w'}
  - patterns:
    - pattern-either: [pattern: '$DB.$CONNECT(..., password="$TEXT", ...)', pattern: '$DB.$CONNECT(..., passwd="$TEXT", ...)']
    - metavariable-regex: {metavariable: $CONNECT, regex: '(?i).*(connect|client|redis)'}
    - metavariable-regex: {metavariable: $TEXT, regex: '(?i)(?!.*(your|<|\{|\*\*)).*\w'}

- id: hard-coded-key
  languages: [python]
  severity: WARNING
  message: A key is written in the code, so whoever reads the code has it. Load it from the environment or a key store.
  metadata: {cwe: CWE-321, confidence: medium}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*fixed-bytes]
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: AES.new($KEY, ...)
      - pattern: algorithms.AES($KEY)
      - pattern: Fernet($KEY)
      - pattern: jwt.encode($CLAIMS, $KEY, ...)
      - pattern: hmac.new($KEY, ...)
    - focus-metavariable: $KEY

- id: static-iv
  languages: [python]
  severity: WARNING
  message: A fixed IV makes equal messages look equal. Take a new one from os.urandom for each message.
  metadata: {cwe: CWE-329, confidence: high}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*fixed-bytes]
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: $CIPHER.new($KEY, $CIPHER.$MODE, $IV, ...)
      - pattern: $CIPHER.new(..., iv=$IV, ...)
      - pattern: $CIPHER.new(..., IV=$IV, ...)
      - pattern: $CIPHER.new(..., nonce=$IV, ...)
      - pattern: modes.$MODE($IV, ...)
    - focus-metavariable: $IV

- id: static-salt
  languages: [python]
  severity: WARNING
  message: One salt for all passwords lets them be cracked together. Take a new one from os.urandom for each.
  metadata: {cwe: CWE-760, confidence: high}
  mode: taint
  options: {taint_assume_safe_functions: true}
  pattern-sources: [*fixed-bytes]
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: hashlib.pbkdf2_hmac($HASH, $PASSWORD, $SALT, ...)
      - pattern: hashlib.$DERIVE(..., salt=$SALT, ...)
      - pattern: PBKDF2HMAC(..., salt=$SALT, ...)
      - pattern: PBKDF2($PASSWORD, $SALT, ...)
      - pattern: bcrypt.hashpw($PASSWORD, $SALT)
      - patterns:
        - pattern: hashlib.$HASH(<... $SALT ...>)
        - metavariable-regex: {metavariable: $SALT, regex: '(?i)\w*salt$'}
    - focus-metavariable: $SALT

- id: weak-password-hash
  languages: [python]
  severity: WARNING
  message: A fast hash with no salt lets passwords be guessed in bulk. Use scrypt, Argon2, bcrypt or PBKDF2, with a random salt.
  metadata: {cwe: CWE-759, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: hashlib.$HASH($TEXT)
    - patterns:
      - pattern: $DIGEST.update($TEXT)
      - pattern-inside: |
          $DIGEST = hashlib.$HASH()
          ...
      - pattern-regex: (?s)\A(?!.*update\(\w*salt).*
  - metavariable-regex: {metavariable: $HASH, regex: (md5|sha|blake)}
  - metavariable-regex: {metavariable: $TEXT, regex: '(?i)(?!.*salt).*(passw|pwd)'}

- id: weak-key
  languages: [python]
  severity: WARNING
  message: An RSA or DSA key under 2048 bits can be broken. Use 2048 bits or more.
  metadata: {cwe: CWE-326, confidence: high}
  patterns:
  - pattern-either:
    - pattern: RSA.generate($BITS, ...)
    - pattern: DSA.generate($BITS, ...)
    - pattern: $KIND.generate(bits=$BITS, ...)
    - pattern: $KIND.generate_private_key(..., key_size=$BITS, ...)
    - pattern: rsa.generate_private_key($EXPONENT, $BITS, ...)
    - pattern: dsa.generate_private_key($BITS, ...)
    - pattern: rsa.newkeys($BITS, ...)
  - metavariable-comparison: {comparison: $BITS < 2048}

- id: weak-cipher
  languages: [python]
  severity: WARNING
  message: This cipher or mode does not keep data secret. Use AES-GCM or ChaCha20-Poly1305.
  metadata: {cwe: CWE-327, confidence: high}
  pattern-either:
  - patterns:
    - pattern-either: [pattern: $CIPHER.new(...), pattern: algorithms.$CIPHER(...)]
    - metavariable-regex: {metavariable: $CIPHER, regex: '(.*\.)?(DES3?|TripleDES|ARC[24]|Blowfish|IDEA|XOR)$'}
  - pattern: AES.MODE_ECB
  - pattern: modes.ECB()

- id: unverified-certificate
  languages: [python]
  severity: ERROR
  message: The server's certificate is not checked, so anyone can pose as it. Keep the check, naming a CA file if needed.
  metadata: {cwe: CWE-295, confidence: high}
  pattern-either:
  - patterns:
    - pattern: $CLIENT.$SEND(..., verify=False, ...)
    - metavariable-regex: {metavariable: $SEND, regex: '(get|post|put|patch|delete|head|request|\w*[cC]lient)$'}
  - pattern: session.verify = False
  - patterns:
    - pattern: $SESSION.verify = False
    - pattern-either:
      - pattern-inside: |
          $SESSION = requests.Session()
          ...
      - pattern-inside: "with requests.Session() as $SESSION: ..."
  - pattern: ssl._create_unverified_context(...)
  - pattern: $CONTEXT.check_hostname = False
  - pattern: $CONTEXT.verify_mode = ssl.CERT_NONE
  - pattern: $CONTEXT.set_verify(SSL.VERIFY_NONE, ...)
  - pattern: $CLIENT.set_missing_host_key_policy(paramiko.AutoAddPolicy())
  - patterns: [pattern: ssl.wrap_socket(...), pattern-not-regex: CERT_REQUIRED|server_side]

- id: weak-tls-version
  languages: [python]
  severity: WARNING
  message: This version of SSL or TLS is broken. Use ssl.create_default_context().
  metadata: {cwe: CWE-327, confidence: high}
  patterns:
  - pattern-either: [pattern: ssl.$VERSION, pattern: SSL.$VERSION]
  - metavariable-regex: {metavariable: $VERSION, regex: '(PROTOCOL_(SSLv[23]|TLSv1|TLSv1_1)|(SSLv[23]|TLSv1|TLSv1_1)_METHOD)$'}

- id: unverified-signature
  languages: [python]
  severity: ERROR
  message: The token's signature is not checked, so anyone can forge it. Decode it with the key and a list of algorithms.
  metadata: {cwe: CWE-347, confidence: high}
  patterns:
  - pattern-either:
    - pattern: jwt.decode(..., verify=False, ...)
    - pattern: 'jwt.decode(..., options={"verify_signature": False}, ...)'
    - pattern: jwt.decode(..., algorithms=[..., "none", ...], ...)
    - patterns: [pattern: jwt.process_jwt(...), pattern-regex: '(?s)\A(?!.*verify_jwt\().*']

- id: few-hash-rounds
  languages: [python]
  severity: WARNING
  message: So few rounds let passwords be guessed in bulk. Give PBKDF2 several hundred thousand.
  metadata: {cwe: CWE-916, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: hashlib.pbkdf2_hmac($HASH, $PASSWORD, $SALT, $ROUNDS, ...)
    - pattern: hashlib.pbkdf2_hmac(..., iterations=$ROUNDS, ...)
    - pattern: PBKDF2HMAC(..., iterations=$ROUNDS, ...)
  - metavariable-comparison: {metavariable: $ROUNDS, comparison: $ROUNDS < 10000}

- id: cleartext-protocol
  languages: [python]
  severity: WARNING
  message: This protocol sends passwords and data in the clear. Use FTP_TLS, SFTP or SSH.
  metadata: {cwe: CWE-319, confidence: medium}
  pattern-either: [pattern: ftplib.FTP(...), pattern: FTP(...), pattern: telnetlib.Telnet(...)]

- id: insecure-cookie
  languages: [python]
  severity: WARNING
  message: A cookie that identifies the user can travel unencrypted. Set secure=True and httponly=True.
  metadata: {cwe: CWE-614, confidence: medium}
  pattern-either:
  - pattern: $RESPONSE.set_cookie(..., secure=False, ...)
  - pattern: $APP.config["SESSION_COOKIE_SECURE"] = False
  - patterns:
    - pattern: $RESPONSE.set_cookie($NAME, $VALUE, ...)
    - pattern-not: $RESPONSE.set_cookie(..., secure=$SECURE, ...)
    - metavariable-regex: {metavariable: $NAME, regex: '(?i).*(sess|token|auth|passw|user)'}

- id: csrf-disabled
  languages: [python]
  severity: WARNING
  message: Other sites can send this request in the user's name. Keep the CSRF check on.
  metadata: {cwe: CWE-352, confidence: low}
  pattern-either:
  - pattern: $APP.config["WTF_CSRF_ENABLED"] = False
  - pattern-regex: (?m)^[ \t]*@csrf[._]exempt\b

- id: autoescape-off
  languages: [python]
  severity: WARNING
  message: Jinja does not escape values unless told to. Pass autoescape=True or select_autoescape().
  metadata: {cwe: CWE-79, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: jinja2.Environment(...)
    - pattern: Environment(..., loader=$LOADER, ...)
    - patterns: [pattern: jinja2.Template(...), pattern-regex: '(?s)\A(?=.*\brequest\.)(?!.*(escape|\| *e\b)).*']
  - pattern-not-regex: autoescape *= *(?! |False)

- id: html-filtered-by-regex
  languages: [python]
  severity: WARNING
  message: Browsers accept script tags that this expression misses. Escape the text, or clean it with an HTML parser.
  metadata: {cwe: CWE-116, confidence: medium}
  patterns:
  - pattern-either: [pattern: "re.sub($TAG, ...)", pattern: "re.compile($TAG, ...)"]
  - metavariable-regex: {metavariable: $TAG, regex: '(?i).*<[^a-z]*(s\*)?script'}

- id: xml-entities-enabled
  languages: [python]
  severity: ERROR
  message: This parser loads external entities, which can read local files. Switch them off.
  metadata: {cwe: CWE-611, confidence: high}
  pattern-either:
  - pattern: $XML.XMLParser(..., resolve_entities=True, ...)
  - pattern: $PARSER.setFeature(feature_external_ges, True)
  - pattern: $PARSER.setFeature($HANDLER.feature_external_ges, True)

- id: archive-extraction
  languages: [python]
  severity: ERROR
  message: A tar member named "../x" is written outside the folder. Pass filter="data", or check each member's path.
  metadata: {cwe: CWE-22, confidence: medium}
  mode: taint
  pattern-sources: [pattern: tarfile.open(...), pattern: tarfile.TarFile(...)]
  pattern-sinks:
  - patterns:
    - pattern-either: [pattern: $ARCHIVE.extractall(...), pattern: $ARCHIVE.extract(...)]
    - pattern-regex: (?s)\A(?!.*(filter *= *["']?(data|tar)|members *=|commonpath|commonprefix|startswith|is_relative_to|["']\.\.["'])).*
    - focus-metavariable: $ARCHIVE

- id: insecure-temporary-file
  languages: [python]
  severity: WARNING
  message: >-
    Another process can take this name before the file is made. Use tempfile.mkstemp or NamedTemporaryFile.
  metadata: {cwe: CWE-377, confidence: high}
  pattern-either: [pattern: tempfile.mktemp(...), pattern: mktemp(...), pattern: os.tmpnam(), pattern: os.tempnam(...)]

- id: loose-permissions
  languages: [python]
  severity: WARNING
  message: Every user of the machine may change this file. Give access to its owner alone, as with 0o600.
  metadata: {cwe: CWE-732, confidence: high}
  pattern-either:
  - pattern: os.umask(0)
  - patterns:
    - pattern-either: [pattern: "os.chmod($PATH, $MODE, ...)", pattern: $PATH.chmod($MODE), pattern: "os.open($PATH, $FLAGS, $MODE)"]
    - metavariable-regex: {metavariable: $MODE, regex: '0o?[0-7]{2,3}[2367]$|[^~]*S_I(WOTH|RWXO)'}

- id: secret-in-log
  languages: [python]
  severity: WARNING
  message: A password is written to the log. Leave it out.
  metadata: {cwe: CWE-532, confidence: medium}
  patterns:
  - pattern: $LOG.$LEVEL(..., <... password ...>, ...)
  - metavariable-regex: {metavariable: $LOG, regex: '(.*\.)?log(ger|ging)?$'}

- id: incomplete-host-check
  languages: [python]
  severity: WARNING
  message: Another host can pass this check. Parse the URL, and compare its whole host name with an allow-list.
  metadata: {cwe: CWE-20, confidence: medium}
  pattern-either:
  - patterns:
    - pattern-either: [pattern: $URL.endswith("$HOST"), pattern: '"$HOST" in $URL', pattern: '"$HOST" not in $URL']
    - metavariable-regex: {metavariable: $HOST, regex: '\w[\w.-]*\.(com|org|net)$'}
    - metavariable-regex: {metavariable: $URL, regex: '(?i).*(url|target|host|netloc|domain|origin)$'}
    - pattern-regex: (?s)\A(?=.*redirect).*
  - patterns:
    - pattern-either: [pattern: $URL.netloc.endswith("$HOST"), pattern: $URL.hostname.endswith("$HOST")]
    - metavariable-regex: {metavariable: $HOST, regex: '\w[\w.-]*\.[a-z]+$'}
  - patterns:  # A bare dot matches any character.
    - pattern-either: [pattern: 're.match("$HOST", ...)', pattern: 're.search("$HOST", ...)', pattern: 're.compile("$HOST")']
    - metavariable-regex: {metavariable: $HOST, regex: '.*[\w)]\.[\w-]+\\?\.(com|org|net)\b'}
    - pattern-regex: (?s)\A(?=.*redirect).*

- id: check-then-use
  languages: [python]
  severity: WARNING
  message: The file can be swapped between the check and its use. Open it, and handle the error.
  metadata: {cwe: CWE-367, confidence: medium}
  patterns:
  - pattern: open($PATH, ...)
  - pattern-inside: "if os.access($PATH, ...): ..."

- id: timing-unsafe-comparison
  languages: [python]
  severity: WARNING
  message: The time that == takes tells how much of a secret was right. Use hmac.compare_digest.
  metadata: {cwe: CWE-208, confidence: low}
  patterns:
  - pattern-either: [pattern: $GIVEN == $SECRET, pattern: $GIVEN != $SECRET, pattern: $SECRET == $GIVEN, pattern: $SECRET != $GIVEN]
  - metavariable-regex:
      metavariable: $SECRET
      regex: (?i)((stored|actual|expected|correct|real)_(password|pw|token|signature|h?mac)$|hmac\.new\()
  - metavariable-regex: {metavariable: $GIVEN, regex: '(?!None$)[a-zA-Z_]'}

- id: timing-unsafe-mac-check
  languages: [python]
  severity: WARNING
  message: The time that == takes tells how much of a signature was right. Use hmac.compare_digest.
  metadata: {cwe: CWE-208, confidence: medium}
  patterns:
  - pattern-either: [pattern: $GIVEN == $MAC, pattern: $GIVEN != $MAC, pattern: $MAC == $GIVEN, pattern: $MAC != $GIVEN]
  - pattern-inside: |
      $MAC = <... hmac.new(...) ...>
      ...
  # The others are timing-unsafe-comparison's.
  - metavariable-regex: {metavariable: $MAC, regex: '(?i)(?!(stored|actual|expected|correct|real)_(password|pw|token|signature|h?mac)$)'}
  - metavariable-regex: {metavariable: $GIVEN, regex: '(?!None$)[a-zA-Z_]'}

- id: cleartext-mail-login
  languages: [python]
  severity: WARNING
  message: The password goes to the mail server unencrypted. Call starttls before login, or use the class that ends in _SSL.
  metadata: {cwe: CWE-319, confidence: medium}
  mode: taint
  pattern-sources: [pattern: smtplib.SMTP(...), pattern: imaplib.IMAP4(...), pattern: poplib.POP3(...)]
  pattern-sinks:
  - patterns:
    - pattern-either: [pattern: $SERVER.login(...), pattern: $SERVER.pass_(...)]
    - pattern-regex: (?s)\A(?!.*\.(starttls|stls)\().*
    - focus-metavariable: $SERVER

- id: predictable-temporary-file
  languages: [python]
  severity: WARNING
  message: Another user can put a link at this name in the shared folder first. Use tempfile.mkstemp or NamedTemporaryFile.
  metadata: {cwe: CWE-377, confidence: medium}
  mode: taint
  pattern-sources: [pattern: tempfile.gettempdir()]
  pattern-sanitizers: [pattern: tempfile.mkdtemp(...), pattern: tempfile.mkstemp(...), pattern: tempfile.TemporaryDirectory(...)]
  pattern-sinks:
  - patterns:
    - pattern-either: [pattern: 'open($PATH, "=~/^[wa]/", ...)', pattern: $PATH.write_text(...), pattern: $PATH.write_bytes(...)]
    - pattern-regex: (?s)\A(?!.*(uuid4|token_hex|token_urlsafe|urandom)).*
    - focus-metavariable: $PATH

- id: exponential-regex
  languages: [python]
  severity: WARNING
  message: A repeat inside a repeat can take exponential time on text that nearly matches. Make the separator required, or drop one repeat.
  metadata: {cwe: CWE-1333, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: re.compile($PATTERN, ...)
    - pattern: re.match($PATTERN, ...)
    - pattern: re.fullmatch($PATTERN, ...)
    - pattern: re.search($PATTERN, ...)
  # A repeated group of one repeated item and optional ones, with something after it that can fail.
  - metavariable-regex:
      metavariable: $PATTERN
      regex: r?["'].*(?<!\\)\((\?:)?(\[[^\]]+\]|\\[wdsS]|[\w.])[+*]((\[[^\]]+\]|\\.|[\w ,.-])[?*])*\)[+*][^"'+]

- id: access-check-by-assert
  languages: [python]
  severity: WARNING
  message: python -O removes an assert, and this check on access with it. Test with if, and raise an error.
  metadata: {cwe: CWE-617, confidence: medium}
  patterns:
  - pattern-either: [pattern: assert $USER.$RIGHT, pattern: "assert $USER.$RIGHT, $MESSAGE"]
  - metavariable-regex: {metavariable: $RIGHT, regex: 'is_(admin|superuser|staff|authenticated)$'}
  - pattern-inside: "def $FUNCTION(...): ..."
  - metavariable-regex: {metavariable: $FUNCTION, regex: '(?!_?test)'}

- id: password-in-url
  languages: [python]
  severity: WARNING
  message: A password in the query string ends up in logs and the browser's history. Send it in the body of a POST.
  metadata: {cwe: CWE-598, confidence: low}
  pattern-either:
  - pattern: request.args["password"]
  - pattern: request.args.get("password", ...)
  - pattern: request.GET["password"]
  - pattern: request.GET.get("password", ...)

- id: ldap-bind-without-password
  languages: [python]
  severity: WARNING
  message: A bind with a name and no password succeeds without proving who it is. Pass the password, and refuse an empty one.
  metadata: {cwe: CWE-287, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: $LDAP.simple_bind_s($NAME)
    - pattern: $LDAP.simple_bind($NAME)
    - patterns:
      - pattern-either: [pattern: "$LDAP.simple_bind_s($NAME, $PASSWORD)", pattern: "$LDAP.simple_bind($NAME, $PASSWORD)"]
      - metavariable-regex: {metavariable: $PASSWORD, regex: '(None|["\x27]{2})$'}
  - metavariable-regex: {metavariable: $NAME, regex: '(?!\*|(["\x27]{2})$)'}

- id: root-not-dropped
  languages: [python]
  severity: WARNING
  message: The process becomes root and stays so. Go back to the former user in a finally block, once the work is done.
  metadata: {cwe: CWE-250, confidence: low}
  patterns:
  - pattern-either: [pattern: os.setuid(0), pattern: os.seteuid(0)]
  - pattern-regex: (?s)\A(?!.*set(e|re|res)?uid\((?!0\))).*
