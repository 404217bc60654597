"""Finds and parses a model's tokenizer.json, and the settings that transformers keeps beside it."""

import json
import os
import re
from typing import Any, NamedTuple

from upsolve.errors import InputError, need, quote
from upsolve.formats.source import Source, path_name
from upsolve.segment.tokenizer.steps.spec import Spec

_MAIN = "tokenizer.json"
_SETTINGS = ("special_tokens_map.json", "tokenizer_config.json")  # the later one wins
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


class Files(NamedTuple):
    name: str
    text: str
    settings: dict[str, Any]


def read(given: str | os.PathLike[str], hub_options: dict[str, Any]) -> Files:
    name = path_name(given)
    folder = os.path.join(name, hub_options.get("subfolder") or "")
    if os.path.isdir(name):
        main = os.path.join(folder, _MAIN)
        if not os.path.exists(main):
            raise _no_main_file(folder)
        settings = _beside(main)
    elif not _is_hub_name(given):
        main, settings = name, _beside(name) if os.path.basename(name) == _MAIN else []
    else:
        if (downloaded := _download(name, _MAIN, hub_options)) is None:
            raise _no_main_file(name)
        main, settings = (
            downloaded,
            list(filter(None, (_download(name, file, hub_options) for file in _SETTINGS))),
        )
    merged: dict[str, Any] = {}
    for path in settings:
        with Source.open(path) as source:
            merged |= Spec(parsed(source.text()), "the file").fields
    with Source.open(main) as source:
        if source.suffix == ".model":
            raise InputError(f"is a SentencePiece model, whose ids may not be the model's: name its {_MAIN}")
        return Files(name, source.text(), merged)


def _is_hub_name(given: object) -> bool:
    """A file of that name wins, and a Path is always a file's."""
    if not isinstance(given, str) or os.path.exists(given) or given.endswith(".json"):
        return False
    return bool(_HUB_NAME.fullmatch(given))


def parsed(text: str, **options: Any) -> Any:
    try:
        return json.loads(text, **options)
    except json.JSONDecodeError as error:
        if text.startswith("version https://git-lfs"):
            raise InputError("is a Git LFS pointer: fetch the file itself with `git lfs pull`") from None
        raise InputError(
            f"is not whole JSON: {error.msg} at column {error.colno}", line=error.lineno
        ) from None
    except (RecursionError, ValueError):
        raise InputError("is JSON that is nested too deep, or has too long a number") from None


def _beside(main: str) -> list[str]:
    return list(filter(os.path.exists, (os.path.join(os.path.dirname(main), file) for file in _SETTINGS)))


def _no_main_file(name: str) -> InputError:
    advice = "AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)"
    return InputError(f"has no {_MAIN}; transformers writes one with {advice}", name)


def _download(name: str, file: str, options: dict[str, Any]) -> str | None:
    """None if the model lacks this file."""
    hub = need("huggingface_hub", "hub")
    errors = need("huggingface_hub.errors", "hub")
    try:
        return hub.hf_hub_download(name, file, **options)  # type: ignore[no-any-return]
    except errors.EntryNotFoundError as error:
        # Offline, a file that is not in the cache looks like one that does not exist.
        if file != _MAIN or not isinstance(error, errors.LocalEntryNotFoundError):
            return None
        cause = "it is not in the cache, and the hub did not give it"
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
    raise InputError(f"{quote(name, 200)} is no file or folder, and cannot be downloaded: {cause}")
