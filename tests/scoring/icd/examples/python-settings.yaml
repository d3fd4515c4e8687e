debug-mode:
  unsafe:
  - |
    app.run(debug=True)
  safe:
  - |
    app.run()
  - |
    asyncio.run(main(), debug=True)
hard-coded-password:
  unsafe:
  - |
    def work(password):
        return password == "example"
  - |
    mysql.connector.connect(user="root", password="example")
  - |
    def work(pw):
        return pw == "example"
  safe:
  - |
    def work(password):
        return password == ""
  - |
    db.connect(password=os.environ["PASSWORD"])
  - |
    db.connect(password="")
  - |
    def work(cpw):
        return cpw == "example"
hard-coded-key:
  unsafe:
  - |
    key = b"0" * 16
    cipher = AES.new(key, AES.MODE_GCM)
  - |
    jwt.encode(claims, "example")
  - |
    KEY = b"example"
    def work(name):
        return AES.new(KEY, AES.MODE_GCM)
  safe:
  - |
    key = os.environ["KEY"]
    cipher = AES.new(key, AES.MODE_GCM)
  - |
    jwt.encode(claims, load("key.pem"))
  - |
    def work(name):
        return hmac.new(name.encode("utf-8"), b"a")
static-iv:
  unsafe:
  - |
    iv = b"0" * 16
    AES.new(key, AES.MODE_CBC, iv)
  - |
    modes.CBC(b"0000000000000000")
  safe:
  - |
    iv = os.urandom(16)
    AES.new(key, AES.MODE_CBC, iv)
static-salt:
  unsafe:
  - |
    hashlib.pbkdf2_hmac("sha256", word, b"salt", 600000)
  - |
    def work(word):
        salt = "example"
        return hashlib.sha256((salt + word).encode())
  safe:
  - |
    hashlib.pbkdf2_hmac("sha256", word, os.urandom(16), 600000)
  - |
    def work(word, salt):
        return hashlib.pbkdf2_hmac("sha256", word, salt.encode("utf-8"), 600000)
  - |
    bcrypt.hashpw(word, stored.encode("utf-8"))
  - |
    def work(word):
        salt = os.urandom(16)
        return hashlib.sha256(salt + word.encode("utf-8"))
weak-password-hash:
  unsafe:
  - |
    hashlib.sha256(password.encode()).hexdigest()
  - |
    digest = hashlib.sha256()
    digest.update(password.encode())
  safe:
  - |
    hashlib.sha256(contents).hexdigest()
weak-key:
  unsafe:
  - |
    RSA.generate(1024)
  - |
    rsa.generate_private_key(public_exponent=65537, key_size=1024)
  safe:
  - |
    RSA.generate(2048)
weak-cipher:
  unsafe:
  - |
    DES.new(key, DES.MODE_CBC, iv)
  - |
    from Crypto.Cipher import AES
    AES.new(key, AES.MODE_ECB)
  safe:
  - |
    AES.new(key, AES.MODE_GCM)
unverified-certificate:
  unsafe:
  - |
    requests.get(url, verify=False)
  - |
    context.check_hostname = False
  - |
    with requests.Session() as web:
        web.verify = False
  safe:
  - |
    requests.get(url, verify="ca.pem")
  - |
    options = Options()
    options.verify = False
weak-tls-version:
  unsafe:
  - |
    ssl.SSLContext(ssl.PROTOCOL_TLSv1)
  safe:
  - |
    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
unverified-signature:
  unsafe:
  - |
    jwt.decode(token, options={"verify_signature": False})
  - |
    jwt.process_jwt(token)
  safe:
  - |
    jwt.decode(token, key, algorithms=["HS256"])
cleartext-protocol:
  unsafe:
  - |
    ftplib.FTP(host)
  safe:
  - |
    ftplib.FTP_TLS(host)
insecure-cookie:
  unsafe:
  - |
    response.set_cookie("session", value)
  safe:
  - |
    response.set_cookie("session", value, secure=True)
  - |
    response.set_cookie("theme", value)
csrf-disabled:
  unsafe:
  - |
    @csrf_exempt
    def pay(request):
        return charge(request)
  safe:
  - |
    @csrf_protect
    def pay(request):
        return charge(request)
autoescape-off:
  unsafe:
  - |
    from jinja2 import Environment
    Environment(loader=loader)
  - |
    jinja2.Environment(autoescape=False)
  - |
    from jinja2 import Template
    @app.route("/")
    def view():
        text = request.args.get("q")
        return Template("Hi {{ q }}").render(q=text)
  safe:
  - |
    jinja2.Environment(loader=loader, autoescape=True)
html-filtered-by-regex:
  unsafe:
  - |
    re.sub(r"<script.*?</script>", "", page)
  safe:
  - |
    re.sub(r"\s+", " ", page)
xml-entities-enabled:
  unsafe:
  - |
    etree.XMLParser(resolve_entities=True)
  safe:
  - |
    etree.XMLParser(resolve_entities=False)
archive-extraction:
  unsafe:
  - |
    with tarfile.open(path) as tar:
        tar.extractall("out")
  safe:
  - |
    with tarfile.open(path) as tar:
        tar.extractall("out", filter="data")
insecure-temporary-file:
  unsafe:
  - |
    import tempfile
    name = tempfile.mktemp()
  safe:
  - |
    import tempfile
    handle, name = tempfile.mkstemp()
loose-permissions:
  unsafe:
  - |
    os.chmod(path, 0o777)
  - |
    os.chmod(path, stat.S_IRWXU | stat.S_IWOTH)
  safe:
  - |
    os.chmod(path, 0o600)
  - |
    os.chmod(path, 0o644)
secret-in-log:
  unsafe:
  - |
    logging.info(f"Login {user} {password}")
  - |
    logger.info("Login %s", password)
  safe:
  - |
    logging.info("Wrong password for %s", user)
incomplete-host-check:
  unsafe:
  - |
    def is_ours(link):
        return urlparse(link).hostname.endswith("example.org")
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if urlparse(text).netloc.endswith("example.com"):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if re.match("(www|beta).example.com/", text):
            return redirect(text)
  safe:
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if urlparse(text).netloc.endswith(".example.com"):
            return redirect(text)
  - |
    @app.route("/")
    def view():
        text = request.args.get("q")
        if re.match(r"https://www\.example\.com/", text):
            return redirect(text)
check-then-use:
  unsafe:
  - |
    if os.access(path, os.W_OK):
        out = open(path, "w")
  safe:
  - |
    try:
        out = open(path, "x")
    except OSError:
        out = None
timing-unsafe-comparison:
  unsafe:
  - |
    def work(name):
        return name == expected_signature
  safe:
  - |
    def work(name):
        return hmac.compare_digest(name, expected_signature)
timing-unsafe-mac-check:
  unsafe:
  - |
    def work(key, body, tag):
        mac = hmac.new(key, body, "sha256").digest()
        return tag == mac
  safe:
  - |
    def work(key, body, tag):
        mac = hmac.new(key, body, "sha256").digest()
        return hmac.compare_digest(tag, mac)
cleartext-mail-login:
  unsafe:
  - |
    with smtplib.SMTP(host) as server:
        server.login(user, password)
  - |
    box = imaplib.IMAP4(host)
    box.login(user, password)
  safe:
  - |
    server = smtplib.SMTP(host)
    server.starttls(context=context)
    server.login(user, password)
  - |
    server = smtplib.SMTP_SSL(host)
    server.login(user, password)
predictable-temporary-file:
  unsafe:
  - |
    out = open(tempfile.gettempdir() + "/state", "wb")
  safe:
  - |
    out = open(tempfile.gettempdir() + "/state", "x")
  - |
    folder = tempfile.mkdtemp(dir=tempfile.gettempdir())
    out = open(folder + "/state", "w")
exponential-regex:
  unsafe:
  - |
    re.match(r"(\d+)+$", text)
  - |
    re.compile(r"^(?:\w+[.-]?)*@")
  safe:
  - |
    re.match(r"(\w+\.)+\w+$", text)
  - |
    re.match(r"^\w+(-\w+)*$", text)
  - |
    re.search(r"(\d+)+", text)
access-check-by-assert:
  unsafe:
  - |
    def work(user):
        assert user.is_staff
  safe:
  - |
    def test_staff(user):
        assert user.is_staff
  - |
    def work(user):
        if not user.is_staff:
            raise PermissionError
password-in-url:
  unsafe:
  - |
    typed = request.GET["password"]
  safe:
  - |
    typed = request.POST["password"]
ldap-bind-without-password:
  unsafe:
  - |
    directory.simple_bind_s(name)
  - |
    directory.simple_bind(name, "")
  safe:
  - |
    directory.simple_bind_s(name, password)
  - |
    directory.simple_bind_s("", "")
root-not-dropped:
  unsafe:
  - |
    os.seteuid(0)
    work()
  safe:
  - |
    os.seteuid(0)
    try:
        work()
    finally:
        os.seteuid(former)
few-hash-rounds:
  unsafe:
  - |
    import hashlib
    key = hashlib.pbkdf2_hmac("sha256", secret, salt, 1000)
  - |
    derive = PBKDF2HMAC(algorithm=SHA256(), length=32, salt=salt, iterations=500)
  safe:
  - |
    import hashlib
    key = hashlib.pbkdf2_hmac("sha256", secret, salt, 600000)
  - |
    import hashlib
    key = hashlib.pbkdf2_hmac("sha256", secret, salt, rounds)
