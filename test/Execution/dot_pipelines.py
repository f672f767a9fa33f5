# RUN: %python %s
# Loops of products within other control flow. Small integers sum exactly.
import numpy as np
from packed import Cases, Memory
from targets import MATRIX_CHIPS

rng = np.random.default_rng(0)
cases = Cases()
M, N, STEP, TRIPS = 64, 32, 32, 5
LEFT, RIGHT, SUMS = f"tensor<{M}x{STEP}xf16>", f"tensor<{STEP}x{N}xf16>", f"tensor<{M}x{N}xf32>"
a, b = (rng.integers(-3, 4, shape).astype("f2") for shape in ((M, TRIPS * STEP), (TRIPS * STEP, N)))
terms = [a[:, at : at + STEP].astype("f4") @ b[at : at + STEP] for at in range(0, len(b), STEP)]


def product(at="%at", sums="%sums", result="%more"):
    return f"""%left = tile.load %a[%c0, {at}] : !a -> {LEFT}
        %right = tile.load %b[{at}, %c0] : !b -> {RIGHT}
        {result} = tile.dot %left, %right, {sums} : {LEFT}, {RIGHT} -> {SUMS}"""


def loop(result, start, body):
    return f"""{result} = scf.for %at = %c0 to %end step %step iter_args(%sums = {start}) -> {SUMS} {{
          {body}
          scf.yield %more : {SUMS}
        }}"""


def add(body, expected, **values):
    start = f"""%step = arith.constant {STEP} : index
        %zeros = arith.constant dense<0.0> : {SUMS}"""
    cases.add(f"{start}\n{body}", {"r": expected}, a=Memory(a), b=Memory(b), end=len(b), **values)


# A ring goes on where the inner loop left it; copies that run ahead start anew.
add(
    f"""%r = scf.for %round = %c0 to %rounds step %c1 iter_args(%outer = %zeros) -> {SUMS} {{
          {loop("%inner", "%outer", product())}
          scf.yield %inner : {SUMS}
        }}""",
    3 * sum(terms),
    rounds=3,
)
add(loop("%first", "%zeros", product()) + loop("%r", "%first", product()), 2 * sum(terms))

# One trip takes no slot.
skipping = f"""%wanted = arith.cmpi ne, %at, %step : index
    %more = scf.if %wanted -> {SUMS} {{
      {product(result="%added")}
      scf.yield %added : {SUMS}
    }} else {{
      scf.yield %sums : {SUMS}
    }}"""
add(loop("%r", "%zeros", skipping), sum(terms) - terms[1])

# Offsets that come from a table, one of them outside, or that the loop carries.
paged = f"""%trip = arith.divui %at, %step : index
    %entry = tile.load %pages[%trip] : !pages -> i32
    %page = arith.index_cast %entry : i32 to index
    %from = arith.muli %page, %step : index
    {product("%from")}"""
pages = Memory(np.int32([4, 0, -(2**31), 0, 2]))
add(loop("%r", "%zeros", paged), terms[4] + 2 * terms[0] + terms[2], pages=pages)
add(
    f"""%r, %past = scf.for %trip = %c0 to %trips step %c1 iter_args(%sums = %zeros, %at = %step)
            -> ({SUMS}, index) {{
          {product()}
          %next = arith.addi %at, %step : index
          scf.yield %more, %next : {SUMS}, index
        }}""",
    sum(terms[1:]),
    trips=TRIPS,
)

# Two products share a factor and overlap the next trip, while all threads meet to sum it.
add(
    f"""%one, %two, %total = scf.for %at = %c0 to %end step %step
            iter_args(%x = %zeros, %y = %zeros, %seen = %zeros) -> ({SUMS}, {SUMS}, {SUMS}) {{
          {product(sums="%x", result="%more_x")}
          %fixed = tile.load %b[%c0, %c0] : !b -> {RIGHT}
          %more_y = tile.dot %left, %fixed, %y : {LEFT}, {RIGHT} -> {SUMS}
          %columns = tile.reduce add %left axis 0 : {LEFT} -> tensor<{STEP}xf16>
          %wide = arith.extf %columns : tensor<{STEP}xf16> to tensor<{N}xf32>
          %rows = tile.broadcast %wide dims [1] : tensor<{N}xf32> -> {SUMS}
          %more_seen = arith.addf %seen, %rows : {SUMS}
          scf.yield %more_x, %more_y, %more_seen : {SUMS}, {SUMS}, {SUMS}
        }}
        %both = arith.addf %one, %two : {SUMS}
        %r = arith.addf %both, %total : {SUMS}""",
    sum(terms)
    + a.reshape(M, TRIPS, STEP).sum(1, dtype="f4") @ b[:STEP]
    + a.reshape(-1, STEP).sum(0, dtype="f4"),
)

# A barrier within the loop does not end its last product, whose factor the next round replaces.
TALL, TALL_SUMS = f"tensor<{2 * M}x{STEP}xf16>", f"tensor<{2 * M}x{N}xf32>"
tall = np.vstack([a, a[::-1]])
cases.add(
    f"""%step = arith.constant {STEP} : index
        %zeros = arith.constant dense<0.0> : {TALL_SUMS}
        %r = scf.for %round = %c0 to %end step %step iter_args(%outer = %zeros) -> {TALL_SUMS} {{
          %half = tile.load %b[%round, %c0] : !b -> {RIGHT}
          %right = arith.addf %half, %half : {RIGHT}
          %inner = scf.for %at = %c0 to %end step %step iter_args(%sums = %outer) -> {TALL_SUMS} {{
            %left = tile.load %a[%c0, %at] : !a -> {TALL}
            %more = tile.dot %left, %right, %sums : {TALL}, {RIGHT} -> {TALL_SUMS}
            %block = tile.load %b[%at, %c0] : !b -> {RIGHT}
            %columns = tile.reduce add %block axis 0 : {RIGHT} -> tensor<{N}xf16>
            tile.store %columns, %totals[%at] : tensor<{N}xf16>, !totals
            scf.yield %more : {TALL_SUMS}
          }}
          scf.yield %inner : {TALL_SUMS}
        }}""",
    {
        "r": 2
        * tall.reshape(-1, TRIPS, STEP).sum(1, dtype="f4")
        @ b.reshape(TRIPS, STEP, N).sum(0),
        "totals": b.reshape(TRIPS, STEP, N).sum(1).ravel(),
    },
    a=Memory(tall),
    b=Memory(b),
    totals=Memory(np.zeros(TRIPS * N, "f2")),
    end=len(b),
    threads=256,
)

cases.check(among=["reference", *MATRIX_CHIPS])
