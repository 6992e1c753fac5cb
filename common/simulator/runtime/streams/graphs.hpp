// Graphs and their executable copies.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <memory>

#include "simulator/runtime/streams/streams.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

struct LaunchRequest;

// A kernel node's parameters as cudaGraphKernelNodeGetParams gives them back.
struct KernelParameters {
    cudaKernelNodeParams launch{};
    std::vector<std::vector<std::uint8_t>> values{};
    std::vector<void*> addresses{};
};

struct Node {
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    const char* call = "";
    machine::HostStack added_at{};
    Work work{};  // Without `run` if there is nothing to do.
    std::shared_ptr<KernelParameters> kernel{};
    Event* event = nullptr;
    std::shared_ptr<const std::vector<Node>> child{};
    std::vector<std::size_t> after{};
    bool enabled = true;
    int device = 0;  // That was current when it was added.
};

struct Graph {
    std::uint32_t number = 0;
    bool executable = false;
    machine::HostStack created_at{};
    bool destroyed = false;
    std::vector<Node> nodes{};
    const Graph* original = nullptr;  // What it was cloned or instantiated from.
    bool frees_on_launch = false;     // What its last launch allocated and left.
    // Launches of one executable follow each other, whatever their streams.
    VectorClock last_launch{};
    Step::Id last_launch_end{};
};

struct NodePlace {
    Graph& graph;
    std::size_t index;

    Node& node() const { return graph.nodes[index]; }
};

// A graph that is being captured from streams.
struct Capture {
    Graph& graph;
    const Stream& origin;
    cudaStreamCaptureMode mode;
    std::thread::id thread = std::this_thread::get_id();
    bool invalidated = false;
    bool ended = false;
};

// All that take a Call refuse what a GPU refuses.
class Graphs {
public:
    Graph& create(const Call& call, bool executable);
    // Hands the graph to the program, which must destroy it.
    void publish(const Call& call, const Graph& graph, cudaGraph_t& handle);
    void publish(const Call& call, const Graph& graph, cudaGraphExec_t& handle);
    void destroy(const Call& call, Graph& graph);

    static cudaGraph_t handle_of(const Graph& graph);
    static cudaGraphNode_t handle_of(const Graph& graph, std::size_t node);
    Graph& graph(const Call& call, cudaGraph_t handle) { return find(call, handle, false); }
    Graph& executable(const Call& call, cudaGraphExec_t handle) { return find(call, handle, true); }
    NodePlace node(const Call& call, cudaGraphNode_t handle);
    // The node's number, which must be one of this graph's.
    std::size_t index_in(const Call& call, const Graph& graph, cudaGraphNode_t handle);

    // Those that are under way.
    const std::vector<std::shared_ptr<Capture>>& captures() const { return captures_; }
    void add_capture(std::shared_ptr<Capture> capture) { captures_.push_back(std::move(capture)); }
    void drop_captures(const auto& which) {
        std::erase_if(captures_, [&](const auto& capture) { return which(*capture); });
    }

private:
    Graph& find(const Call& call, const void* handle, bool executable);

    std::deque<Graph> graphs_;
    std::vector<std::shared_ptr<Capture>> captures_;
};

Node node_for(const Call& call, Work work);
Node kernel_node(Call& call, const LaunchRequest& request);
Node event_node(const Call& call, cudaGraphNodeType type, Event& event);
Node child_node(const Call& call, const Graph& child);

// Each node after those that it depends on. Shorter than `nodes` if they form a cycle.
std::vector<std::size_t> running_order(const std::vector<Node>& nodes);

void launch_graph(Call& call, Graph& executable, Stream& stream);

}  // namespace warpbook::simulator::runtime
