#include "jit/estimates.hpp"

#include "jit/shuffles.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace gensw::jit {
namespace {

namespace intrinsic = llvm::Intrinsic;

// For vectors of 16, 32 and 64 bytes.
using Forms = std::array<intrinsic::ID, 3>;

Value *estimate(Emitter &ir, const Forms &forms, Value *x)
{
    if (!x->getType()->isVectorTy())
        return ir.CreateExtractElement(estimate(ir, forms, ir.CreateVectorSplat(1, x)), uint64_t{0});
    const unsigned width = width_of(x), least = 128 / x->getType()->getScalarSizeInBits();
    const unsigned step = std::clamp(std::bit_ceil(width), least, 4 * least);
    Values pieces;
    for (unsigned first = 0; first < width; first += step) {
        const unsigned count = std::min(step, width - first);
        Value *piece = ir.CreateShuffleVector(x, llvm::createSequentialMask(first, count, step - count));
        pieces.push_back(ir.CreateIntrinsic(forms[std::countr_zero(step / least)], {},
                                            {piece, piece, ir.getIntN(std::max(step, 8u), UINT64_MAX)}));
    }
    return pick_lanes(ir, concatenate(ir, pieces), 0, width);
}

Value *fma(Emitter &ir, Value *a, Value *b, Value *c)
{
    return ir.CreateIntrinsic(intrinsic::fma, {a->getType()}, {a, b, c});
}

} // namespace

Value *estimate_inverse_root(Emitter &ir, Value *x)
{
    return estimate(ir,
                    {intrinsic::x86_avx512_rsqrt14_ps_128, intrinsic::x86_avx512_rsqrt14_ps_256,
                     intrinsic::x86_avx512_rsqrt14_ps_512},
                    x);
}

Value *refined_quotient(Emitter &ir, double factor, Value *x)
{
    Value *y = estimate(ir,
                        {intrinsic::x86_avx512_rcp14_pd_128, intrinsic::x86_avx512_rcp14_pd_256,
                         intrinsic::x86_avx512_rcp14_pd_512},
                        x);
    for (const double goal : {1.0, factor})
        y = fma(ir, y, fma(ir, ir.CreateFNeg(x), y, llvm::ConstantFP::get(x->getType(), goal)), y);
    return y;
}

} // namespace gensw::jit
