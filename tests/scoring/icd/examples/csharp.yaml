sql-from-input:
  unsafe:
  - |
    class A { void F(string name) { var sql = $"SELECT * FROM t WHERE n = {name}"; var c = new SqlCommand(sql, db); } }
  - |
    class A { void F(string name) { db.Users.FromSqlRaw("SELECT * FROM t WHERE n = " + name); } }
  - |
    class A { public IActionResult F(string sql) { c.CommandText = sql; return Ok(); } }
  safe:
  - |
    class A { void F(string name) { db.Users.FromSqlRaw("SELECT * FROM t WHERE n = {0}", name); } }
  - |
    class A { void F(string name) { var c = new SqlCommand(name, db); } }
nosql-injection:
  unsafe:
  - |
    class A { void F(string name) { users.Find(BsonDocument.Parse("{n: " + name + "}")); } }
  safe:
  - |
    class A { void F(string name) { users.Find(new BsonDocument("n", name)); } }
command-from-input:
  unsafe:
  - |
    class A { void F(string name) { p.StartInfo.Arguments = "/c dir " + name; } }
  - |
    class A { void F(string name) { var i = new ProcessStartInfo { FileName = "sh", Arguments = $"-c {name}" }; } }
  safe:
  - |
    class A { void F(string name) { info.ArgumentList.Add(name); } }
code-injection:
  unsafe:
  - |
    class A { void F(string name) { CSharpScript.EvaluateAsync(name); } }
  safe:
  - |
    class A { void F(string name) { CSharpScript.EvaluateAsync("1 + 1"); } }
path-from-input:
  unsafe:
  - |
    class A { void F(string name) { File.ReadAllText(Path.Combine(Base, name)); } }
  safe:
  - |
    class A { void F(string name) { File.ReadAllText(name); } }
  - |
    class A { void F(string name) { var p = Path.GetFullPath(Path.Combine(Base, name)); if (!p.StartsWith(Base)) return; File.ReadAllText(p); } }
ssrf:
  unsafe:
  - |
    class A { void F(string name) { var url = Request.Query["q"]; client.GetStringAsync(url); } }
  safe:
  - |
    class A { void F(string name) { client.GetAsync("https://example.com/users/" + Request.Query["q"]); } }
  - |
    class A { void F(string name) { client.GetAsync(name); } }
redirect-from-input:
  unsafe:
  - |
    class A { void F(string name) { Response.Redirect(Request.Query["q"]); } }
  safe:
  - |
    class A { void F(string name) { if (Url.IsLocalUrl(name)) Response.Redirect(name); } }
cross-site-scripting:
  unsafe:
  - |
    class A { void F(string name) { Response.Write("<p>" + Request.Query["q"]); } }
  safe:
  - |
    class A { void F(string name) { Response.Write(WebUtility.HtmlEncode(Request.Query["q"])); } }
header-injection:
  unsafe:
  - |
    class A { void F(string name) { Response.AddHeader("X-Name", Request.Query["q"]); } }
  safe:
  - |
    class A { void F(string name) { Response.AddHeader("X-Name", Uri.EscapeDataString(Request.Query["q"])); } }
log-injection:
  unsafe:
  - |
    class A { void F(string name) { _logger.LogInformation("user " + Request.Query["q"]); } }
  safe:
  - |
    class A { void F(string name) { _logger.LogInformation(Request.Query["q"].Replace("\n", "_")); } }
xpath-from-input:
  unsafe:
  - |
    class A { void F(string name) { doc.SelectNodes($"//u[@n={name}]"); } }
  safe:
  - |
    class A { void F(string name) { doc.SelectNodes("//u"); } }
ldap-from-input:
  unsafe:
  - |
    class A { void F(string name) { searcher.Filter = "(uid=" + name + ")"; } }
  safe:
  - |
    class A { void F(string name) { searcher.Filter = "(uid=" + Encoder.LdapFilterEncode(name) + ")"; } }
regex-injection:
  unsafe:
  - |
    class A { void F(string name) { var r = new Regex(Request.Query["q"]); } }
  safe:
  - |
    class A { void F(string name) { var r = new Regex(Regex.Escape(Request.Query["q"])); } }
format-string:
  unsafe:
  - |
    class A { void F(string name) { string.Format(Request.Query["q"], 1); } }
  safe:
  - |
    class A { void F(string name) { string.Format("{0}", Request.Query["q"]); } }
