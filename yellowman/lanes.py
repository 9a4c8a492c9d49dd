"""Sixteen float32 numbers that a kernel works on at once, in the processor's vector registers.

numba's own vectoriser gives up on long loop bodies. `Lanes` is a type for kernels that acts like a
NumPy array of sixteen, so `yellowman.algebra` and other branch-free code run on it unchanged. LLVM
splits it into whatever vectors the processor has.

It has `+ - * /`, `abs`, `np.sqrt`, `np.minimum`, `np.maximum` and `np.where`. Comparisons give 1 or
0 in each lane, so `*` is "and". A plain number stands for sixteen of itself.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model
from numba.np.arrayobj import populate_array

from yellowman.arrays import Floats, Ints
from yellowman.jit import inline

LANES = 16
Lanes = Any
LaneArray = Any
"""An array whose elements are `Lanes`, made by `as_lanes`."""

_BYTES = 4 * LANES
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_PLAIN = types.Float, types.Integer, types.Boolean


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned_zeros(*shape: int) -> Floats:
    """float32, with the last axis padded for `as_lanes`, and no `Lanes` across two cache lines."""
    shape = (*shape[:-1], padded(shape[-1]))
    return aligned_row(int(np.prod(shape))).reshape(shape)


def aligned_row(size: int) -> Floats:
    """float32 zeros that start on a cache line. numba can compile it."""
    memory = np.zeros(size + LANES, np.float32)
    start = -np.int64(memory.ctypes.data) % _BYTES // 4
    return memory[start : start + size]


class _LanesType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _PLAIN) else None


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _broadcast(context: Any, builder: Any, source: Any, _: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), LANES)(picks))


def _define(function: Any, arity: int, emit: Callable[..., Any]) -> None:
    """Have `function` emit `emit(builder, *vectors)` when any of its arguments is `Lanes`."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _: Any) -> Any:
            fits = all(isinstance(each, (_LanesType, *_PLAIN)) for each in arguments)
            if fits and _LANES in arguments and len(arguments) == arity:
                return signature(_LANES, *[_LANES] * arity)
            return None

    infer_global(function)(Template)
    lower_builtin(function, *[_LanesType] * arity)(
        lambda _, builder, __, args: emit(builder, *args)
    )


def _call(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
        return builder.call(function, [value])

    return emit


def _choose(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _compare(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(sign, a, b), _VECTOR)


def _where(builder: Any, condition: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", condition, _VECTOR(None)), a, b)


for _kind in _PLAIN:
    lower_cast(_kind, _LanesType)(_broadcast)
for _name, _emit in {
    "add": ir.IRBuilder.fadd,
    "sub": ir.IRBuilder.fsub,
    "mul": ir.IRBuilder.fmul,
    "truediv": ir.IRBuilder.fdiv,
}.items():
    _define(getattr(operator, _name), 2, _emit)
    _define(getattr(operator, f"i{_name}"), 2, _emit)
_define(operator.neg, 1, ir.IRBuilder.fneg)
_define(operator.lt, 2, _compare("<"))
_define(operator.gt, 2, _compare(">"))
_define(abs, 1, _call("fabs"))
_define(np.sqrt, 1, _call("sqrt"))
_define(np.minimum, 2, _choose("<"))
_define(np.maximum, 2, _choose(">"))
_define(np.where, 3, _where)


@intrinsic  # type: ignore[untyped-decorator]
def as_lanes(_: Any, array: Any) -> Any:
    """View a contiguous float32 array (..., 16 n) as an array (..., n) of `Lanes`.

    The view does not keep the array alive, so use it in `inline` functions only.
    """
    if array.dtype != types.float32 or array.layout != "C":
        return None
    view = types.Array(_LANES, array.ndim, "C", aligned=False)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        source = context.make_array(array)(context, builder, arguments[0])
        *shape, last = cgutils.unpack_tuple(builder, source.shape)
        *strides, _ = cgutils.unpack_tuple(builder, source.strides)
        size = context.get_constant(types.intp, _BYTES)
        return populate_array(
            context.make_array(view)(context, builder),
            data=builder.bitcast(source.data, _VECTOR.as_pointer()),
            shape=[*shape, builder.udiv(last, last.type(LANES))],
            strides=[*strides, size],
            itemsize=size,
            meminfo=None,
        )._getvalue()

    return view(array), emit


@intrinsic  # type: ignore[untyped-decorator]
def spread(_: Any, number: Any) -> Any:
    """Sixteen of one number."""
    return _LANES(_LANES), lambda _, __, ___, arguments: arguments[0]


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, lanes: Any) -> Any:
    """The sum of the sixteen."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        (sums,) = arguments
        for gap in (8, 4, 2, 1):
            sums = builder.fadd(
                sums, _shuffle(builder, sums, sums, [n ^ gap for n in range(LANES)])
            )
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(_LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def _transpose(_: Any, array: Any, first: Any) -> Any:
    """Swap the rows and lanes of the sixteen `Lanes` from `array[first]` on."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        start = builder.gep(
            context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]]
        )
        places = [builder.gep(start, [ir.IntType(32)(row)]) for row in range(LANES)]
        rows = [builder.load(place, align=4) for place in places]
        half = LANES // 2
        low = [n // 2 + LANES * (n % 2) for n in range(LANES)]
        # Four perfect shuffles of 256 numbers are their transpose.
        for _ in range(4):
            rows = [
                _shuffle(builder, rows[row], rows[row + half], [n + skip for n in low])
                for row in range(half)
                for skip in (0, half)
            ]
        for row, place in zip(rows, places, strict=True):
            builder.store(row, place, align=4)

    return types.void(array, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_level_two, as_data = map(cgutils.int32_t, (0, 2, 1))
        builder.call(function, [place, for_reading, into_level_two, as_data])

    return types.void(array, types.intp), emit


@inline
def prefetch(row: Floats) -> None:
    """Have the processor bring a row into its cache, while other work goes on."""
    parts = as_lanes(row)
    for part in range(len(parts)):
        _prefetch(parts, part)


@inline
def gather(rows: Floats, picks: Ints, columns: LaneArray) -> None:
    """Fill `columns` (width,) so that each lane holds one of `rows[picks]`, 16 at most."""
    source = as_lanes(rows)
    for part in range(source.shape[1]):
        for lane in range(len(picks)):
            columns[LANES * part + lane] = source[picks[lane], part]
        _transpose(columns, LANES * part)


@inline
def scatter(columns: LaneArray, picks: Ints, rows: Floats) -> None:
    """The reverse of `gather`. It spoils `columns`."""
    target = as_lanes(rows)
    for part in range(target.shape[1]):
        _transpose(columns, LANES * part)
    for lane in range(len(picks)):
        for part in range(target.shape[1]):
            target[picks[lane], part] = columns[LANES * part + lane]
