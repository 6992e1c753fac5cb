// What the machine announces while it runs a kernel. It knows no observer, and judges nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "simulator/machine/decoding/program.hpp"
#include "simulator/machine/hopper_events.hpp"
#include "simulator/machine/memory/texture.hpp"

namespace warpbook::simulator::machine {

class Block;
class Cluster;
class Warp;

struct Thread {
    std::uint64_t block = 0;   // Both count with x fastest.
    std::uint32_t number = 0;  // Within the block.

    bool operator==(const Thread&) const = default;
};

enum class Layout : std::uint8_t {
    scattered,
    dense,    // All lanes take part, and each one's bytes follow those of the lane before.
    uniform,  // All that take part have the same bytes.
};

// Some memory, as far as it is known, and a place in or near it.
struct Place {
    Space space = Space::global;
    const Region* region = nullptr;  // Null for local memory.
    Shape shape{};
    std::uint64_t bytes = 0;
    std::int64_t offset = 0;
};

// The lanes of one warp that reached one region with one instruction. Announced after it took effect.
struct Access {
    const Warp* warp = nullptr;
    Site site = 0;
    const Region* region = nullptr;
    Direction direction = Direction::load;
    Strength strength = Strength::plain;
    int bytes = 0;  // For each lane.
    Mask lanes = 0;
    Mask changed = 0;  // The lanes that changed the bytes.
    // From the region's start. Lanes that take no part repeat the first that does.
    const PerLane<std::uint64_t>* offsets = nullptr;
    Via via = Via::registers;
    Layout layout = Layout::scattered;  // Any access may say this.
    int issuer = 0;  // Of a bulk copy, whose `lanes` are only pieces: the lane that started it.

    int lane_behind(int lane) const { return via == Via::bulk_copy ? issuer : lane; }
    Place place_of(int lane) const {
        return {region->space(), region->is_shared() ? nullptr : region, region->shape, region->bytes,
                static_cast<std::int64_t>((*offsets)[lane])};
    }
};

// The same for a variable of the threads' own.
struct LocalAccess {
    const Warp* warp = nullptr;
    Site site = 0;
    const FrameVariable* variable = nullptr;
    Direction direction = Direction::load;
    int bytes = 0;
    Mask lanes = 0;
    const PerLane<std::uint64_t>* offsets = nullptr;  // From the variable's row.
};

// An op that lanes of one warp have come to. Announced after it took effect, or after they began to wait at
// it.
struct Executed {
    const Warp* warp = nullptr;
    const Frame* frame = nullptr;  // That it belongs to. After a call or a return, the warp is in another.
    const Op* op = nullptr;
    Mask lanes = 0;  // With those that its guard has left out.

    Site site() const { return frame->first_site + (op - frame->function->code.data()); }
};

struct Fence {
    Scope scope = Scope::device;
    bool releases = true;  // If not, it only acquires.
};

// A thread that has a part in a mistake, and the op at which it had.
struct Culprit {
    // The bytes of shared or global memory that the mistake is about.
    struct Touch {
        Direction direction = Direction::load;
        Place place{};
        int bytes = 0;

        bool is_in(const Region& region) const {
            return region.is_shared() ? place.space == Space::shared && region.shape.name == place.shape.name
                                      : &region == place.region;
        }
    };

    Site site = 0;
    Thread thread{};
    std::optional<Touch> touch{};
};

// A matrix that a warp loads or stores in one instruction. Its lines, rows or columns, lie in one piece each.
struct Tile {
    int rows = 0;
    int columns = 0;
    int element_bytes = 0;
    bool column_major = false;
    std::int64_t stride = 0;  // From line to line, in elements.

    int lines() const { return column_major ? columns : rows; }
    int line_bytes() const { return (column_major ? rows : columns) * element_bytes; }
    std::int64_t stride_bytes() const { return stride * element_bytes; }
    // What its address and its stride must be multiples of. Narrow tiles need less.
    int alignment() const { return std::min(32, line_bytes()); }
    int piece_bytes() const { return std::min(16, line_bytes()); }
};

// An access that could not be made.
struct Fault {
    enum class Cause : std::uint8_t { outside, misaligned, freed, unmapped, read_only, wrong_space, stride };

    Cause cause = Cause::outside;
    Site site = 0;
    Thread thread{};
    Direction direction = Direction::load;
    int bytes = 0;
    std::uint64_t address = 0;
    std::optional<Place> place{};
    Via via = Via::registers;
    std::optional<Tile> tile{};  // If the fault is that of a whole tile, which starts at the address.
};

// Where an undefined value came from.
struct Origin {
    enum class Source : std::uint8_t { memory, variable, absent_lane, accumulator, product_under_way };

    Source source = Source::memory;
    const Program* program = nullptr;
    Site site = 0;
    int variant = 0;  // Tells apart the origins at one site.
    Thread thread{};
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    Place place{};  // For memory. Its region is null unless it outlives the launch.
    int bytes = 0;
    int written_bytes = 0;        // How many of `bytes` had been written.
    int lane = 0;                 // The absent lane.
    bool lane_was_named = false;  // Whether the mask named the absent lane.
};

enum class Use : std::uint8_t { branch, address, atomic, store, print };

// Threads of one warp that wait at one site.
struct Waiting {
    Site site = 0;
    Thread first{};
    Mask lanes = 0;
};

// A fetch from a texture, or an access to a surface, that does not fit the object.
struct TextureMistake {
    enum class Kind : std::uint8_t {
        no_such_object,
        destroyed,
        wrong_shape,
        wrong_type,
        outside,
        misaligned
    };

    Kind kind = Kind::no_such_object;
    const Texture* texture = nullptr;
    bool wants_surface = false;
    // For the last two kinds. A surface's x counts bytes.
    std::array<std::int64_t, 3> at{};
    int bytes = 0;
};

// Why a launch cannot go on.
enum class Halt : std::uint8_t { trap, stack_overflow, bad_function, bad_free, no_grid_barrier, out_of_time };

class Observer {
public:
    virtual ~Observer() = default;

    // A block or warp runs undisturbed from the moment it is resumed until another one is.
    virtual void block_started(const Block&) {}
    virtual void block_resumed(const Block&) {}
    virtual void block_finished(const Block&) {}
    virtual void warp_resumed(const Warp&) {}

    virtual void accessed(const Access&) {}
    // An asynchronous copy is announced as a load and a store when it starts. The store is announced again
    // when its thread waits for it or hands it to an mbarrier, and once it is sure to have happened.
    virtual void copy_awaited(const Access&) {}
    virtual void copy_landed(const Access&) {}
    virtual void barrier_passed(const Block&) {}
    // The same, with who took part: a bit for each warp that waited, or all bits for the whole block. An
    // arrival is announced only at a barrier with a count of threads, which may be for a part of the block.
    virtual void warps_released(const Block&, std::uint32_t /*barrier*/, Mask /*warps*/) {}
    virtual void warp_arrived(const Warp&, std::uint32_t /*barrier*/) {}
    virtual void warp_synchronized(const Warp&, Mask) {}
    virtual void fenced(const Warp&, Mask, Fence) {}

    // Hopper's. Its engines do their work at once; these say when a program may count on that.
    virtual void engine_accessed(const EngineAccess&) {}
    virtual void group_committed(const Warp&, Mask, Engine) {}
    virtual void groups_awaited(const Warp&, Mask, Engine, GroupWait) {}
    virtual void earlier_kernel_awaited(const Warp&) {}
    virtual void proxy_fenced(const Warp&, Mask) {}
    virtual void barrier_stepped(const BarrierStep&) {}
    virtual void polled(const Poll&) {}
    virtual void arrived_at_cluster_barrier(const Warp&) {}
    virtual void cluster_released(const Cluster&) {}
    virtual void deadlocked(const Cluster&) {}
    virtual void misused_engine(Site, Thread, const EngineMistake&) {}

    // Only in a launch that asks for details.
    virtual void accessed_local(const LocalAccess&) {}
    virtual void branched(Site, Mask /*taken*/, Mask /*not_taken*/) {}
    virtual void exchanged() {}
    // Only in a launch that asks for every op.
    virtual void executed(const Executed&) {}
    // The same before the op, and only in the blocks that a launch follows.
    virtual void reached(const Executed&) {}

    virtual void faulted(const Fault&) {}
    // The access is made all the same.
    virtual void left_array(Site, Thread, const Subscript&, std::int64_t /*index*/) {}
    virtual void used_undefined(Site, Thread, Use, const Origin&) {}
    // All live threads of a block wait, but not at one barrier.
    virtual void barriers_differ(std::span<const Waiting>) {}
    virtual void missing_from_own_mask(Site, Thread, Mask /*members*/) {}
    // `absent` lanes are named by the mask, but wait elsewhere or with another mask.
    virtual void members_never_arrive(const Waiting&, Mask /*members*/, const Waiting& /*absent*/) {}
    // A whole-warp instruction lacks lanes. Those that are not `elsewhere` have exited or never existed.
    virtual void warp_incomplete(const Waiting&, const std::optional<Waiting>& /*elsewhere*/) {}
    // The thread names another tile than its warp's first does.
    virtual void tiles_differ(Site, Thread, bool /*in_stride*/) {}
    virtual void misused_texture(Site, Thread, const TextureMistake&) {}
    virtual void assertion_failed(Site, Thread, std::string_view /*condition*/) {}
    virtual void halted(Halt, Site, Thread) {}
    // printf was given a conversion such as "%zu", or, if that is empty, more arguments than it can take.
    virtual void misprinted(Site, Thread, std::string_view /*conversion*/) {}
    virtual void unsupported(Site, std::string_view /*what*/) {}
};

}  // namespace warpbook::simulator::machine
