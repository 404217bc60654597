"""Post-processors: the special tokens that go around one text or a pair."""

from collections.abc import Callable
from typing import NamedTuple

from upsolve.errors import InputError, quote
from upsolve.segment.tokenizer.steps.spec import Spec, read_steps

SPECIAL = -1


class Slot(NamedTuple):
    """A place in a template."""

    sequence: int
    """0 for the first text, 1 for the second, or SPECIAL."""
    type_id: int
    id: int = 0
    """The special token's."""


class Templates(NamedTuple):
    single: tuple[Slot, ...] = (Slot(0, 0),)
    pair: tuple[Slot, ...] = (Slot(0, 0), Slot(1, 1))

    def slots(self, pair: bool, special: bool) -> tuple[Slot, ...]:
        return tuple(
            slot for slot in (self.pair if pair else self.single) if special or slot.sequence != SPECIAL
        )


def _slots(spec: Spec, key: str, sequences: list[int]) -> tuple[Slot, ...]:
    slots = []
    for item in spec.children(key):
        if item.has("Sequence"):
            part = item.child("Sequence")
            slots.append(Slot("AB".index(part.choice("id", ("A", "B"))), part.get("type_id", int)))
        else:
            part = item.child("SpecialToken")
            ids = spec.child("special_tokens").child(part.get("id", str)).get("ids", list)
            slots += [Slot(SPECIAL, part.get("type_id", int), number) for number in ids]
    if sorted(slot.sequence for slot in slots if slot.sequence != SPECIAL) != sequences:
        raise InputError(f"{quote(key)} of {spec.name} should hold each of its texts once")
    return tuple(slots)


def _named(spec: Spec, key: str, type_id: int = 0) -> Slot:
    """A special token that is given as [token, id]."""
    return Slot(SPECIAL, type_id, [None, *spec.get(key, list)][-1])  # type: ignore[arg-type]


def _bert(spec: Spec) -> Templates:
    single = _named(spec, "cls"), Slot(0, 0), _named(spec, "sep")
    return Templates(single, (*single, Slot(1, 1), _named(spec, "sep", 1)))


def _roberta(spec: Spec) -> Templates:
    if spec.get("trim_offsets", bool, True):
        raise InputError(f"trim_offsets of {spec.name} is not implemented")
    single = _named(spec, "cls"), Slot(0, 0), _named(spec, "sep")
    return Templates(single, (*single, single[-1], Slot(1, 0), single[-1]))


_MAKERS: dict[str, Callable[[Spec], Templates]] = {
    "BertProcessing": _bert,
    "RobertaProcessing": _roberta,
    "TemplateProcessing": lambda spec: Templates(_slots(spec, "single", [0]), _slots(spec, "pair", [0, 1])),
}


def read_templates(fields: object, id_count: int) -> Templates:
    templates, *more = read_steps(fields, "post-processor", "processors", _MAKERS) or [Templates()]
    if more:
        raise InputError("a Sequence of several post-processors is not implemented")
    for slot in templates.single + templates.pair:
        if type(slot.id) is not int or not 0 <= slot.id < id_count:
            raise InputError(f"the post-processor adds the id {quote(slot.id)}, which no token has")
        if not 0 <= slot.type_id < 1 << 31:
            raise InputError(f"the post-processor's type id {quote(slot.type_id)} is out of range")
    return templates
