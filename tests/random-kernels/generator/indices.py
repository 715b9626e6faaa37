"""Index expressions with known bounds: affine, clamped and wrapping, as address analyses meet them."""

from generator.scope import Dice, Index, Scope

LARGEST = 1 << 22


def constant(number: int) -> Index:
    return Index(str(number), number, True)


def any_index(dice: Dice, scope: Scope, uniform: bool = False, depth: int = 2) -> Index:
    atoms = [atom for atom in scope.indices + scope.cursors if atom.uniform or not uniform]
    if depth == 0 or dice.chance(0.25):
        return dice.choice(atoms) if atoms and dice.chance(0.9) else constant(dice.randrange(8))
    a, b = any_index(dice, scope, uniform, depth - 1), any_index(
        dice, scope, uniform or dice.chance(0.6), depth - 1
    )
    index = dice.one_of(
        (4, lambda: combine(dice, a, b)), (6, lambda: transform(dice, a)), (1, lambda: wrap(dice, a))
    )
    return index if index.most < LARGEST else a


def combine(dice: Dice, a: Index, b: Index) -> Index:
    text, most = dice.weighted(
        (8, (f"({a} + {b})", a.most + b.most)),
        (2, (f"({a} * {b})", a.most * b.most)),
        (1, (f"({a} + {b.most} - {b})", a.most + b.most)),
        (1, (f"({a} / ({b} + 1))", a.most)),
        (1, (f"({a} % ({b} + 1))", min(a.most, b.most))),
        (1, (f"({a} ^ {b})", 2 * max(a.most, b.most))),
        (1, (f"mad24((int){a}, (int){b}, 1)", a.most * b.most + 1)),
        (1, (f"({a} | {b})", a.most + b.most)),
        (1, (f"min((int){a}, (int){b})", min(a.most, b.most))),
        (1, (f"max((int){a} - (int){b}, 0)", a.most)),
    )
    return Index(text, most, a.uniform and b.uniform)


def transform(dice: Dice, a: Index) -> Index:
    c = dice.choice([1, 1, 2, 2, 3, 4, 4, 5, 8, 16, 17])
    shift, bound = dice.randint(1, 4), dice.randint(a.most // 2, a.most)
    text, most = dice.weighted(
        (4, (f"({a} + {c})", a.most + c)),
        (4, (f"({a} * {c})", a.most * c)),
        (1, (f"({a} << {shift})", a.most << shift)),
        (2, (f"({a.most} - {a})", a.most)),
        (1, (f"({a} / {c})", a.most // c)),
        (1, (f"({a} >> {shift})", a.most >> shift)),
        (1, (f"({a} % {c})", c - 1)),
        (1, (f"({a} & ~{c})", a.most)),
        (1, (f"({a} ^ {c})", a.most + c)),
        (2, (f"clamp((int){a} - {c}, 0, {bound})", bound)),
        (1, (f"({a} < {bound} ? {a} + 1 : {bound})", bound)),
        (1, (f"(({a} + {bound}) % {bound + 1})", bound)),
        (1, (f"({dice.choice(['int', 'uint', 'long', 'size_t'])}){a}", a.most)),
    )
    return Index(text, most, a.uniform)


def wrap(dice: Dice, a: Index) -> Index:
    """Sums that wrap round between neighbouring work-items."""
    near = dice.randint(1, min(a.most, 100) + 1)
    text, most = dice.choice(
        [
            (f"(uchar)({a} + {256 - near})", 255),
            (f"((char)({a} + {128 - near}) + 128)", 255),
            (f"((ushort)({a} + {65536 - near}) % 1000)", 999),
            (f"(((uint){a} - {near}u) % 1000u)", 999),
            (f"(((uint){a} - {near}u) >> 24)", 255),
            (f"(uint)((size_t)((uint){a} - {near}u) % 251)", 250),
            (f"(uint)((ulong)(long)(int)((uint){a} + {2**31 - near}u) % 251)", 250),
            (f"((uint){a} + huge + ({near}u - huge))", a.most + near),
            (f"(uint)((size_t)((uint){a} + huge) % 509)", 508),
            (f"min((uint){a} + huge, {near}u)", near),
        ]
    )
    return Index(text, most, a.uniform)


def index_below(dice: Dice, scope: Scope, length: int, uniform: bool = False) -> Index:
    index = any_index(dice, scope, uniform)
    return confine(dice, index if index.most < length else any_index(dice, scope, uniform), length)


def confine(dice: Dice, index: Index, length: int) -> Index:
    if index.most < length:
        return index
    mask = (1 << (length.bit_length() - 1)) - 1
    text = dice.choice([f"({index} % {length})", f"min((int){index}, {length - 1})", f"({index} & {mask})"])
    return Index(text, length - 1, index.uniform)


def comparison(dice: Dice, scope: Scope, uniform: bool) -> str:
    """A condition on indices, which tends to hold for runs of work-items."""
    a = any_index(dice, scope, uniform, dice.randrange(3))
    threshold = constant(dice.randint(0, dice.choice([a.most, a.most // 2, min(a.most, 2)])))
    b = threshold if dice.chance(0.5) else any_index(dice, scope, uniform or dice.chance(0.7), 1)
    operator = dice.choice(["<", "<", "<", "<=", ">", ">=", ">=", "==", "!="])
    return dice.weighted(
        (8, f"({a} {operator} {b})"),
        (1, f"({b} {operator} {a})"),
        (1, f"((int){a} - {dice.randint(1, 9)} {operator} (int){b})"),
        (1, f"((uint){a} - {dice.randint(1, 9)}u {operator} (uint){b})"),
        (1, f"({a} % {dice.randint(2, 5)} == 0)"),
    )
