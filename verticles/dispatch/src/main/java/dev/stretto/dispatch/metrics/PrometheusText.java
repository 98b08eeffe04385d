package dev.stretto.dispatch.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The only class that knows Micrometer, which so loads at the first scrape and not at start. */
final class PrometheusText {
  private PrometheusText() {}

  static String of(List<Sample> samples) {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try {
      samples.forEach(sample -> register(sample, registry));
      new JvmMemoryMetrics().bindTo(registry);
      new JvmThreadMetrics().bindTo(registry);
      return registry.scrape();
    } finally {
      // Meters hold their samples only weakly.
      Reference.reachabilityFence(samples);
      registry.close();
    }
  }

  private static void register(Sample sample, PrometheusMeterRegistry registry) {
    String name = "stretto." + sample.name();
    Tags tags = Tags.of(sample.labels().toArray(String[]::new));
    switch (sample.kind()) {
      case GAUGE ->
          Gauge.builder(name, sample, Sample::value)
              .description(sample.help())
              .tags(tags)
              .register(registry);
      case COUNTER ->
          FunctionCounter.builder(name, sample, Sample::value)
              .description(sample.help())
              .tags(tags)
              .register(registry);
      case TIMER ->
          FunctionTimer.builder(name, sample, Sample::count, Sample::value, TimeUnit.MILLISECONDS)
              .description(sample.help())
              .register(registry);
    }
  }
}
