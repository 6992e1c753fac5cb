#include "simulator/machine/instructions/hopper/factors.hpp"

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/memory/tensor_map.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr int factor_element_bytes = 2;
constexpr int per_chunk = chunk_bytes / factor_element_bytes;
constexpr std::uint32_t described_addresses = 1 << 18;

float number_of_half(std::uint16_t bits) {
    static const auto* const numbers = [] {
        auto* all = new std::array<float, 1 << 16>;
        for (std::uint32_t one = 0; one < all->size(); ++one)
            (*all)[one] = static_cast<float>(real_from_bits(one, {ptx::Type::Class::real, 16}, false));
        return all;
    }();
    return (*numbers)[bits];
}

class Descriptor {
public:
    explicit Descriptor(std::uint64_t bits)
        : swizzle_bytes(std::array{chunk_bytes, 128, 64, 32}[bits >> 62]),
          start_(field(bits, 0)),
          leading_(field(bits, 16)),
          stride_(field(bits, 32)),
          first_line_(bits >> 49 & 7) {}

    // Of the chunk that starts at this element.
    std::uint32_t address(std::uint32_t line, std::uint32_t k, bool is_transposed) const {
        const bool is_plain = swizzle_bytes == chunk_bytes;
        // A row is what lies in one piece, up to the swizzle's span. Eight of them make a group.
        const std::uint32_t row = is_transposed ? k : line;
        const std::uint32_t along = (is_transposed ? line : k) * factor_element_bytes;
        const auto [next_group, next_span] =
            is_plain && is_transposed ? std::pair(leading_, stride_) : std::pair(stride_, leading_);
        const std::uint32_t plain = start_ + row / 8 * next_group + row % 8 * swizzle_bytes +
                                    along / swizzle_bytes * next_span + along % swizzle_bytes;
        return swizzled(plain, swizzle_bytes, first_line_) % described_addresses;
    }

    const int swizzle_bytes;

private:
    static std::uint32_t field(std::uint64_t bits, int shift) {
        return (bits >> shift) * chunk_bytes % described_addresses;
    }

    std::uint32_t start_;
    std::uint32_t leading_;
    std::uint32_t stride_;
    std::uint32_t first_line_;
};

std::uint32_t offset_in(const Region& region, std::uint32_t address) {
    return address - region.address % described_addresses;
}

Region& array_at(Warp& warp, const Op& op, std::uint32_t address) {
    Region* before = nullptr;
    for (Region& region : warp.block.shared()) {
        if (region.holds(region.address + offset_in(region, address), chunk_bytes)) return region;
        if (region.bytes != 0 && (!before || offset_in(region, address) < offset_in(*before, address)))
            before = &region;
    }
    refuse(warp, op, 0,
           {EngineMistake::Kind::factor_outside, before,
            before ? static_cast<std::int32_t>(offset_in(*before, address)) : 0});
}

}  // namespace

void Factor::set(int line, int k, Datum element, bool is_bfloat) {
    const auto bits = static_cast<std::uint16_t>(element.value);
    numbers[k * lines + line] =
        is_bfloat ? std::bit_cast<float>(std::uint32_t{bits} << 16) : number_of_half(bits);
    if (element.marks != repeated(defined)) marks[line] = as_computed(element.worst_mark());
}

Factor factor_in_registers(Warp& warp, const Op& op, bool is_bfloat) {
    Factor factor(HopperState::Product::rows);
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int word = 0; word < 4; ++word) {
            const Datum pair = warp.read_with_origin({exchange::a + word, 4}, op, lane);
            for (int half = 0; half < 2; ++half) {
                const Datum element{pair.value >> 16 * half, pair.marks >> 16 * half};
                factor.set(lane / 4 + word % 2 * 8, word / 2 * 8 + lane % 4 * 2 + half,
                           element.narrowed(factor_element_bytes), is_bfloat);
            }
        }
    }
    return factor;
}

Factor factor_in_shared_memory(Warp& warp, const Op& op, std::uint64_t descriptor, int first_line, int lines,
                               FactorLayout layout) {
    const Descriptor described(descriptor);
    const int line_step = layout.is_transposed ? per_chunk : 1;
    const int k_step = layout.is_transposed ? 1 : per_chunk;
    Factor factor(lines);
    Region* region = nullptr;
    std::vector<std::uint32_t> chunks;
    const auto announce = [&] {
        if (!region) return;
        warp.launch.announce(&Observer::engine_accessed,
                             EngineAccess{&warp, warp.site(op), 0, Engine::tensor_cores, Direction::load,
                                          region, chunks, described.swizzle_bytes});
        chunks.clear();
    };
    for (int line = 0; line < lines; line += line_step) {
        for (int k = 0; k < Factor::depth; k += k_step) {
            const std::uint32_t address = described.address(first_line + line, k, layout.is_transposed);
            if (!region || !region->holds(region->address + offset_in(*region, address), chunk_bytes)) {
                announce();
                region = &array_at(warp, op, address);
            }
            const std::uint32_t offset = chunks.emplace_back(offset_in(*region, address));
            const bool is_defined = fetch<std::uint64_t>(region->marks + offset) == repeated(defined) &&
                                    fetch<std::uint64_t>(region->marks + offset + 8) == repeated(defined);
            for (int i = 0; i < per_chunk; ++i) {
                const std::uint32_t at = offset + i * factor_element_bytes;
                const Datum element = is_defined
                                          ? Datum{fetch<std::uint16_t>(region->data + at)}
                                          : read_region(warp, op, *region, at, 0, factor_element_bytes);
                factor.set(layout.is_transposed ? line + i : line, layout.is_transposed ? k : k + i, element,
                           layout.is_bfloat);
            }
        }
    }
    announce();
    return factor;
}

}  // namespace warpbook::simulator::machine
