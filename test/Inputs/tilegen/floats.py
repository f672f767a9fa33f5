"""Elementwise ops on floats."""

import math
from dataclasses import replace

from tilegen.buffers import observe
from tilegen.builder import FLOATS, INTEGERS, rule, source
from tilegen.grain import PRECISION, TAME, Grain
from tilegen.integers import compute, resize

EXTREMES = "minimumf maximumf minnumf maxnumf"


def make_signs(b, value):
    """1 or -1, whose products are exact."""
    type_ = value.type
    is_large = b.compare("ogt", value, b.constant(0.5, type_))
    return b.select(is_large, b.constant(1, type_), b.constant(-1, type_))


def convert(b, value, element):
    """`value` as floats of the type `element`."""
    old, new = value.type, value.type.of(element)
    if old == new:
        return value
    if old.is_float:
        if old.bits == new.bits:
            return convert(b, convert(b, value, "f32"), element)
        value = value if value.grain.is_normal_in(element) else b.fit(value)
        name, grain = "extf" if old.bits < new.bits else "truncf", value.grain
    else:
        value = resize(b, value, "i64") if old.element == "index" else value
        name, grain = b.pick("sitofp uitofp"), Grain(2**old.bits)
        if old.bits > 1 and (not grain.is_normal_in(element) or b.chance(0.7)):
            value, name, grain = compute(b, "remsi", value, 5), "sitofp", Grain(4)
    text = f"arith.{name} {value} : {value.type} to {new}"
    return b.emit(text, new, grain=grain.round_to(element))


def _make_finite(b, value):
    return value if value.grain.is_finite else b.fit(value)


@source(2, on_host=True)
def make_number(b, type_):
    return b.number(b.between(-8, 8) / 2, type_) if type_.is_float else None


@source(6, on_host=True)
def make_by_converting(b, type_):
    value = type_.is_float and b.find(lambda other: other.shape == type_.shape)
    return value and convert(b, value, type_.element)


@source(3, on_host=True)
def make_integers(b, type_):
    value = type_.element in INTEGERS[:-1] and b.find(
        lambda other: other.shape == type_.shape and other.is_float
    )
    if not value:
        return None
    if type_.bits == 1:
        if b.chance(0.2):
            name = b.pick("isnan isinf isfinite isnormal")
            return b.emit(f"math.{name} {value} : {value.type}", type_)
        predicate = b.pick("oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno")
        return b.compare(predicate, value, b.get(value.type))
    value, name = b.fit(value, Grain(2 ** (type_.bits - 2), 12)), b.pick("fptosi fptoui")
    value = b.apply("math.absf", value) if name == "fptoui" else value
    return b.emit(f"arith.{name} {value} : {value.type} to {type_}", type_)


@rule(2, on_host=True)
def add_conversion(b):
    value = b.get_any()
    usual = [element for element in b.elements if element in FLOATS]
    if value.type.is_float and b.chance(0.6):
        b.share(make_integers(b, value.type.of(b.pick(("i1", *INTEGERS[:-1])))))
    else:
        b.share(convert(b, value, b.pick([*usual, b.pick(FLOATS[:-1])])))


@rule(3, on_host=True)
def add_sum(b):
    left = b.get_any(FLOATS)
    right, element = b.get(left.type), left.type.element
    if not (left.grain + right.grain).is_normal_in(element):
        left, right = b.fit(left), b.fit(right)
    grain = (left.grain + right.grain).round_to(element)
    b.share(b.apply(f"arith.{b.pick('addf subf')}", left, right, grain=grain))


@rule(3, on_host=True)
def add_product(b):
    # Lavapipe takes the product of a zero and an infinity for zero.
    left = _make_finite(b, b.get_any(FLOATS))
    right, element = _make_finite(b, b.get(left.type)), left.type.element
    if not (left.grain * right.grain + TAME).is_exact_in(element):
        left, right = b.fit(left), b.fit(right)
    grain = left.grain * right.grain
    if b.chance(0.25):
        b.share(b.apply("math.fma", left, right, b.fit(b.get(left.type)), grain=grain + TAME))
    elif b.chance(0.2) and (halved := left.grain * Grain(0.5, 1)).is_exact_in(element):
        b.share(b.apply("arith.divf", left, b.number(2, left.type), grain=halved))
    else:
        b.share(b.apply("arith.mulf", left, right, grain=grain))


@rule(1.5, on_host=True)
def add_extreme(b):
    left = b.get_any(FLOATS)
    right = b.get(left.type)
    b.share(b.apply(f"arith.{b.pick(EXTREMES)}", left, right, grain=left.grain | right.grain))


@rule(2, on_host=True)
def add_exact_function(b):
    value = b.get_any(FLOATS)
    type_, grain = value.type, value.grain
    match b.pick("negf absf ceil floor round roundeven trunc copysign clampf remf bitcast"):
        case "negf":
            b.share(b.apply("arith.negf", value, grain=grain))
        case "absf":
            b.share(b.apply("math.absf", value, grain=grain))
        case "copysign":
            b.share(b.apply("math.copysign", value, make_signs(b, b.get(type_)), grain=grain))
        case "clampf":
            value, low, high = _make_finite(b, value), b.number(-1.5, type_), b.number(3, type_)
            text = f"math.clampf {value} to [{low}, {high}] : {type_}"
            b.share(b.emit(text, type_, grain=Grain(3, max(value.grain.fraction, 1))))
        case "remf":
            b.share(b.apply("arith.remf", b.fit(value), b.number(1.5, type_), grain=TAME))
        case "bitcast":
            # Neither a zero nor a NaN has certain bits.
            is_plain = b.compare("one", value, b.constant(0, type_))
            value, bits = (
                b.select(is_plain, value, b.constant(1, type_)),
                type_.of(f"i{type_.bits}"),
            )
            b.share(b.emit(f"arith.bitcast {value} : {type_} to {bits}", bits))
        case name:
            whole = replace(grain, bound=math.ceil(grain.bound), fraction=0)
            b.share(b.apply(f"math.{name}", value, grain=whole))


@rule(1)
def add_inexact_function(b):
    """Its result goes straight to an output, which is compared with a tolerance."""
    value = b.fit(b.get_any(FLOATS))
    type_ = value.type
    expanded = "erf exp exp2 log log2 log10 rsqrt sqrt tanh divf"
    others = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erfc expm1 log1p powf sin sinh"
    name = b.pick(expanded if b.chance(0.6) else f"{others} tan fpowi sincos")
    # From 1/4 to 3/4, or from 5/4, which is in each function's domain.
    value = b.apply("arith.mulf", value, b.constant(1 / 16, type_))
    value = b.apply("arith.addf", value, b.constant(1.5 if name == "acosh" else 0.5, type_))
    if name == "sincos":
        results = [b.make_value(type_), b.make_value(type_)]
        b.add(results, f"math.sincos {value} : {type_}")
        result = b.pick(results)
    elif name == "fpowi":
        power = compute(b, "remsi", b.get(type_.of("i32")), 4)
        result = b.emit(f"math.fpowi {value}, {power} : {type_}, {power.type}", type_)
    elif name in ("atan2", "powf"):
        result = b.apply(f"math.{name}", value, b.number(1.5, type_))
    elif name == "divf":
        result = b.apply("arith.divf", b.fit(b.get(type_)), value)
    else:
        result = b.apply(f"math.{name}", value)
    ulps = 1 if type_.bits == 16 else 8
    observe(b, result, tolerance=ulps * 2 ** (1 - PRECISION[type_.element]))
