// --slurm against a real Slurm of one node, which the test starts in its own folder.
#include <fmt/format.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "base/interrupt.hpp"
#include "base/task.hpp"
#include "grader/tests/class_rig.hpp"

using namespace warpbook;
using namespace grader::testing;

namespace {

using Daemon = Task<Outcome>;

int free_port() {
    const Descriptor probe(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    REQUIRE(::bind(probe.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(::getsockname(probe.number(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
    return ntohs(address.sin_port);
}

bool eventually(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 600 && !condition(); ++tries) pause_for(200);
    return condition();
}

// An array may have two tasks, so that three students must share them.
constexpr const char* configuration = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=2
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=node Default=YES State=UP
)";

class Cluster : public ClassRig {
public:
    Cluster() {
        const std::string folder = home_.path();
        write_file(folder + "/slurm.conf",
                   fmt::format(configuration, fmt::arg("folder", folder),
                               fmt::arg("user", ::getpwuid(::getuid())->pw_name),
                               fmt::arg("controller_port", free_port()), fmt::arg("node_port", free_port())));
        lay_out(folder, {{"state/", ""}, {"spool/", ""}});
        environment = {{"SLURM_CONF", folder + "/slurm.conf"},
                       {"PATH", std::string(std::getenv("PATH")) + ":/usr/sbin"}};

        // munged insists on a socket that every user can reach.
        fs::permissions(folder, fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
        ask({"mungekey", "--create", "--keyfile=" + folder + "/munge.key"});
        start(munge_, {"munged", "--foreground", "--key-file=" + folder + "/munge.key",
                       "--socket=" + folder + "/munge.socket", "--pid-file=" + folder + "/munge.pid",
                       "--seed-file=" + folder + "/munge.seed"});
        REQUIRE(eventually([&] { return fs::exists(folder + "/munge.socket"); }));
        start(controller_, {"slurmctld", "-D"});
        start(node_, {"slurmd", "-D", "-N", "node"});
        const bool is_up = eventually([&] {
            return ask({"sinfo", "--noheader", "--format=%T"}) == "idle\n";
        });
        REQUIRE_MESSAGE(is_up, read_file(folder + "/slurmctld.log").value_or(""),
                        read_file(folder + "/slurmd.log").value_or(""));
    }

    std::string ask(Arguments arguments) const {
        return run_process(through_env(std::move(arguments))).output.text;
    }

    // Starts the grader, and signals it once its job is running.
    void signal_grader(int signal) const {
        Command grader = command({"--slurm"});
        grader.arguments.insert(grader.arguments.begin(), {"sh", "-c", "echo $$ > pid; exec \"$@\"", "sh"});
        auto outcome = std::async(std::launch::async, run_process, grader);
        REQUIRE(eventually([&] { return ask({"squeue", "--noheader", "--format=%T"}) == "RUNNING\n"; }));
        ::kill(std::stoi(read_file(root / "pid").value_or("")), signal);
        CHECK(outcome.get().signal == signal);
    }

private:
    // env looks for the program on the new PATH.
    Command through_env(Arguments arguments) const {
        arguments.insert(arguments.begin(), "env");
        return {.arguments = arguments, .environment = environment, .folder = home_.path()};
    }

    void start(std::optional<Daemon>& daemon, Arguments arguments) const {
        daemon.emplace([command = through_env(std::move(arguments))](const std::stop_token& stop) mutable {
            command.stop = stop;
            return run_process(command);
        });
    }

    ScratchFolder home_;
    std::optional<Daemon> munge_;
    std::optional<Daemon> controller_;
    std::optional<Daemon> node_;
};

}  // namespace

TEST_SUITE_BEGIN("slurm");

TEST_CASE_FIXTURE(Cluster, "a class is graded as a job array") {
    hand_in("ada", Addition{}.text());
    hand_in("bob", broken_answer("by bob"));
    hand_in("cy", broken_answer("by cy"));
    CHECK_SAYS(grade({"--slurm", "--sbatch=--partition=absent"}, 2), "Slurm refused the job.");

    grade({"--slurm", "--jobs", "2", "--sbatch=--time=10"});
    CHECK_VERDICT("ada", "passed");
    CHECK_SAYS(verdict("bob").json, "by bob");
    CHECK_SAYS(verdict("cy").json, "by cy");
    CHECK_SAYS(ask({"scontrol", "show", "jobs"}), "ArrayTaskId=1 ArrayTaskThrottle=2");
    CHECK_SAYS(grade(), "0 answers to judge in the simulator, 3 judged before.");

    INFO("an interrupt cancels the job");
    hand_in("di", Addition{.before = "sleep(3);", .launch = ""}.text());
    signal_grader(SIGTERM);
    CHECK(eventually([&] { return contains(ask({"scontrol", "show", "jobs"}), "JobState=CANCELLED"); }));

    INFO("a task that is lost leaves its answers not judged");
    REQUIRE(eventually([&] { return ask({"squeue", "--noheader"}).empty(); }));
    auto lost = std::async(std::launch::async, run_process, command({"--slurm", "--sbatch=--hold"}));
    REQUIRE(eventually([&] { return !ask({"squeue", "--noheader"}).empty(); }));
    ask({"scancel", "--partition=main"});
    CHECK(lost.get().exit_code == 2);
    CHECK_SAYS(verdict("di").json, "Its Slurm task ended without a verdict.");

    INFO("the job outlives a grader that is killed, and the next run collects it");
    signal_grader(SIGKILL);
    CHECK_SAYS(grade({"--slurm"}), "0 answers to judge");
    CHECK_VERDICT("di", "failed: wrong-result");
}

// Limits and several clusters need an accounting database, so these are mocks that answer as Slurm's manual
// says.
TEST_CASE_FIXTURE(ClassRig, "the array shrinks to the submit limit, and is followed to its cluster") {
    for (const char* student : {"ada", "bob", "cy", "di", "eve"}) hand_in(student, broken_answer(student));
    const Files tools{{"scontrol", "echo; echo 'MaxArraySize = 1001'"},
                      {"squeue", "echo \"$*\" >> asked; echo 'CLUSTER: east'"},
                      {"sbatch", R"(for word; do case $word in --array=0-*) last=${word#*=0-} ;; esac; done
[ "$last" -lt 2 ] || { echo 'sbatch: error: AssocMaxSubmitJobLimit'; exit 1; }
while [ "${1#--}" != "$1" ]; do shift; done
for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task sh "$@"; done
echo '17;east')"}};
    for (const auto& [name, script] : tools) {
        write_file(root / "bin" / name, "#!/bin/sh\n" + script + "\n");
        fs::permissions(root / "bin" / name, fs::perms::owner_all);
    }
    environment = {{"PATH", (root / "bin").string() + ":" + std::getenv("PATH")}};
    grade({"--slurm", "--sbatch=--clusters=east,west"});
    CHECK(verdicts_in(out()).size() == 5);
    CHECK_SAYS(verdict("eve").json, "#error eve");
    CHECK_SAYS(read_file(root / "asked").value_or(""), "--clusters=east ");
}

TEST_SUITE_END();
