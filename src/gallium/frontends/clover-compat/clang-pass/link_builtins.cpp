// Links the functions of builtins/ that the program calls. The library has few overloads, and a call to
// another is built from them: `half4 modf(half4, global half4 *)` is four calls of `float modf(float, float
// *)`.
#include "clang-pass/builtin_call.hpp"
#include "clang-pass/passes.hpp"
#include "clang-pass/plugin.hpp"

#include "util/error.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>

namespace gensw::clang_pass {
namespace {

using namespace llvm;

std::unique_ptr<Module> open_library(Module &program)
{
    const std::string path = sys::path::parent_path(gensw_clang_pass_path()).str() + "/builtins.bc";
    SMDiagnostic problem;
    std::unique_ptr<Module> library = getLazyIRFileModule(path, problem, program.getContext());
    if (!library)
        throw Error("cannot load the built-in functions from {}: {}", path, problem.getMessage().str());
    library->setTargetTriple(program.getTargetTriple());
    library->setDataLayout(program.getDataLayout());
    // The translator refuses a second language version.
    for (NamedMDNode &node : make_early_inc_range(library->named_metadata()))
        node.eraseFromParent();
    return library;
}

struct Adaptation {
    bool to_scalar, to_float;
};

// Mangled parameters with their pointers made private. S_ stands for the first vector type.
std::string adapted(StringRef parameters, Adaptation adaptation)
{
    std::string result, first_element;
    while (!parameters.empty()) {
        const auto take = [&](size_t length) {
            const StringRef taken = parameters.take_front(length);
            parameters = parameters.drop_front(taken.size());
            return taken.str();
        };
        if (parameters.startswith("U3AS")) {
            take(5);
        } else if (parameters.startswith("Dv")) {
            const std::string length = take(parameters.find('_') + 1);
            result += adaptation.to_scalar ? "" : length;
        } else if (adaptation.to_scalar && parameters.consume_front("S_")) {
            result += first_element;
        } else {
            const std::string token = take(parameters.startswith("Dh") ? 2 : 1);
            result += token == "Dh" && adaptation.to_float ? "f" : token;
            first_element = first_element.empty() ? result : first_element;
        }
    }
    return result;
}

const Function *find_definition(const Module &library, const BuiltinCall &builtin)
{
    const bool relaxed = allows_unsafe_math(*builtin.call.getFunction());
    for (const Adaptation adaptation :
         {Adaptation{false, false}, {false, true}, {true, false}, {true, true}}) {
        const std::string parameters = adapted(builtin.parameters, adaptation);
        const Function *found =
            relaxed ? library.getFunction(mangle("relaxed_" + builtin.name.str(), parameters)) : nullptr;
        found = found ? found : library.getFunction(mangle(builtin.name, parameters));
        if (found && !found->isDeclaration())
            return found;
    }
    return nullptr;
}

class Adapter {
public:
    Adapter(CallInst &call, const Function &definition)
        : call_(call), definition_(definition), builder_(&call)
    {
    }

    Value *build()
    {
        const auto *vector = dyn_cast<FixedVectorType>(call_.getType());
        if (!vector || definition_.getReturnType()->isVectorTy())
            return call_once(std::nullopt);
        Value *result = UndefValue::get(call_.getType());
        for (unsigned i = 0; i < vector->getNumElements(); ++i)
            result = builder_.CreateInsertElement(result, call_once(i), i);
        return result;
    }

private:
    Value *converted(Value *value, Type *to)
    {
        return value->getType() == to ? value : builder_.CreateFPCast(value, to);
    }

    Value *temporary(Type *pointer)
    {
        return IRBuilder<>(&call_.getFunction()->front().front())
            .CreateAlloca(pointer->getNonOpaquePointerElementType());
    }

    void copy_out(Value *from, Value *to, unsigned component)
    {
        Type *element = to->getType()->getNonOpaquePointerElementType()->getScalarType();
        to = builder_.CreateBitCast(to, element->getPointerTo(to->getType()->getPointerAddressSpace()));
        Value *value =
            converted(builder_.CreateLoad(cast<AllocaInst>(from)->getAllocatedType(), from), element);
        builder_.CreateStore(value, builder_.CreateConstInBoundsGEP1_32(element, to, component));
    }

    Value *call_once(std::optional<unsigned> component)
    {
        SmallVector<Value *> arguments(call_.args());
        for (const Argument &parameter : definition_.args()) {
            Value *&argument = arguments[parameter.getArgNo()];
            if (component && argument->getType()->isVectorTy())
                argument = builder_.CreateExtractElement(argument, *component);
            argument = parameter.getType()->isPointerTy() ? temporary(parameter.getType())
                                                          : converted(argument, parameter.getType());
        }
        Value *result = call_builtin(builder_, definition_.getName(), definition_.getReturnType(), arguments);
        // A built-in function's second result is its last parameter.
        if (arguments.back()->getType()->isPointerTy())
            copy_out(arguments.back(), call_.getArgOperand(arguments.size() - 1), component.value_or(0));
        return converted(result, component ? call_.getType()->getScalarType() : call_.getType());
    }

    CallInst &call_;
    const Function &definition_;
    IRBuilder<> builder_;
};

// Programs write pow(x, 2) often. A short product is within pow's bound, and the same in every special case.
Value *as_product(const BuiltinCall &builtin)
{
    using namespace PatternMatch;
    if ((builtin.name != "pow" && builtin.name != "pown") || builtin.call.arg_size() != 2)
        return nullptr;
    for (const int exponent : {2, 3, 4}) {
        if (!match(builtin.argument(1), m_CombineOr(m_SpecificFP(exponent), m_SpecificInt(exponent))))
            continue;
        IRBuilder<> builder(&builtin.call);
        Value *x = builtin.argument(0), *square = builder.CreateFMul(x, x);
        return exponent == 2 ? square : builder.CreateFMul(square, exponent == 3 ? x : square);
    }
    return nullptr;
}

void adapt_calls(Function &function, const Module &library)
{
    for (CallInst *call : find_all<CallInst>(function)) {
        const std::optional<BuiltinCall> builtin = BuiltinCall::of(*call);
        const Function *definition = builtin ? find_definition(library, *builtin) : nullptr;
        if (!definition)
            continue;
        Value *product = as_product(*builtin);
        builtin->replace_with(product ? product : Adapter(*call, *definition).build());
    }
}

} // namespace

void link_builtins(Module &module)
{
    std::unique_ptr<Module> library = open_library(module);
    for (Function &function : module)
        adapt_calls(function, *library);
    drop_unused_globals(module);

    const auto hide = [](Module &linked, const StringSet<> &names) {
        for (const StringRef name : names.keys())
            linked.getNamedValue(name)->setLinkage(GlobalValue::InternalLinkage);
    };
    if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, hide))
        throw Error("cannot link the built-in functions");
}

} // namespace gensw::clang_pass
