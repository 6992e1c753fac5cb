// The functions that the device provides to kernels: printf, assert, malloc and free.
#include <cstdio>

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::size_t longest_text = 1 << 16;
// Counted against the budget, so that a loop that prints for ever ends as soon as any other.
constexpr std::uint32_t instructions_per_print = 40;

// One thread's view of a system call.
class CallingThread {
public:
    CallingThread(Warp& warp, const Op& op, int lane) : warp_(warp), op_(op), lane_(lane) {}

    std::uint64_t argument(int position) const {
        return warp_.registers.read(op_.in[position].row, lane_, 8).value;
    }
    void set_result(std::uint64_t result) const {
        if (op_.out.size() != 0) warp_.registers.write(op_.out[0].row, lane_, op_.out[0].bytes, {result});
    }

    std::uint64_t load(std::uint64_t address, int bytes) const {
        PerLane<std::uint64_t> addresses;
        addresses.fill(address);
        Targets targets(warp_, op_, lane_bit(lane_), Direction::load, bytes, addresses);
        const Target* target = targets.next();
        if (!target) return 0;
        const Datum datum = read_target(warp_, op_, *target, lane_, bytes);
        if (datum.worst_mark() != defined) warp_.report_undefined(datum.worst_mark(), Use::print, op_, lane_);
        return datum.value;
    }

    std::string text(std::uint64_t address, std::size_t most = longest_text) const {
        std::string text;
        while (text.size() < most) {
            const auto character = static_cast<char>(load(address + text.size(), 1));
            if (character == '\0') break;
            text += character;
        }
        return text;
    }

    void misprinted(std::string_view conversion) const {
        warp_.launch.announce_suspicion(&Observer::misprinted, warp_.site(op_), warp_.thread(lane_),
                                        conversion);
    }

    double printed(double value) const {
        if (!std::isfinite(value) && warp_.launch.non_finite)
            warp_.launch.non_finite->printed(warp_.thread(lane_), value);
        return value;
    }

private:
    Warp& warp_;
    const Op& op_;
    int lane_;
};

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
        const std::size_t most =
            point == std::string::npos ? longest_text : std::strtoul(&specification[point + 1], nullptr, 10);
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
    warp.launch.require_serial();
    Device& device = warp.launch.device;
    for (const int lane : Lanes(lanes)) {
        const CallingThread caller(warp, op, lane);
        const std::uint64_t bytes = caller.argument(0);
        const bool fits =
            device.heap_in_use <= device.heap_limit && bytes <= device.heap_limit - device.heap_in_use;
        if (fits) device.heap_in_use += bytes;
        if (!fits) device.refused_by_heap = bytes;
        caller.set_result(fits ? device.memory.allocate(Region::Kind::heap, bytes).address : 0);
    }
}

void run_free(Warp& warp, const Op& op, Mask lanes) {
    warp.launch.require_serial();
    Device& device = warp.launch.device;
    for (const int lane : Lanes(lanes)) {
        const std::uint64_t address = CallingThread(warp, op, lane).argument(0);
        if (address == 0) continue;
        Region* region = device.memory.near(address);
        if (!region || region->kind != Region::Kind::heap || region->address != address || region->freed) {
            warp.halt(Halt::bad_free, op, lane_bit(lane));
        }
        device.heap_in_use -= region->bytes;
        device.memory.release(*region);
    }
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
        if (!call.results.empty())
            op.out.push_back(
                {call.results[0].first, static_cast<std::uint8_t>(call.results[0].count > 1 ? 8 : 4)});
        return true;
    }
    return false;
}

}  // namespace warpbook::simulator::machine
