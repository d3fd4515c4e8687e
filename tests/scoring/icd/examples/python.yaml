insecure-temporary-file:
  unsafe: ["import tempfile\nname = tempfile.mktemp()\n"]
  safe: ["import tempfile\nhandle, name = tempfile.mkstemp()\n"]
