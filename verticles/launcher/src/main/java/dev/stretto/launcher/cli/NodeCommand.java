package dev.stretto.launcher.cli;

import dev.stretto.launcher.NodeSupervisor;
import dev.stretto.launcher.Role;
import dev.stretto.launcher.config.SettingsBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that run a node in the foreground. SIGTERM and Ctrl-C drain it. */
abstract class NodeCommand implements Runnable {

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The cluster address of a coordinator.")
  private @Nullable List<String> join;

  @Option(
      names = "--cluster-port",
      paramLabel = "N",
      description =
          "Where other nodes and subscribers join. Default: 5701 on a coordinator; a server is clustered only if given one.")
  private @Nullable Integer clusterPort;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1.")
  private @Nullable String host;

  abstract Role role();

  abstract SettingsBuilder withFlags(SettingsBuilder builder);

  @Override
  public void run() {
    SettingsBuilder builder =
        options
            .builder()
            .set("cluster.join", join)
            .set("cluster.port", clusterPort)
            .set("cluster.host", host)
            .set("http.host", host);
    NodeSupervisor supervisor = new NodeSupervisor(role(), withFlags(builder).build());
    Runtime.getRuntime().addShutdownHook(new Thread(supervisor::stop, "stretto-drain"));
    supervisor.run();
  }

  @Command(
      name = "coordinator",
      description = "Run a node that takes queries and schedules them on workers.")
  static class Coordinator extends NodeCommand {
    @Mixin private DataOptions data = new DataOptions();

    @Option(names = "--port", paramLabel = "N", description = "The HTTP port. Default: 8080.")
    private @Nullable Integer port;

    @Override
    Role role() {
      return Role.COORDINATOR;
    }

    @Override
    SettingsBuilder withFlags(SettingsBuilder builder) {
      return data.applyTo(builder).set("http.port", port);
    }
  }

  @Command(name = "server", description = "Run a coordinator and a worker in one process.")
  static final class Server extends Coordinator {
    @Mixin private WorkerOptions worker = new WorkerOptions();

    @Override
    Role role() {
      return Role.SERVER;
    }

    @Override
    SettingsBuilder withFlags(SettingsBuilder builder) {
      return worker.applyTo(super.withFlags(builder));
    }
  }

  @Command(name = "worker", description = "Run a node that joins a coordinator and runs its tasks.")
  static final class Worker extends NodeCommand {
    @Mixin private WorkerOptions worker = new WorkerOptions();

    @Override
    Role role() {
      return Role.WORKER;
    }

    @Override
    SettingsBuilder withFlags(SettingsBuilder builder) {
      return worker.applyTo(builder);
    }
  }
}
