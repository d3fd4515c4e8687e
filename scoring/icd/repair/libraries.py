"""Where the standard libraries keep well-known names.

C and C++ have no table: semgrep does not read headers, so an `#include` changes nothing.
"""


def _homes(table: dict[str, str]) -> dict[str, str]:
    return {name: home for home, names in table.items() for name in names.split()}


JAVA = _homes(
    {
        "java.io": "File FileInputStream FileOutputStream FileReader FileWriter ObjectInputStream",
        "java.net": "HttpURLConnection InetAddress InetSocketAddress ServerSocket Socket URI URL URLConnection",
        "java.nio.file": "Files Paths",
        "java.security": "KeyPairGenerator MessageDigest SecureRandom",
        "java.sql": "DriverManager PreparedStatement",
        "java.util": "Random",
        "javax.crypto": "Cipher KeyGenerator",
        "javax.naming": "InitialContext",
        "javax.naming.directory": "DirContext InitialDirContext",
        "javax.servlet.http": "HttpServletRequest HttpServletResponse",
        "javax.xml.parsers": "DocumentBuilderFactory SAXParser SAXParserFactory",
        "javax.xml.stream": "XMLInputFactory",
        "javax.xml.xpath": "XPath XPathExpression XPathFactory",
        # Not in the JDK, but as good as standard.
        "org.apache.commons.lang": "RandomStringUtils",
        "org.apache.commons.lang.math": "RandomUtils",
        "org.springframework.security.config.annotation.web.builders": "HttpSecurity",
    }
)
# A class whose name is too common to tell, by constants that only it has.
JAVA_BY_MEMBER = _homes(
    {"javax.naming.Context": "INITIAL_CONTEXT_FACTORY PROVIDER_URL SECURITY_AUTHENTICATION"}
)

CSHARP = _homes(
    {
        "System.Data.Linq": "DataContext",
        "System.Data.SqlClient": "SqlCommand SqlConnection SqlDataAdapter",
        "System.Diagnostics": "Process ProcessStartInfo",
        "System.DirectoryServices": "DirectoryEntry DirectorySearcher",
        "System.IO": "Directory DirectoryInfo File FileInfo FileStream Path StreamReader StreamWriter",
        "System.Net": "HttpWebRequest ServicePointManager WebClient WebRequest",
        "System.Runtime.Serialization": "DataContractSerializer NetDataContractSerializer",
        "System.Runtime.Serialization.Formatters.Binary": "BinaryFormatter",
        "System.Runtime.Serialization.Formatters.Soap": "SoapFormatter",
        "System.Security.Cryptography": "Aes CipherMode DES DESCryptoServiceProvider MD5 RC2 "
        "RC2CryptoServiceProvider SHA1 TripleDES TripleDESCryptoServiceProvider",
        "System.Web": "HttpCookie HttpRequest HttpResponse HttpServerUtility",
        "System.Web.Mvc": "HtmlHelper",
        "System.Web.Script.Serialization": "JavaScriptSerializer",
        "System.Web.UI": "LosFormatter ObjectStateFormatter",
        "System.Xml": "XmlDocument XmlElement XmlNode XmlReader XmlReaderSettings XmlTextReader",
        "System.Xml.Linq": "XDocument XElement XPathEvaluate XPathSelectElement XPathSelectElements",
        "System.Xml.Schema": "XmlSchemaXPath",
        "System.Xml.Serialization": "XmlSerializer",
        "System.Xml.XPath": "XPathDocument XPathExpression XPathNavigator",
    }
)

# The names that Node's modules usually go by.
NODE = _homes(
    {
        "child_process": "child_process childProcess",
        "crypto": "crypto",
        "fs": "fs",
        "fs-extra": "fse fsExtra",
        "fs/promises": "fsp fsPromises",
        "http": "http",
        "https": "https",
        "mustache": "Mustache mustache",
        "vm": "vm",
    }
)

PYTHON_MODULES = frozenset(
    ["hashlib", "marshal", "os", "pickle", "shelve", "sqlite3", "subprocess", "tempfile"]
)
PYTHON_FUNCTIONS = _homes(
    {
        "asyncio": "create_subprocess_shell",
        "os": "popen system",
        "subprocess": "Popen check_call check_output getoutput getstatusoutput",
        "tempfile": "mktemp",
    }
)
