"""Made by `structlayout asserts --language=python`. Compares ctypes classes with the C records.

Usage: python3 THIS_FILE MODULE...
Exits 0 if they agree, 1 on a difference or if nothing was compared, and 2 if a module cannot be imported.
"""

from __future__ import annotations

import ctypes
import functools
import importlib
import os
import platform
import re
import sys
import sysconfig
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Iterator

FILLER_WORDS = set(
    "reserved reserve rsvd rsv resv resvd unused spare mbz rfu pad padding filler dummy "
    "opaque blob private priv align alignment".split()
)
MOST_PARTS = 4096


@dataclass(eq=False)
class Record:
    """A C record or a ctypes class. All sizes and offsets count bits."""

    size: int
    names: list[str]
    members: list[Member] = field(default_factory=list)
    chosen_class: str = ""


@dataclass(eq=False)
class Member:
    name: str
    offset: int
    size: int
    element_size: int
    flags: str  # a: array, b: bit-field, f: floating-point, p: likely filler, r: certain filler
    record: Record | None
    path: str = ""
    overlaid: bool = False  # It shares bits with another member, as in a union.
    twin: Member | None = None
    by_place: bool = False

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def is_free(self) -> bool:
        return self.twin is None and self.size > 0

    @property
    def is_filler(self) -> bool:
        return "p" in self.flags or "r" in self.flags

    def overlaps(self, other: Member) -> bool:
        return max(self.offset, other.offset) < min(self.end, other.end)


# The C side.


def this_platform() -> list[str]:
    systems = {"win32": "windows", "darwin": "macos"}
    system = systems.get(sys.platform, sys.platform.rstrip("0123456789"))
    if hasattr(sys, "getandroidapilevel"):
        system = "android"
    machine = platform.machine().lower()
    if system == "windows":  # An emulated program sees the real processor.
        machine = "arm" if "arm" in sysconfig.get_platform() else "x86"
    if str(sysconfig.get_config_var("MULTIARCH")).endswith("x32"):
        machine = "x32"
    machine = re.sub(r"^(i.86|amd64)", "x86", machine).replace("aarch64", "arm").replace("powerpc", "ppc")
    family = re.match(r"x86|arm|ppc|riscv|s390|mips|loongarch|wasm|.*", machine)
    return [system, family.group() if family else "", str(8 * ctypes.sizeof(ctypes.c_void_p)), sys.byteorder]


def read_targets() -> list[tuple[list[str], str, list[Record]]]:
    targets: list[tuple[list[str], str, list[Record]]] = []
    records: list[Record] = []
    for line in filter(None, LAYOUTS.split("\n")):
        kind, *words = ["" if word == "-" else word for word in line.strip(" ").split(" ")]
        if kind == "platform":
            records = []
            targets.append((words[:4], words[4], records))
        elif kind == "record":
            records.append(Record(int(words[0]), words[2:], chosen_class=words[1]))
        else:
            inner = records[int(words[5])] if words[5] else None
            records[-1].members.append(Member(words[0], int(words[1]), int(words[2]), int(words[3]), words[4], inner))
    return targets


# The Python side. ctypes itself gives every number.


def is_record_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, (ctypes.Structure, ctypes.Union))


def is_filler_name(name: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return words[-1] in FILLER_WORDS if words else not name.strip("_0123456789")


def descriptors_of(cls: Any) -> list[Any]:
    """A repeated name or a property hides a field, so ctypes lays out a copy with other names."""
    fields = vars(cls)["_fields_"]
    found = [vars(cls).get(each[0]) for each in fields]
    if len({each[0] for each in fields}) == len(fields) and all(hasattr(each, "offset") for each in found):
        return found
    settings = {key: getattr(cls, key) for key in ("_pack_", "_align_", "_layout_") if hasattr(cls, key)}
    renamed = [(f"field{i}", *each[1:]) for i, each in enumerate(fields)]
    copy = type(cls)(cls.__name__, cls.__bases__, {**settings, "_anonymous_": (), "_fields_": renamed})
    return [vars(copy)[each[0]] for each in renamed]


def bit_position(cls: Any, descriptor: Any, unit: int, width: int) -> int:
    """Counts bits in the order in which this platform's C compiler fills them."""
    low: int = getattr(descriptor, "bit_offset", descriptor.size & 0xFFFF)
    swapped = hasattr(cls, "_swappedbytes_")
    position = unit - low - width if (sys.byteorder == "big") != swapped else low
    within_byte = position % 8
    return position + 8 - 2 * within_byte - width if swapped and within_byte + width <= 8 else position


@functools.lru_cache(maxsize=None)
def record_of(cls: Any) -> Record:
    record = Record(8 * ctypes.sizeof(cls), [cls.__name__])
    for owner in reversed(cls.__mro__):
        if "_fields_" not in vars(owner) or not is_record_class(owner):
            continue
        for (name, kind, *width), descriptor in zip(owner._fields_, descriptors_of(owner)):
            element = kind
            while issubclass(element, ctypes.Array):
                element = element._type_
            flags = "a" * (element is not kind) + "p" * is_filler_name(name)
            flags += "f" * (getattr(element, "_type_", None) in ("f", "d", "g") and ctypes.sizeof(element) <= 8)
            inner = record_of(element) if is_record_class(element) else None
            member = Member(name, 8 * descriptor.offset, 8 * ctypes.sizeof(kind), 8 * ctypes.sizeof(element), flags, inner)
            if width:
                member.offset += bit_position(owner, descriptor, member.size, width[0])
                member.size = member.element_size = width[0]
                member.flags += "b"
            record.members.append(member)
    return record


def classes_in(scope: Any, module: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """Each ctypes class with each of its names, also those that are declared within other classes."""
    for name, value in list(vars(scope).items()):
        if not isinstance(value, type) or value.__module__ in ("ctypes", "_ctypes", "ctypes._endian"):
            continue
        if is_record_class(value):
            yield from ((name, value), (value.__name__, value))
        if value.__module__ == module and id(value) not in seen:
            seen.add(id(value))
            yield from classes_in(value, module, seen)


# Pairing records with classes.


def own_name(name: str) -> str:
    return re.split(r"[:.]", name)[-1]


def folded(name: str) -> str:
    return name.lower().replace("_", "")


def stem(name: str) -> str:
    return folded(re.sub(r"^(struct|union)_|_[ts]$", "", own_name(name).lower()))


def pair_classes(records: list[Record], classes: list[tuple[str, Any]]) -> dict[Record, list[Any]]:
    """A class that a stricter rule has paired is not offered to the later rules."""
    pairs = {record: [cls for name, cls in classes if name == own_name(record.chosen_class)] for record in records}
    rules: list[Callable[[str], str]] = [own_name, lambda name: folded(own_name(name)), stem]
    for key in rules:
        taken = {cls for found in pairs.values() for cls in found}
        free: dict[str, list[Any]] = {}
        for name, cls in classes:
            if cls not in taken:
                free.setdefault(key(name), []).append(cls)
        for record in records:
            if not pairs[record] and not record.chosen_class:
                pairs[record] = [cls for name in record.names for cls in free.get(key(name), [])]
    return {record: list(dict.fromkeys(found)) for record, found in pairs.items()}


# Comparing members. They are paired by name, then by equal offset and size, then in order.


def size_text(bits: int) -> str:
    count, unit = (bits, "bit") if bits % 8 else (bits // 8, "byte")
    return f"{count} {unit}{'s' * (count != 1)}"


def offset_text(bits: int) -> str:
    return f"{bits // 8}:{bits % 8}" if bits % 8 else str(bits // 8)


def parts_of(holder: Member) -> list[Member]:
    """The elements of an array, or the members of a record."""
    if "a" in holder.flags:
        step, flags = holder.element_size, holder.flags.replace("a", "")
        return [
            replace(holder, name="", path=f"{holder.path}[{i}]", offset=holder.offset + i * step, size=step, flags=flags)
            for i in range(holder.size // step)
        ]
    members = holder.record.members if holder.record else []
    return [
        replace(
            each,
            path=f"{holder.path}.{each.name}".lstrip("."),
            offset=holder.offset + each.offset,
            flags=each.flags + re.sub("[^pr]", "", holder.flags),
            overlaid=holder.overlaid or any(other is not each and other.overlaps(each) for other in members),
        )
        for each in members
    ]


def is_covered(part: Member, others: list[Member]) -> bool:
    reached = part.offset
    for other in sorted(others, key=lambda each: each.offset):
        if other.offset <= reached:
            reached = max(reached, other.end)
    return reached >= part.end


def have_one_name(a: Member, b: Member) -> bool:
    """An array of filler shrinks as a record gains members, so its name says nothing of its place."""
    return folded(a.name) == folded(b.name) != "" and not (a.is_filler and "a" in a.flags and "a" in b.flags)


def has_names_of(part: Member, others: list[Member]) -> bool:
    """A binding gives a name to an anonymous union."""
    if part.record is None or "a" in part.flags:
        return False
    names = {folded(each.name) for each in part.record.members} - {""}
    return any(
        other.is_free and not other.is_filler and folded(other.name) in names and other.overlaps(part) for other in others
    )


def starts_with_one_of(part: Member, others: list[Member]) -> bool:
    """`float position[3]` may stand for `float x, y, z`."""
    array = "a" in part.flags
    if part.is_filler or (part.size > part.element_size * MOST_PARTS if array else part.record is None):
        return False
    return any(
        other.is_free and other.offset == part.offset and other.size < part.size and not other.is_filler
        and (not array or (not set("ab") & set(other.flags) and other.size == part.element_size))
        for other in others
    )


class Comparison:
    """Compares the members of two records, which start at the offsets of these two holders."""

    def __init__(self, in_c: Member, in_python: Member) -> None:
        self.ours, self.theirs = parts_of(in_c), parts_of(in_python)
        self.faults: list[str] = []
        self.remarks: list[str] = []
        self.pair_members()
        for part in self.ours:
            self.judge(part)
        self.faults += [f"`{part.path}` is only in Python" for part in self.theirs if self.is_extra(part)]

    def pair_members(self) -> None:
        while True:
            self.pair_where(lambda a, b: a.name == b.name and have_one_name(a, b))
            self.pair_where(have_one_name)
            if self.open_first(has_names_of):
                continue
            self.pair_where(
                lambda a, b: a.is_free and (a.offset, a.size, "b" in a.flags) == (b.offset, b.size, "b" in b.flags)
                and (a.is_filler or not b.is_filler),
                by_place=True,
            )
            if not self.open_first(starts_with_one_of):
                break
        self.pair_where(
            lambda a, b: a.overlaid and b.overlaid and a.offset == b.offset and a.is_free and b.is_free
            and "b" not in a.flags and not b.is_filler
        )
        ours = [part for part in self.ours if self.is_missing(part)]
        theirs = [part for part in self.theirs if self.is_extra(part)]
        if ours and len(ours) == len(theirs):  # A member that has moved may have another's place by chance.
            ours = [part for part in self.ours if part.by_place or part in ours]
            theirs = [part for part in self.theirs if part.by_place or part in theirs]
        for a, b in zip(ours, theirs):
            a.twin, b.twin = b, a

    def pair_where(self, suits: Callable[[Member, Member], bool], by_place: bool = False) -> None:
        for a in self.ours:
            b = None if a.twin else next((b for b in self.theirs if not b.twin and suits(a, b)), None)
            if b:
                a.twin, b.twin = b, a
                a.by_place = b.by_place = by_place

    def open_first(self, is_due: Callable[[Member, list[Member]], bool]) -> bool:
        for parts, others in ((self.theirs, self.ours), (self.ours, self.theirs)):
            for i, part in enumerate(parts):
                if part.is_free and len(parts) <= MOST_PARTS and is_due(part, others):
                    parts[i : i + 1] = parts_of(part)
                    return True
        return False

    def is_stored(self, part: Member) -> bool:
        """Any integer may hold bit-fields, and any one member of a union may stand for the others."""
        if part.overlaid or part.is_filler:
            return is_covered(part, self.theirs)
        storage = [
            other for other in self.theirs
            if other.is_filler or (not set("bf") & set(other.flags) and (not other.twin or "b" in other.twin.flags))
        ]
        return "b" in part.flags and is_covered(part, storage)

    def is_missing(self, part: Member) -> bool:
        if not part.is_free or part.is_filler or self.is_stored(part):
            return False
        return not is_covered(part, [other for other in self.theirs if other.is_filler])

    def is_extra(self, part: Member) -> bool:
        if not part.is_free or part.is_filler or (part.overlaid and is_covered(part, self.ours)):
            return False
        may_store = not set("bf") & set(part.flags)
        return not any(
            other.overlaps(part) and (other.is_filler or other.overlaid or ("b" in other.flags and may_store))
            for other in self.ours
        )

    def judge(self, part: Member) -> None:
        if part.twin:
            self.compare(part, part.twin)
        elif self.is_missing(part):
            self.faults.append(f"`{part.path}` is missing in Python")
        elif part.size and "r" not in part.flags and not self.is_stored(part):
            self.remarks.append(f"`{part.path}` is left out, and Python has padding there")

    def compare(self, a: Member, b: Member) -> None:
        def differs(verb: str, in_c: str, in_python: str) -> None:
            renamed = f"`{b.path}` {verb} " if folded(a.path) != folded(b.path) else ""
            self.faults.append(f"`{a.path}` {verb} {in_c} in C, and {renamed}{in_python} in Python")

        if "b" in a.flags and not set("bf") & set(b.flags) and b.offset <= a.offset and a.end <= b.end:
            return
        if a.offset != b.offset:
            differs("is", f"at {offset_text(a.offset)}", f"at {offset_text(b.offset)}")
        if a.size == 0 and "a" in a.flags:  # A flexible array has only a place.
            return
        if a.record and b.record and ("a" in a.flags) == ("a" in b.flags):
            step = "[0]" * ("a" in a.flags)
            inner = Comparison(
                *(replace(each, path=each.path + step, offset=a.offset, flags="", overlaid=False) for each in (a, b))
            )
            self.faults += inner.faults
            self.remarks += inner.remarks
        if a.overlaid and not b.overlaid and b.size > a.size and any(c.overlaps(a) and c.end > a.end for c in self.ours):
            return  # One field stands for the whole union.
        arrays = "a" in a.flags and "a" in b.flags
        floats = ("f" in a.flags, "f" in b.flags)
        numbers = not a.record and not b.record and min(a.element_size, b.element_size) > 8 and not a.is_filler
        if a.size != b.size:
            differs("takes", size_text(a.size), size_text(b.size))
        elif a.element_size != b.element_size and (arrays or all(floats) if numbers else arrays and a.record and b.record):
            differs("has", f"elements of {size_text(a.element_size)}", f"elements of {size_text(b.element_size)}")
        elif numbers and floats[0] != floats[1] and not (a.overlaid and (a.by_place or not b.overlaid)):
            differs("is", *("floating-point" if each else "not floating-point" for each in floats))


def flexible_array_hint(record: Record, copy: Record) -> str:
    last = record.members[-1] if record.members else None
    if last and last.size == 0 and "a" in last.flags and copy.size > record.size:
        return f"; `{last.name}` is a flexible array, which takes no bytes in C"
    return ""


def check_target(target: str, records: list[Record], classes: list[tuple[str, Any]]) -> bool:
    paired, lacking, differences = [], [], 0
    for record, found in pair_classes([each for each in records if each.names], classes).items():
        name = record.names[0]
        if record.chosen_class and not found:
            print(f"{name}: there is no class {record.chosen_class}")
            differences += 1
        if found and not any(hasattr(cls, "_fields_") for cls in found):  # Code that has not run may still set them.
            print(f"{name}: the class {found[0].__name__} has no _fields_, so it cannot be compared")
            print(f"  next: also name the module that sets them; if it is only a handle, make this test with --pair={name}=")
            differences += 1
            continue
        found = [cls for cls in found if record_of(cls).members]  # An empty class is only pointed to.
        if not found:
            lacking.append(name)
        for cls in found:
            copy = record_of(cls)
            paired.append(name if name == cls.__name__ else f"{name} = {cls.__name__}")
            result = Comparison(Member("", 0, 0, 0, "", record), Member("", 0, 0, 0, "", copy))
            if record.size != copy.size:
                sizes = f"it takes {size_text(record.size)} in C, and {size_text(copy.size)} in Python"
                result.faults.append(sizes + flexible_array_hint(record, copy))
            for line in result.faults + [f"note: {remark}" for remark in result.remarks]:
                print(f"{paired[-1]}: {line}")
            differences += len(result.faults)
    if lacking:
        print(f"No class with fields for: {', '.join(lacking[:8])}" + f" and {len(lacking) - 8} more" * (len(lacking) > 8))
    if not paired:
        print("Failed: no record was compared. Name the module that defines the classes, or make this test with --pair.")
        return False
    print(f"Compared: {', '.join(paired)}")
    print(f"{'Failed' if differences else 'Passed'}: {differences} difference{'s' * (differences != 1)} on {target}.")
    return differences == 0


def main(modules: list[str]) -> int:
    if not modules:
        print(__doc__, file=sys.stderr)
        return 2
    sys.path.insert(0, os.getcwd())
    classes: list[tuple[str, Any]] = []
    for name in modules:
        if name.endswith(".py") and os.path.isfile(name):
            sys.path.insert(0, os.path.dirname(os.path.abspath(name)))
            name = os.path.basename(name)[:-3]
        try:
            classes += classes_in(importlib.import_module(name), name, set())
        except Exception as error:  # A binding may fail in any way, as when its library is missing.
            print(f"Cannot import {name}: {type(error).__name__}: {error}", file=sys.stderr)
            return 2
    targets = read_targets()
    results = [check_target(name, records, classes) for words, name, records in targets if words == this_platform()]
    if not results:
        covered = ", ".join(name for _, name, _ in targets) or "no target"
        print(f"Failed: this platform is {' '.join(this_platform())}, and the test has layouts for {covered}.")
        print("Make the test again, and add this platform with --target.")
    return 0 if results and all(results) else 1


LAYOUTS = """
{{LAYOUTS}}"""

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
