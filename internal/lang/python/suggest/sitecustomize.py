"""Drafts tests for some mutants, and exits. It reads the project's files, and imports none.

It is a sitecustomize so that it runs in the very Python that the tests would, however that is started.
"""

from __future__ import annotations

import json
import os
import traceback
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from plumbline_example import Example
from plumbline_newtest import Planner
from plumbline_place import file_for
from plumbline_request import EXCHANGE, REQUEST, Mutant, Piece, Plan, Unfit
from plumbline_testfile import Source
from plumbline_unchecked import assertions, probes


def listed(pieces: list[Piece]) -> list[dict[str, object]]:
    return [piece._asdict() for piece in pieces]


def draft(file: Source, plan: Plan, mutants: list[Mutant], **fields: str) -> Iterator[dict[str, object]]:
    """Yield it unless it has text that the file's encoding may not hold."""
    if file.encoding.startswith("utf-8") or all(piece.text.isascii() for piece in plan.final + plan.apart):
        ids = [mutant["id"] for mutant in mutants]
        yield {"file": file.path, "mutants": ids, "shape": plan.shape, "final": listed(plan.final), "apart": listed(plan.apart), **fields}


def from_witnesses() -> Iterator[dict[str, object]]:
    by_call: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in REQUEST["mutants"]:
        if "witness" in mutant:
            by_call[mutant["witness"]["call"]].append(mutant)
    for call, mutants in by_call.items():
        witness = mutants[0]["witness"]
        with suppress(Unfit):
            example = Example(mutants[0])
            file = file_for(example)
            for plan in Planner(example, file).plans():
                yield from draft(file, plan, mutants, subject=example.subject, call=call, got=witness["got"], mutated=witness["mutated"])


def from_values(values: dict[str, str]) -> Iterator[dict[str, object]]:
    for probed, path, got, plan in assertions(values):
        yield from draft(probed.file, plan, probed.mutants, subject=probed.test.node.name, call=path, got=got, key=f"{probed.key} {path}")


def main() -> None:
    warnings.simplefilter("ignore")
    if REQUEST["values"]:
        answer: dict[str, object] = {"drafts": list(from_values(REQUEST["values"]))}
    else:
        answer = {"drafts": list(from_witnesses()), "probes": {file: listed(pieces) for file, pieces in probes().items()}}
    EXCHANGE.write_text(json.dumps(answer))


try:
    main()
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
