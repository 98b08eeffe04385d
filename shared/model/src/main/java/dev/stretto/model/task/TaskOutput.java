package dev.stretto.model.task;

import dev.stretto.model.table.Domain;
import dev.stretto.model.table.Written;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finished attempt made.
 *
 * @param summaries one for each of the layout's summary keys
 * @param inline for a task that feeds the client, its whole output as exchange pages if that is
 *     tiny
 */
public record TaskOutput(
    List<Long> bucketRows,
    List<Long> bucketBytes,
    List<Domain> summaries,
    @Nullable List<byte[]> inline,
    @Nullable Written written) {}
