// The ways in which work ends early through no fault of the file that is being judged.
#pragma once

#include <stdexcept>

namespace warpbook {

// The usage or the set-up is at fault. The text is whole sentences, for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Ctrl-C, or nobody waits for this work any longer.
struct Interrupted : std::exception {};

}  // namespace warpbook
