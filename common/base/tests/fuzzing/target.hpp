// A parser as a function of any bytes. It returns if the bytes are read, or refused in the parser's own way.
// Whatever else happens is a fault: a crash, another exception, a hang or a broken promise.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace warpbook::fuzz {

// Each name is also that of a folder in the part's tests/fuzz-inputs.
using Targets = std::map<std::string, void (*)(std::string_view bytes)>;

Targets& all_targets();

// Each part's tests/fuzz_targets.cpp has one of these.
struct Registration {
    explicit Registration(Targets targets) { all_targets().merge(targets); }
};

// Throws std::logic_error, with the promise as its text, unless it is kept.
void require(bool is_kept, const char* promise);

// For a parser that takes a path. The file lasts until the next call.
std::filesystem::path as_file(std::string_view bytes);

}  // namespace warpbook::fuzz
