"""Ways to spoil an input. Each takes a `random.Random`, and returns a spoilt copy."""

import io
import json
import re
from zipfile import ZipFile

import numpy as np

NUMBERS = (
    *("0", "1", "2", "3", "-1", "-0", "0.5", "0.0", "1.0", "7", "64", "91", "181", "1000", "99999"),
    *("2147483648", "9223372036854775807", "9223372036854775808", "9" * 30, "9" * 5000),
    *("1e18", "1e308", "-1e308", "1e999", "1e-320", "nan", "inf", "-inf", "1,5", "²", "٣"),
)
WORDS = ("", " ", "\n", "\0", "\t", "é", "ß", "none", "true", "null", "[]", "{}", '""', "x" * 300)
MARKS = (*"()[]{}<>\"',;:=.+-*/^%#\\", "..", "**", "(" * 400, "[" * 3000, "-" * 3000)
VALUES = (None, True, -1, 0, 1, 2, 7, 10**6, 2**63, 0.5, 1e308, "", "x", [], [0], [[0, 99]], {})
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|.", re.S)


def text(chance, whole):
    """A few tokens or lines replaced, dropped, doubled or cut off."""
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        parts = whole.splitlines(True) if chance.random() < 0.2 else _TOKEN.findall(whole)
        parts = parts or [""]
        figures = [
            place for place, part in enumerate(parts) if part.isascii() and part[:1].isdigit()
        ]
        place, way = chance.randrange(len(parts)), chance.random()
        if way < 0.45 and figures:
            parts[chance.choice(figures)] = chance.choice(NUMBERS)
        elif way < 0.6:
            parts[place] = chance.choice(WORDS + MARKS + NUMBERS)
        elif way < 0.75:
            parts[place] = chance.choice(parts)
        elif way < 0.85:
            parts.insert(place, chance.choice(parts))
        else:
            del parts[place : place + 1 if way < 0.96 else None]
        whole = "".join(parts)
    return whole


def tree(chance, root):
    """One value anywhere in JSON or TOML data replaced or dropped."""
    root, spots = json.loads(json.dumps(root)), []

    def visit(node):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            spots.append((node, key))
            if isinstance(value, dict | list):
                visit(value)

    visit(root)
    (node, key), (other, its_key) = chance.choice(spots), chance.choice(spots)
    way = chance.random()
    if way < 0.1:
        del node[key]
    elif way < 0.5 and isinstance(node[key], str):
        node[key] = text(chance, node[key])
    else:
        node[key] = chance.choice(VALUES) if way < 0.85 else json.loads(json.dumps(other[its_key]))
    return root


def array(chance, content):
    """A .npy file with another shape, type or entry."""
    values, way = np.atleast_1d(np.load(io.BytesIO(content))), chance.random()
    with np.errstate(all="ignore"):
        if way < 0.6 and values.size:
            odd = np.array(chance.choice((-1, 0, 1, 99, 2**31 - 1, 1e300, np.nan, np.inf)))
            values.flat[chance.randrange(values.size)] = odd.astype(values.dtype)
        elif way < 0.85:
            shapes = values[1:], values[..., 1:], values[:0], values.ravel(), values[None], values.T
            values = chance.choice(shapes)
        else:
            values = values.real.astype(chance.choice("?bBilfd"))
    np.save(stream := io.BytesIO(), values)
    return stream.getvalue()


def archive(chance, content):
    """A sound zip file with one spoilt member."""
    with ZipFile(io.BytesIO(content)) as old, ZipFile(stream := io.BytesIO(), "w") as new:
        names = old.namelist()
        weights = [len(names) if re.search("json|sheet1|content", name) else 1 for name in names]
        victim = chance.choices(names, weights)[0]
        for name in names:
            member = old.read(name)
            new.writestr(name, file(chance, name, member) if name == victim else member)
    return stream.getvalue()


def binary(chance, content):
    """A few bytes replaced, away from the padding."""
    spoilt = bytearray(content)
    live = [place for place, byte in enumerate(content[:-4]) if byte not in b"\0 \xff"]
    for _ in range(chance.choice((1, 2, 4, 8))):
        odd = chance.choice((0, 1, 127, 128, 255, chance.randrange(256)))
        spoilt[chance.choice(live) + chance.randrange(4)] = odd
    return bytes(spoilt)


def file(chance, name, content):
    """A file's bytes, spoilt in a way that suits its format, or now and then blindly."""
    if chance.random() < 0.05:
        place = chance.randrange(len(content))
        return content[:place] + chance.randbytes(2) + content[place + chance.choice((2, 9999)) :]
    if content.startswith(b"PK"):
        return (archive if chance.random() < 0.85 else binary)(chance, content)
    if name.endswith(".xls"):
        return binary(chance, content)
    if name.endswith(".npy"):
        return array(chance, content)
    if name.endswith("json") and chance.random() < 0.7:
        return json.dumps(tree(chance, json.loads(content))).encode()
    return text(chance, content.decode()).encode()
