#include "harness/huge_sizes.hpp"

#include <algorithm>

#include "harness/buffers/storage.hpp"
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
        cases.add(shape, text("width = ", shape.width, ", height = ", shape.height), Trial::sampled);
    return cases;
}

void detail::demand_coverage(const Buffer& buffer, bool is_written, std::size_t bytes_of_each) {
    Session& session = Session::current();
    const Storage& storage = buffer.storage();
    if (session.trials.current != Trial::sampled)
        session.blame_check(text(storage.name(), " is huge, but its case is not."));
    session.trials.demands.push_back(
        {storage.name(), storage.extent(), storage.type().bytes(), bytes_of_each, is_written});
}

}  // namespace warpbook::harness
