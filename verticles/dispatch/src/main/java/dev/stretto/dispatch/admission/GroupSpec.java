package dev.stretto.dispatch.admission;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group of the resource groups file, as written. */
@JsonIgnoreProperties("jmxExport")
record GroupSpec(
    @Nullable String name,
    @Nullable Integer maxQueued,
    @JsonAlias("maxRunning") @Nullable Integer hardConcurrencyLimit,
    @Nullable Integer softConcurrencyLimit,
    @Nullable Integer workersPerQueryLimit,
    @Nullable String softMemoryLimit,
    @Nullable String softCpuLimit,
    @Nullable String hardCpuLimit,
    @Nullable String schedulingPolicy,
    @Nullable Integer schedulingWeight,
    @Nullable PerQueryLimits perQueryLimits,
    @Nullable List<GroupSpec> subGroups) {

  record PerQueryLimits(
      @Nullable String executionTimeLimit,
      @Nullable String cpuTimeLimit,
      @Nullable String totalMemoryLimit) {}
}
