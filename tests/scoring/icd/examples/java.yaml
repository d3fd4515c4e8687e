sql-from-input:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { String sql = "SELECT * FROM t WHERE n = " + name; st.executeQuery(sql); } }
  - |
    class A { public void f(@RequestParam String sql) { jdbc.query(sql, mapper); } }
  - |
    class A { void f(HttpServletRequest request, String name) { em.createQuery(String.format("FROM T WHERE n = %s", name)); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { jdbc.query("SELECT * FROM t WHERE n = ?", mapper, name); } }
  - |
    class A { void f(HttpServletRequest request, String name) { st.executeQuery(name); } }
  - |
    class A { void f(HttpServletRequest request, String name) { if (!TABLES.contains(name)) return; st.executeQuery("SELECT * FROM " + name); } }
nosql-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { users.find(Document.parse("{n: " + name + "}")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { users.find(Filters.eq("n", name)); } }
command-from-input:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { new ProcessBuilder("sh", "-c", "ls " + name).start(); } }
  - |
    class A { void f(HttpServletRequest request, String name) { Runtime.getRuntime().exec("ls " + name); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { new ProcessBuilder("ls", "--", name).start(); } }
code-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { engine.eval(name); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { engine.put("n", name); engine.eval("n + 1"); } }
path-from-input:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { File f = new File(BASE, name); new FileInputStream(f); } }
  - |
    class A { void f(HttpServletRequest request, String name) { Files.readString(base.resolve(name)); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { new FileInputStream(name); } }
  - |
    class A { void f(HttpServletRequest request, String name) { Path p = base.resolve(name).normalize(); if (!p.startsWith(base)) return; Files.readString(p); } }
  - |
    class A { void f(HttpServletRequest request, String name) { File f = new File(BASE, name); if (!f.getCanonicalPath().startsWith(BASE)) return; new FileInputStream(f); } }
ssrf:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { URL u = new URL(name); u.openConnection(); } }
  - |
    class A { void f(HttpServletRequest request, String name) { new URL(name).openConnection(); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { URL u = new URL(name); if (!HOSTS.contains(u.getHost())) return; u.openConnection(); } }
  - |
    class A { void f(String path) { new HttpGet(baseUrl + path); } }
  - |
    class A { void f(HttpServletRequest request, String name) { new URL("https://example.com/users/" + name).openConnection(); } }
redirect-from-input:
  unsafe:
  - |
    class A { public String f(@RequestParam("to") String to) { return "redirect:" + to; } }
  - |
    class A { void f(HttpServletRequest request, String name) { response.sendRedirect(request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { response.sendRedirect("/search?q=" + request.getParameter("q")); } }
cross-site-scripting:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { PrintWriter out = response.getWriter(); out.println("<p>" + request.getParameter("q")); } }
  - |
    class A { public String f(String name) { return "<p>" + name + "</p>"; } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { response.getWriter().println(Encode.forHtml(request.getParameter("q"))); } }
header-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { response.setHeader("X-Name", request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { response.setHeader("X-Name", URLEncoder.encode(request.getParameter("q"), UTF_8)); } }
log-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { log.info("user " + request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { log.info(request.getParameter("q").replace("\n", "_")); } }
xpath-from-input:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { xpath.evaluate("//u[@n=" + name + "]", doc); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { xpath.evaluate("//u[@n=$n]", doc); } }
ldap-from-input:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { ctx.search(BASE, "(uid=" + name + ")", controls); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { ctx.search(BASE, "(uid={0})", new Object[]{name}, controls); } }
jndi-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { ctx.lookup(request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { ctx.lookup("jdbc/main"); } }
regex-injection:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { Pattern.compile(request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { Pattern.compile(Pattern.quote(request.getParameter("q"))); } }
format-string:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { System.out.printf(request.getParameter("q")); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { System.out.printf("%s", request.getParameter("q")); } }
