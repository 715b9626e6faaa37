#include "ids.hpp"

namespace gensw::reader {

void Ids::create(const spool::Id &id)
{
    if (!id) {
        ++trace_->misuse["a null id where one is needed"];
        return;
    }
    Entry &entry = entries_[id];
    if (entry.state == State::created)
        ++trace_->misuse["an id created again without being destroyed"];
    if (entry.state != State::mentioned)
        entry.item = no_item;
    entry.state = State::created;
}

void Ids::destroy(const spool::Id &id)
{
    const auto entry = entries_.find(id);
    if (entry == entries_.end() || entry->second.state == State::destroyed)
        ++trace_->misuse["an id destroyed that did not exist"];
    else
        entry->second.state = State::destroyed;
}

ItemIndex Ids::find(const spool::Id &id)
{
    if (!id)
        return no_item;
    Entry &entry = entries_[id];
    if (entry.state == State::destroyed) {
        ++trace_->misuse["an id used after it was destroyed"];
        return no_item;
    }
    if (entry.item == no_item)
        entry.item = add_item();
    return entry.item;
}

ItemIndex Ids::take(const spool::Id &id)
{
    const ItemIndex item = find(id);
    if (item == no_item)
        return add_item();
    return trace_->items[item].kind == ItemKind::none ? item : entries_[id].item = add_item();
}

ItemIndex Ids::add_item()
{
    trace_->items.emplace_back();
    return trace_->items.size() - 1;
}

} // namespace gensw::reader
