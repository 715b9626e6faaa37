// SPIR-V has integers of 8, 16, 32 and 64 bits. SROA makes others when a program writes part of a word, as in
// `((uchar *)&word)[0] = 1`, which leaves an i24. Each moves to the next width, with its upper bits zero.
#include "clang-pass/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

bool is_odd(const Type *type)
{
    const unsigned bits = type->isIntegerTy() ? type->getIntegerBitWidth() : 1;
    return bits > 1 && bits < 64 && bits != 8 && bits != 16 && bits != 32;
}

bool involves_odd(const Instruction &instruction)
{
    return is_odd(instruction.getType()) ||
           any_of(instruction.operands(), [](const Value *operand) { return is_odd(operand->getType()); });
}

// Wraps each odd instruction's wide twin in a trunc, so that the function is valid at every step. The truncs
// lose their users as these are widened in turn.
class Widener {
public:
    explicit Widener(LLVMContext &context) : builder_(context) {}

    void rewrite(Instruction &instruction)
    {
        builder_.SetInsertPoint(&instruction);
        Value *twin = widened(instruction);
        if (!twin)
            return; // refuse_untranslatable() will name it
        if (is_odd(instruction.getType())) {
            Instruction *place =
                isa<PHINode>(instruction) ? instruction.getParent()->getFirstNonPHI() : &instruction;
            twin = new TruncInst(twin, instruction.getType(), "", place);
            wrappers_.insert(twin);
        }
        instruction.replaceAllUsesWith(twin);
        instruction.eraseFromParent();
    }

    void finish()
    {
        for (const auto &[phi, incoming] : phis_)
            for (unsigned i = 0; i < incoming.size(); ++i)
                phi->setIncomingValue(i, wide(incoming[i]));
    }

private:
    Type *wide_type(Type *type)
    {
        return is_odd(type) ? builder_.getIntNTy(type->getIntegerBitWidth() < 32 ? 32 : 64) : type;
    }

    Value *wide(Value *value)
    {
        if (wrappers_.contains(value))
            return cast<TruncInst>(value)->getOperand(0);
        return is_odd(value->getType()) ? builder_.CreateZExt(value, wide_type(value->getType())) : value;
    }

    Value *wide(Value *value, bool with_sign)
    {
        if (!with_sign || !is_odd(value->getType()))
            return wide(value);
        const unsigned spare =
            wide_type(value->getType())->getIntegerBitWidth() - value->getType()->getIntegerBitWidth();
        return builder_.CreateAShr(builder_.CreateShl(wide(value), spare), spare);
    }

    Value *masked(Value *value, const Type *type)
    {
        return is_odd(type) ? builder_.CreateAnd(value, cast<IntegerType>(type)->getBitMask()) : value;
    }

    Value *byte_address(Value *pointer, unsigned byte)
    {
        Type *bytes = builder_.getInt8PtrTy(pointer->getType()->getPointerAddressSpace());
        return builder_.CreateConstInBoundsGEP1_32(
            builder_.getInt8Ty(), builder_.CreateBitCast(pointer->stripPointerCasts(), bytes), byte);
    }

    Value *load_bytes(LoadInst &load)
    {
        Type *type = wide_type(load.getType());
        Value *value = ConstantInt::get(type, 0);
        for (unsigned bit = 0; bit < load.getType()->getIntegerBitWidth(); bit += 8) {
            Value *byte =
                builder_.CreateLoad(builder_.getInt8Ty(), byte_address(load.getPointerOperand(), bit / 8));
            value = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(byte, type), bit), value);
        }
        return masked(value, load.getType());
    }

    Value *store_bytes(StoreInst &store)
    {
        Value *last = nullptr;
        for (unsigned bit = 0; bit < store.getValueOperand()->getType()->getIntegerBitWidth(); bit += 8) {
            Value *byte = builder_.CreateTrunc(builder_.CreateLShr(wide(store.getValueOperand()), bit),
                                               builder_.getInt8Ty());
            last = builder_.CreateStore(byte, byte_address(store.getPointerOperand(), bit / 8));
        }
        return last;
    }

    // Values that come round a loop are not widened yet, so finish() fills them in.
    Value *wide_phi(PHINode &phi)
    {
        PHINode *twin = builder_.CreatePHI(wide_type(phi.getType()), phi.getNumIncomingValues());
        for (BasicBlock *from : phi.blocks())
            twin->addIncoming(UndefValue::get(twin->getType()), from);
        phis_.emplace_back(twin, std::vector<WeakTrackingVH>(phi.value_op_begin(), phi.value_op_end()));
        return twin;
    }

    Value *widened(Instruction &instruction)
    {
        Type *type = instruction.getType();
        const auto operand = [&](unsigned i, bool with_sign = false) {
            return wide(instruction.getOperand(i), with_sign);
        };
        if (isa<TruncInst, ZExtInst, SExtInst>(instruction)) {
            const bool with_sign = isa<SExtInst>(instruction);
            return masked(builder_.CreateIntCast(operand(0, with_sign), wide_type(type), with_sign), type);
        }
        if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
            const bool with_sign =
                is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, binary->getOpcode());
            return masked(
                builder_.CreateBinOp(binary->getOpcode(), operand(0, with_sign), operand(1, with_sign)),
                type);
        }
        if (auto *compare = dyn_cast<ICmpInst>(&instruction))
            return builder_.CreateICmp(compare->getPredicate(), operand(0, compare->isSigned()),
                                       operand(1, compare->isSigned()));
        if (isa<SelectInst>(instruction))
            return builder_.CreateSelect(operand(0), operand(1), operand(2));
        if (auto *phi = dyn_cast<PHINode>(&instruction))
            return wide_phi(*phi);
        if (auto *load = dyn_cast<LoadInst>(&instruction))
            return load_bytes(*load);
        if (auto *store = dyn_cast<StoreInst>(&instruction))
            return store_bytes(*store);
        return nullptr;
    }

    IRBuilder<> builder_;
    DenseSet<const Value *> wrappers_;
    std::vector<std::pair<PHINode *, std::vector<WeakTrackingVH>>> phis_;
};

} // namespace

void widen_odd_integers(Function &function)
{
    std::vector<Instruction *> odd;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
        for (Instruction &instruction : *block)
            if (involves_odd(instruction))
                odd.push_back(&instruction);
    if (odd.empty())
        return;

    Widener widener(function.getContext());
    for (Instruction *instruction : odd)
        widener.rewrite(*instruction);
    widener.finish();

    const std::vector<Instruction *> all = find_all<Instruction>(function);
    SmallVector<WeakTrackingVH> candidates(all.begin(), all.end());
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(candidates);
}

} // namespace gensw::clang_pass
