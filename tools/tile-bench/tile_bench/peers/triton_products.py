"""Triton's kernels for the matrix units, with pointers and with tensor descriptors."""

import triton
import triton.language as tl


@triton.jit
def _place_tile(m: tl.tensor, n: tl.tensor, TM: tl.constexpr, TN: tl.constexpr) -> tl.tuple:
    """Programs go down bands of eight rows of tiles, so that neighbours share what L2 holds."""
    band_programs = 8 * tl.cdiv(n, TN)
    top = tl.program_id(0) // band_programs * 8
    within = tl.program_id(0) % band_programs
    height = tl.minimum(tl.cdiv(m, TM) - top, 8)
    return (top + within % height) * TM, within // height * TN


@triton.jit
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    TM: tl.constexpr,
    TN: tl.constexpr,
    TK: tl.constexpr,
) -> None:
    top, left = _place_tile(m, n, TM, TN)
    rows = (top + tl.arange(0, TM))[:, None]
    columns = (left + tl.arange(0, TN))[None, :]
    sums = tl.zeros((TM, TN), tl.float32)
    for step in range(tl.cdiv(k, TK)):
        at = step * TK + tl.arange(0, TK)
        x = tl.load(a + rows * k + at[None, :], mask=(rows < m) & (at[None, :] < k), other=0.0)
        y = tl.load(
            b + at[:, None] * n + columns, mask=(at[:, None] < k) & (columns < n), other=0.0
        )
        sums = tl.dot(x, y, sums)
    tl.store(c + rows * n + columns, sums, mask=(rows < m) & (columns < n))


@triton.jit
def matmul_described(
    a: tl.tensor_descriptor,
    b: tl.tensor_descriptor,
    c: tl.tensor_descriptor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    TM: tl.constexpr,
    TN: tl.constexpr,
    TK: tl.constexpr,
) -> None:
    top, left = _place_tile(m, n, TM, TN)
    sums = tl.zeros((TM, TN), tl.float32)
    for step in range(tl.cdiv(k, TK)):
        sums = tl.dot(a.load([top, step * TK]), b.load([step * TK, left]), sums)
    c.store([top, left], sums.to(tl.float16))


@triton.jit
def _start_softmax(TQ: tl.constexpr, FEATURES: tl.constexpr) -> tl.tuple:
    peak = tl.full((TQ,), float("-inf"), tl.float32)
    return peak, tl.zeros((TQ,), tl.float32), tl.zeros((TQ, FEATURES), tl.float32)


@triton.jit
def _attend(
    state: tl.tuple,
    query: tl.tensor,
    key: tl.tensor,
    value: tl.tensor,
    scale: tl.tensor,
    visible: tl.tensor,
) -> tl.tuple:
    """One step of the running softmax. `visible` is None before the diagonal."""
    peak, norm, total = state
    scores = tl.dot(query, tl.trans(key)) * (scale * 1.44269504)
    if visible is not None:
        scores = tl.where(visible, scores, float("-inf"))
    new_peak = tl.maximum(peak, tl.max(scores, 1))
    weights = tl.exp2(scores - new_peak[:, None])
    decay = tl.exp2(peak - new_peak)
    total = tl.dot(weights.to(value.dtype), value, total * decay[:, None])
    return new_peak, norm * decay + tl.sum(weights, 1), total


@triton.jit
def attention(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    o: tl.tensor,
    length: tl.tensor,
    scale: tl.tensor,
    FEATURES: tl.constexpr,
    TQ: tl.constexpr,
    TK: tl.constexpr,
) -> None:
    features = tl.program_id(1) * length * FEATURES + tl.arange(0, FEATURES)[None, :]
    first = tl.program_id(0) * TQ
    queries = (first + tl.arange(0, TQ))[:, None]
    query = tl.load(q + features + queries * FEATURES, mask=queries < length, other=0.0)
    state = _start_softmax(TQ, FEATURES)
    for at in range(0, first, TK):
        places = features + (at + tl.arange(0, TK))[:, None] * FEATURES
        state = _attend(state, query, tl.load(k + places), tl.load(v + places), scale, None)
    for at in range(first, first + TQ, TK):
        keys = at + tl.arange(0, TK)
        places, live = features + keys[:, None] * FEATURES, keys[:, None] < length
        key = tl.load(k + places, mask=live, other=0.0)
        value = tl.load(v + places, mask=live, other=0.0)
        state = _attend(state, query, key, value, scale, keys[None, :] <= queries)
    tl.store(o + features + queries * FEATURES, state[2] / state[1][:, None], mask=queries < length)


@triton.jit
def attention_described(
    q: tl.tensor_descriptor,
    k: tl.tensor_descriptor,
    v: tl.tensor_descriptor,
    o: tl.tensor_descriptor,
    scale: tl.tensor,
    FEATURES: tl.constexpr,
    TQ: tl.constexpr,
    TK: tl.constexpr,
) -> None:
    head, first = tl.program_id(1), tl.program_id(0) * TQ
    queries = (first + tl.arange(0, TQ))[:, None]
    query = q.load([head, first, 0]).reshape(TQ, FEATURES)
    state = _start_softmax(TQ, FEATURES)
    for at in range(0, first, TK):
        key = k.load([head, at, 0]).reshape(TK, FEATURES)
        value = v.load([head, at, 0]).reshape(TK, FEATURES)
        state = _attend(state, query, key, value, scale, None)
    for at in range(first, first + TQ, TK):
        key = k.load([head, at, 0]).reshape(TK, FEATURES)
        value = v.load([head, at, 0]).reshape(TK, FEATURES)
        visible = (at + tl.arange(0, TK))[None, :] <= queries
        state = _attend(state, query, key, value, scale, visible)
    mean = (state[2] / state[1][:, None]).to(tl.float16)
    o.store([head, first, 0], mean.reshape(1, TQ, FEATURES))
