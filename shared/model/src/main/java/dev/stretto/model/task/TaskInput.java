package dev.stretto.model.task;

import dev.stretto.model.id.SourceId;
import java.util.List;

/**
 * What one remote source of a task reads.
 *
 * @param buckets the buckets to take from each producer
 * @param producers those known when the task starts
 * @param sealed whether there will be no others
 */
public record TaskInput(
    SourceId source, List<Integer> buckets, List<OutputLocation> producers, boolean sealed) {}
