"""Eight floats at a time, for kernels.

Loops over a few labels are too short for the compiler to vectorize well, so the hottest ones do
it by hand. A position counts through an array's memory, and nothing checks it: an array needs
LANES - 1 spare items after the last position that is used.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 8
_INT = ir.IntType(32)
_intrinsic: Any = intrinsic  # callers leave out the first argument, which mypy cannot know


class _Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        item = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, LANES))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    lanes = context.get_value_type(_Lanes(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [values[1]]), lanes.as_pointer())


@_intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _Lanes(array.dtype)(array, types.int64), generate


@_intrinsic
def store(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    """Write lanes, widening them to the array's type if need be."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        wide = builder.fpext(values[2], context.get_value_type(_Lanes(array.dtype)))
        builder.store(wide, _address(context, builder, signature, values), align=4)

    return types.void(array, types.int64, lanes), generate


@_intrinsic
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Ask for memory that will soon be read. Any position is safe."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, values[0])
        address = builder.bitcast(builder.gep(array.data, [values[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.int64), generate


@_intrinsic
def spread(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(None)
        first = builder.insert_element(empty, values[0], _INT(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(_INT, LANES)(None))

    return _Lanes(number)(number), generate


def _lane_by_lane(operation: Any) -> Any:
    def typed(_: Any, first: Any, second: Any) -> Any:
        return first(first, first), lambda _, builder, __, values: operation(builder, *values)

    return intrinsic(typed)


add = _lane_by_lane(ir.IRBuilder.fadd)
multiply = _lane_by_lane(ir.IRBuilder.fmul)
maximum = _lane_by_lane(lambda build, a, b: build.select(build.fcmp_ordered(">", a, b), a, b))
