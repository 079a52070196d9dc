"""Files that a coding line puts in another encoding than UTF-8.

The operators work on a file's text in UTF-8. What they find is then moved to the bytes as they are saved.
"""

from __future__ import annotations

import ast
import codecs
import io
import tokenize
from typing import Dict, cast


def encoding_of(saved: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(saved).readline)[0]


def in_utf8(saved: bytes) -> bytes:
    encoding = encoding_of(saved)
    return saved if encoding.startswith("utf-8") else saved.decode(encoding).encode()


class Saved:
    """A file as it is saved, beside its text in UTF-8."""

    def __init__(self, saved: bytes, source: bytes) -> None:
        self.source = source
        self.offsets = {0: 0}
        decoder, end = codecs.getincrementaldecoder(encoding_of(saved))(), 0
        for at in range(len(saved)):
            decoded = decoder.decode(saved[at : at + 1])
            if decoded:
                end += len(decoded.encode())
                self.offsets[end] = at + 1

    def moved(self, found: dict[str, object]) -> dict[str, object]:
        """Return a mutant or a probe with the offsets of the saved file."""
        result = dict(found)
        for key, value in found.items():
            if key in ("start", "end"):
                result[key] = self.offsets[cast(int, value)]
            elif key in ("context", "gap"):
                result[key] = [self.offsets[offset] for offset in cast("tuple[int, int]", value)]
            elif key == "probe":
                result[key] = self.moved(cast(Dict[str, object], value))
        return result

    def mutant(self, found: dict[str, object]) -> dict[str, object] | None:
        """Return a mutant whose text is ASCII, as an edit's must be here, or None if escapes would change its sense."""
        start, end, text = cast(int, found["start"]), cast(int, found["end"]), cast(str, found["text"])
        escaped = text.encode("ascii", "backslashreplace").decode()
        if escaped != text and self.program(start, end, escaped) != self.program(start, end, text):
            return None
        return {"shown": text, **self.moved(found), "text": escaped, "original": self.source[start:end].decode()}

    def program(self, start: int, end: int, text: str) -> str:
        try:
            return ast.dump(ast.parse(self.source[:start].decode() + text + self.source[end:].decode()))
        except SyntaxError:
            return text
