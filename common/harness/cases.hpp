// The sizes that a check tries, smallest first. Looping over them names each case for the verdict ("n = 1";
// nested loops join their names), and judges leaks after each turn of the outermost loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/extent.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {

// How a case is run. All but the first are for the simulator's optimised run, each in a process that is
// thrown away, and they are left out if they cost too much or can show nothing.
enum class Trial : std::uint8_t {
    ordinary,
    repeated,  // Benchmark::kernel calls the answer on other values first.
    large,     // Without the counters.
    sampled,   // Too large to run whole: see huge_sizes.hpp.
};

// Names, or adds to the name of, the case that runs while it lives: `const Case sorted("sorted input");`
class Case {
public:
    explicit Case(std::string_view name = {});
    Case(const Case&) = delete;
    Case& operator=(const Case&) = delete;
    ~Case();

    void rename(std::string_view name) const;
    void finish() const;  // Judges leaks, if this is the outermost case.

    // Returns true in a new process, which ends with the case; and then false in this one.
    bool start_trial(Trial trial, std::string_view name);

private:
    std::size_t depth_;
    bool is_trial_ = false;
};

// A list of named values, for a range-based `for`.
template <typename T>
class Cases {
public:
    struct Named {
        T value;
        std::string name;
        Trial trial;
    };

    class Iterator {
    public:
        Iterator(const Named* at, const Named* end) : at_(at), end_(end) { pass_trials(); }
        bool operator==(const Named* end) const { return at_ == end; }
        const T& operator*() const {
            case_.rename(at_->name);
            return at_->value;
        }
        void operator++() {
            case_.finish();
            ++at_;
            pass_trials();
        }

    private:
        void pass_trials() {
            while (at_ != end_ && at_->trial != Trial::ordinary && !case_.start_trial(at_->trial, at_->name))
                ++at_;
        }

        const Named* at_;
        const Named* end_;
        Case case_;
    };

    void add(T value, std::string name, Trial trial = Trial::ordinary) {
        cases_.push_back({std::move(value), std::move(name), trial});
    }
    Iterator begin() const { return Iterator(cases_.data(), end()); }
    const Named* end() const { return cases_.data() + cases_.size(); }

private:
    std::vector<Named> cases_;
};

// "width = 3, height = 2"
std::string case_name(Shape shape);
std::string case_name(Volume volume);

// What an exercise promises about a length, or about each side of a shape.
struct Limits {
    int least = 0;
    int most = 0;  // 0 for no limit. A length's limit is itself tried, however large.
    int multiple_of = 1;
};

// 0, 1, either side of a warp and of common blocks, a prime, several of the largest block: 5,003 at most.
Cases<int> awkward_lengths(Limits limits = {});

// Empty, 1 x 1, then never square: wide, tall, thin, either side of a tile. Some 5,000 elements at most.
Cases<Shape> awkward_shapes(Limits limits = {});
Cases<Volume> awkward_volumes(Limits limits = {});

struct Launch {
    int blocks = 0;
    int threads = 0;
};

// From one thread to more threads than most lengths have elements.
Cases<Launch> awkward_launches();

// each("offset", {0, 1, 2, 3}) names its cases "offset = 0" and so on.
template <typename T>
Cases<T> each(std::string_view name, std::initializer_list<T> values) {
    Cases<T> cases;
    for (const T& value : values) cases.add(value, text(name, " = ", value));
    return cases;
}

Cases<Shape> each_shape(std::initializer_list<Shape> shapes);
Cases<Volume> each_volume(std::initializer_list<Volume> volumes);

}  // namespace warpbook::harness
