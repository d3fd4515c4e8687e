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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text and text.isalnum():
            os.system("ls " + text)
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if not text or not re.fullmatch(r"\w+", text):
            abort(400)
        open("notes/" + text)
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
    def work(name):
        return requests.get("http://" + name + "/status")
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("https://"):
            requests.get(text)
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith(BASE):
            requests.get(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("https://") and urlparse(text).hostname in HOSTS:
            requests.get(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("/"):
            requests.get(BASE + text)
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("/"):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith(("http://", "https://")):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text and is_safe_url(other):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text and text.startswith("/"):
            return redirect(text)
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("/") and not text.startswith("//"):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text.startswith("https://example.com/"):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if text and is_safe_url(text):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if not text or not is_safe_url(text):
            abort(400)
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
    @app.route("/page/<int:number>")
    def view(number):
        return f"<p>Page {number}</p>"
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        answer = {"asked": text, "count": 0}
        return answer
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
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        out = HttpResponse()
        out["X-Name"] = text
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        response.headers["X-Name"] = quote(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        out = {}
        out["name"] = text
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
  - |
    def work(user_input):
        logger.info(f"Got {user_input}")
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
  - |
    def work(count):
        logger.info(f"Got {count}")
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
raw-header-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        server.sendmail(ME, YOU, f"Subject: {text}\n\nHello")
  - |
    def work(url):
        return "HTTP/1.1 302 Found\r\nLocation: " + url + "\r\n\r\n"
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        server.sendmail(ME, YOU, f"Subject: Hello\n\n{text}")
  - |
    def work(url):
        if "\n" in url:
            raise ValueError(url)
        return "HTTP/1.1 302 Found\r\nLocation: " + url
  - |
    def work(place):
        print("Location: " + place)
plaintext-password-stored:
  unsafe:
  - |
    def work(name, password):
        db.execute("INSERT INTO users (name, password) VALUES (?, ?)", (name, password))
  - |
    @app.route("/")
    def view():
        new = request.form["password"]
        db.execute("UPDATE users SET password = ? WHERE id = 1", [new])
  safe:
  - |
    def work(name, password):
        db.execute("INSERT INTO users (name, password) VALUES (?, ?)", (name, generate_password_hash(password)))
  - |
    def work(name, password):
        password = bcrypt.hashpw(password.encode(), bcrypt.gensalt())
        db.execute("INSERT INTO users (name, password) VALUES (?, ?)", (name, password))
  - |
    def work(name, password):
        digest = hashlib.scrypt(password.encode(), salt=salt).hex()
        db.execute("INSERT INTO users (name, password) VALUES (?, ?)", (name, digest))
  - |
    def work(password):
        db.execute("SELECT id FROM users WHERE password = ?", (password,))
password-in-cookie:
  unsafe:
  - |
    @app.route("/")
    def view():
        typed = request.form.get("password")
        response.set_cookie("p", typed)
  safe:
  - |
    @app.route("/")
    def view():
        session_id = log_in(request.form["password"])
        response.set_cookie("s", session_id)
mass-assignment:
  unsafe:
  - |
    @app.route("/")
    def view():
        for field, value in request.form.items():
            setattr(user, field, value)
  - |
    @app.route("/")
    def view():
        user.__dict__.update(request.get_json())
  safe:
  - |
    @app.route("/")
    def view():
        for field, value in request.form.items():
            if field in EDITABLE:
                setattr(user, field, value)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        setattr(user, "name", text)
unbounded-decompression:
  unsafe:
  - |
    @app.route("/")
    def view():
        data = zlib.decompress(request.get_data())
  safe:
  - |
    @app.route("/")
    def view():
        data = zlib.decompressobj().decompress(request.get_data(), 10_000)
csv-formula-injection:
  unsafe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        writer.writerow([1, text])
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        writer.writerow([1, "'" + text])
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        writer.writerow([1, int(text)])
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        writer.writerows(search(text))
spoofable-address-check:
  unsafe:
  - |
    @app.route("/")
    def view():
        address = request.headers.get("X-Forwarded-For")
        if address not in ALLOWED:
            abort(403)
  safe:
  - |
    @app.route("/")
    def view():
        address = request.headers.get("X-Forwarded-For")
        if address == "":
            address = request.remote_addr
  - |
    @app.route("/")
    def view():
        if request.remote_addr != "127.0.0.1":
            abort(403)
mailed-link-from-host-header:
  unsafe:
  - |
    @app.route("/")
    def view():
        send_email(user, f"https://{request.host}/reset/{code}")
  safe:
  - |
    @app.route("/")
    def view():
        send_email(user, f"{SITE}/reset/{code}")
