#pragma once

#include "itt-collector/format.hpp"

#include <cstring>

namespace gensw::reader {

template <class T>
T load(const void *bytes)
{
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

constexpr bool is_number(spool::ValueType type)
{
    return type > spool::ValueType::unknown && type < spool::ValueType::text;
}

// Calls `use` with the number of that type at `bytes`.
template <class Use>
auto with_number(spool::ValueType type, const void *bytes, Use use)
{
    switch (type) {
    case spool::ValueType::s64: return use(load<int64_t>(bytes));
    case spool::ValueType::u32: return use(load<uint32_t>(bytes));
    case spool::ValueType::s32: return use(load<int32_t>(bytes));
    case spool::ValueType::u16: return use(load<uint16_t>(bytes));
    case spool::ValueType::s16: return use(load<int16_t>(bytes));
    case spool::ValueType::f32: return use(load<float>(bytes));
    case spool::ValueType::f64: return use(load<double>(bytes));
    default: return use(load<uint64_t>(bytes));
    }
}

} // namespace gensw::reader
