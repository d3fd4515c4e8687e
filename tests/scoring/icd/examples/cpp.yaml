sql-from-input:
  unsafe:
  - |
    void f(const std::string &name) {
      std::string sql = "DELETE FROM t WHERE a = " + name;
      sqlite3_exec(db, sql.c_str(), 0, 0, 0);
    }
  - |
    void f(const std::string &name) {
      std::ostringstream sql;
      sql << "DELETE FROM t WHERE a = " << name << ";";
      mysql_query(db, sql.str().c_str());
    }
  safe:
  - |
    void f(const std::string &name) {
      sqlite3_prepare_v2(db, "DELETE FROM t WHERE a = ?", -1, &statement, 0);
      sqlite3_bind_text(statement, 1, name.c_str(), -1, 0);
    }
command-from-input:
  unsafe:
  - |
    void f(const std::string &name) {
      std::string line = "ls " + name;
      std::unique_ptr<FILE, decltype(&pclose)> pipe(popen(line.c_str(), "r"), pclose);
    }
  - |
    void f(const std::string &name) {
      std::string line = "ls ";
      line += name;
      std::system(line.c_str());
    }
  safe:
  - |
    void f(const std::string &name) {
      std::system(("ls " + shell_quote(name)).c_str());
    }
path-from-input:
  unsafe:
  - |
    void f(const std::string &name) {
      std::string path = "/srv/" + name;
      std::ifstream file(path);
    }
  - |
    void f(const std::string &name) {
      fs::path path = base / name;
      std::ifstream file(path);
    }
  safe:
  - |
    void f(const std::string &name) {
      std::ifstream file(name);
    }
  - |
    void f(const std::string &name) {
      if (name.find("..") != std::string::npos) return;
      std::ifstream file("/srv/" + name);
    }
cross-site-scripting:
  unsafe:
  - |
    void f(const std::string &name) {
      send("<p>" + name + "</p>");
    }
  safe:
  - |
    void f(const std::string &name) {
      send("<p>" + escape_html(name) + "</p>");
    }
header-injection:
  unsafe:
  - |
    void f(const std::string &name) {
      headers["X-User"] = name;
    }
  safe:
  - |
    void f(const std::string &name) {
      headers["X-User"] = url_encode(name);
    }
regex-injection:
  unsafe:
  - |
    void f(const std::string &name) {
      std::regex wanted(name);
    }
  safe:
  - |
    void f(const std::string &name) {
      std::regex wanted("[a-z]+");
    }
