// The functions that the device provides to kernels: printf, assert, malloc and free, and the way to its
// runtime.
#include <cstdio>

#include "simulator/machine/instructions/calling_thread.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

// Counted against the budget, so that a loop that prints for ever ends as soon as any other.
constexpr std::uint32_t instructions_per_print = 40;

template <class Value>
std::string formatted(const std::string& specification, Value value) {
    std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
    return text;
}

// The arguments of printf lie side by side in local memory, each aligned to its size.
class Printer {
public:
    explicit Printer(const CallingThread& caller) : caller_(caller), next_(caller.argument(1)) {}

    int arguments_taken() const { return taken_; }

    std::string print(std::string_view format) {
        std::string text;
        for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
            const std::size_t last = format.find_first_not_of("-+ #0123456789.*hlLjzt", percent + 1);
            if (last == std::string_view::npos) break;
            text += format.substr(0, percent);
            text += convert(format.substr(percent, last - percent), format[last]);
            format.remove_prefix(last + 1);
        }
        return text += format;
    }

private:
    std::uint64_t take(int bytes) {
        if (++taken_ > limits::printf_arguments) caller_.misprinted("");
        next_ += -next_ % bytes + bytes;
        return caller_.load(next_ - bytes, bytes);
    }

    std::string convert(std::string_view written, char conversion) {
        std::string specification;
        for (const char c : written) {
            if (c == '*') {
                specification += std::to_string(static_cast<int>(take(4)));
            } else if (std::string_view("lLjzt").find(c) == std::string_view::npos) {
                specification += c;
            }
        }
        const auto is_among = [conversion](std::string_view set) {
            return set.find(conversion) != std::string_view::npos;
        };
        const bool is_long = written.find_first_of("ljzt") != std::string_view::npos;
        if (conversion == '%') return "%";
        const auto has = [written](const char* part) { return written.find(part) != std::string_view::npos; };
        if (is_among("diouxXfFeEgGaAcsp") &&
            std::ranges::any_of(std::array{"z", "j", "t", "L", "hh", ".*"}, has))
            caller_.misprinted(std::string(written) + conversion);
        if (is_among("fFeEgGaA"))
            return formatted(specification + conversion, caller_.printed(std::bit_cast<double>(take(8))));
        if (is_among("diouxX") && is_long)
            return formatted(specification + "ll" + conversion, static_cast<long long>(take(8)));
        if (is_among("diouxXc")) return formatted(specification + conversion, static_cast<int>(take(4)));
        if (conversion == 'p') return formatted(specification + conversion, reinterpret_cast<void*>(take(8)));
        if (conversion != 's') return std::string(written) + conversion;
        const std::uint64_t address = take(8);
        const std::size_t point = specification.find('.');
        const std::size_t most = point == std::string::npos
                                     ? CallingThread::longest_text
                                     : std::strtoul(&specification[point + 1], nullptr, 10);
        return formatted(specification + 's', address == 0 ? "(null)" : caller_.text(address, most).c_str());
    }

    const CallingThread& caller_;
    std::uint64_t next_;
    int taken_ = 0;
};

void run_printf(Warp& warp, const Op& op, Mask lanes) {
    std::string& printed = warp.launch.printed();
    std::uint64_t format_address = 0;
    std::string format;
    for (const int lane : Lanes(lanes)) {
        const CallingThread caller(warp, op, lane);
        if (caller.argument(0) != format_address) format = caller.text(format_address = caller.argument(0));
        Printer printer(caller);
        if (printed.size() < limits::printed_bytes) printed += printer.print(format);
        caller.set_result(format_address == 0 ? -1 : printer.arguments_taken());
        warp.add_instructions(instructions_per_print);
    }
}

void run_assert(Warp& warp, const Op& op, Mask lanes) {
    const CallingThread caller(warp, op, first_lane(lanes));
    const std::string condition = caller.text(caller.argument(0));
    warp.launch.announce(&Observer::assertion_failed, warp.site(op), warp.thread(first_lane(lanes)),
                         std::string_view(condition));
    warp.launch.abandon(Outcome::assertion);
}

void run_malloc(Warp& warp, const Op& op, Mask lanes) {
    for (const int lane : Lanes(lanes)) {
        const CallingThread caller(warp, op, lane);
        caller.set_result(caller.allocate(caller.argument(0)));
    }
}

void run_free(Warp& warp, const Op& op, Mask lanes) {
    for (const int lane : Lanes(lanes)) {
        const CallingThread caller(warp, op, lane);
        caller.release(caller.argument(0));
    }
}

void run_runtime_call(Warp& warp, const Op& op, Mask lanes, std::size_t number) {
    const RuntimeCall& call = warp.frame().function->runtime_calls[number];
    warp.launch.go_beyond_memory();
    warp.launch.require_real_run();
    for (const int lane : Lanes(lanes)) {
        const CallingThread caller(warp, op, lane, call.arguments);
        const auto result =
            warp.launch.device_runtime ? warp.launch.device_runtime(call.name, caller) : std::nullopt;
        if (!result) {
            warp.launch.announce(&Observer::unsupported, warp.site(op), "cuda" + call.name + " in a kernel");
            warp.launch.abandon(Outcome::unsupported);
        }
        caller.set_result(*result);
    }
}

Operands result_of(const Call& call) {
    if (call.results.empty()) return {};
    return {{call.results[0].first, static_cast<std::uint8_t>(call.results[0].count > 1 ? 8 : 4)}};
}

struct SystemCall {
    std::string_view name;
    Handler run;
    std::size_t pointers;  // How many of its first arguments it reads.
};

constexpr SystemCall system_calls[] = {
    {"vprintf", run_printf, 2},
    {"__assertfail", run_assert, 1},
    {"malloc", run_malloc, 1},
    {"free", run_free, 1},
};

}  // namespace

bool emit_system_call(Decoder& decoder, std::string_view name, const Call& call) {
    for (const SystemCall& known : system_calls) {
        if (known.name != name || call.arguments.size() < known.pointers) continue;
        Op& op = decoder.emit(known.run);
        for (std::size_t i = 0; i < known.pointers; ++i) op.in.push_back({call.arguments[i].first, 8});
        op.out = result_of(call);
        return true;
    }
    constexpr std::string_view runtime_prefix = "__cudaCDP2";
    if (!name.starts_with(runtime_prefix)) return false;
    name.remove_prefix(runtime_prefix.size());
    std::vector<RuntimeCall>& calls = decoder.function().runtime_calls;
    decoder.emit(with_data<run_runtime_call>(calls.size())).out = result_of(call);
    calls.push_back({std::string(name.substr(0, name.find("_ptsz"))), call.arguments});
    return true;
}

}  // namespace warpbook::simulator::machine
