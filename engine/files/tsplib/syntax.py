"""Splits a TSPLIB file into keywords and sections of numbers, and knows the line of each."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from engine.base.arrays import Floats
from engine.base.errors import InputError

_KEYWORD = re.compile(
    r"\n[ \t]*+(?=[A-Z])(?:(\w+_SECTION|EOF)\b[ \t]*:?"
    r"|(NAME|TYPE|COMMENT|DIMENSION|EDGE_WEIGHT_(?:TYPE|FORMAT)|NODE_COORD_TYPE|DISPLAY_DATA_TYPE)"
    r"\b[ \t]*[:=]?)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_WORD = re.compile(r"\S+", re.ASCII)
_ROW = re.compile(r"\S[^\n]*")


@dataclass(frozen=True)
class Part:
    """A keyword and the text that follows it, up to the next."""

    path: Path
    keyword: str
    line: int
    text: str

    @property
    def value(self) -> str:
        """The rest of the keyword's line."""
        return self.text.partition("\n")[0].strip()

    @property
    def word(self) -> str:
        """The first word of the value, in capitals. Some files add a remark after it."""
        return re.split(r"[\s(]", self.value.upper())[0]

    def fault(self, cause: str, offset: int = 0) -> InputError:
        """An error at an offset in the text."""
        line = max(self.line + self.text.count("\n", 0, offset), 1)
        return InputError(f"{self.path}, line {line}: {cause}")

    def fault_at_number(self, index: int, cause: str) -> InputError:
        """An error at one of `numbers`, or at the last if there are too few."""
        return self.fault(cause, self._offset(_WORD.finditer(self.text), index))

    def fault_at_row(self, index: int, cause: str) -> InputError:
        """An error at one of `rows`, or at the last if there are too few."""
        return self.fault(cause, self._offset(_ROW.finditer(self.text), index))

    def numbers(self) -> Floats:
        """All the numbers, however they are spread over lines."""
        if not _WORD.search(self.text):
            return np.empty(0)
        try:
            # Plain counts, which most matrices hold, parse several times as fast as decimals.
            if not any(sign in self.text for sign in "+-.eE"):
                counts = np.fromstring(self.text, np.int64, sep=" ")
                if counts.max() < np.iinfo(np.int64).max:
                    return counts.astype(np.float64)
            numbers = np.fromstring(self.text, sep=" ")
        except ValueError:
            raise self._bad_number() from None
        if not np.isfinite(numbers).all():
            raise self._bad_number()
        return numbers

    def whole_numbers(self) -> list[int]:
        """The numbers up to the -1 that ends a list of cities."""
        numbers = self.numbers()
        numbers = numbers[: np.append(numbers, -1).tolist().index(-1)]
        if (broken := np.flatnonzero(numbers % 1)).size:
            raise self.fault_at_number(broken[0], f"{numbers[broken[0]]} is not a city's number.")
        return [int(number) for number in numbers.tolist()]

    def rows(self, axes: int) -> Floats:
        """A row for each line: a city's number and its coordinates."""
        if not _ROW.search(self.text):
            raise self.fault(f"{self.keyword} has no cities.")
        try:
            rows = np.loadtxt(io.StringIO(self.text), comments=None, ndmin=2)
            if rows.shape[1] == axes + 1 and np.isfinite(rows).all():
                return rows
        except ValueError:
            pass
        self.numbers()
        for row in _ROW.finditer(self.text):
            if (found := len(row[0].split())) != axes + 1:
                cause = (
                    f"expected a city's number and {axes} coordinates, but found {found} values."
                )
                raise self.fault(cause, row.start())
        raise self.fault(f"{self.keyword} is not a table of numbers.")

    def _bad_number(self) -> InputError:
        for word in _WORD.finditer(self.text):
            if not (_NUMBER.fullmatch(word[0]) and math.isfinite(float(word[0]))):
                hint = " Put spaces between numbers and a point before decimals."
                cause = f"{word[0][:40]!r} is not a number."
                return self.fault(cause + (hint if set(word[0]) & set(",;") else ""), word.start())
        return self.fault(f"{self.keyword} is not a list of numbers.")

    @staticmethod
    def _offset(matches: Iterator[re.Match[str]], index: int) -> int:
        return max((match.start() for match in islice(matches, index + 1)), default=0)


def split(path: Path, text: str) -> dict[str, Part]:
    """The file's parts by keyword. Whatever precedes the first keyword is under ""."""
    text = "\n" + text
    marks = [None, *_KEYWORD.finditer(text), None]
    parts: dict[str, Part] = {}
    line = 0
    for mark, following in pairwise(marks):
        keyword = (mark[1] or mark[2]).upper() if mark else ""
        if keyword == "EOF":
            break
        body = text[mark.end() if mark else 0 : following.start() if following else len(text)]
        part = Part(path, keyword, line, body)
        first = parts.setdefault(keyword, part)
        if keyword not in ("NAME", "COMMENT") and first.text.strip() != body.strip():
            raise part.fault(f"{keyword} was already given on line {first.line}.")
        line += body.count("\n") + 1
    return parts
