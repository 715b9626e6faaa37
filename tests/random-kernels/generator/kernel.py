"""A whole kernel: its arguments, declarations, body and outputs, and its launches."""

from dataclasses import replace

from case import KERNEL, Argument, Case
from generator.expressions import Expressions
from generator.grid import Grid
from generator.indices import index_below
from generator.scope import Array, Dice, Function, Index, Phase, Scope, Slots, Variable
from generator.statements import TICKET, Statements, diverged
from generator.tree import Node, fixed
from generator.types import INT, INTEGERS, UINT, Type

PRAGMAS = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#pragma OPENCL FP_CONTRACT OFF"


class Kernel:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.dice = dice = Dice(seed)
        self.has_barriers = dice.chance(0.5)
        self.grid = Grid(dice, uses_groups=self.has_barriers or dice.chance(0.4))
        self.statements = Statements(dice, self.grid.group_size, self.has_barriers)
        self.types = self.choose_types()
        self.parameters: list[str] = []
        self.arguments: list[Argument] = []
        self.buffers: dict[str, tuple[str, int]] = {}
        self.preamble = [fixed(PRAGMAS)]
        self.body = [*self.grid.declarations, Node("uint sum = 0;")]

    def choose_types(self) -> tuple[Type, ...]:
        """A few types a kernel, so that values flow between statements without a conversion at every step."""
        widths = self.dice.weighted(
            (5, [1]), (3, [1, 4]), (1, [1, 2, 3]), (1, [1, 8]), (1, [16]), (0.5, [2, 4, 16])
        )
        scalars = self.dice.choices(INTEGERS + ["int", "uint", "float", "float", "float", "double"], k=3)
        return (
            self.dice.choice([INT, UINT]),
            *(Type(scalar, self.dice.choice(widths)) for scalar in scalars),
        )

    def memory_type(self) -> Type:
        type = self.dice.choice(self.types)
        return type.times(1) if type.width == 3 or self.dice.chance(0.4) else type

    def add_buffer(self, space: str, name: str, type: Type, length: int) -> None:
        self.parameters.append(f"{space} {type} *{name}")
        self.arguments.append(name)
        self.buffers[name] = (str(type), length)

    def add_input(self, name: str) -> Array:
        type, space = self.memory_type(), self.dice.weighted((5, "global"), (1, "constant"))
        length = self.grid.items * self.dice.choice([1, 1, 2, 4]) + self.dice.choice([0, 0, 1, 19])
        length = min(length, 200) if space == "constant" else length
        self.add_buffer("global const" if space == "global" else space, name, type, length)
        return Array(name, type, length, space)

    def add_table(self) -> Array:
        length = self.dice.choice([3, 8, 16, 40])
        entries = ", ".join(str(self.dice.randint(-99, 999)) for _ in range(length))
        self.preamble.append(Node(f"constant int table[{length}] = {{{entries}}};"))
        return Array("table", INT, length, "constant")

    def add_slots(self) -> Slots:
        """Two buffers, which a launch may make one."""
        type, items, count = self.memory_type(), self.grid.items, self.dice.choice([1, 1, 2, 3, 4, 8])
        for name in "ab":
            self.add_buffer("global", name, type, items * count)
        owner = self.dice.weighted((4, "gid"), (1, f"({items - 1} - gid)"), (1, f"((gid + 5) % {items})"))
        first, step = self.dice.choice([(f"{owner} * {count}", "1"), (owner, str(items))])
        return Slots(("a", "b"), type, first, step, count)

    def add_shared(self, scope: Scope, kind: str) -> Array:
        type, size = self.dice.choice([UINT, self.memory_type()]), self.grid.group_size
        type = type if type.size * size <= 4096 else type.times(1)
        stride = self.dice.choice([1, 1, 2])
        array = Array("shared_" + kind, type, size * stride, "global" if kind == "global" else "local")
        if kind == "static":
            lines = [f"local {type} {array.name}[{array.length}];"]
        elif kind == "dynamic":
            self.parameters.append(f"local {type} *scratch")
            self.arguments.append({"local": array.length * type.size})
            lines = [f"local {type} *{array.name} = scratch;"]
        else:
            self.add_buffer("global", "exchange", type, self.grid.items * stride)
            lines = [f"global {type} *{array.name} = exchange + wid * {array.length};"]
        values = Expressions(self.dice, scope, depth=0)
        lines += [f"{array.name}[lid + {k * size}] = {values.bounded(type)};" for k in range(stride)]
        self.body.append(Node("\n".join(lines + ["barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"])))
        return array

    def add_private(self, scope: Scope, name: str) -> Array:
        type = self.memory_type()
        length = self.dice.choice([2, 3, 4, 9, 16, 70] if type.width == 1 else [2, 3, 4])
        inner = replace(scope, indices=scope.indices + (Index("k", length - 1),) * 9)
        value = Expressions(self.dice, inner, depth=1).bounded(type)
        filled = f";\nfor (int k = 0; k < {length}; k++) {name}[k] = {value};"
        self.body.append(
            Node(f"{type} {name}[{length}]" + self.dice.weighted((3, filled), (1, f" = {{({type})(1)}};")))
        )
        return Array(name, type, length, "private")

    def add_variable(self, scope: Scope, type: Type, uniform: bool = False) -> Scope:
        variable = Variable(self.statements.fresh("u" if uniform else "v"), type, uniform)
        value = Expressions(self.dice, scope, uniform or self.dice.chance(0.3), 0).bounded(type)
        self.body.append(Node(f"{type} {variable.name} = {value};"))
        return replace(scope, variables=scope.variables + (variable,))

    def add_function(self) -> Function:
        types = tuple(self.dice.choices(self.types, k=2))
        function = Function(self.statements.fresh("f"), types[0], types)
        variables = (Variable("x", types[0]), Variable("y", types[1]), Variable("sum", UINT))
        scope = Scope(
            self.types,
            (Index("seed", 15),),
            variables,
            result=types[0],
            jumps=("return",),
            nesting=2,
            repeats=30,
        )
        body = [
            fixed("const uint seed = huge % 16;\nuint sum = 0;"),
            *self.statements.block(scope, 3),
            fixed("return x;"),
        ]
        self.preamble.append(
            Node(f"{types[0]} {function.name}({types[0]} x, {types[1]} y, uint huge)\n{{", body, "}")
        )
        return function

    def declare(self) -> Scope:
        dice, items = self.dice, self.grid.items
        scalars = (Index("small", 7, True), Index("n", items + 3, True)) * 2
        self.add_buffer("global", "counters", UINT, TICKET + 2)
        scope = Scope(
            self.types,
            tuple(self.grid.indices) + scalars,
            slots=(self.add_slots(),),
            inputs=(
                self.add_input("in0"),
                self.add_input("in1"),
                *([self.add_table()] if dice.chance(0.2) else []),
            ),
            functions=(self.add_function(),) if dice.chance(0.25) else (),
        )
        for type in self.types:
            scope = self.add_variable(scope, type)
        if dice.chance(0.5):
            length = scope.inputs[0].length
            self.body.append(Node(f"{self.grid.id_type} cursor = {index_below(dice, scope, length)};"))
            scope = replace(scope, cursors=(Index("cursor", length - 1),) * 3)
        if dice.chance(0.4):
            array = self.add_private(scope, "array")
            as_bytes = not array.type.is_real and dice.chance(0.2)
            scope = replace(scope, private=(array, array.bytes()) if as_bytes else (array,))
        if dice.chance(0.15):
            scope = replace(scope, inputs=scope.inputs + (scope.inputs[0].bytes(),))
        if not self.has_barriers:
            return replace(scope, jumps=("return",) * dice.chance(0.5))
        scope = self.add_variable(scope, UINT, uniform=True)
        kinds = dice.sample(["static", "dynamic", "global"], dice.randint(1, 2))
        shared = {self.add_shared(scope, kind): Phase("read") for kind in kinds}
        return replace(scope, shared=shared, converged=True, group_jumps=("return",) * dice.chance(0.3))

    def add_statements(self, scope: Scope) -> None:
        budget = self.dice.choice([1, 2, 3, 6, 9, 14])
        if self.has_barriers:
            self.body.append(self.statements.phases(scope, 4))
            self.body += self.statements.block(scope, budget)
            # No barrier follows, so items may now leave on their own.
            self.body += self.statements.block(
                replace(diverged(scope), jumps=("return",)), self.dice.randrange(3)
            )
            return
        guards = ["gid < n", "gx < n", "gx > 0 && gid < n", "gid + small < n", "n > gid && gid >= small"]
        guard, statements = self.dice.choice(guards), self.statements.block(scope, budget)
        self.body += self.dice.weighted(
            (2, statements),
            (1, [Node(f"if (!({guard})) return;"), *statements]),
            (1, [Node(f"if ({guard}) {{", statements, "}")]),
        )

    def add_outputs(self, scope: Scope) -> None:
        """All that an item holds goes to memory: variables to buffers of their own, the rest to a sum."""
        items = self.grid.items
        for variable in scope.variables[: len(self.types)]:
            name, type = "out_" + variable.name, variable.type
            self.add_buffer("global", name, type.times(1), items * type.width)
            whole = f"vstore{type.width}({variable.name}, gid, {name});"
            self.body.append(Node(whole if type.width > 1 else f"{name}[gid] = {variable.name};"))
        values = Expressions(self.dice, scope)
        for array in scope.private:
            element = values.reshape(f"{array.name}[k]", array.type, UINT)
            self.body.append(Node(f"for (int k = 0; k < {array.length}; k++) sum = sum * 31 + {element};"))
        for array in scope.shared:
            element = f"{array.name}[lid * {array.length // self.grid.group_size}]"
            self.body.append(Node(f"sum = sum * 31 + {values.reshape(element, array.type, UINT)};"))
        self.body += [Node(f"sum += {cursor};") for cursor in scope.cursors[:1]]
        self.add_buffer("global", "out", UINT, items)
        self.body.append(Node("out[gid] = sum;"))

    def launch(self) -> list[Argument]:
        dice, items = self.dice, self.grid.items
        aliased = dice.chance(0.5)
        n = dice.choice([items, items + 3, max(items - dice.randint(1, 20), 0), dice.randint(0, items)])
        scalars = [dice.randrange(8), n, 2**32 - dice.randint(1, 40)]
        return [*("a" if each == "b" and aliased else each for each in self.arguments), *scalars]


def generate(seed: int) -> tuple[Case, Node]:
    """The case, and the tree that its source was printed from."""
    kernel = Kernel(seed)
    scope = kernel.declare()
    kernel.add_statements(scope)
    kernel.add_outputs(scope)
    parameters = ", ".join(kernel.parameters + ["int small", "int n", "uint huge"])
    tree = Node("", [*kernel.preamble, fixed(f"kernel void {KERNEL}({parameters})\n{{", kernel.body, "}")])
    grid, dice = kernel.grid, kernel.dice
    local = grid.local if grid.uses_groups or dice.chance(0.5) else None
    launches = [kernel.launch() for _ in range(dice.choice([1, 1, 2]))]
    return Case(tree.text(), seed, grid.size, local, grid.offset, kernel.buffers, launches), tree
