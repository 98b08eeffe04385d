package dev.stretto.scheduler;

import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.deployment.Deployment;
import io.vertx.core.internal.deployment.DeploymentContext;
import java.util.Set;

/**
 * Deploys a verticle with a context of its own on its parent's thread. Vert.x would give it the
 * next event loop in turn, and each slot, grant and task update would then cross threads.
 */
record SameLoopDeployment(Deployable verticle, ContextInternal context) implements Deployment {
  private static final DeploymentOptions OPTIONS = new DeploymentOptions();

  static Context newContextBeside(Context parent) {
    ContextInternal internal = (ContextInternal) parent;
    return internal
        .owner()
        .contextBuilder()
        .withThreadingModel(ThreadingModel.EVENT_LOOP)
        .withEventLoop(internal.nettyEventLoop())
        .build();
  }

  /** Gives the deployment's id. The verticle is undeployed with its parent, if not before. */
  static Future<String> deploy(Deployable verticle, Context own, Context parent) {
    ContextInternal caller = (ContextInternal) parent;
    return caller
        .owner()
        .deploymentManager()
        .deploy(
            parent.deploymentID(), caller, new SameLoopDeployment(verticle, (ContextInternal) own))
        .map(DeploymentContext::id);
  }

  @Override
  public Future<?> deploy(DeploymentContext deployment) {
    return call(verticle::deploy);
  }

  @Override
  public Future<?> undeploy() {
    return call(verticle::undeploy);
  }

  @Override
  public Future<?> cleanup() {
    return Future.succeededFuture();
  }

  @Override
  public Set<Context> contexts() {
    return Set.of(context);
  }

  @Override
  public Set<Deployable> instances() {
    return Set.of(verticle);
  }

  @Override
  public DeploymentOptions options() {
    return OPTIONS;
  }

  @Override
  public String identifier() {
    return "java:" + verticle.getClass().getName();
  }

  private Future<?> call(Step step) {
    return Future.future(
        done ->
            context.emit(
                unused -> {
                  try {
                    step.run(context).mapEmpty().onComplete(done);
                  } catch (Exception e) {
                    done.fail(e);
                  }
                }));
  }

  private interface Step {
    Future<?> run(Context context) throws Exception;
  }
}
