// What a test harness can ask of the simulator beyond the CUDA runtime API. It speaks of buffers and
// findings, never of exercises.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/record/finding.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::simulator {

// What memory that nobody wrote holds.
inline constexpr std::uint8_t unwritten_byte = 0xCD;

struct BufferLabel {
    std::string name{};
    std::size_t element_bytes = 1;
    std::size_t row_elements = 0;  // For a matrix, so that findings can give row and column; else 0.
    // For rows with padding: the bytes from one to the next, and those of each that hold data.
    std::size_t pitch = 0;
    std::size_t row_bytes = 0;
    // Findings then count in elements, as BLAS does. In a column-major matrix, the "rows" above are its
    // columns.
    bool has_leading_dimension = false;
    bool column_major = false;
};

// The most bytes of a buffer that can have been moved, if no block does more than the busiest in the sample.
struct Traffic {
    bool is_bounded = true;  // Otherwise nothing is known.
    std::uint64_t read = 0;
    std::uint64_t written = 0;

    void operator+=(const Traffic& other) {
        *this = {is_bounded && other.is_bounded, read + other.read, written + other.written};
    }
};

// What a sample of blocks shows about one buffer.
struct Coverage {
    // Two blocks that store to the same bytes.
    struct Repeat {
        report::Position where{};
        std::array<unsigned, 3> grid{};
        std::array<unsigned, 3> first_block{};
        std::array<unsigned, 3> second_block{};
        std::uint64_t offset = 0;
    };

    struct Kernel {
        LaunchCount launch{};  // Its first: only the name, the line and the shape.
        Traffic traffic{};     // Of all its launches.
    };

    Traffic all{};             // By kernels and copies.
    std::uint64_t filled = 0;  // By cudaMemset and its like, which are not among the bytes written.
    std::vector<Kernel> kernels{};
    std::optional<Repeat> repeat{};
};

class Probe {
public:
    virtual ~Probe() = default;

    // Names the bytes [start, start + bytes), on the device or the host. If they are part of a larger
    // allocation, the rest of it is out of bounds from now on; it is still freed by its own address.
    virtual void label(const void* start, std::size_t bytes, const BufferLabel& label) = 0;

    // Gives a cudaStream_t the name that findings and timelines call it by.
    virtual void label_stream(void* stream, const std::string& name) = 0;

    // Which bytes of device or managed memory have been written since they were allocated. Empty if all have.
    virtual std::vector<bool> written(const void* start, std::size_t bytes) = 0;

    // Draws a finding if a kernel copied an uninitialised value into one of these elements.
    virtual void require_initialized(const void* start, std::size_t bytes) = 0;

    // Draws a finding if an allocation without a label is still live.
    virtual void require_no_leaks() = 0;

    // Draws the findings that the end of a whole program does, which has exited with this status.
    virtual void end_program(int status) = 0;

    // From now on findings of this kind are kept for `take_expected` and the program goes on, with the
    // error that a GPU would give. `take_expected` ends that.
    virtual void expect(report::Kind kind) = 0;
    virtual std::vector<report::Finding> take_expected() = 0;

    // Counts launches and calls, in any mode, until `stop_counting`.
    virtual void start_counting() = 0;
    virtual Activity stop_counting() = 0;

    // From now on, the launches that are counted also say which thread touched which element, and a few of
    // their blocks are traced.
    virtual void map_touches() = 0;
    // Those are chosen afresh from now on, and launches are numbered from 1 again.
    virtual void start_case() = 0;

    // While it is on, the launches that are counted also list their values, and steps what the host rewrote.
    virtual void follow_values(bool is_on) = 0;

    // These two are for a process that is thrown away, since it exits, with no finding, as soon as it can
    // show nothing more. After the first, that is when its kernels will take over `instructions` in all.
    // After the second, device memory has no limit, and a launch runs only a sample of its blocks.
    virtual void limit_instructions(std::uint64_t instructions) = 0;
    virtual void sample_blocks() = 0;
    // What a kernel does to the source or the target of a copy counts for the buffer at the copy's other end.
    virtual Coverage coverage(const void* start, std::size_t bytes) = 0;

    // For a process that is thrown away too, in the mode "unchecked". After the first, a long launch is only
    // sampled, for its time, and the process exits once the values that are missing could mislead. The second
    // gives the milliseconds that the work would take with the L2 cache empty, and sends its profile if one
    // is wanted.
    virtual void skip_long_launches() = 0;
    virtual double estimate(const std::function<void()>& work) = 0;

    // `on_exit` runs once, after a finding has been sent and before it ends the process. It may be empty.
    virtual void before_exit(std::function<void()> on_exit) = 0;
};

}  // namespace warpbook::simulator

// Weak: the address of this function is null in a program that is linked against NVIDIA's runtime.
extern "C" [[gnu::weak, gnu::visibility("default")]] warpbook::simulator::Probe* warpbook_probe();
