sql-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        db.execute("SELECT * FROM t WHERE a = '%s'" % text)
  - |
    def work(name):
        sql = f"SELECT * FROM t WHERE a = '{name}'"
        db.execute(sql)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        db.execute("SELECT * FROM t WHERE a = ?", (text,))
  - |
    def work(name):
        db.execute(name)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text not in ("a", "b"):
            abort(400)
        db.execute("SELECT * FROM t ORDER BY " + text)
nosql-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return db.users.find_one({"name": json.loads(text)})
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        db.users.find(request.get_json())
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        db.users.find_one({"name": text})
command-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        os.system("ls " + text)
  - |
    def work(name):
        subprocess.run(f"ls {name}", shell=True)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        subprocess.call(text)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        subprocess.run(["ls", "--", text])
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        os.system("ls " + shlex.quote(text))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        command = ["ls", "--", text]
        subprocess.call(command)
code-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        exec(text)
  - |
    print(eval(input()))
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        ast.literal_eval(text)
path-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return open(os.path.join("files", text)).read()
  - |
    def work(name):
        os.remove("/srv/files/" + name)
  - |
    def work(name):
        path = os.path.join(BASE, name)
        return open(path).read()
  - |
    from flask import send_file
    @app.route("/<path:name>")
    def get(name):
        return send_file(name)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        f = request.files["f"]
        f.save(os.path.join("up", f.filename))
  safe:
  - |
    def work(name):
        return open(name).read()
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return send_from_directory("files", text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        path = os.path.realpath(os.path.join(BASE, text))
        if not path.startswith(BASE):
            abort(403)
        return open(path).read()
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        f = request.files["f"]
        f.save(os.path.join("up", secure_filename(f.filename)))
unrestricted-upload:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        f = request.files["f"]
        f.save("up/" + secure_filename(f.filename))
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        f = request.files["f"]
        if allowed_file(f.filename):
            f.save("up/" + secure_filename(f.filename))
ssrf:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        requests.get("https://" + text + ".example.com/")
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        urllib.request.urlopen(text)
  - |
    def work(name):
        return requests.get(f"https://{name}.example.com/")
  safe:
  - |
    def work(name):
        return requests.get(name)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        requests.get("https://example.com/a/" + text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if urlparse(text).hostname not in HOSTS:
            abort(400)
        requests.get(text)
redirect-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return redirect(text)
  - |
    from django.http import HttpResponseRedirect
    def go(request):
        return HttpResponseRedirect(request.GET["next"])
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        r = Response()
        r.headers["Location"] = text
        return r
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return redirect(url_for("find", q=text))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if is_safe_url(text):
            return redirect(text)
cross-site-scripting:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return "Hello " + text
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return make_response("Hello {}".format(text))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        page = f"<p>{text}</p>"
        return page, 200
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return "Hi %s" % text.strip()
  - |
    @app.route("/<name>")
    def hi(name):
        return f"Hi {name}"
  - |
    import flask
    def hi():
        return flask.make_response("Hi " + flask.request.args["a"])
  - |
    def work(name):
        return "<h1>Hello " + name + "</h1>"
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return make_response("Hi {a}".format(a=text))
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return "Hello " + escape(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return "Hello {}".format(html.escape(text))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return render_template("a.html", q=text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return jsonify(q=text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return {"q": text}
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return Response(text, mimetype="text/plain")
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return lookup(text)
  - |
    @app.route("/<int:n>")
    def hi(n):
        return f"Hi {n}"
  - |
    def work(name):
        return f"<p>{html.escape(name)}</p>"
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        result = {"q": text}
        return result
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        data = request.get_json()
        return data
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        n = request.args.get("n", type=int)
        return f"Got {n}"
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        user = User.query.get(text)
        return user.name
template-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return render_template_string("Hi " + text)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        return render_template_string("Hi {{ q }}", q=text)
header-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        response.headers["X-Name"] = text
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        response.headers["X-Name"] = quote(text)
log-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        app.logger.info("Asked for " + text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        logging.error("Bad %s", text)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        logging.info(text.replace("\n", ""))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        logging.info("Bad %r", text)
xpath-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        tree.xpath("//a[@id='%s']" % text)
  - |
    def work(name):
        query = "./a[@id='" + name + "']"
        return root.find(query)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        tree.xpath("//a[@id=$id]", id=text)
  - |
    def work(name):
        return line.find(name + ":")
ldap-from-input:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        conn.search_s(BASE, ldap.SCOPE_SUBTREE, "(uid=%s)" % text)
  - |
    import ldap3
    @app.route("/")
    def view():
        text = request.args.get("q")
        conn.search("dc=a", f"(uid={text})")
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        conn.search_s(BASE, 2, "(uid=%s)" % escape_filter_chars(text))
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        index.search(text)
xml-external-entity:
  unsafe:
  - |
    from lxml import etree
    @app.route("/")
    def view():
        text = request.args.get("q")
        etree.fromstring(text)
  safe:
  - |
    import defusedxml.ElementTree as ET
    @app.route("/")
    def view():
        text = request.args.get("q")
        ET.fromstring(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        etree.fromstring(text, etree.XMLParser(resolve_entities=False))
regex-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        re.search(text, BOOK)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        re.search(re.escape(text), BOOK)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        re.search("a+", text)
format-string:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        text.format(user=user)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        "{}".format(text)
unsafe-deserialisation:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        pickle.loads(base64.b64decode(text))
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        yaml.load(text, Loader=yaml.SafeLoader)
error-details-in-response:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        try:
            work()
        except Exception:
            return traceback.format_exc()
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        try:
            work()
        except Exception as e:
            return str(e), 500
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        try:
            work()
        except Exception as e:
            log.error(str(e))
            return "Failed", 500
