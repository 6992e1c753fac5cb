// One of NVIDIA's own libraries, for work that needs no GPU.
#pragma once

#include <string>

namespace warpbook::simulator::libraries {

class RealLibrary {
public:
    // From the toolkit's folder. If it cannot be loaded, the run is not judged.
    explicit RealLibrary(const std::string& file);

    // `Function` is the type of ours that has the name.
    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    void* handle_;
};

}  // namespace warpbook::simulator::libraries
