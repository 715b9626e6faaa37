"""A kernel's text as a tree, from which any removable node can be cut without making it undefined."""

from dataclasses import dataclass, field
from typing import Iterator


@dataclass(eq=False)
class Node:
    head: str = ""
    body: list["Node"] = field(default_factory=list)
    tail: str = ""
    removable: bool = True

    def lines(self) -> Iterator[str]:
        yield from self.head.splitlines()
        for child in self.body:
            yield from ("    " * bool(self.head) + line for line in child.lines())
        yield from self.tail.splitlines()

    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines())


def fixed(head: str, body: list[Node] = [], tail: str = "") -> Node:
    return Node(head, list(body), tail, removable=False)
