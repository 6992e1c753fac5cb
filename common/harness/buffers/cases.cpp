#include "harness/cases.hpp"

#include <algorithm>
#include <array>
#include <exception>

#include "base/words.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "harness/session/trial.hpp"

namespace warpbook::harness {
namespace {

using Sides = std::array<int, 3>;

// Rounds each side up to the limits' multiple and keeps, once each, the sizes that are within the limits.
std::vector<Sides> fitted(std::initializer_list<Sides> candidates, std::size_t dimensions, Limits limits) {
    std::vector<Sides> sizes;
    for (Sides sides : candidates) {
        bool wanted = true;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            int& side = sides[axis];
            const int given = side;
            side = (side + limits.multiple_of - 1) / limits.multiple_of * limits.multiple_of;
            if (side < limits.least || (limits.most > 0 && side > limits.most)) wanted = false;
            // Rounding up must not make two sides equal, which would hide a mix-up of the two.
            if (given != side && std::count(sides.begin(), sides.begin() + axis, side) > 0) wanted = false;
        }
        if (wanted && std::find(sizes.begin(), sizes.end(), sides) == sizes.end()) sizes.push_back(sides);
    }
    const auto elements = [&](const Sides& sides) {
        return std::int64_t{sides[0]} * (dimensions > 1 ? sides[1] : 1) * (dimensions > 2 ? sides[2] : 1);
    };
    std::stable_sort(sizes.begin(), sizes.end(),
                     [&](const Sides& a, const Sides& b) { return elements(a) < elements(b); });
    if (sizes.empty()) Session::current().blame_check("its limits leave no size to try.");
    return sizes;
}

void add_shape(Cases<Shape>& cases, Shape shape) {
    cases.add(shape, case_name(shape));
}

void add_volume(Cases<Volume>& cases, Volume volume) {
    cases.add(volume, case_name(volume));
}

}  // namespace

std::string case_name(Shape shape) {
    return text("width = ", shape.width, ", height = ", shape.height);
}

std::string case_name(Volume volume) {
    return text(case_name(Shape{volume.width, volume.height}), ", depth = ", volume.depth);
}

Case::Case(std::string_view name) : depth_(Session::current().case_names.size()) {
    Session::current().case_names.emplace_back();
    if (!name.empty()) rename(name);
}

Case::~Case() {
    if (is_trial_) end_trial();
    Session& session = Session::current();
    if (session.values_only_at == depth_) session.values_only_at.reset();
    // An exception on its way out is reported later, and belongs to this case.
    if (std::uncaught_exceptions() > 0) return;
    session.case_names.resize(depth_);
    session.announce_case();
}

void Case::rename(std::string_view name) const {
    Session& session = Session::current();
    session.case_names.resize(depth_);
    session.case_names.emplace_back(name);
    session.announce_case();
    session.forget_activity();
}

bool Case::start_trial(Trial trial, std::string_view name) {
    rename(name);
    return is_trial_ = fork_trial(trial);
}

void Case::finish() const {
    if (is_trial_) end_trial();
    if (depth_ == 0) judge_leaks();
}

Cases<int> awkward_lengths(Limits limits) {
    const int largest = limits.most > 0 ? limits.most / limits.multiple_of * limits.multiple_of : 5003;
    Cases<int> cases;
    for (const Sides& sides : fitted({{0},
                                      {1},
                                      {2},
                                      {3},
                                      {6},
                                      {31},
                                      {32},
                                      {33},
                                      {127},
                                      {255},
                                      {256},
                                      {257},
                                      {769},
                                      {1024},
                                      {1025},
                                      {2050},
                                      {5003},
                                      {limits.least},
                                      {largest}},
                                     1, limits)) {
        cases.add(sides[0], text("n = ", sides[0]));
    }
    return cases;
}

Cases<Shape> awkward_shapes(Limits limits) {
    Cases<Shape> cases;
    for (const Sides& sides : fitted({{0, 3},
                                      {3, 0},
                                      {1, 1},
                                      {3, 2},
                                      {3, 5},
                                      {37, 1},
                                      {1, 37},
                                      {17, 15},
                                      {16, 32},
                                      {31, 33},
                                      {64, 32},
                                      {301, 7},
                                      {67, 35},
                                      {37, 131}},
                                     2, limits)) {
        add_shape(cases, {sides[0], sides[1]});
    }
    return cases;
}

Cases<Volume> awkward_volumes(Limits limits) {
    Cases<Volume> cases;
    for (const Sides& sides : fitted({{0, 2, 3},
                                      {2, 0, 3},
                                      {2, 3, 0},
                                      {1, 1, 1},
                                      {4, 3, 2},
                                      {2, 3, 5},
                                      {37, 2, 1},
                                      {1, 2, 37},
                                      {9, 7, 5},
                                      {16, 8, 4},
                                      {5, 35, 9},
                                      {24, 16, 8},
                                      {7, 9, 67},
                                      {33, 17, 9}},
                                     3, limits)) {
        add_volume(cases, {sides[0], sides[1], sides[2]});
    }
    return cases;
}

Cases<Launch> awkward_launches() {
    Cases<Launch> cases;
    for (const Launch launch : {Launch{1, 1}, {1, 32}, {2, 3}, {3, 64}, {7, 33}, {5, 256}}) {
        cases.add(launch, text(counted(launch.blocks, "block"), " of ", counted(launch.threads, "thread")));
    }
    return cases;
}

Cases<Shape> each_shape(std::initializer_list<Shape> shapes) {
    Cases<Shape> cases;
    for (const Shape shape : shapes) add_shape(cases, shape);
    return cases;
}

Cases<Volume> each_volume(std::initializer_list<Volume> volumes) {
    Cases<Volume> cases;
    for (const Volume volume : volumes) add_volume(cases, volume);
    return cases;
}

}  // namespace warpbook::harness
