#include "core/suite/targets.hpp"

#include <cmath>

namespace voxelscope {
namespace {

class Checker {
public:
  explicit Checker(const SuiteReport& report) : m_report(report) {}

  void turnTo(const std::string& workload) { m_workload = workload; }

  /// The median; NaN if it was not measured.
  double of(const std::string& subject, const std::string& measure, const std::string& workload = {}) const {
    const Measurement* found = m_report.find(workload.empty() ? m_workload : workload, subject, measure);
    return found != nullptr ? found->value.median : NAN;
  }

  void atMost(double limit, const std::string& unit, const std::string& measure, double value) {
    if (std::isfinite(value)) results.push_back({m_workload, measure, value, unit, limit, true});
  }
  void atLeast(double limit, const std::string& unit, const std::string& measure, double value) {
    if (std::isfinite(value)) results.push_back({m_workload, measure, value, unit, limit, false});
  }

  std::vector<TargetResult> results;

private:
  const SuiteReport& m_report;
  std::string m_workload;
};

void checkNormals(Checker& c) {
  for (const std::string name : {"room", "scan", "city-2m", "city-20m"}) {
    c.turnTo("normals/" + name);

    c.atLeast(name.starts_with("city") ? 12 : 15, "×", "cuda-basic over cuda, device",
              c.of("cuda-basic", "device") / c.of("cuda", "device"));
    c.atMost(name == "scan" ? 1.6 : 1.25, "×", "cuda's total over its copies",
             c.of("cuda", "total") / c.of("cuda", "copies"));
    c.atLeast(200, "×", "pcl over cuda, total", c.of("pcl", "total") / c.of("cuda", "total"));
    for (const std::string threads : {"", ", 2 threads"}) {
      for (const char* rival : {"pcl-omp", "open3d"})
        c.atLeast(8, "×", rival + (" over cpu" + threads),
                  c.of(rival + threads, "total") / c.of("cpu" + threads, "total"));
    }
  }
  for (const auto& [backend, measure] : {std::pair<std::string, const char*>("cuda", "total"),
                                         {"cuda", "GPU memory"},
                                         {"cpu", "total"},
                                         {"cpu", "memory"}})
    c.atMost(11, "×", backend + "'s " + measure + " over that for 2M",
             c.of(backend, measure) / c.of(backend, measure, "normals/city-2m"));
  for (const char* name : {"normals/city-200m", "normals/city-200m/shuffled"}) {
    c.turnTo(name);
    c.atMost(40, " bytes", "cpu's memory for a point", c.of("cpu", "memory") / 200);
  }
}

void checkNewFrames(Checker& c) {
  c.turnTo("normals/new-frames");
  for (const auto& [measure, mostMs] : {std::pair<std::string, double>("from device memory", 0.06),
                                        {"from pinned memory", 0.12},
                                        {"from ordinary memory", 0.35},
                                        {"computeNormals", 1},
                                        {"computeNormals, PCL's types", 1}})
    c.atMost(1000 * mostMs, " µs", "cuda, " + measure, 1000 * c.of("cuda", measure));
  c.atMost(50, " MB", "cuda's GPU memory", c.of("cuda", "GPU memory"));
  for (const std::string measure : {"from ordinary memory", "computeNormals"})
    c.atMost(1.35, "×", "cpu, " + measure + ", over one sweep repeated",
             c.of("cpu", measure) / c.of("cpu", "one sweep repeated"));
}

/// Each is a little under the time of the fastest open implementation.
void checkAgainstPeers(Checker& c) {
  struct Row {
    const char* workload;
    std::string subject;
    const char* measure;
    double mostMicroseconds;
  };
  const std::vector<Row> rows{{"normals/room", "cuda", "device", 24},
                              {"normals/scan", "cuda", "device", 38},
                              {"normals/city-2m", "cuda", "device", 400},
                              {"normals/scan/knn", "cuda", "device", 300},
                              {"normals/city-2m/knn", "cuda", "device", 7000},
                              {"normals/scan/knn/every-point", "cuda", "device", 800},
                              {"normals/city-2m/consistent", "cuda", "orient", 20'000},
                              {"sparse/submanifold", "cuda-fp16", "layer", 35},
                              {"sparse/submanifold", "cuda-tf32", "layer", 58},
                              {"sparse/submanifold", "cuda", "layer", 115},
                              {"sparse/submanifold", "cuda-fp16", "rule book", 80},
                              {"sparse/submanifold/128", "cuda-fp16", "layer", 80},
                              {"sparse/submanifold/256", "cuda-fp16", "layer", 430},
                              {"sparse/stride-2", "cuda-fp16", "layer", 40},
                              {"sparse/stride-2", "cuda-fp16", "rule book", 80},
                              {"bev/lift-sum/bevfusion", "cuda", "pool", 60},
                              {"bev/lift-sum/bevfusion", "cuda", "device", 100},
                              {"bev/lift-sum/bevfusion", "cuda", "table", 1000}};
  for (const Row& row : rows) {
    c.turnTo(row.workload);
    c.atMost(row.mostMicroseconds, " µs", row.subject + ", " + row.measure,
             1000 * c.of(row.subject, row.measure));
  }
}

void checkWindow(Checker& c, bool gpu) {
  c.turnTo("window/launch");
  if (gpu) c.atMost(1500, " ms", "launch to first result", c.of("window", "launch to first result"));
  c.turnTo("window/city-2m");
  if (gpu) c.atMost(50, " ms", "slider to picture", c.of("window", "slider to picture"));
  c.turnTo(gpu ? "window/city-20m" : "window/city-2m");
  c.atLeast(gpu ? 60 : 15, " a second", "frames while orbiting", 1000 / c.of("window", "orbit frame"));
  for (const char* name : {"window/city-2m", "window/city-20m"}) {
    c.turnTo(name);
    c.atMost(100, " ms", "longest stall", c.of("window", "longest stall"));
  }
}

}  // namespace

std::vector<TargetResult> checkTargets(const SuiteReport& report) {
  Checker c(report);
  checkNormals(c);
  checkNewFrames(c);
  c.turnTo("reading/binary-pcd");
  c.atMost(2, "×", "voxelscope over a plain read", c.of("voxelscope", "read") / c.of("plain read", "read"));
  c.turnTo("reading/ascii-pcd");
  c.atLeast(4, "×", "pcl over voxelscope", c.of("pcl", "read") / c.of("voxelscope", "read"));
  checkAgainstPeers(c);
  for (const auto& [name, least] :
       {std::pair("image/8k", 90), {"image/8k/blur", 60}, {"image/8k/histogram", 70}}) {
    c.turnTo(name);
    c.atLeast(least, "%", "cuda's share of a copy's bandwidth",
              100 * c.of("cuda", "device copy") / c.of("cuda", "device"));
  }
  c.turnTo("image/batch");
  c.atMost(1.1, "×", "cuda's total over its uploads", c.of("cuda", "total") / c.of("cuda", "uploads"));
  checkWindow(c, report.machine.gpu.usable());
  return c.results;
}

}  // namespace voxelscope
