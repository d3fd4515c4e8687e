sql-from-input:
  unsafe:
  - |
    app.get('/', (req, res) => { const {a} = req.body; let q = 'SELECT * FROM t'; q += ` WHERE a = ${a}`; db.query(q); });
  - |
    app.get('/', (req, res) => { db.query('SELECT * FROM t WHERE a = ' + req.query.a); });
  - |
    function f(name) { const q = `SELECT * FROM t WHERE a = '${name}'`; return db.all(q); }
  safe:
  - |
    app.get('/', (req, res) => { db.query('SELECT * FROM t WHERE a = ?', [req.query.a]); });
  - |
    function f(sql) { return db.query(sql); }
nosql-injection:
  unsafe:
  - |
    app.get('/', (req, res) => { User.findOne({name: req.body.name}); });
  safe:
  - |
    app.get('/', (req, res) => { User.findOne({name: String(req.body.name)}); });
  - |
    app.get('/', (req, res) => { User.findOne({name: {$eq: req.body.name}}); });
command-from-input:
  unsafe:
  - |
    const {exec} = require('child_process');
    function f(dir) { const line = `ls ${dir}`; return new Promise((done) => { exec(line, done); }); }
  - |
    function f(dir) { return new Promise((done) => { exec(`ls ${dir}`, done); }); }
  - |
    function f(dir) { return execSync(`ls ${dir}`); }
  - |
    const f = (dir) => { cp.exec('ls ' + dir); };
  safe:
  - |
    function f(dir) { return execFileSync('ls', [dir]); }
  - |
    function f(dir) { if (!/^\w+$/.test(dir)) return; exec('ls ' + dir); }
code-injection:
  unsafe:
  - |
    function f(text) { return eval(text); }
  safe:
  - |
    function f(text) { if (!/^[\d+]+$/.test(text)) throw new Error(); return eval(text); }
path-from-input:
  unsafe:
  - |
    function f(name) { const p = path.join(BASE, name); return fs.readFileSync(p); }
  - |
    const path = require('path');
    function f(name) { return fs.readFileSync(path.resolve(BASE, name)); }
  - |
    const fs = require('fs');
    function f(name, dir) { return fs.readFileSync(path.resolve(dir, name)); }
  - |
    function f(name) { return fs.readFileSync(`${BASE}/${name}`); }
  - |
    function f(name) { return fs.readFileSync(path.join(BASE, name)); }
  - |
    app.get('/', (req, res) => { res.sendFile('/srv/' + req.params.name); });
  safe:
  - |
    function f(file) { return fs.readFileSync(file); }
  - |
    function f(dir) { return fs.readFileSync(path.join(dir, 'a.txt')); }
  - |
    function f(name) { const p = path.resolve(BASE, name); if (!p.startsWith(BASE + path.sep)) return; return fs.readFileSync(p); }
ssrf:
  unsafe:
  - |
    app.get('/', (req, res) => { fetch(req.query.url); });
  - |
    function f(host) { return axios.get(`https://${host}.example.com/`); }
  safe:
  - |
    function f(url) { return fetch(url); }
  - |
    app.get('/', (req, res) => { fetch('https://example.com/a?b=' + req.query.b); });
  - |
    app.get('/', (req, res) => { const u = new URL(req.query.url); if (u.hostname !== 'example.com') { return; } fetch(u); });
redirect-from-input:
  unsafe:
  - |
    app.get('/', (req, res) => { res.redirect(req.query.next); });
  safe:
  - |
    app.get('/', (req, res) => { const to = req.query.next; if (PAGES.includes(to)) res.redirect(to); });
  - |
    app.get('/', (req, res) => { res.redirect(`/users/${req.params.id}`); });
cross-site-scripting:
  unsafe:
  - |
    app.get('/', (req, res) => { res.send('Hello ' + req.query.name); });
  - |
    function f(name) { return `<p>${name}</p>`; }
  - |
    box.innerHTML = location.hash;
  safe:
  - |
    app.get('/', (req, res) => { res.send('Hello ' + escapeHtml(req.query.name)); });
  - |
    function f(name) { return `<p>${name.replace(/</g, '&lt;')}</p>`; }
  - |
    box.textContent = location.hash;
header-injection:
  unsafe:
  - |
    app.get('/', (req, res) => { res.setHeader('X-Name', req.query.name); });
  safe:
  - |
    app.get('/', (req, res) => { res.setHeader('X-Name', encodeURIComponent(req.query.name)); });
log-injection:
  unsafe:
  - |
    app.get('/', (req, res) => { logger.info('user ' + req.body.name); });
  - |
    function formatLog(text) { return `[${now()}] ${text}`; }
  - |
    function line(text) {
      return `${Date.now()} ERROR ${text}`;
    }
  safe:
  - |
    app.get('/', (req, res) => { logger.info('user ' + req.body.name.replace(/[\r\n]/g, '')); });
  - |
    function line(text) {
      return `${Date.now()} ERROR ${JSON.stringify(text)}`;
    }
xpath-from-input:
  unsafe:
  - |
    function f(name) { return xpath.select(`//user[@name='${name}']`, doc); }
  safe:
  - |
    function f(doc) { return xpath.select('//user', doc); }
ldap-from-input:
  unsafe:
  - |
    function f(name) { ldap.search(BASE, {filter: `(uid=${name})`}); }
  safe:
  - |
    function f(name) { ldap.search(BASE, {filter: `(uid=${escapeFilter(name)})`}); }
regex-injection:
  unsafe:
  - |
    app.get('/', (req, res) => { new RegExp(req.query.q); });
  safe:
  - |
    app.get('/', (req, res) => { new RegExp(_.escapeRegExp(req.query.q)); });
format-string:
  unsafe:
  - |
    app.get('/', (req, res) => { util.format(req.query.f, secret); });
  safe:
  - |
    app.get('/', (req, res) => { util.format('%s', req.query.f); });
unsafe-deserialisation:
  unsafe:
  - |
    app.get('/', (req, res) => { serialize.unserialize(req.cookies.state); });
  safe:
  - |
    app.get('/', (req, res) => { JSON.parse(req.cookies.state); });
weak-hash:
  unsafe:
  - |
    crypto.createHash('md5');
  safe:
  - |
    crypto.createHash('sha256');
weak-password-hash:
  unsafe:
  - |
    crypto.createHash('sha256').update(password);
  safe:
  - |
    crypto.createHash('sha256').update(file);
static-salt:
  unsafe:
  - |
    function f(p) { const salt = 'salt'; return crypto.scryptSync(p, salt, 32); }
  safe:
  - |
    function f(p) { const salt = crypto.randomBytes(16).toString('hex'); return crypto.scryptSync(p, salt, 32); }
static-iv:
  unsafe:
  - |
    function f(key) { const iv = Buffer.alloc(16, 0); return crypto.createCipheriv('aes-256-cbc', key, iv); }
  safe:
  - |
    function f(key) { const iv = crypto.randomBytes(16); return crypto.createCipheriv('aes-256-cbc', key, iv); }
  - |
    function f(key, iv) { return crypto.createCipheriv('aes-256-cbc', key, Buffer.from(iv, 'hex')); }
hard-coded-key:
  unsafe:
  - |
    const jwt = require('jsonwebtoken');
    const KEY = 'example';
    function f(c) { return jwt.sign(c, KEY); }
  - |
    jwt.sign(claims, 'example');
  safe:
  - |
    jwt.sign(claims, process.env.KEY);
weak-cipher:
  unsafe:
  - |
    crypto.createCipheriv('aes-128-ecb', key, null);
  - |
    const name = 'des-ede3-cbc'; crypto.createCipheriv(name, key, iv);
  safe:
  - |
    crypto.createCipheriv('aes-256-gcm', key, iv);
weak-key:
  unsafe:
  - |
    crypto.generateKeyPairSync('rsa', {modulusLength: 1024, publicExponent: 3});
  safe:
  - |
    crypto.generateKeyPairSync('rsa', {modulusLength: 3072});
unverified-signature:
  unsafe:
  - |
    function f(token) { return jwt.decode(token); }
  safe:
  - |
    function f(token) { jwt.verify(token, key); return jwt.decode(token); }
unverified-certificate:
  unsafe:
  - |
    new https.Agent({rejectUnauthorized: false});
  safe:
  - |
    new https.Agent({ca});
xml-external-entity:
  unsafe:
  - |
    libxmljs.parseXml(text, {noent: true});
  safe:
  - |
    libxmljs.parseXml(text);
insecure-temporary-file:
  unsafe:
  - |
    fs.writeFileSync(path.join(os.tmpdir(), 'a.txt'), text);
  safe:
  - |
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'a')); fs.writeFileSync(path.join(dir, 'a.txt'), text);
loose-permissions:
  unsafe:
  - |
    fs.chmodSync(file, 0o777);
  safe:
  - |
    fs.chmodSync(file, 0o600);
prototype-pollution:
  unsafe:
  - |
    function extend(to, from) {
      for (const key in from) {
        if (typeof from[key] === 'object') extend(to[key], from[key]);
        else to[key] = from[key];
      }
    }
  safe:
  - |
    function extend(to, from) {
      for (const key in from) {
        if (key === '__proto__' || key === 'constructor') continue;
        if (typeof from[key] === 'object') extend(to[key], from[key]);
        else to[key] = from[key];
      }
    }
  - |
    function same(a, b) {
      for (const key in a) if (!same(a[key], b[key])) return false;
    }
