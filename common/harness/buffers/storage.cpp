#include "harness/buffers/storage.hpp"

#include <cstring>

#include "base/words.hpp"
#include "harness/compare/naming.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using Role = Buffer::Role;

constexpr std::size_t guard_bytes = 16384;  // A block of 1,024 threads, with 16 bytes each.
constexpr int poison = simulator::unwritten_byte;

bool is_poison(const std::byte* first, std::size_t bytes) {
    return bytes == 0 || (first[0] == std::byte{poison} && std::memcmp(first, first + 1, bytes - 1) == 0);
}

void copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
               std::size_t row_bytes, std::size_t rows) {
    for (std::size_t row = 0; row < rows && row_bytes > 0; ++row) {
        std::memcpy(static_cast<std::byte*>(to) + row * to_pitch,
                    static_cast<const std::byte*>(from) + row * from_pitch, row_bytes);
    }
}

}  // namespace

Bytes uninitialised_bytes(std::size_t count) {
    return std::make_unique_for_overwrite<std::byte[]>(count);
}

Storage::Storage(std::string_view name, Role role, Extent extent, Values initial, Placement placement)
    : name_(name),
      role_(role),
      extent_(extent),
      initial_(initial),
      placement_(placement),
      front_(guard_bytes + static_cast<std::size_t>(placement.offset) * initial.type.bytes()) {
    Session& session = Session::current();
    if (extent.leading > 0) placement_.pitch = static_cast<std::size_t>(extent.leading) * type().bytes();
    const bool has_values = role == Role::input || role == Role::in_out;
    if (has_values && static_cast<std::int64_t>(initial.size) != extent.elements()) {
        session.blame_check(text(name, " has ", counted(extent.elements(), "element"), " but is given ",
                                 counted(static_cast<std::int64_t>(initial.size), "value"), "."));
    }
    if (pitch() < row_bytes()) session.blame_check(text("the pitch of ", name, " is shorter than a row."));
    if (session.values_only_at) return;

    const Session::Pause pause;
    const Allocation& whole = allocation_.emplace(memory(), front_ + padded_bytes() + guard_bytes);
    if (simulator::Probe* probe = session.settings.probe) {
        const std::size_t unit = pitch() % type().bytes() == 0 ? type().bytes() : 1;
        probe->label(address(), padded_bytes(),
                     {.name = name_,
                      .element_bytes = unit,
                      .row_elements = extent.dimensions == 2 ? pitch() / unit : 0,
                      .pitch = pitch() > row_bytes() ? pitch() : 0,
                      .row_bytes = row_bytes(),
                      .has_leading_dimension = extent.leading > 0,
                      .column_major = extent.column_major});
    }
    if (has_guards()) {
        whole.fill(0, front_, poison);
        whole.fill(front_ + padded_bytes(), guard_bytes, poison);
    }
    reset();
    session.buffers.push_back(this);
}

Storage::~Storage() {
    std::erase(Session::current().buffers, this);
}

const Allocation& Storage::allocation() const {
    if (!allocation_) {
        Session::current().blame_check(text("without a GPU, a timed case may use ", name_,
                                            "'s memory only inside the lambdas that it gives to Benchmark."));
    }
    return *allocation_;
}

void Storage::reset() const {
    if (role_ == Role::sparse) return;
    const bool has_values = role_ == Role::input || role_ == Role::in_out;
    const bool is_padded = pitch() != row_bytes();
    // The simulator's own memory holds poison already, and must stay unwritten.
    const bool holds_poison = Session::current().settings.probe && memory() != Memory::host;
    if (!holds_poison && (!has_values || is_padded)) allocation().fill(front_, padded_bytes(), poison);
    if (has_values) write_initial();
}

void Storage::write(const void* from) const {
    if (packed_bytes() == 0) return;
    if (pitch() == row_bytes()) {
        allocation().write(front_, from, packed_bytes());
    } else if (memory() == Memory::host) {
        copy_rows(address(), pitch(), from, row_bytes(), row_bytes(), rows());
    } else {
        require(cudaMemcpy2D(address(), pitch(), from, row_bytes(), row_bytes(), rows(), cudaMemcpyDefault));
        require(cudaDeviceSynchronize());
    }
}

void Storage::read(void* to) const {
    if (packed_bytes() == 0) return;
    if (pitch() == row_bytes()) {
        allocation().read(front_, to, packed_bytes());
    } else if (memory() == Memory::host) {
        copy_rows(to, row_bytes(), address(), pitch(), row_bytes(), rows());
    } else {
        require(cudaMemcpy2D(to, row_bytes(), address(), pitch(), row_bytes(), rows(), cudaMemcpyDefault));
    }
}

std::vector<bool> Storage::unwritten() const {
    // The host can write pageable memory unseen.
    simulator::Probe* probe = Session::current().settings.probe;
    if (!probe || memory() == Memory::host || role_ != Role::output || packed_bytes() == 0) return {};

    const std::vector<bool> written = probe->written(address(), padded_bytes());
    if (written.empty()) return std::vector<bool>(extent_.elements());
    std::vector<bool> elements;
    for (std::size_t row = 0; row < padded_bytes(); row += pitch()) {
        for (std::size_t element = row; element < row + row_bytes(); element += type().bytes()) {
            std::size_t byte = 0;
            while (byte < type().bytes() && !written[element + byte]) ++byte;
            elements.push_back(byte == type().bytes());
        }
    }
    return elements;
}

bool Storage::has_guards() const {
    return !Session::current().settings.probe || memory() == Memory::host;
}

void Storage::require_intact() const {
    if (has_guards()) require_guards_intact();
    if (pitch() != row_bytes()) require_padding_intact();
    if (role_ == Role::input) require_unchanged();
}

void Storage::require_guards_intact() const {
    const Bytes zone = uninitialised_bytes(front_);
    const auto inspect = [&](std::size_t offset, std::size_t bytes, const char* side) {
        allocation().read(offset, zone.get(), bytes);
        if (is_poison(zone.get(), bytes)) return;
        Session::current().fail({.cause = "out-of-bounds/guard-overwritten",
                                 .title = "Out-of-bounds write",
                                 .message = text("Something wrote ", side, " of ", name_, ", which has ",
                                                 counted(extent_.elements(), "element"), ".")});
    };
    inspect(0, front_, "before the start");
    inspect(front_ + padded_bytes(), guard_bytes, "past the end");
}

void Storage::require_padding_intact() const {
    const Bytes padded = uninitialised_bytes(padded_bytes());
    allocation().read(front_, padded.get(), padded_bytes());
    for (std::size_t row = 0; row < rows(); ++row) {
        if (is_poison(padded.get() + row * pitch() + row_bytes(), pitch() - row_bytes())) continue;
        const simulator::Activity* activity = Session::current().activity();
        const char* line = line_noun(extent_);
        const std::string layout =
            extent_.leading > 0
                ? text(counted(extent_.width, "element"), ", but the next one starts ", extent_.leading,
                       " elements after it: that is the leading dimension of ", name_, ". The elements")
                : text(counted(static_cast<std::int64_t>(row_bytes()), "byte"), ", but the next one starts ",
                       pitch(), " bytes after it: that is the pitch. The bytes");
        Session::current().fail(
            {.cause = "out-of-bounds/wrong-row-length",
             .title = text("Write into a ", line, "'s padding"),
             .where = memory() == Memory::host ? line_of_only_download(activity)
                                               : line_that_wrote(activity, name_),
             .message = text("Something wrote past the end of ", line, " ", row, " of ", name_, ". A ", line,
                             " has ", layout, " in between are not yours.")});
    }
}

void Storage::require_unchanged() const {
    if (packed_bytes() == 0) return;
    const Bytes now = uninitialised_bytes(packed_bytes());
    read(now.get());
    if (std::memcmp(now.get(), initial_.data, packed_bytes()) == 0) return;

    const std::size_t size = type().bytes();
    const auto* before = static_cast<const std::byte*>(initial_.data);
    std::size_t index = 0;
    while (std::memcmp(now.get() + index * size, before + index * size, size) == 0) ++index;
    const auto [was, is] = shown_apart(initial_, Values(now.get(), initial_.size, type()), index);
    Session::current().fail(
        {.cause = "wrong-result/input-changed",
         .title = "An input was changed",
         .where = line_that_wrote(Session::current().activity(), name_),
         .message = text(name_, " is an input, which the caller may still need, but ",
                         element_name(name_, extent_, index), " was ", was, " and is now ", is, ".")});
}

}  // namespace warpbook::harness
