// A cuSPARSE handle for a check to lend to an answer. Make it inside a case, so that it is gone when leaks
// are judged.
#pragma once

#include <cusparse.h>

#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace sparse {

class Handle {
public:
    Handle() {
        const cusparseStatus_t status = cusparseCreate(&handle_);
        if (status == CUSPARSE_STATUS_SUCCESS) return;
        warpbook::harness::Session::current().give_up(
            warpbook::harness::text("cuSPARSE could not be started: ", cusparseGetErrorString(status), "."));
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { cusparseDestroy(handle_); }

    cusparseHandle_t get() const { return handle_; }

private:
    cusparseHandle_t handle_ = nullptr;
};

}  // namespace sparse
