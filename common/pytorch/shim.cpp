// Stands in for CUDA tensors where there is no GPU. Python has CPU tensors. When it calls a user's operator,
// they are copied into the simulator's memory, and the operator's CUDA kernel gets tensors that say they are
// on "cuda:0". When that code calls one of PyTorch's own operators, the same happens in the other direction.
//
// This needs PyTorch's headers, and so is compiled when it is first needed.
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/CPUAllocator.h>
#include <simulated_cuda.h>
#include <torch/library.h>

#include <set>
#include <span>

#include "simulator/interface/embedding.hpp"
#include "simulator/interface/probe.hpp"

namespace {

// While a thread has this key, every operator that it calls comes to `on_cpu` first. PyTorch keeps the key
// for its own tests, and gives it no kernels.
constexpr c10::DispatchKey interception = c10::DispatchKey::TESTING_ONLY_GenericMode;

struct State {
    std::set<std::string> operators_of_pytorch;
    std::set<const void*> left_on_host;
    std::string arithmetic;  // The latest of PyTorch's own that a user's operator called.
};

State& state() {
    static State one;
    return one;
}

cudaStream_t current_stream() {
    return c10::cuda::getCurrentCUDAStream();
}

bool is_device_memory(const void* address) {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, address) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
}

c10::Storage storage_at(void* memory, std::size_t bytes, c10::DeleterFnPtr deleter) {
    return {c10::Storage::use_byte_size_t{}, bytes, {memory, memory, deleter, {c10::kCUDA, 0}}};
}

// As with PyTorch's own allocator, device memory is ordered in the current stream.
c10::Storage new_storage(c10::DeviceType side, std::size_t bytes) {
    if (side == c10::kCPU)
        return {c10::Storage::use_byte_size_t{}, static_cast<std::int64_t>(bytes), c10::GetCPUAllocator(),
                true};
    void* memory = nullptr;
    if (bytes > 0) C10_CUDA_CHECK(cudaMallocAsync(&memory, bytes, current_stream()));
    return storage_at(memory, bytes, [](void* freed) { cudaFreeAsync(freed, current_stream()); });
}

void copy(const c10::Storage& to, const c10::Storage& from) {
    if (from.nbytes() == 0 || to.data() == from.data()) return;
    C10_CUDA_CHECK(cudaMemcpyAsync(to.mutable_data(), from.data(), std::min(to.nbytes(), from.nbytes()),
                                   cudaMemcpyDefault, current_stream()));
    if (to.device_type() == c10::kCPU) C10_CUDA_CHECK(cudaStreamSynchronize(current_stream()));
}

at::Tensor view_of(const c10::Storage& storage, const at::Tensor& like) {
    const auto key = storage.device_type() == c10::kCPU ? c10::DispatchKey::CPU : c10::DispatchKey::CUDA;
    at::Tensor view = at::detail::make_tensor<c10::TensorImpl>(c10::Storage(storage), key, like.dtype());
    view.unsafeGetTensorImpl()->set_sizes_and_strides(like.sizes(), like.strides(), like.storage_offset());
    return view;
}

template <typename Change>
void change_tensors(c10::IValue& value, const Change& change) {
    if (value.isTensor() && value.toTensor().defined()) {
        value = change(value.toTensor());
    } else if (value.isTensorList()) {
        std::vector<at::Tensor> tensors = value.toTensorVector();
        std::ranges::transform(tensors, tensors.begin(), change);
        value = tensors;
    }
}

// One call's way to the other side and back. Whole storages are copied, so strides stay as they are, and
// tensors that share memory still do.
class Crossing {
public:
    explicit Crossing(c10::DeviceType there) : there_(there) {}

    at::Tensor take(const at::Tensor& tensor, const std::string& name) {
        const c10::Storage& own = tensor.storage();
        if (tensor.device().type() == there_ || state().left_on_host.contains(own.data())) return tensor;
        auto known =
            std::ranges::find_if(storages_, [&](const Pair& pair) { return pair.here.is_alias_of(own); });
        if (known == storages_.end()) known = storages_.insert(known, {own, twin_of(tensor, name)});
        return tensors_.emplace_back(tensor, view_of(known->there, tensor)).second;
    }

    bool took_any() const { return !storages_.empty(); }

    void bring_back_arguments() const {
        for (const Pair& pair : storages_) {
            if (has_values) copy(pair.here, pair.there);
        }
    }

    at::Tensor bring_back(const at::Tensor& result) const {
        if (result.device().type() != there_) return result;
        for (const auto& [original, twin] : tensors_) {
            if (twin.is_same(result)) return original;
        }
        for (const Pair& pair : storages_) {
            if (pair.there.is_alias_of(result.storage())) return view_of(pair.here, result);
        }
        const c10::Storage storage =
            new_storage(there_ == c10::kCPU ? c10::kCUDA : c10::kCPU, result.storage().nbytes());
        if (has_values) copy(storage, result.storage());
        return view_of(storage, result);
    }

    bool has_values = true;  // Otherwise only sizes cross.

private:
    struct Pair {
        c10::Storage here;
        c10::Storage there;
    };

    c10::Storage twin_of(const at::Tensor& tensor, const std::string& name) {
        const c10::Storage& own = tensor.storage();
        if (there_ == c10::kCUDA && is_device_memory(own.data())) {
            has_values = false;  // A check has lent memory that is too large to copy.
            return storage_at(own.mutable_data(), own.nbytes(), [](void*) {});
        }
        c10::Storage twin = new_storage(there_, own.nbytes());
        if (there_ == c10::kCUDA && own.nbytes() > 0)
            warpbook_probe()->label(twin.data(), own.nbytes(), {name, tensor.itemsize()});
        if (has_values) copy(twin, own);
        return twin;
    }

    c10::DeviceType there_;
    std::vector<Pair> storages_;
    std::vector<std::pair<at::Tensor, at::Tensor>> tensors_;  // Each with its twin.
};

std::span<c10::IValue> last(c10::Stack& stack, std::size_t count) {
    return std::span(stack).last(count);
}

// Lets a c10::DeviceGuard take a CUDA device, for as long as a user's operator runs.
class PretendedDevice {
public:
    PretendedDevice() : before_(entry().exchange(&guard_)) {}
    PretendedDevice(const PretendedDevice&) = delete;
    PretendedDevice& operator=(const PretendedDevice&) = delete;
    ~PretendedDevice() { entry() = before_; }

private:
    using Guard = c10::impl::DeviceGuardImplInterface;

    static std::atomic<const Guard*>& entry() {
        return c10::impl::device_guard_impl_registry[static_cast<std::size_t>(c10::kCUDA)];
    }

    c10::impl::NoOpDeviceGuardImpl<c10::kCUDA> guard_;
    const Guard* before_;
};

// The CPU kernel of each of the user's operators.
void in_simulator(const c10::OperatorHandle& op, c10::Stack* stack) {
    Crossing crossing(c10::kCUDA);
    const std::vector<c10::Argument>& parameters = op.schema().arguments();
    const c10::Argument* parameter = parameters.data();
    for (c10::IValue& argument : last(*stack, parameters.size())) {
        change_tensors(argument,
                       [&](const at::Tensor& tensor) { return crossing.take(tensor, parameter->name()); });
        ++parameter;
    }
    {
        const PretendedDevice device;
        const c10::impl::LocalDispatchKeySet keys = c10::impl::tls_local_dispatch_key_set();
        const c10::impl::ForceDispatchKeyGuard intercepts(keys.included_.add(interception),
                                                          keys.excluded_.remove(interception));
        op.callBoxedForDispatchKey(c10::DispatchKey::CUDA, *stack);
    }
    crossing.bring_back_arguments();
    for (c10::IValue& result : last(*stack, op.schema().returns().size())) {
        change_tensors(result, [&](const at::Tensor& tensor) {
            TORCH_CHECK(tensor.is_cuda(), op.schema().name(), " returned a CPU tensor for inputs on cuda:0.");
            return crossing.bring_back(tensor);
        });
    }
}

// Every operator that a user's operator calls.
void on_cpu(const c10::OperatorHandle& op, c10::Stack* stack) {
    const c10::impl::ExcludeDispatchKeyGuard once(interception);
    const std::string& name = op.schema().name();
    Crossing crossing(c10::kCPU);
    crossing.has_values = name.find("empty") == std::string::npos;
    std::optional<c10::DeviceType> wanted;
    std::optional<bool> first_is_cuda;
    bool has_host_tensor = false;
    for (c10::IValue& argument : last(*stack, op.schema().arguments().size())) {
        if (argument.isDevice()) {
            wanted = argument.toDevice().type();
            if (wanted == c10::kCUDA) argument = c10::Device(c10::kCPU);
        }
        change_tensors(argument, [&](const at::Tensor& tensor) {
            if (!first_is_cuda) first_is_cuda = tensor.is_cuda();
            has_host_tensor |= tensor.is_cpu() && tensor.dim() > 0;
            return crossing.take(tensor, "");
        });
    }
    if (crossing.took_any() && op.hasTag(at::Tag::pointwise) && name != "aten::clone") {
        TORCH_CHECK(!has_host_tensor,
                    "Expected all tensors to be on the same device, but found cuda:0 and cpu.");
        state().arithmetic = name;
    }

    op.callBoxed(stack);
    if (op.schema().is_mutable()) crossing.bring_back_arguments();
    const bool follows_cuda = name == "aten::copy_" ? first_is_cuda.value_or(false) : crossing.took_any();
    if (wanted ? wanted != c10::kCUDA : !follows_cuda) return;
    for (c10::IValue& result : last(*stack, op.schema().returns().size()))
        change_tensors(result, [&](const at::Tensor& tensor) { return crossing.bring_back(tensor); });
}

// Before the user's own constructors, which register kernels and operators.
[[gnu::constructor(101)]] void announce() {
    warpbook_embedding()->add_module(reinterpret_cast<const void*>(&announce));
    for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames())
        state().operators_of_pytorch.insert(c10::toString(name));
}

}  // namespace

TORCH_LIBRARY_IMPL(_, TESTING_ONLY_GenericMode, library) {
    library.fallback(torch::CppFunction::makeFromBoxedFunction<&on_cpu>());
}

// As PyTorch's own streams but the default one, it waits for no other.
c10::cuda::CUDAStream c10::cuda::simulated::getCurrentCUDAStream(DeviceIndex) {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        warpbook_probe()->label_stream(stream, "current");
    }
    return CUDAStream(stream);
}

extern "C" {

// To be called once, between the loading of this library and `import torch`.
void warpbook_adopt_operators() {
    c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
        const std::optional<c10::OperatorHandle> op = dispatcher.findSchema(name);
        if (state().operators_of_pytorch.contains(c10::toString(name)) || !op ||
            !op->hasKernelForDispatchKey(c10::DispatchKey::CUDA))
            continue;
        const std::string space(name.getNamespace().value_or(""));
        // It lasts as long as the process.
        auto* library =
            new torch::Library(torch::Library::IMPL, space, c10::DispatchKey::CPU, __FILE__, __LINE__);
        library->impl(c10::toString(name).c_str(),
                      torch::CppFunction::makeFromBoxedFunction<&in_simulator>());
    }
}

// For a check: the storage at this address reaches an operator as the CPU tensor that it is.
void warpbook_leave_on_host(const void* address) {
    state().left_on_host.insert(address);
}

// For a check: the name of an operator of PyTorch's that did arithmetic for a user's, since the last call.
const char* warpbook_take_arithmetic() {
    static std::string taken;
    taken = std::exchange(state().arithmetic, {});
    return taken.c_str();
}
}
