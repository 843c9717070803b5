/* Every kernel, written once for vectors of any width. An instruction set's file defines what is
 * listed here, includes this, and names its table with VECTOR_KERNELS.
 *
 *   LANES                  floats in a vector; it divides TTS_PANEL
 *   TILE_ROWS, TILE_VECS   the block of a product whose sums fit in registers
 *   vfloat, vint, vuint    GNU vectors, so + - * / < & >> work on them
 *   vfma(a, b, c)          a * b + c, rounded once
 *   vmin, vmax             giving their second argument if either is NaN
 *   vsqrt, vfloor, vround  the last to even
 *   vto_int(x)             rounded to even
 *   vdot(sums, x, w)       adds to each lane the products of its 4 bytes: x unsigned, w signed
 *   DOT_IS_SIGNED          whether vdot takes x as signed too
 *   DOT_IS_GROUPED         whether matrices are grouped; if it is 1, there are also:
 *   vshort, vpairs(x, w)   16-bit lanes, each the products of its 2 bytes
 *   vwiden(x, factors)     each lane the products of its two vshort lanes
 *   vblock, vdot_block     TTS_BLOCK integers, and vdot for them
 *   vpermute(x, index)     lane i becomes x[index[i]]
 *   vzip, vunzip           interleave two vectors, and undo that
 *   vstore_bytes, vstore_bytes4, vstore_int16   narrow one vector, or four, and store
 */
#include <math.h>
#include <string.h>

#include "kernel/vector_math.h"

#include "kernel/vector_dsp.h"
#include "kernel/vector_nn.h"
#include "kernel/vector_product.h"
#include "kernel/vector_rnn.h"

#define VECTOR_KERNELS(name)                                       \
    {name,        DOT_IS_GROUPED,   multiply,       multiply_int8, \
     convolve,    form_terms,       join_pairs,     add_units,     \
     survey,      quantize_columns, layer_norm,     gate,          \
     normalize,   quantize,         depthwise,      leaky,         \
     softmax,     gelu_tanh,        column_moments, modulate,      \
     lstm_update, multiply_sparse,  gru_update,     sample_code,   \
     excite,      analyse,          synthesise,     shape,         \
     peak,        to_int16}
