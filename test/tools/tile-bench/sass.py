# RUN: %python %s

from collections import Counter

from tile_bench.isa import Counts, sass

LOG = """
ptxas info    : Compiling entry function 'f__general' for 'sm_90'
    24 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 40 registers, used 1 barriers
ptxas info    : Compiling entry function 'f' for 'sm_90'
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 12 registers, used 0 barriers
"""
LISTING = """
	.section	.text.f,"ax",@progbits
        /*0000*/                   LDG.E.128.CONSTANT R4, desc[UR4][R2.64] ;
        /*0010*/                   STG.E desc[UR4][R2.64], R4 ;
        /*0020*/                   EXIT ;
        /*0030*/                   BRA `(.L_x_0);
        /*0040*/                   NOP;
	.section	.text.f__general,"ax",@progbits
        /*0000*/              @!P0 LDG.E.U16 R4, desc[UR4][R2.64] ;
        /*0010*/                   LDS.64 R4, [R2] ;
        /*0020*/                   NOP;
        /*0030*/                   BAR.SYNC.DEFER_BLOCKING 0x0 ;
        /*0040*/                   BRA P1, `(.L_x_1) ;
        /*0050*/                   BRA `(.L_x_1) ;
        /*0060*/               @P2 EXIT ;
        /*0070*/                   STG.E.64 desc[UR4][R2.64], R4 ;
        /*0080*/                   EXIT ;
        /*0090*/                   BRA `(.L_x_2);
"""

assert sass.count_listing(LISTING, LOG) == {
    "f": Counts(3, 12, 0, 0, Counter([128]), Counter([32]), 0, 0, 0),
    "f__general": Counts(9, 40, 8, 24, Counter([16]), Counter([64]), 1, 2, 1),
}

WARNING = """ptxas info    : (C7510) Potential Performance Loss: wgmma.mma_async instructions are \
serialized due to insufficient register resources for the wgmma pipeline in the function 'f'"""
products = LISTING.replace("LDG.E.128.CONSTANT", "HGMMA.64x256x16.F32").replace(
    "STG.E ", "UTMALDG.2D "
)
fast, general = (sass.count_listing(products, WARNING + LOG)[name] for name in ("f", "f__general"))
assert fast.matrix_products == {"HGMMA": 1} and fast.copies_to_shared == {"UTMALDG": 1}
assert fast.serialised and not general.serialised
