package dev.stretto.model.status;

import dev.stretto.model.error.Failure;
import dev.stretto.model.id.QueryId;
import org.jspecify.annotations.Nullable;

/**
 * A query as users see it, without its stages. Times are epoch milliseconds, and 0 until reached.
 *
 * @param startedAt when it left the queue
 */
public record QueryStatus(
    QueryId id,
    QueryState state,
    @Nullable WaitReason waitingFor,
    String user,
    @Nullable String source,
    String sql,
    @Nullable String resourceGroup,
    long createdAt,
    long startedAt,
    long endedAt,
    int totalSplits,
    int completedSplits,
    TaskStats stats,
    @Nullable Failure failure) {}
