"""Making rows equally long."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from upsolve.errors import InputError
from upsolve.runtime.memory import require


class Padding(NamedTuple):
    length: int | None = 0
    """None for the longest row's."""
    multiple: int = 1
    on_left: bool = False
    id: int = 0

    def width(self, lengths: Iterable[int]) -> int:
        """The length that shorter rows are brought up to."""
        width = max(lengths, default=0) if self.length is None else self.length
        return width + -width % self.multiple

    def applied(self, given: Mapping[str, Any] | Iterable[Mapping[str, Any]], masked: bool) -> dict[str, Any]:
        """One encoding, a batch's or a list of encodings, padded. With `masked`, it has an attention mask."""
        if not isinstance(given, Mapping):
            encodings = list(given)
            given = {name: [one[name] for one in encodings] for name in (encodings[0] if encodings else ())}
        if "input_ids" not in given:
            raise InputError("there are no input_ids to pad")
        if len(given["input_ids"]) and not hasattr(given["input_ids"][0], "__len__"):
            return {name: rows[0] for name, rows in self.applied([given], masked).items()}
        fields = dict(given)
        lengths = list(map(len, fields["input_ids"]))
        if masked:
            fields.setdefault("attention_mask", [[1] * length for length in lengths])
        width = self.width(lengths)
        require(8 * width * len(lengths), f"{len(lengths):,} rows of {width:,} tokens")
        pads = {"input_ids": self.id, "attention_mask": 0, "token_type_ids": 0, "special_tokens_mask": 1}
        for name in pads.keys() & fields.keys():
            rows = [row.tolist() if hasattr(row, "tolist") else list(row) for row in fields[name]]
            spares = [[pads[name]] * (width - len(row)) for row in rows]
            fields[name] = list(map(list.__add__, *((spares, rows) if self.on_left else (rows, spares))))
        return fields
