package dev.stretto.model.status;

import dev.stretto.model.id.StageId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stage's latest execution as users see it.
 *
 * @param inputs the stages that it reads
 * @param section the id of its section's root stage
 * @param waitMillis how long it has waited for each reason
 */
public record StageStatus(
    StageId id,
    int attempt,
    StageState state,
    @Nullable WaitReason waitingFor,
    List<StageId> inputs,
    StageId section,
    int totalSplits,
    int completedSplits,
    TaskStats stats,
    Map<WaitReason, Long> waitMillis) {}
