"""Prints the C source of our algebraic pass over NIR. The argument is Mesa's src/compiler/nir.

Mesa's own pass is large, and many of its rules hold only for graphics. Each rule here is exact for
every input, NaNs and signed zeros included.
"""

import importlib
import sys

Rule = tuple[object, object]

a, b, c, d = "a", "b", "c", "d"
SIZES = (8, 16, 32, 64)


def integer_lowerings(size: int) -> list[Rule]:
    x = f"a@{size}"
    lowest, highest = -(1 << (size - 1)), (1 << (size - 1)) - 1
    return [
        # The second operand is clamped to what the first leaves room for.
        (("iadd_sat", x, b), ("iadd", a, ("imin", ("imax", b, ("isub", lowest, ("imin", a, 0))),
                                          ("isub", highest, ("imax", a, 0))))),
        (("isub_sat", x, b), ("isub", a, ("imin", ("imax", b, ("isub", ("imax", a, -1), highest)),
                                          ("isub", ("imin", a, -1), lowest)))),
        (("uadd_carry", x, b), ("bcsel", ("ult", ("iadd", a, b), a), 1, 0)),
        (("usub_borrow", x, b), ("bcsel", ("ult", a, b), 1, 0)),
        ((f"b2i{size}", "a@1"), ("bcsel", a, 1, 0)),
    ]


def narrow_high_products(size: int) -> list[Rule]:
    return [
        ((f"{sign}mul_high", f"a@{size}", b),
         (f"u2u{size}", ("ushr", ("imul", (f"{sign}2{sign}32", a), (f"{sign}2{sign}32", b)), size)))
        for sign in "iu"
    ]


def wide_lowerings() -> list[Rule]:
    """TGSI has these for 32 bits only."""
    x = "a@64"
    low, high = ("unpack_64_2x32_split_x", a), ("unpack_64_2x32_split_y", a)

    def lower(value: object) -> object:
        return ("iand", value, 0xFFFFFFFF)

    def upper(value: object) -> object:
        return ("ushr", value, 32)

    first = ("iadd", ("imul", upper(a), lower(b)), upper(("imul", lower(a), lower(b))))
    second = ("iadd", ("imul", lower(a), upper(b)), lower(first))
    return [
        (("umul_high", x, b), ("iadd", ("iadd", ("imul", upper(a), upper(b)), upper(first)), upper(second))),
        (("imul_high", x, b), ("isub", ("isub", ("umul_high", a, b), ("iand", ("ishr", a, 63), b)),
                               ("iand", ("ishr", b, 63), a))),
        (("bit_count", x), ("iadd", ("bit_count", low), ("bit_count", high))),
        (("ufind_msb", x), ("bcsel", ("ieq", high, 0), ("ufind_msb", low),
                            ("iadd", ("ufind_msb", high), 32))),
        (("find_lsb", x), ("umin", ("find_lsb", low), ("ior", ("find_lsb", high), 32))),
    ]


def float_lowerings(size: int, smallest_normal: float) -> list[Rule]:
    x = f"a@{size}"
    infinity = float("inf")
    return [
        ((f"b2f{size}", "a@1"), ("bcsel", a, 1.0, 0.0)),
        (("fisfinite", x), ("flt", ("fabs", a), infinity)),
        (("fisnormal", x), ("iand", ("fge", ("fabs", a), smallest_normal), ("flt", ("fabs", a), infinity))),
    ]


def half_lowerings() -> list[Rule]:
    """The export does other arithmetic on halves in floats, where rounding twice does no harm."""
    single, half = ("f2f32", a), ("f2f16", a)
    # Rounding to odd keeps in the last bit what the second rounding needs to know.
    towards_zero = ("isub", single, ("b2i32", ("flt", ("fabs", a), ("fabs", ("f2f64", single)))))
    odd = ("ior", towards_zero, ("b2i32", ("fneu", a, ("f2f64", single))))
    return [
        (("f2f16", "a@64"), ("f2f16", odd)),
        (("f2f16_rtne", a), half),
        (("f2f16_rtz", "a@32"), ("isub", half, ("b2i16", ("flt", ("fabs", a), ("fabs", ("f2f32", half)))))),
        (("ffma", "a@16", b, c), ("f2f16", ("ffma", ("f2f64", a), ("f2f64", b), ("f2f64", c)))),
        (("fneg", "a@16"), ("ixor", a, 0x8000)),
        (("fabs", "a@16"), ("iand", a, 0x7FFF)),
    ]


def packing(whole: int, part: int) -> list[Rule]:
    count = whole // part
    packed: object = (f"u2u{whole}", "a.x")
    for i in range(1, count):
        packed = ("ior", packed, ("ishl", (f"u2u{whole}", "a." + "xyzw"[i]), i * part))
    parts = [(f"u2u{part}", ("ushr", a, i * part)) for i in range(count)]
    return [
        ((f"pack_{whole}_{count}x{part}", a), packed),
        ((f"unpack_{whole}_{count}x{part}", a), (f"vec{count}", *parts)),
    ]


def lowerings() -> list[Rule]:
    """For what TGSI has no opcode."""
    remainder = ("irem", a, b)
    rules: list[Rule] = [
        (("amul", a, b), ("imul", a, b)),
        (("imul24_relaxed", a, b), ("imul", a, b)),
        (("umul24_relaxed", a, b), ("imul", a, b)),
        (("umad24_relaxed", a, b, c), ("iadd", ("imul", a, b), c)),
        (("uadd_sat", a, b), ("iadd", ("umin", a, ("inot", b)), b)),
        (("usub_sat", a, b), ("isub", ("umax", a, b), b)),
        (("ihadd", a, b), ("iadd", ("iand", a, b), ("ishr", ("ixor", a, b), 1))),
        (("uhadd", a, b), ("iadd", ("iand", a, b), ("ushr", ("ixor", a, b), 1))),
        (("irhadd", a, b), ("isub", ("ior", a, b), ("ishr", ("ixor", a, b), 1))),
        (("urhadd", a, b), ("isub", ("ior", a, b), ("ushr", ("ixor", a, b), 1))),
        (("imod", a, b), ("bcsel", ("iand", ("ine", remainder, 0), ("ilt", ("ixor", a, b), 0)),
                          ("iadd", remainder, b), remainder)),
        (("i2b1", a), ("ine", a, 0)),
        (("f2b1", a), ("fneu", a, 0.0)),
        (("b2b1", "a@32"), ("ine", a, 0)),
        (("b2b32", "a@1"), ("b2i32", a)),
        (("flrp", a, b, c), ("fadd", ("fmul", ("fsub", b, a), c), a)),
        (("fsign", a), ("bcsel", ("flt", 0.0, a), 1.0,
                        ("bcsel", ("flt", a, 0.0), -1.0, ("bcsel", ("feq", a, a), a, 0.0)))),
        (("pack_64_2x32", a), ("pack_64_2x32_split", "a.x", "a.y")),
        (("unpack_64_2x32", a), ("vec2", ("unpack_64_2x32_split_x", a), ("unpack_64_2x32_split_y", a))),
    ]
    for size in SIZES:
        rules += integer_lowerings(size)
    rules += narrow_high_products(8) + narrow_high_products(16) + wide_lowerings() + half_lowerings()
    rules += float_lowerings(16, 2.0**-14) + float_lowerings(32, 2.0**-126) + float_lowerings(64, 2.0**-1022)
    return rules + packing(32, 8) + packing(32, 16) + packing(64, 16)


def boolean_simplifications() -> list[Rule]:
    """C keeps its conditions in integers, and structuring adds flags. These give plain conditions back."""
    choice = ("bcsel", a, "#b", "#c")
    rules: list[Rule] = [
        (("bcsel", True, a, b), a),
        (("bcsel", False, a, b), b),
        (("bcsel", a, b, b), b),
        (("bcsel", ("inot", a), b, c), ("bcsel", a, c, b)),
        (("bcsel", a, True, b), ("ior", a, b)),
        (("bcsel", a, False, b), ("iand", ("inot", a), b)),
        (("bcsel", a, b, True), ("ior", ("inot", a), b)),
        (("bcsel", a, b, False), ("iand", a, b)),
        (("bcsel", a, "b@1", c), ("ior", ("iand", a, b), ("iand", ("inot", a), c))),
        (("ine", "a@1", b), ("ixor", a, b)),
        (("ieq", "a@1", b), ("inot", ("ixor", a, b))),
        (("inot", ("inot", a)), a),
        (("ilt", choice, "#d"), ("bcsel", a, ("ilt", b, d), ("ilt", c, d))),
    ]
    for one, other in (("ieq", "ine"), ("ilt", "ige"), ("ult", "uge"), ("feq", "fneu")):
        rules += [(("inot", (f"{one}(is_used_once)", a, b)), (other, a, b)),
                  (("inot", (f"{other}(is_used_once)", a, b)), (one, a, b))]
    rules += [((op, choice, "#d"), ("bcsel", a, (op, b, d), (op, c, d))) for op in ("ieq", "ine", "iand")]
    return rules + [((op, choice), ("bcsel", a, (op, b), (op, c)))
                    for size in SIZES for op in (f"u2u{size}", f"i2i{size}")]


def integer_simplifications() -> list[Rule]:
    """Mostly for addresses, which Clover computes in 64 bits even where 32 are used."""
    rules: list[Rule] = [((op, a, 0), a) for op in ("iadd", "isub", "ior", "ixor", "ishl", "ishr", "ushr")]
    rules += [
        (("imul", a, 0), 0),
        (("imul", a, 1), a),
        (("iand", a, 0), 0),
        (("iand", a, -1), a),
        (("ior", a, -1), -1),
        (("ixor", a, -1), ("inot", a)),
        (("iadd", ("iadd(is_used_once)", a, "#b"), "#c"), ("iadd", a, ("iadd", b, c))),
        (("unpack_64_2x32_split_x", a), ("u2u32", a)),
        (("u2u32", ("pack_64_2x32_split", a, b)), a),
        (("unpack_64_2x32_split_y", ("pack_64_2x32_split", a, b)), b),
        (("pack_64_2x32_split", ("u2u32", "a@64"), ("unpack_64_2x32_split_y", a)), a),
    ]
    for size in SIZES:
        rules += [((f"i2i{size}", f"a@{wide}"), (f"u2u{size}", a)) for wide in SIZES if wide >= size]
        rules += [((f"u2u{size}", f"a@{size}"), a)]
        rules += [((f"u2u{size}", (f"{extend}{wide}", f"a@{size}")), a)
                  for wide in SIZES if wide > size for extend in ("u2u", "i2i")]
    return rules + [(("u2u32", (f"{op}(is_used_once)", "a@64", b)), (op, ("u2u32", a), ("u2u32", b)))
                    for op in ("iadd", "isub", "imul")]


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    generator = importlib.import_module("nir_algebraic")
    rules = lowerings() + boolean_simplifications() + integer_simplifications()
    print(generator.AlgebraicPass("gensw_nir_apply_rules", rules).render())


if __name__ == "__main__":
    main()
