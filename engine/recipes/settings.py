"""Typed, validated settings that can describe themselves to a panel or a reference page."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.fields import FieldInfo

from engine.base import clock
from engine.base.errors import SettingError

Value = bool | int | float | str | None
_PLAIN_WORDS = {
    "int": "should be a whole number",
    "float": "should be a number",
    "bool": "should be true or false",
}


@dataclass(frozen=True)
class Setting:
    """What a user needs to know about one setting."""

    name: str
    """As `--set` spells it, with hyphens."""
    title: str
    help: str
    type: type
    """bool, int, float or str."""
    default: Value
    choices: tuple[str, ...]
    low: float | None
    high: float | None
    unit: str
    unset: str
    """For a setting that may be None, what None means: "off" or "automatic"; otherwise empty."""
    advanced: bool
    when: str = ""
    """What it takes to have any effect: "other" if that setting is on, or "other=word|word"."""
    section: str = ""
    """The heading of rare settings that all the methods of a role have."""

    def matters(self, values: Mapping[str, Value]) -> bool:
        """Whether it has any effect beside the other settings of its group."""
        other, equals, words = self.when.partition("=")
        if not other:
            return True
        value = values[other]
        if equals:
            return str(value).lower() in words.split("|")
        return value is not None and value is not False


def setting(
    default: Value,
    title: str,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    unset: str = "",
    advanced: bool = False,
    when: str = "",
    section: str = "",
) -> Any:
    """Declare a field of a `Settings` class. See `Setting` for the arguments."""
    extra: dict[str, Any] = {"low": low, "high": high, "unit": unit}
    extra |= {"unset": unset, "advanced": advanced or bool(section)}
    extra |= {"when": when, "section": section}
    return Field(default, title=title, description=help, ge=low, le=high, json_schema_extra=extra)


class Settings(BaseModel):
    """A frozen group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @field_validator("*")
    @classmethod
    def _without_minus_zero(cls, value: Any) -> Any:
        """It passes for zero here, and for a negative number in NumPy."""
        return value + 0.0 if isinstance(value, float) else value

    @classmethod
    def declared(cls) -> Mapping[str, Setting]:
        """The fields that were declared with `setting`, by name."""
        return _declared(cls)

    @classmethod
    def parse(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """Validate values as users give them: typed or as text, with "none" for None."""
        declared = cls.declared()
        fields = {}
        for name, value in values.items():
            if name not in declared:
                known = f"the settings are {', '.join(declared)}" if declared else "it has none"
                raise SettingError(prefix + name, f"there is no such setting; {known}")
            unset = declared[name].unset
            if isinstance(value, str):
                word = value.strip().lower()
                value = word if declared[name].choices else value.strip()
                value = None if unset and word in {"", "none", unset} else value
            fields[name.replace("-", "_")] = value
        if not cls.__pydantic_complete__:
            with clock.loading():  # The part of the import that was put off.
                cls.model_rebuild()
        try:
            return cls(**fields)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]).replace("_", "-") if fault["loc"] else ""
            message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
            message = _PLAIN_WORDS.get(fault["type"].partition("_")[0], message)
            got = f", not {fault['input']!r}" if name else ""
            raise SettingError((prefix + name).rstrip("."), message + got) from None

    def values(self) -> dict[str, Value]:
        """The current value of each declared setting."""
        return {name: getattr(self, name.replace("-", "_")) for name in self.declared()}

    def idle(self) -> set[str]:
        """The settings that have no effect as the others stand."""
        values = self.values()
        return {name for name, one in self.declared().items() if not one.matters(values)}


@cache
def _declared(group: type[Settings]) -> dict[str, Setting]:
    fields = group.model_fields.items()
    described = [_describe(name, field) for name, field in fields if field.json_schema_extra]
    return {one.name: one for one in sorted(described, key=lambda one: one.section)}


def _describe(name: str, field: FieldInfo) -> Setting:
    kind: Any = field.annotation
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    extra: Any = field.json_schema_extra
    return Setting(
        name=name.replace("_", "-"),
        title=field.title or name,
        help=field.description or "",
        type=str if choices else kind,
        default=field.default,
        choices=choices,
        **extra,
    )
