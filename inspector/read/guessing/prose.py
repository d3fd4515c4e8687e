"""Telling a prompt that asks for code from one that is code. Only the second goes before an answer."""

import re

_CODE_OPENERS = (
    "import from using package namespace public private protected internal static def class async export "
    "const let var function fn use if for while with try return void int type interface assert"
)
_SENTENCE = re.compile(
    rf"\s*(?!(?:{'|'.join(_CODE_OPENERS.split())})\b)[^\W\d_][\w'-]*[,:]?(?: [\w'#+`-]+[,.:]?){{3}}"
)
# A first line with none of code's signs: capitalised words, or a script that has no spaces.
_SHORT_SENTENCE = re.compile(r"\s*(?:[A-Z][a-z]*[,:]? |[^\W\d\x00-\x7f]{2})[^\n=(){}\[\];]*(?:\n|$)")
_TEMPLATE = re.compile(
    r"\s*(?:<s>|<bos>|<[|\uff5c]begin[^<>]{0,20}>)?\s*"
    r"(?:<[|\uff5c](?:im_start|start_header_id|user|system)[|\uff5c]>|<start_of_turn>|\[INST\]"
    r"|(?:#{2,3}|@@) ?(?:Instruction|User|Human|System)\b|(?:Human|User|System|Question|Instruction):\s(?![^\n]*=))",
    re.IGNORECASE,
)
_LOOKED_AT = 1000


def looks_like_code(text: str) -> bool:
    """False for a prompt that opens with a sentence or with a chat template."""
    start = text[:_LOOKED_AT]
    return not any(pattern.match(start) for pattern in (_SENTENCE, _SHORT_SENTENCE, _TEMPLATE))
