package dev.stretto.model.status;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.StageId;
import org.jspecify.annotations.Nullable;

/**
 * One attempt as users see it. Times are the coordinator's epoch milliseconds, and 0 until reached.
 *
 * @param speculative whether it was started beside a straggler
 */
public record TaskStatus(
    StageId stage,
    int id,
    int attempt,
    NodeId node,
    TaskState state,
    @Nullable WaitReason waitingFor,
    boolean speculative,
    int splits,
    long createdAt,
    long startedAt,
    long endedAt,
    TaskStats stats,
    @Nullable Failure failure) {}
