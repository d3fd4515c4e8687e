# Outside text that reaches an interpreter or a file name, in C and C++.
# A guard is often a loop over the characters, which data flow cannot follow. So a parameter is a source
# only in a function whose text shows no guard for that weakness.
# A sink's whole-file regex lets semgrep skip the rule on files that cannot match.
shared:
- &options {taint_assume_safe_numbers: true, taint_assume_safe_booleans: true, taint_assume_safe_indexes: true}
- &text-parameter
  patterns:
  - pattern: $RET $FUNCTION(..., $TYPE $PARAM, ...) { ... }
  - metavariable-regex: {metavariable: $TYPE, regex: '(?s).*(char|string|QString|STR\b|path)'}
  - metavariable-regex: {metavariable: $PARAM, regex: '(?i)(?!argv$|(out|buf|res)(put|fer|ult)?$)'}
  - pattern-not-regex: \b(isalnum|isalpha|strspn|regexec|find_first_not_of)\b
  - pattern-not-regex: '(?im)^[ \t]+(saniti[sz]e|escape)\w*\(\w+\);'  # Cleans in place.
- &parameter
  patterns: [*text-parameter, focus-metavariable: $PARAM]
- &input
  pattern-either:
  - pattern: argv[$INDEX]
  - patterns:
    - pattern: getenv($NAME)
    - metavariable-regex: {metavariable: $NAME, regex: '"(QUERY_|HTTP_|PATH_INFO|REQUEST_|REMOTE_USER)'}
  - pattern: MHD_lookup_connection_value(...)
  - pattern: $REQUEST.get_param_value(...)
  - pattern: $REQUEST.get_header_value(...)
  - pattern: $REQUEST.url_params.get(...)
- &read
  by-side-effect: true
  patterns:
  - pattern-either:
    - pattern: fgets($INTO, $SIZE, stdin)
    - pattern: scanf($FORMAT, ..., $INTO, ...)
    - pattern: recv($SOCKET, $INTO, ...)
    - pattern: recvfrom($SOCKET, $INTO, ...)
    - pattern: std::getline(std::cin, $INTO)
    - pattern: getline(cin, $INTO)
    - pattern: std::cin >> $INTO
    - pattern: cin >> $INTO
  - focus-metavariable: $INTO
# semgrep carries taint only to what it evaluates later, never to an earlier argument of the same call.
# So text that is copied into a buffer or stream is carried to that variable's later uses.
- &copies
  - patterns:
    - pattern-either:
      - pattern-inside: $COPY($BUFFER, ..., $FROM, ...); ...
      - pattern-inside: $COPY(&$BUFFER, ..., $FROM, ...); ...
    - metavariable-regex: {metavariable: $COPY, regex: '(std::)?(sn?printf|asprintf|str[nl]?(cpy|cat)|memcpy)(_s)?$'}
    - pattern-either:
      - pattern: $USE(..., $TO, ...)
      - pattern: ($CAST) $TO
    - metavariable-comparison: {comparison: str($TO) == str($BUFFER)}
    from: $FROM
    to: $TO
  - patterns:
    - pattern-either:
      - pattern-inside: $STREAM << $FROM; ...
      - pattern-inside: $STREAM << $A << $FROM; ...
      - pattern-inside: $STREAM << $A << $B << $FROM; ...
      - pattern-inside: $STREAM << $A << $B << $C << $FROM; ...
      - pattern-inside: $STREAM << $A << $B << $C << $D << $E << $FROM; ...
    - pattern: $TO.str()
    - metavariable-comparison: {comparison: str($TO) == str($STREAM)}
    from: $FROM
    to: $TO
  - {pattern: '$TO.append($FROM, ...)', from: $FROM, to: $TO}
- &cleaned
  patterns:
  - pattern: $CLEAN(...)
  - metavariable-regex:
      metavariable: $CLEAN
      regex: '(?i)[\w:.]*(escap|saniti[sz]|quote|encode|clean|regex_replace|\b(ato[ilf]|strto(u?l+|d)|sto[ild]|strlen|size|length|sizeof|[mc]alloc|basename|filename)$)'
- &checked
  by-side-effect: true
  patterns:
  - pattern-either:
    - pattern: $CHECK(..., $CHECKED, ...)
    - pattern: $CHECK(..., $CHECKED.c_str(), ...)
  - metavariable-regex:
      metavariable: $CHECK
      regex: '(?i)[\w:.]*(valid|safe|allow|whitelist|saniti[sz]|escap|regex_match|regexec|strspn|strpbrk|inet_pton)'
  - focus-metavariable: $CHECKED
- &guards [*cleaned, *checked]
- &inputs [*input, *read]
- &sources [*parameter, *input, *read]
# A function that is handed a whole command or query builds nothing.
- &part-sources
  - patterns:
    - *text-parameter
    - metavariable-regex:
        metavariable: $PARAM
        regex: '(?i)(?!\w*(sql|query|cmd|command|stmt|statement|xpath|expr|filter|script|code))'
    - pattern-not-regex: '''\\?[''"]''|\bfind_first_of\('
    - focus-metavariable: $PARAM
  - *input
  - *read
- &line-sources
  - patterns:
    - *text-parameter
    - pattern-not-regex: '''\\[rn]''|\b(iscntrl|isprint)\b|(find\w*|strcspn|strpbrk|strstr|regex\s*\w*)\([^;]*\\[rn]'
    - focus-metavariable: $PARAM
  - *input
  - *read
- &path-guard '"\.\.[/\\]*"|"/\.\./?"|\b(realpath|canonical|weakly_canonical|lexically_relative)\(|SECURE_NODOTDOT|RESOLVE_BENEATH'

rules:
- id: sql-from-input
  languages: [c, cpp]
  severity: ERROR
  message: Outside text becomes part of an SQL statement. Prepare it with placeholders and bind the values.
  metadata: {cwe: CWE-89, confidence: high}
  mode: taint
  options: *options
  pattern-sources: *part-sources
  pattern-propagators: *copies
  pattern-sanitizers:
  - *cleaned
  - *checked
  - patterns: [pattern: 'sqlite3_mprintf($FORMAT, ...)', metavariable-regex: {metavariable: $FORMAT, regex: '(?s)(?!.*%s)'}]
  pattern-sinks:
  - patterns:
    - pattern: $RUN($DATABASE, $SQL, ...)
    - metavariable-regex:
        metavariable: $RUN
        regex: (sqlite3_(exec|prepare(_v[23])?|get_table)|mysql_((real_)?query|stmt_prepare)|PQ(exec(Params)?|sendQuery)|SQLExecDirect)$
    - focus-metavariable: $SQL
  - patterns:
    - pattern-either: [pattern: $STATEMENT->executeQuery($SQL), pattern: $STATEMENT->executeUpdate($SQL)]
    - focus-metavariable: $SQL

- id: nosql-injection
  languages: [c, cpp]
  severity: ERROR
  message: Outside text is spliced into a query's JSON. Build the document with BSON_APPEND or a builder.
  metadata: {cwe: CWE-943, confidence: medium}
  mode: taint
  options: *options
  pattern-sources: *inputs
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks: [pattern: bson_new_from_json(...), pattern: 'bsoncxx::from_json(...)']

- id: command-from-input
  languages: [c, cpp]
  severity: ERROR
  message: Outside text becomes part of a shell command. Pass it as an argument of its own to execv or posix_spawn.
  metadata: {cwe: CWE-78, confidence: high}
  mode: taint
  options: *options
  pattern-sources: *part-sources
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: system($COMMAND)
      - pattern: std::system($COMMAND)
      - pattern: popen($COMMAND, ...)
      - pattern: _popen($COMMAND, ...)
      - pattern: execl($SHELL, $NAME, "-c", $COMMAND, ...)
      - pattern: execlp($SHELL, $NAME, "-c", $COMMAND, ...)
    - focus-metavariable: $COMMAND

- id: code-injection
  languages: [c, cpp]
  severity: ERROR
  message: Outside text is run as a script. Keep the script fixed and hand it the text as a value.
  metadata: {cwe: CWE-94, confidence: high}
  mode: taint
  options: *options
  pattern-sources: *part-sources
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - pattern: PyRun_SimpleString(...)
  - patterns:
    - pattern: $RUN($STATE, $CODE, ...)
    - metavariable-regex: {metavariable: $RUN, regex: '(luaL_(do|load)string|Tcl_Eval|duk_p?eval_string|JS_Eval)$'}
    - focus-metavariable: $CODE

- id: path-from-input
  languages: [c, cpp]
  severity: ERROR
  message: >-
    An outside name is joined onto a folder, so ".." can leave it. Resolve the path with realpath or
    canonical, and check that it is still under the folder.
  metadata: {cwe: CWE-22, confidence: medium}
  mode: taint
  options: *options
  pattern-sources:
  - label: NAME
    patterns:
    - *text-parameter
    - metavariable-regex: {metavariable: $PARAM, regex: '(?i)(?!\w*(dir|folder|root|base|dest|prefix|suffix|ext|mode)|path$)'}
    - pattern-not-regex: *path-guard
    - focus-metavariable: $PARAM
  - {<<: *input, label: NAME}
  - {<<: *read, label: NAME}
  - label: FOLDER
    pattern-either:
    - patterns: [pattern: '"..."', pattern-regex: '"(?!/proc/|/sys/|/dev/)[^"\n]*/(%s[^"\n]*)?"']
    - pattern: "'/'"
  - label: JOINED
    requires: NAME
    pattern: $FOLDER / $NAME
  pattern-propagators: *copies
  pattern-sanitizers:
  - *cleaned
  - *checked
  - by-side-effect: true
    patterns:
    - pattern-either: [pattern: 'strstr($PATH, "..")', pattern: '$PATH.find("..")', pattern: 'realpath($PATH, ...)']
    - focus-metavariable: $PATH
  pattern-sinks:
  - requires: JOINED or (NAME and FOLDER)
    patterns:
    - pattern-either:
      - patterns:
        - pattern: $OPEN($PATH, ...)
        - metavariable-regex: {metavariable: $OPEN, regex: '([\w:]*::)?(fopen|open|creat|unlink|remove|remove_all|[io]?fstream)$'}
      - pattern: $STREAM.open($PATH, ...)
      - pattern: std::ifstream $STREAM($PATH, ...);
      - pattern: std::ofstream $STREAM($PATH, ...);
    - focus-metavariable: $PATH

- id: archive-path-traversal
  languages: [c, cpp]
  severity: ERROR
  message: >-
    An archive's entry is written under the name that it gives, which can leave the folder. Set
    ARCHIVE_EXTRACT_SECURE_NODOTDOT and SECURE_SYMLINKS, or check the resolved path against the folder.
  metadata: {cwe: CWE-22, confidence: medium}
  patterns:
  - pattern-either:
    - pattern: archive_read_extract(...)
    - pattern: archive_read_extract2(...)
    - patterns:
      - pattern: archive_write_header(...)
      - pattern-inside:
          pattern-regex: '(?s)\A(?=.*archive_write_disk_new).*'
    - patterns:
      - pattern-either: [pattern: archive_entry_pathname(...), pattern: zip_get_name(...)]
      - pattern-inside:
          pattern-regex: '(?s)\A(?!.*archive_(write_disk_new|read_extract))(?=.*(ofstream|fopen\([^;]*"w|O_CREAT)).*'
  - pattern-not-inside:
      pattern-regex: '(?s)\A(?=.*("[/\\]*\.\.[/\\]*"|(realpath|canonical|lexically_relative)\(|SECURE_NODOTDOT|(?i:\bis_?(path_?)?(safe|valid|within|inside)\w*)\()).*'

- id: ssrf
  languages: [c, cpp]
  severity: WARNING
  message: Outside text chooses the address of a request. Check its host against a list of allowed hosts.
  metadata: {cwe: CWE-918, confidence: medium}
  mode: taint
  options: *options
  pattern-sources:
  - patterns:
    - *text-parameter
    - metavariable-regex: {metavariable: $PARAM, regex: '(?i)\w*(host|domain|target)'}
    - pattern-not-regex: \b(strn?cmp|find|count)\(
    - focus-metavariable: $PARAM
  - pattern: MHD_lookup_connection_value(...)
  - pattern: $REQUEST.get_param_value(...)
  - pattern: getenv("QUERY_STRING")
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns: [pattern: 'curl_easy_setopt($HANDLE, CURLOPT_URL, $URL)', focus-metavariable: $URL]

- id: url-host-injection
  languages: [c, cpp]
  severity: WARNING
  message: Outside text begins a URL's host, so a "/", "#" or "@" in it picks another server. Allow only listed hosts.
  metadata: {cwe: CWE-918, confidence: low}
  mode: taint
  options: *options
  pattern-sources:
  - patterns:
    - *text-parameter
    - pattern-not-regex: \b(strn?cmp|find|count)\(
    - focus-metavariable: $PARAM
  - *input
  - *read
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: snprintf($URL, $SIZE, "=~/https?:..%s[.]/", $HOST, ...)
      - pattern: sprintf($URL, "=~/https?:..%s[.]/", $HOST, ...)
      - pattern: '"=~/https?:..$/" + $HOST + "=~/[.]/"'
    - pattern-inside: {pattern-regex: '(?s)\A(?=.*(https?://(%s|"))).*'}
    - focus-metavariable: $HOST

- id: redirect-from-input
  languages: [c, cpp]
  severity: WARNING
  message: Outside text chooses where the browser is sent. Allow only local paths or listed hosts.
  metadata: {cwe: CWE-601, confidence: medium}
  mode: taint
  options: *options
  pattern-sources: *inputs
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - pattern: MHD_add_response_header($RESPONSE, "Location", ...)
  - pattern: $RESPONSE.set_redirect(...)
  - pattern: printf("=~/.*Location. %s/", ...)

- id: cross-site-scripting
  languages: [c, cpp]
  severity: WARNING
  message: Outside text is put into HTML as it is. Replace &, <, > and quotes with entities first.
  metadata: {cwe: CWE-79, confidence: medium}
  mode: taint
  options: *options
  pattern-sources:
  - patterns: [*text-parameter, pattern-not-regex: '&lt;|&#', focus-metavariable: $PARAM]
  - *input
  - *read
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either: &built
      - patterns:
        - pattern: $PRINT(..., $TEXT, ..., $VALUE, ...)
        - metavariable-regex: {metavariable: $PRINT, regex: '[\w:]*printf$'}
        - metavariable-regex: {metavariable: $TEXT, regex: '(?s)".*%s'}
      - pattern: $TEXT + $VALUE
      - pattern: $TEXT << $VALUE
    - metavariable-regex: {metavariable: $TEXT, regex: '(?is)[^"]*".*<(html|body|h[1-6]|p|div|span|a|b|td|li|title|img|input|script)[ >]'}
    - pattern-inside: {pattern-regex: '(?s)\A(?=.*((?i:<(html|body|h[1-6]|p|div|span|a|b|td|li|title|img|input|script)[ >]))).*'}
    - focus-metavariable: $VALUE

- id: header-injection
  languages: [c, cpp]
  severity: WARNING
  message: Outside text is put into an HTTP header, where a line break starts another. Reject or remove CR and LF.
  metadata: {cwe: CWE-113, confidence: medium}
  mode: taint
  options: *options
  pattern-sources: *line-sources
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either: *built
    - metavariable-regex: {metavariable: $TEXT, regex: '(?s).*("|\\n)(Location|Set-Cookie|Cookie|Content-(Type|Disposition)|X-[\w-]+): [^\\"]*(%s|"$)'}
    - pattern-inside: {pattern-regex: '(?s)\A(?=.*((Location|Cookie|Content-\w+|X-[\w-]+): )).*'}
    - focus-metavariable: $VALUE
  - patterns:
    - pattern: $HEADERS[$NAME] = $VALUE
    - pattern-inside: {pattern-regex: '(?s)\A(?=.*((?i:headers?_?\[))).*'}
    - metavariable-regex: {metavariable: $HEADERS, regex: '(?i).*headers?_?$'}
    - metavariable-regex: {metavariable: $NAME, regex: '(?!\d+$|[ijn]$)'}
    - focus-metavariable: $VALUE

- id: log-injection
  languages: [c, cpp]
  severity: WARNING
  message: Outside text is put into a log entry, where a line break forges another. Escape or remove CR and LF.
  metadata: {cwe: CWE-117, confidence: low}
  mode: taint
  options: *options
  pattern-sources:
  - patterns:
    - *text-parameter
    - metavariable-regex: {metavariable: $FUNCTION, regex: '.*((?<![a-z])log|Log)(?![a-z])'}
    - metavariable-regex: {metavariable: $PARAM, regex: '(?i)\w*(msg|message|user|input|text|data)'}
    - pattern-not-regex: '''\\[rn]''|\b(iscntrl|isprint)\b|(find\w*|strcspn|strpbrk|strstr|regex\s*\w*)\([^;]*\\[rn]'
    - focus-metavariable: $PARAM
  - pattern: MHD_lookup_connection_value(...)
  - pattern: $REQUEST.get_param_value(...)
  - pattern: getenv("QUERY_STRING")
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - pattern: syslog(...)
  - patterns:
    - pattern-either: *built
    - pattern-inside: $RET $LOGGER(...) { ... }
    - metavariable-regex: {metavariable: $LOGGER, regex: '.*((?<![a-z])log|Log)(?![a-z])'}
    - pattern-inside: {pattern-regex: '(?s)\A(?=.*(((?<![a-z])log|Log)(?![a-z]))).*'}
    - focus-metavariable: $VALUE

- id: xpath-from-input
  languages: [c, cpp]
  severity: ERROR
  message: Outside text becomes part of an XPath expression. Pass it as a variable, or compare it in code.
  metadata: {cwe: CWE-643, confidence: high}
  mode: taint
  options: *options
  pattern-sources: &query-sources
  - patterns:
    - *text-parameter
    - metavariable-regex: {metavariable: $PARAM, regex: '(?i)(?!\w*(query|xpath|expr|filter))'}
    - pattern-not-regex: '''\\?[''"*]''|\bfind_first_of\('
    - focus-metavariable: $PARAM
  - *input
  - *read
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: xmlXPathEvalExpression($QUERY, ...)
      - pattern: xmlXPathEval($QUERY, ...)
      - pattern: xmlXPathCompile($QUERY)
      - pattern: $NODE.select_nodes($QUERY)
      - pattern: $NODE.select_node($QUERY)
    - focus-metavariable: $QUERY

- id: ldap-from-input
  languages: [c, cpp]
  severity: ERROR
  message: Outside text becomes part of an LDAP filter. Escape it with ldap_bv2escaped_filter_value.
  metadata: {cwe: CWE-90, confidence: high}
  mode: taint
  options: *options
  pattern-sources: *query-sources
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern: $SEARCH($LDAP, $BASE, $SCOPE, $FILTER, ...)
    - metavariable-regex: {metavariable: $SEARCH, regex: ldap_search}
    - focus-metavariable: $FILTER

- id: regex-injection
  languages: [c, cpp]
  severity: WARNING
  message: Outside text is compiled as a regular expression, which can take unbounded time. Escape it, or search for plain text.
  metadata: {cwe: CWE-1333, confidence: low}
  mode: taint
  options: *options
  pattern-sources: *sources
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: regcomp($COMPILED, $PATTERN, ...)
      - pattern: pcre_compile($PATTERN, ...)
      - pattern: pcre2_compile($PATTERN, ...)
      - pattern: std::regex($PATTERN, ...)
      - pattern: std::regex $COMPILED($PATTERN, ...);
    - focus-metavariable: $PATTERN

- id: format-string
  languages: [c, cpp]
  severity: ERROR
  message: Outside text is used as a format, so %s and %n in it read and write memory. Print it with "%s".
  metadata: {cwe: CWE-134, confidence: high}
  mode: taint
  options: *options
  pattern-sources:
  - patterns:
    - *text-parameter
    - metavariable-regex: {metavariable: $PARAM, regex: '(?i)(?!\w*(fmt|format))'}
    - focus-metavariable: $PARAM
  - *input
  - *read
  pattern-propagators: *copies
  pattern-sanitizers: *guards
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: printf($FORMAT)
      - pattern: fprintf($STREAM, $FORMAT)
      - pattern: sprintf($BUFFER, $FORMAT)
      - pattern: snprintf($BUFFER, $SIZE, $FORMAT)
      - pattern: syslog($LEVEL, $FORMAT)
    - focus-metavariable: $FORMAT

- id: insecure-temporary-file
  languages: [c, cpp]
  severity: WARNING
  message: Another process can take this name before the file is made. Use mkstemp or tmpfile.
  metadata: {cwe: CWE-377, confidence: medium}
  mode: taint
  pattern-sources:
  - pattern: mktemp(...)
  - pattern: tempnam(...)
  - pattern: tmpnam(...)
  - pattern: std::tmpnam(...)
  - patterns: [pattern: '"..."', pattern-regex: '"(/var)?/tmp/(?![^"]*XXXXXX)[^"]*"']
  - by-side-effect: true
    patterns:
    - pattern-either: [pattern: mktemp($NAME), pattern: tmpnam($NAME), pattern: 'std::tmpnam($NAME)']
    - focus-metavariable: $NAME
  pattern-propagators: *copies
  pattern-sinks:
  - patterns:
    - pattern-either:
      - pattern: fopen($PATH, "=~/[wa][b+]*$/")
      - pattern: std::ofstream $STREAM($PATH, ...);
      - patterns:
        - pattern: open($PATH, $FLAGS, ...)
        - metavariable-regex: {metavariable: $FLAGS, regex: '(?s)(?!.*O_EXCL).*O_CREAT'}
    - focus-metavariable: $PATH
