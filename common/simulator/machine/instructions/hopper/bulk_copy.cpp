// cp.async.bulk: the tensor memory accelerator's copies, of a tile or of bytes in one piece.
#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/execution/cluster.hpp"
#include "simulator/machine/instructions/access/memory_barrier.hpp"
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/hopper/transfer.hpp"

namespace warpbook::simulator::machine {
namespace {

enum class Route : std::uint8_t { to_shared, to_global, between_blocks };

struct BulkModes {
    std::int64_t shared_offset = 0;
    std::int64_t barrier_offset = 0;
    Route route = Route::to_shared;
    std::uint8_t axes = 0;  // 0 without a tensor map.
    bool multicasts = false;
};

// The op's address is that of the tensor map, or else of the end that is not `shared`. Its input has these
// words.
enum BulkWord : std::uint8_t { shared_word, barrier_word, blocks_word, size_or_corner_word };

// One lane's copy.
class BulkCopy {
public:
    BulkCopy(Warp& warp, const Op& op, int lane, BulkModes modes)
        : warp_(warp), op_(op), lane_(lane), modes_(modes), address_(addresses_in(warp, op.address)[lane]) {}

    void run() const {
        const std::uint32_t shared = word(shared_word) + modes_.shared_offset;
        Transfer transfer =
            modes_.axes == 0 ? Transfer(warp_, op_, lane_, address_, word(size_or_corner_word)) : tile();
        if (modes_.route == Route::to_global) {
            transfer.move_shared(Direction::load, shared);
            return transfer.move_global(Direction::store);
        }
        const std::uint32_t barrier = word(barrier_word) + modes_.barrier_offset;
        if (modes_.route == Route::between_blocks) {
            const auto [region, offset] = barrier_at(barrier);
            transfer.move_shared(Direction::load, address_, {region, offset});
        } else {
            transfer.move_global(Direction::load);
        }
        if (!modes_.multicasts) return deliver(transfer, shared, barrier);
        for (const int rank : Lanes(word(blocks_word) & low_bytes(2))) {
            deliver(transfer, warp_.block.address_in(rank, shared).value_or(0),
                    warp_.block.address_in(rank, barrier).value_or(0));
        }
    }

private:
    std::uint32_t word(int number) const { return warp_.registers[op_.in[0].row + number][lane_]; }

    std::pair<Region*, std::uint64_t> barrier_at(std::uint32_t address) const {
        return shared_bytes_at(warp_, op_, lane_, address, barrier_bytes, barrier_bytes);
    }

    void deliver(Transfer& transfer, std::uint32_t shared, std::uint32_t barrier) const {
        const auto [region, offset] = barrier_at(barrier);
        transfer.move_shared(Direction::store, shared, {region, offset});
        deliver_bytes(warp_, op_, lane_, *region, offset, transfer.bytes());
    }

    // A kernel's own parameter has an address that the engine can use. Any other variable of a thread has
    // none.
    TensorMap read_map() const {
        std::array<std::uint64_t, sizeof(TensorMap) / 8> words{};
        for (std::size_t at = 0; at < words.size(); ++at) {
            PerLane<std::uint64_t> addresses{};
            addresses[lane_] = address_ + 8 * at;
            Targets targets(warp_, op_, lane_bit(lane_), Direction::load, 8, addresses);
            const Target* target = targets.next();
            if (!target) warp_.launch.abandon(Outcome::illegal_address);
            if (!target->region && (!target->variable->is_parameter || addresses::local_depth(address_) != 0))
                refuse(warp_, op_, lane_, {EngineMistake::Kind::map_in_local_memory});
            words[at] = read_target(warp_, op_, *target, lane_, 8).value;
            if (words[0] != TensorMap::encoded) refuse(warp_, op_, lane_, {EngineMistake::Kind::no_map});
        }
        const auto map = std::bit_cast<TensorMap>(words);
        if (!map.is_sound()) refuse(warp_, op_, lane_, {EngineMistake::Kind::no_map});
        return map;
    }

    Transfer tile() const {
        const TensorMap map = read_map();
        if (map.axes != modes_.axes)
            refuse(warp_, op_, lane_, {EngineMistake::Kind::wrong_rank, nullptr, modes_.axes, map.axes});
        Transfer::Corner corner{};
        for (int axis = 0; axis < map.axes; ++axis) {
            corner[axis] = static_cast<std::int32_t>(word(size_or_corner_word + axis));
            if (corner[axis] < 0 && modes_.route == Route::to_global)
                refuse(warp_, op_, lane_, {EngineMistake::Kind::negative_corner, nullptr, corner[axis]});
        }
        return {warp_, op_,    lane_,
                map,   corner, modes_.route == Route::to_global ? Direction::store : Direction::load};
    }

    Warp& warp_;
    const Op& op_;
    int lane_;
    BulkModes modes_;
    std::uint64_t address_;
};

void run_bulk_copy(Warp& warp, const Op& op, Mask lanes, BulkModes modes) {
    warp.launch.require_serial();
    lanes = lanes_with_address(warp, op, op.address.base, lanes);
    for (int word = 0; word < op.in[0].rows(); ++word)
        lanes = lanes_with_address(warp, op, op.in[0].word(word), lanes);
    for (const int lane : Lanes(lanes)) BulkCopy(warp, op, lane, modes).run();
}

void run_bulk_commit(Warp& warp, const Op&, Mask lanes) {
    warp.launch.announce(&Observer::group_committed, warp, lanes, Engine::copier);
}

void run_bulk_wait(Warp& warp, const Op&, Mask lanes, GroupWait wait) {
    warp.launch.announce(&Observer::groups_awaited, warp, lanes, Engine::copier, wait);
}

Route take_route(Decoder& decoder) {
    const bool is_global = decoder.take("global");
    decoder.take("shared::cluster");
    decoder.take("shared::cta");
    if (decoder.take("bulk_group")) return Route::to_global;
    unsupported_if(!decoder.take("mbarrier::complete_tx::bytes"));
    return is_global ? Route::to_shared : Route::between_blocks;
}

void decode_bulk_transfer(Decoder& decoder) {
    BulkModes modes{.route = take_route(decoder), .multicasts = decoder.take("multicast::cluster")};
    if (decoder.take("tensor"))
        modes.axes = decoder.take_one_of({"1d", "2d", "3d", "4d", "5d"}).value_or(-1) + 1;
    decoder.take("tile");
    const bool stores = modes.route == Route::to_global;
    const ptx::Operand& far_end = decoder.operand(stores ? 0 : 1);
    unsupported_if(far_end.kind != ptx::Operand::Kind::address ||
                   far_end.items.size() != (modes.axes == 0 ? 1 : 2));
    const Address address{
        decoder.source(far_end.items[0], modes.route == Route::between_blocks ? word_type : address_type),
        far_end.value};
    const Address shared = decoder.address(decoder.operand(stores ? 1 : 0), true);
    const std::size_t after_size = modes.axes == 0 ? 3 : 2;
    const Operand none = decoder.constant(0, word_type);
    const Address barrier = stores ? Address{none} : decoder.address(decoder.operand(after_size), true);
    std::vector words{shared.base, barrier.base,
                      modes.multicasts ? decoder.source(after_size + 1, word_type) : none};
    for (const ptx::Operand& item :
         Decoder::elements(modes.axes == 0 ? decoder.operand(2) : far_end.items[1]))
        words.push_back(decoder.source(item, word_type));
    unsupported_if(words.size() != size_or_corner_word + std::max<std::size_t>(modes.axes, 1));
    modes.shared_offset = shared.offset;
    modes.barrier_offset = barrier.offset;
    const Operand input = decoder.side_by_side(words);
    Op& op = decoder.emit(with_data<run_bulk_copy>(modes), Propagation::by_handler, {}, {input});
    op.address = address;
    op.via = Via::bulk_copy;
}

void decode_bulk(Decoder& decoder) {
    decoder.take("async");
    decoder.take("bulk");
    if (decoder.take("commit_group")) {
        decoder.emit(run_bulk_commit);
    } else if (decoder.take("wait_group")) {
        const auto groups_left = static_cast<std::uint32_t>(decoder.operand(0).value);
        decoder.emit(with_data<run_bulk_wait>({groups_left, decoder.take("read")}));
    } else if (decoder.take("prefetch")) {
        for (const std::string_view modifier :
             {"tensor", "1d", "2d", "3d", "4d", "5d", "L2", "global", "tile"})
            decoder.take(modifier);
    } else {
        decode_bulk_transfer(decoder);
    }
}

const Family bulk_copy_family = {
    {"cp", decode_bulk, [](const Decoder& decoder) { return decoder.has("bulk"); }}};

}  // namespace
}  // namespace warpbook::simulator::machine
