sql-from-input:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "SELECT * FROM t WHERE a = '%s'", name);
      sqlite3_exec(db, text, 0, 0, 0);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "SELECT * FROM t WHERE a = '%s'", name);
      sqlite3_exec(db, text, 0, 0, 0);
    }
nosql-injection:
  unsafe:
  - |
    void f(void) {
      char *query = getenv("QUERY_STRING");
      bson_new_from_json(query, -1, NULL);
    }
  safe:
  - |
    void f(void) {
      char *query = getenv("QUERY_STRING");
      BSON_APPEND_UTF8(filter, "name", query);
    }
command-from-input:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "ls %s", name);
      system(text);
    }
  - |
    void f(void) {
      char line[99];
      fgets(line, 99, stdin);
      system(line);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "ls %s", name);
      system(text);
    }
  - |
    void f(int pid) {
      char text[256];
      snprintf(text, sizeof text, "kill %d", pid);
      system(text);
    }
  - |
    void f(const char *name) {
      for (int i = 0; name[i]; i++) if (!isalnum(name[i])) return;
      char text[256];
      snprintf(text, sizeof text, "ls %s", name);
      system(text);
    }
code-injection:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "greet('%s')", name);
      luaL_dostring(state, text);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "greet('%s')", name);
      luaL_dostring(state, text);
    }
path-from-input:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "/srv/files/%s", name);
      FILE *file = fopen(text, "r");
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "/srv/files/%s", name);
      FILE *file = fopen(text, "r");
    }
  - |
    void f(const char *name) {
      fopen(name, "r");
    }
archive-path-traversal:
  unsafe:
  - |
    void f(void) {
      archive_read_extract(in, entry, 0);
    }
  safe:
  - |
    void f(void) {
      archive_read_extract(in, entry, ARCHIVE_EXTRACT_SECURE_NODOTDOT);
    }
ssrf:
  unsafe:
  - |
    void f(const char *host) {
      char text[256];
      snprintf(text, sizeof text, "https://%s/data", host);
      curl_easy_setopt(curl, CURLOPT_URL, text);
    }
  safe:
  - |
    void f(const char *host) {
      if (!is_valid(host)) return;
      char text[256];
      snprintf(text, sizeof text, "https://%s/data", host);
      curl_easy_setopt(curl, CURLOPT_URL, text);
    }
redirect-from-input:
  unsafe:
  - |
    void f(void) {
      char *query = getenv("QUERY_STRING");
      printf("Location: %s\n\n", query);
    }
  safe:
  - |
    void f(void) {
      printf("Location: %s\n\n", "/home");
    }
cross-site-scripting:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "<p>%s</p>", name);
      puts(text);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "<p>%s</p>", name);
      puts(text);
    }
header-injection:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "Set-Cookie: user=%s", name);
      puts(text);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "Set-Cookie: user=%s", name);
      puts(text);
    }
log-injection:
  unsafe:
  - |
    void write_log(const char *message) {
      char text[256];
      snprintf(text, sizeof text, "Received: %s", message);
      puts(text);
    }
  safe:
  - |
    void write_log(const char *message) {
      if (!is_valid(message)) return;
      char text[256];
      snprintf(text, sizeof text, "Received: %s", message);
      puts(text);
    }
xpath-from-input:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "//user[@name='%s']", name);
      xmlXPathEvalExpression((xmlChar *)text, context);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "//user[@name='%s']", name);
      xmlXPathEvalExpression((xmlChar *)text, context);
    }
ldap-from-input:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "(uid=%s)", name);
      ldap_search_s(ldap, base, scope, text, NULL, 0, &found);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "(uid=%s)", name);
      ldap_search_s(ldap, base, scope, text, NULL, 0, &found);
    }
regex-injection:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "^%s", name);
      regcomp(&compiled, text, 0);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "^%s", name);
      regcomp(&compiled, text, 0);
    }
format-string:
  unsafe:
  - |
    void f(const char *name) {
      printf(name);
    }
  safe:
  - |
    void f(const char *name) {
      printf("%s", name);
    }
weak-key:
  unsafe:
  - |
    void f(void) {
      int bits = 1024;
      RSA_generate_key_ex(rsa, bits, e, NULL);
    }
  - |
    void f(void) {
      system("openssl genrsa -out key.pem 1024");
    }
  safe:
  - |
    void f(void) {
      RSA_generate_key_ex(rsa, 3072, e, NULL);
    }
  - |
    void f(void) {
      system("openssl genrsa -out key.pem 4096");
    }
weak-hash:
  unsafe:
  - |
    void f(void) {
      SHA1(data, size, digest);
    }
  safe:
  - |
    void f(void) {
      SHA256(data, size, digest);
    }
weak-cipher:
  unsafe:
  - |
    void f(void) {
      use(EVP_aes_128_ecb());
    }
  safe:
  - |
    void f(void) {
      use(EVP_aes_256_gcm());
    }
static-iv:
  unsafe:
  - |
    void f(void) {
      unsigned char iv[16] = {0};
      EVP_EncryptInit_ex(context, cipher, NULL, key, iv);
    }
  safe:
  - |
    void f(void) {
      unsigned char iv[16] = {0};
      RAND_bytes(iv, 16);
      EVP_EncryptInit_ex(context, cipher, NULL, key, iv);
    }
unverified-certificate:
  unsafe:
  - |
    void f(void) {
      curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    }
  safe:
  - |
    void f(void) {
      curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 1L);
    }
unverified-signature:
  unsafe:
  - |
    void f(void) {
      jwt_decode(&jwt, token, NULL, 0);
    }
  safe:
  - |
    void f(void) {
      jwt_decode(&jwt, token, key, size);
    }
xml-external-entity:
  unsafe:
  - |
    void f(void) {
      xmlReadFile(path, NULL, XML_PARSE_NOENT);
    }
  safe:
  - |
    void f(void) {
      xmlReadFile(path, NULL, XML_PARSE_NONET);
    }
insecure-temporary-file:
  unsafe:
  - |
    void f(void) {
      char text[256];
      snprintf(text, sizeof text, "/tmp/job%d", getpid());
      fopen(text, "w");
    }
  safe:
  - |
    void f(void) {
      char text[] = "/tmp/jobXXXXXX";
      mkstemp(text);
      fopen(text, "w");
    }
loose-permissions:
  unsafe:
  - |
    void f(void) {
      chmod(path, 0666);
    }
  safe:
  - |
    void f(void) {
      chmod(path, 0644);
    }
use-after-free:
  unsafe:
  - |
    void f(void) {
      free(node);
      node = node->next;
    }
  safe:
  - |
    void f(void) {
      next = node->next;
      free(node);
      node = next;
    }
stack-address-returned:
  unsafe:
  - |
    char *f(void) {
      char text[9];
      return text;
    }
  safe:
  - |
    char *f(void) {
      static char text[9];
      return text;
    }
terminator-overflow:
  unsafe:
  - |
    void f(const char *name) {
      char *copy = malloc(strlen(name));
      strcpy(copy, name);
    }
  safe:
  - |
    void f(const char *name) {
      char *copy = malloc(strlen(name) + 1);
      strcpy(copy, name);
    }
static-salt:
  unsafe:
  - |
    void f(void) {
      unsigned char salt[16] = {0};
      PKCS5_PBKDF2_HMAC(word, size, salt, 16, rounds, digest, 32, key);
    }
  safe:
  - |
    void f(void) {
      unsigned char salt[16] = {0};
      RAND_bytes(salt, 16);
      PKCS5_PBKDF2_HMAC(word, size, salt, 16, rounds, digest, 32, key);
    }
url-host-injection:
  unsafe:
  - |
    void f(const char *name) {
      char text[256];
      snprintf(text, sizeof text, "https://%s.example.com/", name);
      fetch(text);
    }
  safe:
  - |
    void f(const char *name) {
      if (!is_valid(name)) return;
      char text[256];
      snprintf(text, sizeof text, "https://%s.example.com/", name);
      fetch(text);
    }
