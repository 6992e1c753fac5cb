#include "simulator/wording/source_lines/sources.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "simulator/wording/source_lines/user_images.hpp"

namespace warpbook::simulator::wording {
namespace {

constexpr int deepest_stack = 48;

// A call is kept as its image's number, above the address in that file.
constexpr int address_bits = 48;

// Empty if the program cannot be run.
std::string output_of(std::vector<std::string> command) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const bool started =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    std::string output;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;) {
        output.append(chunk.data(), count);
    }
    close(ends[0]);
    if (started) waitpid(child, nullptr, 0);
    return output;
}

// Without "." and "..", and without following links.
std::string normalized(std::string_view path) {
    if (!path.starts_with('/')) return std::string(path);
    std::string result;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/', 1));
        path.remove_prefix(part.size());
        if (part == "/..") {
            result.erase(std::min(result.size(), result.rfind('/')));
        } else if (part != "/" && part != "/.") {
            result += part;
        }
    }
    return result;
}

}  // namespace

machine::HostStack current_host_stack(const void* interrupted) {
    std::array<void*, deepest_stack> addresses{};
    const std::vector<UserImage> images = loaded_user_images();
    machine::HostStack stack;
    for (const void* frame : std::span(addresses.data(), backtrace(addresses.data(), deepest_stack))) {
        const std::uintptr_t address =
            reinterpret_cast<std::uintptr_t>(frame) + (frame == interrupted ? 1 : 0);
        for (const UserImage& image : images) {
            if (image.holds(address))
                stack.push_back(
                    reinterpret_cast<void*>(image.number << address_bits | (address - image.bias)));
        }
    }
    return stack;
}

Sources::Sources(std::vector<std::string> system_folders, std::string addr2line)
    : system_folders_(std::move(system_folders)), addr2line_(std::move(addr2line)) {
    system_folders_.insert(system_folders_.end(), {"/usr/include", "/usr/lib"});
    for (std::string& folder : system_folders_) folder = normalized(folder) + "/";
}

report::Position Sources::position(std::span<const machine::SourceLine> lines) const {
    for (const auto& [file, line] : lines) {
        if (is_users(file)) return {normalized(file), line};
    }
    return {};
}

report::Position Sources::position(const machine::HostStack& stack) {
    prepare({&stack, 1});
    for (void* address : stack) {
        if (const report::Position& position = host_positions_[address]; position.line != 0) return position;
    }
    return {};
}

void Sources::prepare(std::span<const machine::HostStack> stacks) {
    std::map<std::size_t, std::vector<void*>> new_calls;
    for (const machine::HostStack& stack : stacks) {
        for (void* call : stack) {
            if (host_positions_.try_emplace(call).second)
                new_calls[reinterpret_cast<std::uintptr_t>(call) >> address_bits].push_back(call);
        }
    }
    for (const auto& [image, calls] : new_calls) look_up(image, calls);
}

void Sources::look_up(std::size_t image, const std::vector<void*>& calls) {
    std::vector<std::string> command{addr2line_, "--addresses", "--inlines", "--exe=" + file_of_image(image)};
    std::vector<report::Position*> wanted;
    for (void* call : calls) {
        wanted.push_back(&host_positions_[call]);
        // A return address belongs to whatever follows the call.
        command.push_back(
            fmt::format("{:#x}", reinterpret_cast<std::uintptr_t>(call) - (image << address_bits) - 1));
    }
    const std::string output = output_of(std::move(command));
    std::size_t answered = 0;
    for (std::string_view rest = output; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        const std::size_t colon = line.rfind(':');
        if (colon == std::string_view::npos) {
            ++answered;
        } else if (answered > 0 && answered <= wanted.size() && wanted[answered - 1]->line == 0) {
            const machine::SourceLine source{line.substr(0, colon), std::atoi(line.data() + colon + 1)};
            *wanted[answered - 1] = position({&source, 1});
        }
    }
}

std::string Sources::text_at(const report::Position& where) {
    std::ifstream file(where.file);
    std::string text;
    for (int line = 0; line < where.line && std::getline(file, text);) ++line;
    return text;
}

std::string Sources::name_of_allocation(const machine::HostStack& stack) {
    return allocated_name(text_at(position(stack)));
}

bool Sources::is_users(std::string_view file) const {
    // What nvcc generates around the user's code is gone by the time anybody could look at it.
    if (file.starts_with("??") || file.find("tmpxft_") != std::string_view::npos || file.ends_with(".stub.c"))
        return false;
    const std::string path = normalized(file) + "/";  // A "folder" may be one file.
    return std::ranges::none_of(system_folders_,
                                [&](const std::string& folder) { return path.starts_with(folder); });
}

std::string created_name(std::string_view line, std::string_view function, std::uint32_t ordinal) {
    constexpr auto none = std::string_view::npos;
    const std::size_t call = line.find(function);
    if (call == none || line.find(function, call + 1) != none) return {};  // Of two, it could be either.
    const std::size_t ampersand = line.find_first_not_of("( ", line.find('(', call));
    if (ampersand == none || line[ampersand] != '&') return {};
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("( ", ampersand + 1)));
    std::string name(line.substr(0, line.find_first_of(",)")));
    name.erase(name.find_last_not_of(' ') + 1);
    if (name.empty() || name.find('(') != none) return {};

    const std::size_t open = name.find('[');
    const std::size_t close = name.find(']');
    if (open != none && close != none && open == name.rfind('[')) {
        const bool literal = name.find_first_not_of("0123456789", open + 1) == close;
        return literal ? name : name.replace(open + 1, close - open - 1, std::to_string(ordinal));
    }
    return ordinal == 0 ? name : fmt::format("{} #{}", name, ordinal + 1);
}

std::string allocated_name(std::string_view line) {
    constexpr auto none = std::string_view::npos;
    std::size_t call = std::min({line.find("cudaMalloc"), line.find("cudaHostAlloc"),
                                 line.find("cudaHostRegister"), line.find("cuMemAlloc")});
    if (call != none) {
        if (line.find("cudaMalloc", call + 1) != none || line.find("cuMemAlloc", call + 1) != none)
            return {};  // Two on one line: it could be either.
        line = line.substr(call, line.find(',', call) - call);
        line.remove_prefix(std::min(
            line.size(), line.find('&') == none ? line.find_last_of("( ") + 1 : line.rfind('&') + 1));
    } else if (call = line.find("device_vector<"); call != none) {
        line.remove_prefix(
            std::min(line.size(), line.find("> ", call) == none ? none : line.find("> ", call) + 2));
    } else {
        return {};
    }
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("( ")));
    const auto in_name = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("_.->[]").find(c) != none;
    };
    return {line.begin(), std::ranges::find_if_not(line, in_name)};
}

}  // namespace warpbook::simulator::wording
