"""Sixteen numbers at a time, for the short loops that LLVM vectorises badly or not at all.

Inside a kernel, `load` gives a vector of an array's own type. Operators work lane by lane, and a plain number stands
for sixteen of itself. LLVM maps them onto whatever the processor has. No bounds are checked, so rows are padded:
see `padding`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
OFFSETS = np.arange(LANES, dtype=np.int32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), LANES))


def _primitive(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` takes Numba's types, and returns a signature and the code for it."""
    wrapped: Callable[..., Any] = intrinsic(function)
    return wrapped


@_primitive
def keep_rolled(_: Any) -> Any:
    """For a function whose loops are short: unrolled, each would end in branches that cannot be predicted."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")

    return types.none(), code


def _spread(context: Any, builder: Any, value: Any, given: Any, wanted: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    empty, zeros = context.get_value_type(wanted)(ir.Undefined), ir.VectorType(cgutils.int32_t, LANES)(0)
    first = builder.insert_element(empty, context.cast(builder, value, given, wanted.dtype), cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, zeros)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = signature.args[:2]
    values = [(arguments[1], index)]
    if isinstance(index, types.BaseTuple):
        values = list(zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True))
    indices = [context.cast(builder, value, given, types.intp) for value, given in values]
    cells = context.make_array(array)(context, builder, arguments[0])
    pointer = cgutils.get_item_pointer(context, builder, array, cells, indices)
    return builder.bitcast(pointer, context.get_value_type(Vector(array.dtype)).as_pointer())


def _is_row_major(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C"


@_primitive
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector that starts at array[index]."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return (Vector(array.dtype)(array, index), code) if _is_row_major(array) else None


@_primitive
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _spread(context, builder, arguments[2], value, Vector(array.dtype))
        builder.store(vector, _address(context, builder, signature, arguments), align=1)

    return (types.none(array, index, value), code) if _is_row_major(array) else None


@_primitive
def broadcast(_: Any, number: Any) -> Any:
    """Sixteen of a number, in its own type."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(context, builder, arguments[0], number, Vector(number))

    return Vector(number)(number), code


def _choice(relation: str) -> Callable[..., Any]:
    def typed(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            wanted = zip(arguments, signature.args, (a, a, otherwise, otherwise), strict=True)
            left, right, yes, no = (_spread(context, builder, *each) for each in wanted)
            return builder.select(_compare(builder, relation, left, right), yes, no)

        return otherwise(a, b, then, otherwise), code

    return _primitive(typed)


def _compare(builder: Any, relation: str, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if isinstance(a.type.element, ir.IntType) else builder.fcmp_ordered)(relation, a, b)


if_less, if_equal = _choice("<"), _choice("==")
"""Of (a, b, then, otherwise), where at least `a` and `otherwise` are vectors."""


@_primitive
def view(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as another type of the same size."""
    result = Vector(dtype.dtype)

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(result))

    return result(vector, dtype), code


@_primitive
def as_floats(_: Any, counts: Any) -> Any:
    """Counts below 2^24, as float32."""
    floats, narrow = Vector(types.float32), ir.VectorType(cgutils.int32_t, LANES)

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(builder.trunc(*arguments, narrow), context.get_value_type(floats))

    return floats(counts), code


def _from_llvm(name: str, reduces: bool = False) -> Callable[..., Any]:
    def typed(_: Any, vector: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = arguments[0].type
            kind = ir.FunctionType(given.element if reduces else given, [given])
            full_name = f"llvm.{name}.v{LANES}{given.element.intrinsic_name}"
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), arguments)

        return (vector.dtype if reduces else vector)(vector), code

    return _primitive(typed)


count_bits, magnitude, floor = _from_llvm("ctpop"), _from_llvm("fabs"), _from_llvm("floor")
least_lane = _from_llvm("vector.reduce.smin", reduces=True)
"""Of integers."""
greatest_lane = _from_llvm("vector.reduce.fmax", reduces=True)
"""Of floats."""


@_primitive
def sum_of_lanes(_: Any, floats: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start, given = context.get_constant(floats.dtype, 0), arguments[0].type
        name = f"llvm.vector.reduce.fadd.v{LANES}{given.element.intrinsic_name}"
        add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(start.type, [start.type, given]), name)
        return builder.call(add, [start, *arguments], fastmath=["reassoc"])

    return floats.dtype(floats), code


def _define(function: Callable[..., Any], on_floats: str, on_integers: str) -> None:
    """Give a function of two numbers a meaning for vectors: an LLVM instruction, or a comparison that picks one."""

    def typer(a: Any, b: Any) -> Any:
        return next((side for side in (a, b) if isinstance(side, Vector)), None)

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = signature.return_type
        a, b = (_spread(context, builder, *each, result) for each in zip(arguments, signature.args, strict=True))
        name = on_floats if isinstance(result.dtype, types.Float) else on_integers
        return builder.select(_compare(builder, name, a, b), a, b) if name in "<>" else getattr(builder, name)(a, b)

    type_callable(function)(lambda context: typer)
    for sides in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *sides)(code)


def lesser(a: Any, b: Any) -> Any:
    return np.minimum(a, b)


def greater(a: Any, b: Any) -> Any:
    return np.maximum(a, b)


for _functions, _instructions in {
    (operator.add, operator.iadd): ("fadd", "add"),
    (operator.sub,): ("fsub", "sub"),
    (operator.mul,): ("fmul", "mul"),
    (operator.truediv,): ("fdiv", "sdiv"),
    (operator.and_, operator.iand): ("and_", "and_"),
    (operator.lshift,): ("shl", "shl"),
    (operator.rshift,): ("lshr", "lshr"),
    (operator.xor,): ("xor", "xor"),
    (lesser,): ("<", "<"),
    (greater,): (">", ">"),
}.items():
    for _function in _functions:
        _define(_function, *_instructions)
