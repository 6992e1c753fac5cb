// Races in a region of global memory. A worker looks for those within its block, and then adds the block's
// bytes to those of all the other blocks, where any clash shows. Adding some early is safe: the block then
// merely counts as two.
#pragma once

#include "simulator/detectors/byte_set.hpp"
#include "simulator/detectors/screen/cells.hpp"

namespace warpbook::simulator::detectors::screen {

// The bytes that blocks have touched. All workers share it.
struct GridTouches {
    explicit GridTouches(const machine::Region& region) : loaded(region), stored(region), updated(region) {}

    // Adds one block's bytes in one word of the sets. Returns whether they clash with those of another.
    bool add(std::uint64_t word, std::uint64_t loads, std::uint64_t stores, std::uint64_t updates);

    ByteSet loaded;
    ByteSet stored;
    ByteSet updated;
};

// One worker's view. Whatever returns a bool says whether there may be a race.
class GlobalBuffer {
public:
    GlobalBuffer(const machine::Region& region, GridTouches& touches)
        : region_(&region), touches_(&touches) {}

    bool visited(const Visit& visit, const machine::PerLane<std::uint64_t>& offsets);
    // Adds all that the block has done so far to the grid's.
    bool publish();

    // The last access, and its block. Workers take blocks in rising order.
    std::optional<std::uint64_t> last_block;
    int last_bytes = 1;

private:
    void publish(const Visit& visit, const std::uint64_t* offsets);
    void publish_oldest(std::size_t count);
    void touch(const Visit& visit, const std::uint64_t* offsets);
    Cells& cells_at(std::uint64_t number);
    std::uint32_t& slot_of(std::uint64_t number);
    void fill_slots();

    const machine::Region* region_;
    GridTouches* touches_;
    bool may_race_ = false;
    PutOffVisits put_off_;
    bool is_eager_ = false;     // The block has written here, so that no read is put off.
    bool was_written_ = false;  // By any of this worker's blocks.
    int cell_bits_ = 2;
    // The block's cells, oldest first, with their numbers and a hash table of their places plus 1.
    std::vector<Cells> cells_;
    std::vector<std::uint64_t> numbers_;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(32);
};

}  // namespace warpbook::simulator::detectors::screen
