"""Cuts a failing kernel down, for as long as it fails in the same way."""

from dataclasses import replace
from typing import Callable

from case import Case
from generator.tree import Node


def cut(node: Node, still_fails: Callable[[], bool]) -> bool:
    """Goes from the last statement to the first, so that uses go before their declarations."""
    progress = False
    for index in reversed(range(len(node.body))):
        child = node.body.pop(index)
        if child.removable and still_fails():
            progress = True
        else:
            node.body.insert(index, child)
            progress |= cut(child, still_fails)
    return progress


def reduced(case: Case, tree: Node, fails: Callable[[Case], bool]) -> Case:
    for launch in case.launches if len(case.launches) > 1 else []:
        if fails(single := replace(case, launches=[launch])):
            case = single
            break
    while cut(tree, lambda: fails(replace(case, source=tree.text()))):
        pass
    return replace(case, source=tree.text())
