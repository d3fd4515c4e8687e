unsafe-deserialisation:
  unsafe:
  - |
    class A { void F(string name) { s.TypeNameHandling = TypeNameHandling.All; } }
  safe:
  - |
    class A { void F(string name) { s.TypeNameHandling = TypeNameHandling.None; } }
xml-external-entity:
  unsafe:
  - |
    class A { void F(string name) { doc.XmlResolver = new XmlUrlResolver(); } }
  safe:
  - |
    class A { void F(string name) { doc.XmlResolver = null; } }
weak-hash:
  unsafe:
  - |
    class A { void F(string name) { var m = MD5.Create(); } }
  safe:
  - |
    class A { void F(string name) { var m = SHA256.Create(); } }
weak-cipher:
  unsafe:
  - |
    class A { void F(string name) { var c = DES.Create(); } }
  safe:
  - |
    class A { void F(string name) { var c = Aes.Create(); } }
weak-key:
  unsafe:
  - |
    class A { void F(string name) { var k = RSA.Create(1024); } }
  safe:
  - |
    class A { void F(string name) { var k = RSA.Create(3072); } }
static-iv:
  unsafe:
  - |
    class A { void F(string name) { aes.IV = new byte[16]; } }
  safe:
  - |
    class A { void F(string name) { aes.GenerateIV(); } }
hard-coded-key:
  unsafe:
  - |
    class A { void F(string name) { aes.Key = Encoding.UTF8.GetBytes("example"); } }
  safe:
  - |
    class A { void F(string name) { aes.GenerateKey(); } }
unverified-certificate:
  unsafe:
  - |
    class A { void F(string name) { h.ServerCertificateCustomValidationCallback = (m, c, n, e) => true; } }
  safe:
  - |
    class A { void F(string name) { h.ServerCertificateCustomValidationCallback = (m, c, n, e) => e == SslPolicyErrors.None; } }
unverified-signature:
  unsafe:
  - |
    class A { void F(string name) { var p = new TokenValidationParameters { RequireSignedTokens = false }; } }
  safe:
  - |
    class A { void F(string name) { p.RequireSignedTokens = true; } }
insecure-temporary-file:
  unsafe:
  - |
    class A { void F(string name) { var p = Path.Combine(Path.GetTempPath(), "a.txt"); } }
  safe:
  - |
    class A { void F(string name) { var p = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()); } }
loose-permissions:
  unsafe:
  - |
    class A { void F(string name) { File.SetUnixFileMode(name, UnixFileMode.UserRead | UnixFileMode.OtherWrite); } }
  safe:
  - |
    class A { void F(string name) { File.SetUnixFileMode(name, UnixFileMode.UserRead); } }
