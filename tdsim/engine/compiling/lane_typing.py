"""Teaches Numba the arithmetic of lanes. Importing this imports Numba, so only compiling does.

Each lane gets exactly the operations that a float would, in the same order and never fused, so it
agrees with the scalar learner to the last bit and cannot be affected by its neighbours. A
comparison gives a mask, which counts as 0 or 1 in a sum, and can be branched on only by `any_lane`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from tdsim.engine.compiling.lanes import WIDTH, LaneArray, Lanes
from tdsim.model.compilable import any_lane

_DOUBLES, _BITS = ir.VectorType(ir.DoubleType(), WIDTH), ir.VectorType(ir.IntType(1), WIDTH)
_PLACE = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def widens(self, other: Any) -> bool:
        raise NotImplementedError

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.widens(other) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if self.widens(other) else None


class LanesType(_Vector):
    def widens(self, other: Any) -> bool:
        return isinstance(other, types.Float | types.Integer | types.Boolean | MaskType)


class MaskType(_Vector):
    def widens(self, other: Any) -> bool:
        return isinstance(other, types.Boolean)


LANES, MASK = LanesType("lanes"), MaskType("mask")

register_model(LanesType)(lambda models_, kind: models.PrimitiveModel(models_, kind, _DOUBLES))
register_model(MaskType)(lambda models_, kind: models.PrimitiveModel(models_, kind, _BITS))
typeof_impl.register(Lanes)(lambda value, context: LANES)
typeof_impl.register(LaneArray)(lambda array, context: types.Array(LANES, array.ndim, "C"))


def _unbox(kind: Any, lanes: Any, c: Any) -> Any:
    values, vector = c.pyapi.tuple_getitem(lanes, 0), _DOUBLES(None)
    for lane in range(WIDTH):
        number = c.pyapi.float_as_double(c.pyapi.tuple_getitem(values, lane))
        vector = c.builder.insert_element(vector, number, _PLACE(lane))
    return NativeValue(vector)


def _repeat(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    item, vector = (types.float64, _DOUBLES) if target == LANES else (types.boolean, _BITS)
    value = context.cast(builder, value, source, item)
    first = builder.insert_element(vector(None), value, _PLACE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_PLACE, WIDTH)(None))


def _any(builder: Any, mask: Any) -> Any:
    return cgutils.is_true(builder, builder.bitcast(mask, ir.IntType(WIDTH)))


unbox(LanesType)(_unbox)
for _scalar in (types.Float, types.Integer, types.Boolean):
    lower_cast(_scalar, LanesType)(_repeat)
lower_cast(types.Boolean, MaskType)(_repeat)
lower_cast(MaskType, LanesType)(lambda c, builder, _, __, mask: builder.uitofp(mask, _DOUBLES))


def _define(functions: tuple[Any, ...], signature: Any, emit: Callable[..., Any]) -> None:
    """Make `functions` apply wherever an operand is a vector and the others widen to it."""
    operand = signature.args[0]

    def generic(self: Any, given: tuple[Any, ...], keywords: Any) -> Any:
        fits = all(each == operand or operand.widens(each) for each in given)
        return (
            signature if fits and operand in given and len(given) == len(signature.args) else None
        )

    for function in functions:
        infer_global(function)(type("LaneRule", (AbstractTemplate,), {"generic": generic}))
        lower_builtin(function, *signature.args)(lambda c, builder, _, args: emit(builder, *args))


def _intrinsic(name: str) -> Callable[..., Any]:
    def call(builder: Any, lanes: Any) -> Any:
        kind, full_name = ir.FunctionType(_DOUBLES, [_DOUBLES]), f"llvm.{name}.v{WIDTH}f64"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, full_name), [lanes]
        )

    return call


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


_ARITHMETIC, _COMPARISON, _LOGIC = LANES(LANES, LANES), MASK(LANES, LANES), MASK(MASK, MASK)
_define((operator.add, operator.iadd), _ARITHMETIC, ir.IRBuilder.fadd)
_define((operator.sub, operator.isub), _ARITHMETIC, ir.IRBuilder.fsub)
_define((operator.mul, operator.imul), _ARITHMETIC, ir.IRBuilder.fmul)
_define((operator.truediv, np.divide), _ARITHMETIC, ir.IRBuilder.fdiv)
_define((operator.neg,), LANES(LANES), ir.IRBuilder.fneg)
_define((abs,), LANES(LANES), _intrinsic("fabs"))
_define((np.sqrt,), LANES(LANES), _intrinsic("sqrt"))
_define((operator.lt,), _COMPARISON, _comparison("<"))
_define((operator.le,), _COMPARISON, _comparison("<="))
_define((operator.gt,), _COMPARISON, _comparison(">"))
_define((operator.ge,), _COMPARISON, _comparison(">="))
_define((operator.and_, operator.iand), _LOGIC, ir.IRBuilder.and_)
_define((any_lane,), types.boolean(MASK), _any)
