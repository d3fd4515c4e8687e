sql-from-input:
  unsafe:
  - |
    func f(name string) {
      db.Query(fmt.Sprintf("SELECT * FROM t WHERE a = %s", name))
    }
  - |
    func f(c *gin.Context) {
      db.Exec("DELETE FROM t WHERE a = " + c.Query("a"))
    }
  safe:
  - |
    func f(name string) {
      db.Query("SELECT * FROM t WHERE a = ?", name)
    }
  - |
    func f(name string) {
      db.Query(name)
    }
nosql-injection:
  unsafe:
  - |
    func f(name string) {
      users.Find(ctx, bson.M{"$where": "this.a == " + name})
    }
  safe:
  - |
    func f(name string) {
      users.Find(ctx, bson.M{"a": name})
    }
command-from-input:
  unsafe:
  - |
    func f(name string) {
      exec.Command("sh", "-c", "ls "+name).Run()
    }
  - |
    func f(a, b string) {
      exec.Command("bash", "-c", a).Run()
    }
  safe:
  - |
    func f(name string) {
      exec.Command("ls", name).Run()
    }
  - |
    func f(name string) {
      if !word.MatchString(name) { return }
      exec.Command("sh", "-c", "ls "+name).Run()
    }
code-injection:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      template.New("a").Parse(r.FormValue("a"))
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      template.New("a").Parse("{{.}}")
    }
path-from-input:
  unsafe:
  - |
    func f(name string) {
      os.ReadFile(filepath.Join(base, name))
    }
  - |
    func f() {
      h, err := archive.Next()
      os.Create(filepath.Join(base, h.Name))
    }
  - |
    func f() {
      for _, entry := range archive.File { os.Create(filepath.Join(base, entry.Name)) }
    }
  safe:
  - |
    func f() {
      h, err := archive.Next()
      if err != nil || !permitted(h.Name) { return }
      os.Create(filepath.Join(base, h.Name))
    }
  - |
    func f(name string) {
      os.ReadFile(name)
    }
  - |
    func f(name string) {
      p := filepath.Join(base, name)
      if !strings.HasPrefix(p, base+"/") { return }
      os.ReadFile(p)
    }
  - |
    func f() {
      h, err := archive.Next()
      if !filepath.IsLocal(h.Name) { return }
      os.Create(filepath.Join(base, h.Name))
    }
ssrf:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      http.Get(r.URL.Query().Get("url"))
    }
  - |
    func f(name string) {
      http.Get("https://" + name + ".example.com/")
    }
  safe:
  - |
    func f(name string) {
      http.Get(name)
    }
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      u, _ := url.Parse(r.FormValue("url"))
      if u.Hostname() != "example.com" { return }
      http.Get(u.String())
    }
redirect-from-input:
  unsafe:
  - |
    func f(c echo.Context) {
      c.Redirect(302, c.QueryParam("next"))
    }
  safe:
  - |
    func f(c echo.Context) {
      c.Redirect(302, "/users/"+c.Param("id"))
    }
cross-site-scripting:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      fmt.Fprintf(w, "<p>%s</p>", r.FormValue("a"))
    }
  - |
    func f(name string) string {
      return "<p>" + name + "</p>"
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      fmt.Fprintf(w, "<p>%s</p>", html.EscapeString(r.FormValue("a")))
    }
header-injection:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      w.Header().Set("X-Name", r.FormValue("a"))
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      w.Header().Set("X-Name", url.QueryEscape(r.FormValue("a")))
    }
log-injection:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      log.Printf("user %s", r.FormValue("a"))
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      var kept []rune
      for _, ch := range r.FormValue("a") {
        if ch == 10 { continue }
        kept = append(kept, ch)
      }
      log.Print(string(kept))
    }
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      log.Printf("user %q", r.FormValue("a"))
    }
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      log.Print(strings.ReplaceAll(r.FormValue("a"), "\n", ""))
    }
xpath-from-input:
  unsafe:
  - |
    func f(name string) {
      xmlquery.Find(doc, "//user[@id="+name+"]")
    }
  safe:
  - |
    func f(name string) {
      xmlquery.Find(doc, "//user")
    }
ldap-from-input:
  unsafe:
  - |
    func f(name string) {
      ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+name+")", nil, nil)
    }
  safe:
  - |
    func f(name string) {
      ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+ldap.EscapeFilter(name)+")", nil, nil)
    }
regex-injection:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      regexp.MustCompile(r.FormValue("a"))
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      regexp.MustCompile(regexp.QuoteMeta(r.FormValue("a")))
    }
format-string:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      fmt.Printf(r.FormValue("a"))
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      fmt.Printf("%s", r.FormValue("a"))
    }
unsafe-deserialisation:
  unsafe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      gob.NewDecoder(r.Body).Decode(&v)
    }
  safe:
  - |
    func f(w http.ResponseWriter, r *http.Request) {
      json.NewDecoder(r.Body).Decode(&v)
    }
weak-hash:
  unsafe:
  - |
    func f() {
      md5.Sum(data)
    }
  safe:
  - |
    func f() {
      sha256.Sum256(data)
    }
weak-password-hash:
  unsafe:
  - |
    func f() {
      sha256.Sum256([]byte(password))
    }
  safe:
  - |
    func f() {
      bcrypt.GenerateFromPassword([]byte(password), 12)
    }
static-salt:
  unsafe:
  - |
    func f() {
      salt := []byte("salt")
      scrypt.Key(p, salt, 32768, 8, 1, 32)
    }
  safe:
  - |
    func f() {
      salt := make([]byte, 16)
      rand.Read(salt)
      scrypt.Key(p, salt, 32768, 8, 1, 32)
    }
static-iv:
  unsafe:
  - |
    func f() {
      iv := make([]byte, 16)
      cipher.NewCBCEncrypter(block, iv)
    }
  - |
    func f() {
      iv := []byte("0000000000000000")
      cipher.NewCTR(block, iv)
    }
  safe:
  - |
    func f() {
      iv := make([]byte, 16)
      if _, err := io.ReadFull(rand.Reader, iv); err != nil { return }
      cipher.NewCBCEncrypter(block, iv)
    }
hard-coded-key:
  unsafe:
  - |
    func f() {
      token.SignedString([]byte("example"))
    }
  safe:
  - |
    func f() {
      token.SignedString([]byte(os.Getenv("KEY")))
    }
weak-cipher:
  unsafe:
  - |
    func f() {
      des.NewCipher(key)
    }
  safe:
  - |
    func f() {
      aes.NewCipher(key)
    }
ecb-mode:
  unsafe:
  - |
    func f() {
      block, _ := aes.NewCipher(key)
      block.Encrypt(out, text)
    }
  safe:
  - |
    func f() {
      block, _ := aes.NewCipher(key)
      cipher.NewGCM(block)
    }
weak-key:
  unsafe:
  - |
    func f() {
      rsa.GenerateKey(rand.Reader, 1024)
    }
  safe:
  - |
    func f() {
      rsa.GenerateKey(rand.Reader, 3072)
    }
unverified-signature:
  unsafe:
  - |
    func f() {
      parser.ParseUnverified(token, claims)
    }
  safe:
  - |
    func f() {
      jwt.Parse(token, keys)
    }
unverified-certificate:
  unsafe:
  - |
    func f() {
      config := &tls.Config{InsecureSkipVerify: true}
    }
  safe:
  - |
    func f() {
      config := &tls.Config{RootCAs: pool}
    }
xml-external-entity:
  unsafe:
  - |
    func f() {
      parser.New(parser.XMLParseNoEnt)
    }
  safe:
  - |
    func f() {
      parser.New()
    }
insecure-temporary-file:
  unsafe:
  - |
    func f() {
      os.Create("/tmp/a.txt")
    }
  safe:
  - |
    func f() {
      os.CreateTemp("/tmp", "a")
    }
loose-permissions:
  unsafe:
  - |
    func f() {
      os.Chmod(file, 0777)
    }
  safe:
  - |
    func f() {
      os.Chmod(file, 0600)
    }
truncated-integer:
  unsafe:
  - |
    package main
    import "strconv"
    func work(text string) int32 {
        n, _ := strconv.Atoi(text)
        return int32(n)
    }
  safe:
  - |
    package main
    import "strconv"
    func work(text string) int32 {
        n, _ := strconv.ParseInt(text, 10, 32)
        return int32(n)
    }
  - |
    package main
    import "strconv"
    func work(text string) int32 {
        n, _ := strconv.Atoi(text)
        if n < 0 || n > 100 {
            return 0
        }
        return int32(n)
    }
