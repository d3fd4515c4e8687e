unsafe-deserialisation:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { new XMLDecoder(in).readObject(); } }
  - |
    class A { void f(HttpServletRequest request, String name) { ObjectInputStream in = new ObjectInputStream(data); in.readObject(); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { ObjectInputStream in = new ObjectInputStream(data); in.setObjectInputFilter(filter); in.readObject(); } }
xml-external-entity:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { DocumentBuilderFactory f = DocumentBuilderFactory.newInstance(); DocumentBuilder b = f.newDocumentBuilder(); b.parse(name); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { DocumentBuilderFactory f = DocumentBuilderFactory.newInstance(); f.setFeature(DISALLOW_DOCTYPE, true); f.newDocumentBuilder().parse(name); } }
weak-hash:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { String kind = "MD5"; MessageDigest.getInstance(kind); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { MessageDigest.getInstance("SHA-256"); } }
weak-cipher:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { String kind = "AES/ECB/PKCS5Padding"; Cipher.getInstance(kind); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { Cipher.getInstance("AES/GCM/NoPadding"); } }
weak-key:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { KeyPairGenerator g = KeyPairGenerator.getInstance("RSA"); g.initialize(1024); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { KeyPairGenerator g = KeyPairGenerator.getInstance("EC"); g.initialize(256); } }
static-iv:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { new IvParameterSpec(new byte[16]); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { byte[] iv = new byte[16]; random.nextBytes(iv); new IvParameterSpec(iv); } }
hard-coded-key:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { new SecretKeySpec("example".getBytes(), "AES"); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { new SecretKeySpec(name.getBytes(), "AES"); } }
unverified-certificate:
  unsafe:
  - |
    class A { public void checkServerTrusted(X509Certificate[] chain, String kind) { } }
  - |
    class A { void f(HttpServletRequest request, String name) { c.setHostnameVerifier((h, s) -> true); } }
  safe:
  - |
    class A { public void checkServerTrusted(X509Certificate[] chain, String kind) { base.checkServerTrusted(chain, kind); } }
unverified-signature:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { Jwts.parser().parseClaimsJwt(name); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { Jwts.parser().setSigningKey(key).parseClaimsJws(name); } }
insecure-temporary-file:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { File.createTempFile("a", ".txt"); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { Files.createTempFile("a", ".txt"); } }
loose-permissions:
  unsafe:
  - |
    class A { void f(HttpServletRequest request, String name) { PosixFilePermissions.fromString("rwxrwxrwx"); } }
  safe:
  - |
    class A { void f(HttpServletRequest request, String name) { PosixFilePermissions.fromString("rw-------"); } }
