#include "jit/shuffles.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace gensw::jit {

Value *pick_lanes(Emitter &ir, Value *vector, unsigned first, unsigned count, int step)
{
    llvm::SmallVector<int> lanes;
    for (int n = 0; n < int(count); n++)
        lanes.push_back(int(first) + n * step);
    return ir.CreateShuffleVector(vector, lanes);
}

Value *concatenate(Emitter &ir, llvm::ArrayRef<Value *> vectors)
{
    return vectors.size() == 1 ? vectors[0] : llvm::concatenateVectors(ir, vectors);
}

Value *interleave(Emitter &ir, llvm::ArrayRef<Value *> vectors)
{
    return ir.CreateShuffleVector(concatenate(ir, vectors),
                                  llvm::createInterleaveMask(width_of(vectors[0]), unsigned(vectors.size())));
}

// Zipping vector n with vector n + count/2, as often as count has bits, is a transposition.
Values transpose_blocks(Emitter &ir, Values vectors)
{
    const auto count = unsigned(vectors.size()), width = width_of(vectors[0]);
    for (unsigned round = 1; round < count; round *= 2) {
        Values zipped;
        for (unsigned n = 0; n < count; n++) {
            llvm::SmallVector<int> lanes;
            for (unsigned lane = 0; lane < width; lane++)
                lanes.push_back(
                    int(lane / count * count + n % 2 * count / 2 + lane % count / 2 + lane % 2 * width));
            zipped.push_back(ir.CreateShuffleVector(vectors[n / 2], vectors[n / 2 + count / 2], lanes));
        }
        vectors = zipped;
    }
    return vectors;
}

} // namespace gensw::jit
