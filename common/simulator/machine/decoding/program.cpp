#include "simulator/machine/decoding/program.hpp"

#include <algorithm>

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/decoding/value_use.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t reserved_shared_bytes = 1024;
constexpr std::uint64_t widest_alignment = 16;

}  // namespace

Program::Program(Loader& loader, Definition kernel, Form form)
    : loader_(loader), kernel_(kernel), form_(form), shared_arrays_(1) {
    decode_all();
    // The ops hold the arrays' addresses, which depend on all the arrays that there are.
    if (skew_shared_arrays()) {
        functions_.clear();
        decode_all();
    }
    add_frame({.function = &decoded(kernel)});
}

// Everything that is called by name is decoded at once, since its shared arrays are part of the launch.
void Program::decode_all() {
    for (std::vector<Definition> waiting{kernel_}; !waiting.empty();) {
        const Definition next = waiting.back();
        waiting.pop_back();
        if (functions_.contains(next.function)) continue;
        for (const Call& call : decoded(next).calls) {
            if (call.callee.function) waiting.push_back(call.callee);
        }
    }
}

// A GPU packs shared arrays in the order of their declarations, each no better aligned than it asks to be. A
// debug build puts byte arrays last instead, so any other array may come before one of those. On Hopper, the
// low bits of an address are the true ones, since a swizzle and a descriptor go by them. Returns whether an
// array has moved.
bool Program::skew_shared_arrays() {
    std::vector<SharedArray*> arrays;
    for (SharedArray& array : shared_arrays_) {
        if (array.alignment != 0) arrays.push_back(&array);
    }
    std::ranges::stable_sort(arrays, {}, &SharedArray::declared);
    std::uint64_t end = reserved_shared_bytes;
    for (SharedArray* array : arrays) {
        end += -end % array->alignment;
        std::uint64_t unaligned = end;
        for (const SharedArray* other : arrays) {
            if (array->alignment == 1 && other != array) unaligned |= other->bytes;
        }
        array->skew = is_for_hopper() ? end : (unaligned & -unaligned) % widest_alignment;
        end += array->bytes;
    }
    return std::ranges::any_of(arrays, [](const SharedArray* array) { return array->skew != 0; });
}

Frame& Program::callee(Frame& caller, std::uint32_t called_at, Definition definition) {
    const std::scoped_lock lock(mutex_);
    Frame*& frame = known_frames_[{&caller, called_at, definition.function}];
    if (frame) return *frame;
    frame = &add_frame({.function = &decoded(definition),
                        .caller = &caller,
                        .called_at = called_at,
                        .base = caller.base + caller.function->rows,
                        .depth = caller.depth + 1});
    return *frame;
}

std::uint64_t Program::local_bytes() const {
    std::uint64_t rows = 0;
    for (const auto& [source, function] : functions_) {
        for (const RowRange& local : function.locals) rows += local.count;
    }
    return 4 * rows;
}

std::optional<std::uint32_t> Program::shared_address(Unit& unit, const ptx::Variable& variable,
                                                     std::uint32_t declared) {
    const auto& described = unit.source_variables(variable.name);
    const ptx::SourceVariable source = described.empty() ? ptx::SourceVariable() : described.front();
    if (variable.external && variable.bytes == 0) {
        SharedArray& dynamic = shared_arrays_[0];
        if (dynamic.shape.name.empty())
            dynamic = {
                .shape = unit.shape_of(variable.name), .element = source.type.element(), .declared = ~0U};
        if (is_for_hopper())
            dynamic.alignment =
                std::max<std::uint32_t>({dynamic.alignment, variable.alignment, widest_alignment});
        return addresses::of_shared_slot(0) + dynamic.skew;
    }
    const std::size_t before = shared_arrays_.size();
    const auto address =
        add_shared(std::string(variable.name),
                   {.shape = unit.shape_of(variable.name),
                    .bytes = variable.bytes,
                    .element = source.type.element(),
                    .extents = source.extents,
                    .alignment = unit.is_debug_build() || is_for_hopper() ? variable.alignment : 0,
                    .declared = declared});
    if (shared_arrays_.size() > before) {
        static_shared_bytes_ += -static_shared_bytes_ % variable.alignment + variable.bytes;
    }
    return address;
}

std::optional<std::uint32_t> Program::reserved_shared_address() {
    return add_shared("", {{.name = "the block's reserved memory"}, reserved_shared_bytes, true});
}

const Function* Program::function(Definition definition) const {
    const auto known = functions_.find(definition.function);
    return known == functions_.end() ? nullptr : &known->second;
}

const Frame& Program::frame_of(Site site) const {
    const std::scoped_lock lock(mutex_);
    return *std::prev(std::ranges::upper_bound(frames_, site, {}, &Frame::first_site));
}

std::vector<SourceLine> Program::lines(Site site) const {
    const Frame* frame = &frame_of(site);
    std::vector<SourceLine> lines;
    for (std::uint32_t op = site - frame->first_site; frame; op = frame->called_at, frame = frame->caller) {
        const Function& function = *frame->function;
        const auto& files = function.unit->module().files;
        for (int at = function.code[op].location; at >= 0; at = function.locations[at].inlined_at) {
            const auto file = files.find(function.locations[at].file);
            if (file != files.end()) lines.push_back({file->second, function.locations[at].line});
        }
    }
    return lines;
}

bool Program::uses_result(Site site) {
    const std::scoped_lock lock(mutex_);
    const auto [known, added] = uses_result_.try_emplace(site);
    if (added) known->second = follow_value(*this, site).is_used();
    return known->second;
}

const Function& Program::decoded(Definition definition) {
    if (const auto known = functions_.find(definition.function); known != functions_.end())
        return known->second;
    return functions_[definition.function] = decode(*this, definition);
}

Frame& Program::add_frame(Frame frame) {
    frame.first_site = sites_;
    sites_ += frame.function->code.size();
    frame.callees.resize(frame.function->calls.size());
    return frames_.emplace_back(std::move(frame));
}

std::optional<std::uint32_t> Program::add_shared(const std::string& key, SharedArray array) {
    if (!shared_slots_.contains(key)) {
        if (!frames_.empty() || shared_arrays_.size() == addresses::shared_slots) return std::nullopt;
        shared_slots_[key] = shared_arrays_.size();
        shared_arrays_.push_back(std::move(array));
    }
    const std::uint32_t slot = shared_slots_[key];
    return addresses::of_shared_slot(slot) + shared_arrays_[slot].skew;
}

}  // namespace warpbook::simulator::machine
