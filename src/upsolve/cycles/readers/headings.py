"""The headings by which a table or a data frame says which two columns are the ends of its edges."""

from upsolve.formats.tables import Row, heading_key

_ALONE = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("source", "destination"),
    ("origin", "destination"),
]
_WITH_A_NOUN = [*_ALONE, ("1", "2"), ("a", "b"), ("start", "end"), ("init", "term")]
_USUAL = _ALONE + [
    (form.format(one), form.format(other))
    for one, other in _WITH_A_NOUN
    for noun in ("node", "vertex", "bus", "junction")
    for form in (noun + "{}", "{}" + noun, "{}" + noun + "id")
]
_USUAL += [("sourceid", "targetid"), ("fromid", "toid")]
# These may stand beside a usual pair, as OSMnx's do, and then give way to it.
_RARER = [("u", "v"), ("fbus", "tbus"), ("hvbus", "lvbus"), ("protein1", "protein2")]


def usual_ends(header: Row) -> list[tuple[int, int]]:
    """Each pair of columns whose headings say that they are ends."""
    places: dict[str, list[int]] = {}
    for at, heading in enumerate(header):
        places.setdefault(heading_key(heading), []).append(at)

    def among(pairs: list[tuple[str, str]]) -> list[tuple[int, int]]:
        present = [(places[one], places[other]) for one, other in pairs if one in places and other in places]
        return [(one, other) for ones, others in present for one in ones[:2] for other in others[:2]]

    return among(_USUAL) or among(_RARER)
