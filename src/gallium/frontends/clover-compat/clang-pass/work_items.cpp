// The work-item functions. Mesa reads past the end of its vector for a dimension above 2, where OpenCL gives
// a result, and builds those of OpenCL C 2.0 only in part.
#include "clang-pass/builtin_call.hpp"

namespace gensw::clang_pass {
namespace {

using namespace llvm;

constexpr unsigned dimensions = 3;

Value *query(IRBuilder<> &builder, Type *size_type, StringRef name, unsigned dimension)
{
    return call_builtin(builder, mangle(name, "j"), size_type, builder.getInt32(dimension));
}

Value *linear_id(IRBuilder<> &builder, Type *size_type, bool global)
{
    Value *sum = nullptr;
    for (unsigned dimension = dimensions; dimension-- > 0;) {
        const auto get = [&](StringRef name) { return query(builder, size_type, name, dimension); };
        Value *id = get(global ? "get_global_id" : "get_local_id");
        if (global)
            id = builder.CreateSub(id, get("get_global_offset"));
        sum = sum ? builder.CreateAdd(
                        builder.CreateMul(sum, get(global ? "get_global_size" : "get_local_size")), id)
                  : id;
    }
    return sum;
}

} // namespace

std::pair<Value *, Value *> linear_local_id(IRBuilder<> &builder, Type *size_type)
{
    Value *size = query(builder, size_type, "get_local_size", 0);
    for (unsigned dimension = 1; dimension < dimensions; ++dimension)
        size = builder.CreateMul(size, query(builder, size_type, "get_local_size", dimension));
    return {linear_id(builder, size_type, false), size};
}

Value *lower_work_item_function(IRBuilder<> &builder, const BuiltinCall &builtin)
{
    Type *size_type = builtin.call.getType();
    if (builtin.name == "get_global_linear_id" || builtin.name == "get_local_linear_id")
        return linear_id(builder, size_type, builtin.name == "get_global_linear_id");

    // All groups have one size.
    const StringRef name = builtin.name == "get_enqueued_local_size" ? "get_local_size" : builtin.name;
    const bool is_size =
        is_contained<StringRef>({"get_global_size", "get_local_size", "get_num_groups"}, name);
    if (!is_size && !is_contained<StringRef>(
                        {"get_global_id", "get_local_id", "get_group_id", "get_global_offset"}, name))
        return nullptr;

    Value *result = ConstantInt::get(size_type, is_size);
    if (const auto *known = dyn_cast<ConstantInt>(builtin.argument(0)))
        return known->uge(dimensions) ? result : query(builder, size_type, name, known->getZExtValue());
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
        Value *matches = builder.CreateICmpEQ(builtin.argument(0), builder.getInt32(dimension));
        result = builder.CreateSelect(matches, query(builder, size_type, name, dimension), result);
    }
    return result;
}

} // namespace gensw::clang_pass
