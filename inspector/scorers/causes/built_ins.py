"""The names that a language offers without an import. Fixed lists, so that causes are the same everywhere."""

# cceval counts these as identifiers, but they are literals and keywords.
NOT_NAMES = frozenset(("True", "False", "true", "false", "null", "undefined", "async", "await"))

_GLOBALS = {
    "python": """abs all any bin bool bytearray bytes callable chr classmethod complex dict dir divmod
    enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input int isinstance
    issubclass iter len list locals map max min next object oct open ord pow print property range repr
    reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip self cls _ __name__
    __file__ __init__ __class__ __dict__ AssertionError AttributeError BaseException Exception
    FileNotFoundError ImportError IndexError KeyError KeyboardInterrupt NotImplemented NotImplementedError
    OSError RuntimeError StopIteration TimeoutError TypeError ValueError ZeroDivisionError""",
    "java": """Boolean Byte Character CharSequence Class Comparable Deprecated Double Enum Error Exception
    Float IllegalArgumentException IllegalStateException Integer InterruptedException Iterable Long Math
    NullPointerException Number Object Override Runnable Runtime RuntimeException Short String StringBuffer
    StringBuilder SuppressWarnings System Thread Throwable UnsupportedOperationException Void record yield""",
    "csharp": """Action ArgumentException ArgumentNullException Array Boolean Console Convert DateTime
    Dictionary Enum Exception Func Guid HashSet IDisposable IEnumerable Int32 InvalidOperationException List
    Math NotImplementedException Object String System Task TimeSpan Type async await dynamic get init nameof
    partial record set value var when where yield _""",
    "typescript": """Array BigInt Boolean Date Error Infinity JSON Map Math NaN Number Object Omit Partial
    Pick Promise Readonly Record RegExp Set String Symbol TypeError any as async await bigint boolean
    clearTimeout console constructor declare from isNaN keyof never number object of parseFloat parseInt
    readonly setInterval setTimeout string type unknown _""",
}
_MEMBERS = {
    "python": """add append clear copy count decode encode endswith extend find get index insert items join
    keys lower lstrip pop read remove replace rstrip setdefault sort split splitlines startswith strip update
    upper values write""",
    "java": """append charAt compareTo contains currentTimeMillis endsWith equals equalsIgnoreCase err format
    getClass getMessage hashCode indexOf isEmpty length max min out parseInt printStackTrace println replace
    printf replaceAll split startsWith substring toLowerCase toString toUpperCase trim valueOf""",
    "csharp": """Add Clear Contains ContainsKey Count Dispose Empty Equals Format GetHashCode GetType
    IsNullOrEmpty Join Length Message Parse Remove Replace Split Substring ToArray ToList ToString Trim
    TryGetValue WriteLine""",
    "typescript": """concat endsWith entries every filter find findIndex forEach get has includes indexOf
    join keys length log map message parse pop push reduce replace set slice some sort splice split
    replaceAll reverse shift unshift startsWith stringify then toLowerCase toString toUpperCase trim values""",
}
GLOBALS = {language: frozenset(names.split()) for language, names in _GLOBALS.items()}
MEMBERS = {language: frozenset(names.split()) for language, names in _MEMBERS.items()}

# An import in these languages does not say whether it is the project's own, so only known libraries count.
_PYTHON_LIBRARIES = """abc argparse array ast asyncio base64 bisect collections concurrent configparser
contextlib copy csv ctypes dataclasses datetime decimal enum functools glob gzip hashlib heapq http importlib
inspect io itertools json logging math multiprocessing operator os pathlib pickle platform queue random re
shutil signal socket sqlite3 statistics string struct subprocess sys tempfile textwrap threading time
traceback typing unittest urllib uuid warnings xml zipfile
PIL aiohttp boto3 click cv2 django einops fastapi flask gradio httpx jax matplotlib networkx numpy openai
pandas pydantic pytest pytorch_lightning requests scipy seaborn sklearn sqlalchemy streamlit sympy tensorflow
torch torchaudio torchvision tqdm transformers yaml"""
PYTHON_LIBRARIES = frozenset(_PYTHON_LIBRARIES.split())
_JAVA_LIBRARIES = """java. javax. jakarta. android. androidx. javafx. lombok com.fasterxml. com.google.
io.netty. org.apache. org.bukkit org.junit org.mockito org.slf4j org.springframework."""
JAVA_LIBRARIES = tuple(_JAVA_LIBRARIES.split())
CSHARP_TYPES = {
    "System": "Activator BitConverter Debug Directory Encoding Enumerable Environment File Path Regex Thread",
    "UnityEngine": "Application Color Debug GameObject Input Mathf Physics Quaternion Time Vector2 Vector3",
    "Newtonsoft": "JArray JObject JsonConvert",
}
