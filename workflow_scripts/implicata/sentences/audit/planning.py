"""The keys `lists` and `subset`, checked against the design while the run is planned."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from implicata.errors import UserError
from implicata.sentences import reader
from implicata.sentences.audit.items import Items
from implicata.sentences.lists.step import how_many
from implicata.sentences.stored import Stored


def inspect(path: Path, *, wishes: dict[str, Any], **keys: Any) -> dict[str, Any]:
    """The keys, with the number of lists. `keys` are the reader's."""
    with TemporaryDirectory() as folder:
        reader.read(Path(folder), file=path, **keys)
        items = Items(Stored.open(Path(folder)))
    try:
        for name in sorted(wishes.keys() - {"lists"}) if not items.pairs else ():
            raise UserError(f"`{name}` needs conditions to compare. Add a column `condition`.")
        if "subset" in wishes:
            _require_possible(items, wishes["subset"], "lists" in wishes)
        return wishes | ({"lists": how_many(items, wishes["lists"])} if "lists" in wishes else {})
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _require_possible(items: Items, size: int, with_lists: bool) -> None:
    if with_lists:
        raise UserError(
            "lists must not change with the models that choose a `subset`. Run with `subset` "
            "first, then ask for `lists` of the file that it writes, tables/*-subset.tsv."
        )
    sets, most = len(items.tested), min(map(len, items.whole))
    if size % sets or size > sets * most:
        equal = f", and a multiple of {sets}, for equally many of each set of items" * (sets > 1)
        raise UserError(f"`subset` is {size}. Make it at most {sets * most}{equal}.")
