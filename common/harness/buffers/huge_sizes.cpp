#include "harness/huge_sizes.hpp"

#include <algorithm>

#include "harness/session/session.hpp"

namespace warpbook::harness {
namespace {

int largest_within(std::int64_t most, Limits limits) {
    return static_cast<int>(most / limits.multiple_of * limits.multiple_of);
}

}  // namespace

Cases<int> huge_lengths(Limits limits) {
    const int most = largest_within(limits.most > 0 ? limits.most : most_elements, limits);
    Cases<int> cases;
    // Just above a power of two, a float loses the last element and a whole block depends on it.
    for (const int power : {1 << 20, 1 << 24, 1 << 29}) {
        if (const int n = power + limits.multiple_of; n < most) cases.add(n, text("n = ", n), Trial::sampled);
    }
    cases.add(most, text("n = ", most), Trial::sampled);
    return cases;
}

Cases<Shape> huge_shapes(Limits width, Limits height, int elements) {
    const auto longest = [&](Limits limits, std::int64_t other_side) {
        return largest_within(
            std::min<std::int64_t>(limits.most > 0 ? limits.most : longest_side, elements / other_side),
            limits);
    };
    // With a side of one block, every block has the same share, so a single one that is missing shows.
    const int narrow = std::max(width.least, width.multiple_of);
    const int low = std::max(height.least, height.multiple_of);
    const int wide = longest(width, low);
    const int tall = longest(height, narrow);
    Cases<Shape> cases;
    for (const Shape shape : {Shape{narrow, tall}, Shape{wide, low}, Shape{longest(width, tall), tall},
                              Shape{wide, longest(height, wide)}})
        cases.add(shape, case_name(shape), Trial::sampled);
    return cases;
}

Cases<Volume> huge_volumes(std::initializer_list<Volume> volumes) {
    Cases<Volume> cases;
    for (const Volume volume : volumes) cases.add(volume, case_name(volume), Trial::sampled);
    return cases;
}

void require_reach(Reach reach, std::string_view name, const void* start, Extent extent,
                   std::size_t element_bytes, std::size_t bytes_of_each) {
    Session& session = Session::current();
    if (session.trials.current != Trial::sampled)
        session.blame_check(text(name, " is huge, but its case is not."));
    session.trials.demands.push_back({reach, std::string(name), start, extent, element_bytes, bytes_of_each});
}

}  // namespace warpbook::harness
