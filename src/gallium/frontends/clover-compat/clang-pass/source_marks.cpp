// Puts a mark wherever the source line changes. The driver takes the marks out again after import.
#include "clang-pass/source_marks.hpp"

#include "clang-pass/passes.hpp"
#include "sim/report/records.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/DJB.h>

#include <map>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr StringLiteral name_key = "gensw.variable";
constexpr StringLiteral main_file = "input.cl", built_in_header = "opencl-c.h";
// Mesa turns a branch this short into a select, unless a mark stands in it.
constexpr size_t short_block = 8;
constexpr uint64_t local_fence = 1, global_fence = 2;

std::string variable_name(const Value *pointer)
{
    const Value *object = getUnderlyingObject(pointer, 0);
    if (const auto *slot = dyn_cast<AllocaInst>(object)) {
        const MDNode *name = slot->getMetadata(name_key);
        return name ? cast<MDString>(name->getOperand(0))->getString().str() : "";
    }
    // A kernel's own variable is called "kernel.variable".
    const StringRef name = isa<Argument, GlobalVariable>(object) ? object->getName() : "";
    return (name.contains('.') ? name.rsplit('.').second : name).str();
}

const DILocation *user_location(const Instruction &instruction)
{
    const DILocation *location = instruction.getDebugLoc();
    while (location && location->getFilename().endswith(built_in_header))
        location = location->getInlinedAt();
    return location && location->getLine() ? location : nullptr;
}

// The memory that a barrier leaves unordered.
uint32_t unfenced_spaces(const Instruction &instruction)
{
    const auto *call = dyn_cast<CallInst>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    const auto *flags = callee && callee->getName() == "_Z7barrierj"
                            ? dyn_cast<ConstantInt>(call->getArgOperand(0))
                            : nullptr;
    if (!flags)
        return 0;
    return (flags->getZExtValue() & local_fence ? 0 : sim::site_no_local_fence) |
           (flags->getZExtValue() & global_fence ? 0 : sim::site_no_global_fence);
}

// To get at one component, Clang reads the whole vector; and a struct is copied with its padding.
bool may_read_unset_bytes(const Instruction &instruction)
{
    const auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load)
        return false;
    if (load->hasOneUse() && isa<InsertElementInst, ShuffleVectorInst, ExtractElementInst>(load->user_back()))
        return true;
    for (const Value *pointer = load->getPointerOperand(); isa<GEPOperator, BitCastOperator>(pointer);) {
        const bool is_cast = isa<BitCastOperator>(pointer);
        pointer = cast<Operator>(pointer)->getOperand(0);
        if (is_cast && pointer->getType()->getNonOpaquePointerElementType()->isStructTy())
            return true;
    }
    return false;
}

class Marker {
public:
    explicit Marker(bool for_checking) : for_checking_(for_checking) {}

    void mark(Function &function)
    {
        if (is_kernel(function))
            source.kernels.push_back(function.getName().str());
        std::vector<Instruction *> accesses;
        for (BasicBlock &block : function)
            if (for_checking_ || block.size() > short_block || any_of(block, accessed_pointer))
                mark(block, accesses);
        for (Instruction *access : accesses)
            guard_access(*access);
    }

    sim::Source source;

private:
    void mark(BasicBlock &block, std::vector<Instruction *> &accesses)
    {
        uint32_t current = 0;
        for (Instruction &instruction : block) {
            const Value *pointer = for_checking_ ? accessed_pointer(instruction) : nullptr;
            if (pointer)
                accesses.push_back(&instruction);
            const DILocation *location = user_location(instruction);
            const bool matters = for_checking_
                                     ? pointer || isa<CallInst>(instruction)
                                     : !isa<PHINode, AllocaInst, BranchInst, ReturnInst>(instruction);
            if (!location || !matters)
                continue;
            const uint32_t site =
                sim::make_site(location->getLine(),
                               tag(*location->getFile(), pointer ? variable_name(pointer) : "")) |
                (for_checking_ ? unfenced_spaces(instruction) |
                                     (may_read_unset_bytes(instruction) ? sim::site_may_be_unset : 0)
                               : 0);
            if (site != current) {
                IRBuilder<> builder(&instruction);
                store_mark(builder, {sim::Mark::Line}, builder.getInt32(site));
            }
            const auto *call = dyn_cast<CallInst>(&instruction);
            const bool has_own_marks =
                call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
            current = has_own_marks ? 0 : site;
        }
    }

    // A hash rather than a count, so that programs which are linked later seldom use one tag twice.
    uint32_t tag(const DIFile &file, const std::string &variable)
    {
        const std::string name = file.getFilename() == main_file ? "" : file.getFilename().str();
        if (!name.empty() && file.getSource() &&
            none_of(source.files, [&](const sim::SourceFile &known) { return known.name == name; }))
            source.files.push_back({name, file.getSource()->str()});
        if (name.empty() && variable.empty())
            return 0;

        const auto [known, is_new] = tags_.try_emplace({name, variable});
        if (is_new && source.tags.size() + 1 < sim::site_tag_count) {
            uint32_t &tag = known->second = djbHash(name + '\n' + variable) % sim::site_tag_count;
            while (!tag || any_of(source.tags, [&](const sim::SiteTag &other) { return other.tag == tag; }))
                tag = (tag + 1) % sim::site_tag_count;
            source.tags.push_back({tag, name, variable});
        }
        return known->second;
    }

    bool for_checking_;
    std::map<std::pair<std::string, std::string>, uint32_t> tags_;
};

} // namespace

void remember_variable_names(Function &function)
{
    LLVMContext &context = function.getContext();
    for (AllocaInst *slot : find_all<AllocaInst>(function))
        slot->setMetadata(name_key, MDNode::get(context, MDString::get(context, slot->getName())));
}

Value *accessed_pointer(Instruction &instruction)
{
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
        const Function *callee = call->getCalledFunction();
        const auto pointer =
            find_if(call->args(), [](const Use &use) { return use->getType()->isPointerTy(); });
        return callee && callee->isDeclaration() && !callee->isIntrinsic() && pointer != call->arg_end()
                   ? pointer->get()
                   : nullptr;
    }
    return getLoadStorePointerOperand(&instruction);
}

void store_mark(IRBuilder<> &builder, sim::MarkAddress address, Value *value)
{
    Value *pointer = builder.Insert(
        new IntToPtrInst(builder.getInt64(address.encode()), value->getType()->getPointerTo(global_space)));
    builder.CreateStore(value, pointer, /*isVolatile=*/true);
}

void mark_source(Module &module, bool for_checking)
{
    Marker marker(for_checking);
    for (const DICompileUnit *unit : module.debug_compile_units())
        marker.source.files.push_back({"", unit->getSource().value_or("").str()});
    for (Function &function : module)
        if (!function.isDeclaration())
            marker.mark(function);
    sim::report(std::move(marker.source));
}

} // namespace gensw::clang_pass
